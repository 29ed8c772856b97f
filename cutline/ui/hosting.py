"""Habits of Streamlit's that no option turns off."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import env_util, net_util
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx


def look_up_no_address() -> None:
    """Streamlit would ask a web service for our public address when a stranger's page connects."""
    for name in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, name, lambda: None)


def look_for_no_prompt() -> None:
    """Streamlit would keep the first viewer waiting while it searched every module's source."""
    env_util.is_repl = lambda: False


def uninterrupted(work: Callable[[], object]) -> None:
    """A viewer's touch ends a run at its next call to Streamlit, unless another thread makes it."""
    run = get_script_run_ctx()

    def attached() -> None:
        add_script_run_ctx(threading.current_thread(), run)
        work()

    with ThreadPoolExecutor(1) as other:
        other.submit(copy_context().run, attached).result()


def without_streamlits_uploads(app: ASGIApp) -> ASGIApp:
    """Middleware. Streamlit's upload route would spool to disk, and keep files past the budget."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        is_upload = "/_stcore/upload_file/" in scope.get("path", "")
        await (Response(status_code=404) if is_upload else app)(scope, receive, send)

    return guarded
