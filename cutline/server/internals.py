"""All the Python that reaches past Streamlit's public interface. A test names each part."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import config, net_util
from streamlit.components.v2 import manifest_scanner
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx


def look_up_no_address() -> None:
    """Streamlit would ask a web service for our public address when a stranger's page connects."""
    for name in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, name, lambda: None)


def scan_for_no_components() -> None:
    """Streamlit would first look through every installed package. Ours need no manifest."""
    setattr(manifest_scanner, "scan_component_manifests", list)  # noqa: B010


def adjust_options(own_hosts: Sequence[str]) -> None:
    """Once Streamlit has read its configuration, after which `st.set_option` refuses these."""
    # Community Cloud overrides ours. `.streamlit/config.toml` says why it matters.
    config.set_option("runner.fastReruns", False)
    # A proxy that rewrites `Host` makes our own pages look like another site's.
    allowed = config.get_option("server.corsAllowedOrigins")
    config.set_option("server.corsAllowedOrigins", [*allowed, *(f"https://{h}" for h in own_hosts)])


def read_no_secrets() -> None:
    """Streamlit would crash on a file that is not UTF-8, before it could show our own page."""
    config.set_option("secrets.files", [])


def health_path() -> str:
    steps = config.get_option("server.baseUrlPath").strip("/"), "_stcore/health"
    return "".join(f"/{each}" for each in steps if each)


def end_expired_sessions() -> None:
    """Streamlit would keep a viewer's data until another viewer came or went.

    This only saves memory, so it imports what it needs here, where a failure stops nothing else.
    """
    from streamlit import runtime
    from streamlit.runtime.state import SessionState

    sessions: Any = runtime.get_instance()._session_mgr
    for _, ended in sessions._session_storage._cache.expire():
        ended.session.shutdown()
        # Streamlit's loop keeps hold of the last session that it served, and the state's own
        # `clear` would leave the widgets' callbacks, which hold the viewer's data.
        ended.session._session_state = SessionState()
        ended.session._fragment_storage.clear()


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
