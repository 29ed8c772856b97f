"""A running app and a Chromium to drive it, for the benchmarks and the browser tests."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, Route, WebSocket, sync_playwright

from tests.rig.waiting import NEXT_FRAMES, until, watch_traffic

HOST = "127.0.0.1"
START_SECONDS = 120
ELSEWHERE = re.compile(r"^(https?|wss?)://(?!(127\.0\.0\.1|localhost|\[::1\])(:\d+)?/)")
_UNWANTED = (
    # Chromium draws its unseen address bar as a web page, which costs seconds in every test.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "WebUIReloadButton"),
    *("PreloadTopChromeWebUI", "InitialWebUI"),
    # Our flag takes the place of Playwright's, which switches these off.
    *("DestroyProfileOnBrowserClose", "HttpsUpgrades", "LensOverlay", "MediaRouter", "AimEnabled"),
    *("PaintHolding", "ThirdPartyStoragePartitioning", "OptimizationHints", "PreconnectToSearch"),
    *("NetworkTimeServiceQuerying", "AvoidUnnecessaryBeforeUnloadCheckSync"),
)
CHROMIUM_FLAGS = (
    f"--disable-features={','.join(_UNWANTED)}",
    "--disable-gpu",
    "--disable-quic",
    # Stops what a page's routes cannot: web sockets, and the browser's own look-ups.
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE {HOST}, EXCLUDE ::1",
)


@dataclass(frozen=True)
class Server:
    url: str  # With the base path, and no closing slash.
    pid: int


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])


@contextmanager
def serve(
    *cli_args: str | Path,
    env: Mapping[str, str] | None = None,
    command: Sequence[str | Path] = (sys.executable, "-m", "cutline"),
    cwd: Path | None = None,
    port: int | None = None,
) -> Iterator[Server]:
    """The app on a free loopback port, once it answers. `env` adds to our own environment."""
    port = port or free_port()
    args = [str(each) for each in (*command, "--no-browser", "--port", port, *cli_args)]
    environment = {**os.environ, **(env or {})}
    path = environment.get("STREAMLIT_SERVER_BASE_URL_PATH", "")
    path = args[args.index("--base-path") + 1] if "--base-path" in args else path
    base = f"/{path.strip('/')}".rstrip("/")
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            args, env=environment, cwd=cwd, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        try:
            until(lambda: process.poll() is not None or _healthy(port, base), START_SECONDS)
            if process.poll() is not None:
                raise RuntimeError(f"The app did not start: {' '.join(args)}")
            yield Server(f"http://{HOST}:{port}{base}", process.pid)
        except Exception as error:
            _stop(process)
            log.seek(0)
            error.add_note(f"The app printed:\n{log.read().decode(errors='replace')[-4000:]}")
            raise
        finally:
            _stop(process)


def _healthy(port: int, base: str) -> bool:
    try:
        with closing(HTTPConnection(HOST, port, timeout=5)) as connection:
            connection.request("GET", f"{base}/_stcore/health")
            return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(10)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium on PATH. Playwright allows one of these at a time in a thread."""
    path = shutil.which("chromium")
    if path is None:
        raise RuntimeError("There is no chromium on PATH. `python3 tasks.py test` installs it.")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS) as browser,
    ):
        yield browser


@contextmanager
def watched_page(browser: Browser, **options: Any) -> Iterator[Page]:
    """A page in a fresh context, which ends in failure if a script threw or asked another host.

    `options` go to Playwright's `new_context`, for a phone's viewport or a dark theme.
    """
    faults: list[str] = []

    def refuse(route: Route) -> None:
        faults.append(f"A request left this host: {route.request.url}")
        route.abort()

    def check(web_socket: WebSocket) -> None:
        if ELSEWHERE.match(web_socket.url):
            faults.append(f"A web socket left this host: {web_socket.url}")

    defaults: dict[str, Any] = {"viewport": {"width": 1366, "height": 768}}
    try:
        with browser.new_context(**defaults | options) as context:
            context.route(ELSEWHERE, refuse)
            context.on("page", lambda page: page.on("websocket", check))
            context.on("page", watch_traffic)
            context.on("weberror", lambda event: faults.append(f"A script threw: {event.error}"))
            yield context.new_page()
    except Exception as error:
        # A script's error is often why the wait that ended the test timed out.
        for fault in faults:
            error.add_note(fault)
        raise
    if faults:
        raise AssertionError("\n".join(faults))


def drag(page: Page, fraction: float, name: str | None = None, steps: int = 10) -> None:
    """Press the first slider, or the one named, and move to this fraction of its width.

    The button stays down: `page.mouse.up()` releases it.
    """
    slider = page.get_by_role("slider", name=name).first
    slider.hover()
    # A board that has just been replaced has no box, and its successor does.
    box = slider.bounding_box() or slider.bounding_box()
    if box is None:
        raise RuntimeError("The slider vanished before it could be pressed.")
    page.mouse.down()
    page.mouse.move(box["x"] + fraction * box["width"], box["y"] + box["height"] / 2, steps=steps)
    # The board draws in the frame after a move, so two frames later it has drawn.
    page.evaluate(NEXT_FRAMES)


def field(page: Page, name: str) -> float:
    """The unrounded value of the first live number with this name."""
    value = page.locator(f'[data-field="{name}"][data-value]').first.get_attribute("data-value")
    return float(value or "")
