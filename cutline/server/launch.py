"""Starting the app, and serving the board's files beside it."""

import errno
import gzip
import os
import re
import runpy
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from cutline.board import assets
from cutline.data import budget
from cutline.data.dataset import Dataset
from cutline.data.messages import printable
from cutline.data.refusal import Refusal
from cutline.render.sections import refuse_what_cannot_be_made
from cutline.saved_work import Work
from cutline.server.access import Access
from cutline.server.from_secrets import refuse_unused_secrets
from cutline.server.internals import adjust_options
from cutline.session import Data, Files, Session
from cutline.session.links import session_from
from cutline.session.samples import SITE
from cutline.session.serving import Serving, is_loopback
from cutline.settings import Settings
from cutline.settings.briefs import Record

COURSE = "cutline-course/course.html"
ASSETS = "cutline-assets"
_USUAL_PORTS = range(8501, 8601)
_EVERY_ADDRESS = ("0.0.0.0", "::")

serving = Serving()
access = Access()
is_launched = False
"""Whether `launch` starts the server, and not `streamlit run`."""
has_fault = False
"""Whether the owner's set-up was refused. No viewer then gets in."""
_upload_memory: str | None = None
_when_ready: list[Callable[[], None]] = []


def launch(
    dataset: Dataset | None,
    settings: Settings,
    *,
    host: str,
    port: int | None,
    browser: bool,
    base_path: str | None = None,
    show_rows: bool = False,
    has_labels_file: bool = False,
    upload_memory: str | None = None,
    saved: Work | Record | None = None,
) -> int:
    """Run the app until it is stopped."""
    global is_launched
    is_launched = True
    host, prefix = host.strip("[]"), _prefix(base_path)
    is_shared = bool(prefix or os.environ.get("CUTLINE_DATA"))
    refuse_unused_secrets(SITE, bool(prefix) or not is_loopback(host))
    _offer(dataset, settings, host, is_shared, show_rows, has_labels_file, upload_memory, saved)
    port = _free_port(host, port)
    _when_ready[:] = [lambda: _announce(host, f":{port}{prefix}/", browser)]
    script = SITE / "app.py"
    # Streamlit looks for its configuration beside the script that it takes to be running.
    sys.argv = [str(script)]
    options = {
        "server.address": host,
        "server.port": port,
        "server.baseUrlPath": prefix,
        "server.headless": True,
        "logger.hideWelcomeMessage": True,
    }
    runpy.run_path(str(script))["app"].run(config=options)
    return 0


def host_in_streamlit(
    dataset: Dataset | None,
    settings: Settings,
    *,
    show_rows: bool,
    has_labels_file: bool,
    upload_memory: str | None,
    saved: Work | Record | None = None,
) -> None:
    """As `launch`, in a server that `streamlit run` is starting. Any host may stand in front."""
    host = st.get_option("server.address") or ""
    _offer(dataset, settings, host, True, show_rows, has_labels_file, upload_memory, saved)
    if dataset is not None or access.password:
        _when_ready[:] = [lambda: print(printable("\n".join(_terms())), flush=True)]


def _offer(
    dataset: Dataset | None,
    settings: Settings,
    host: str,
    is_shared: bool,
    show_rows: bool,
    has_labels_file: bool,
    upload_memory: str | None,
    saved: Work | Record | None,
) -> None:
    global access, serving, _upload_memory
    budget.chosen_bytes(_upload_memory := upload_memory)
    access = Access.from_environment(is_loopback(host))
    is_shared = is_shared or bool(access.password) or not access.is_on_loopback
    if dataset is None:
        _check_defaults(settings)
        serving = Serving(
            None, settings, is_shared, brief=saved if isinstance(saved, Record) else None
        )
    else:
        data = Data("served", dataset, settings, Files.behind(dataset, has_labels_file))
        _check(data)
        parts = saved.parts if isinstance(saved, Work) else {}
        serving = Serving(data, Settings(), is_shared, show_rows, parts)


def set_upload_memory() -> None:
    """Before the server starts, since `streamlit run` would print a refusal as a traceback."""
    try:
        budget.uploads.most_bytes = budget.chosen_bytes(_upload_memory)
    except Refusal as refusal:
        sys.exit(printable(refusal.message))


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[dict[str, Any] | None]:
    # Packing plotly.js takes about as long as a browser takes to start.
    threading.Thread(target=assets.plotly_gzipped, daemon=True).start()
    adjust_options(access.hosts)
    for step in _when_ready:
        step()
    yield None


def _check(data: Data) -> None:
    """Refuse now what every viewer would otherwise be told."""
    (session := Session(data)).open(data)
    refuse_what_cannot_be_made(session.targets)


def _check_defaults(settings: Settings) -> None:
    if settings.chosen() and (session := session_from({}, None, settings)).notice:
        session.open(session.data, session.settings.changed(**settings.chosen()))


def _prefix(base_path: str | None) -> str:
    path = os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", "") if base_path is None else base_path
    steps = [each for each in path.split("/") if each]
    if not all(re.fullmatch(r"[\w~-][\w.~-]*", each, re.ASCII) for each in steps):
        raise Refusal(
            f"The base path must be a plain path such as /cutline, not “{path[:60]}”.", "base_path"
        )
    return "".join(f"/{each}" for each in steps)


def _free_port(host: str, wanted: int | None) -> int:
    wrong_host = Refusal(
        f"“{host[:60]}” is not an address of this machine. Use localhost for yourself alone, or "
        "0.0.0.0 for everyone on your network.",
        "host",
    )
    # To a socket, an empty host means every address.
    if not re.fullmatch(r"[\w.:%-]+", host, re.ASCII):
        raise wrong_host
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [wanted] if wanted else [*_USUAL_PORTS, 0]:
        try:
            with socket.create_server((host, port), family=family) as trial:
                return int(trial.getsockname()[1])
        except OSError as error:
            if (cause := error.errno) not in (errno.EADDRINUSE, errno.EACCES):
                raise wrong_host from None
    why = "is already in use" if cause == errno.EADDRINUSE else "needs an administrator's rights"
    raise Refusal(f"Port {port} {why}. Choose another, or leave it out to get a free one.", "port")


def _announce(host: str, rest: str, browser: bool) -> None:
    own = "localhost" if host in _EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    lines = [f"Cutline is at http://{own}{rest}"]
    if host in _EVERY_ADDRESS:
        lines.append(f"Others on your network can try http://{socket.gethostname()}{rest}")
    lines += _terms() if serving.is_shared else []
    print(printable("\n".join([*lines, "Press Ctrl+C to stop."])), flush=True)
    if browser:
        # Some browsers' commands return only when the window closes.
        threading.Thread(target=webbrowser.open, args=[f"http://{own}{rest}"], daemon=True).start()


def _terms() -> list[str]:
    lines = [
        "Viewers need the password. It is safe only with HTTPS in front."
        if access.password
        else "There is no password (CUTLINE_PASSWORD): whoever can reach Cutline can use it.",
        f"Their uploads may take {budget.uploads.size} of memory (--upload-memory).",
    ]
    if serving.data:
        rows = "and its rows" if serving.allows_rows else "but not its rows (see --show-rows)"
        lines.append(f"They see the results for {serving.data.dataset.about.name}, {rows}.")
    return lines


def routes() -> list[Route]:
    # A route ignores `server.baseUrlPath`, so this one answers under any prefix.
    return [
        Route(f"/{{prefix:path}}{ASSETS}/{{fingerprint}}/{{name}}", _asset),
        Route(f"/{{prefix:path}}{COURSE}", _course),
    ]


def _course(_: Request) -> Response:
    from cutline.render.course import course_html

    headers = {"Content-Disposition": 'attachment; filename="course.html"'}
    return Response(course_html(), media_type="text/html", headers=headers)


def _asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in ("plotly.js", "board.css", *assets.modules()):
        return Response(status_code=404)
    body = _gzipped(name)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        headers["Content-Encoding"] = "gzip"
    else:
        body = gzip.decompress(body)
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(body, media_type=kind, headers=headers)


@cache
def _gzipped(name: str) -> bytes:
    if name == "plotly.js":
        return assets.plotly_gzipped()
    return gzip.compress(assets.modules().get(name, assets.stylesheet()).encode())
