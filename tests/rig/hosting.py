"""The app as a hosting service starts it, and single requests to it."""

import os
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, closing
from http.client import HTTPConnection, HTTPMessage
from pathlib import Path
from urllib.parse import urlsplit

from tests.rig.stage import HOST, Server, serve

ROOT = Path(__file__).parents[2]
SOCKET = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
SOCKET["Sec-WebSocket-Key"] = "A" * 22 + "=="
# `serve` adds the command's flags, which this turns into Streamlit's.
_STARTER = """
import os, sys
_, app, log, _, _, port, *words = sys.argv
if log:
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND), stream)
run = ["-m", "streamlit", "run", app, "--server.headless=true", "--server.port", port]
os.execv(sys.executable, [sys.executable, *run, "--", *words])
"""


def streamlit_run(
    *words: str | Path,
    env: Mapping[str, str] | None = None,
    cwd: Path = ROOT,
    log: Path | None = None,
) -> AbstractContextManager[Server]:
    command = (sys.executable, "-c", _STARTER, ROOT / "app.py", os.fspath(log or ""))
    return serve(*words, env=env, cwd=cwd, command=command)


def ask(
    server: Server,
    path: str,
    headers: Mapping[str, str] | None = None,
    method: str = "GET",
    body: str | None = None,
) -> tuple[int, HTTPMessage, str]:
    """The status, headers and text of the answer. With `SOCKET`, 101 means that it opened."""
    with closing(HTTPConnection(HOST, urlsplit(server.url).port, timeout=60)) as connection:
        connection.request(method, path, body, dict(headers or {}))
        answer = connection.getresponse()
        return answer.status, answer.headers, answer.read().decode(errors="replace")
