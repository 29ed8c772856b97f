"""Waiting for something to happen, so that no test has to guess how long it takes."""

import time
from collections.abc import Callable
from weakref import WeakKeyDictionary

from playwright.sync_api import Page, Request, WebSocket
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

PATIENCE_SECONDS = 60
POLL_SECONDS = 0.05
NEXT_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def until(is_done: Callable[[], object], seconds: float = PATIENCE_SECONDS) -> None:
    deadline = time.monotonic() + seconds
    while not is_done():
        if time.monotonic() > deadline:
            raise TimeoutError(f"It had not happened after {seconds:g} seconds.")
        time.sleep(POLL_SECONDS)


class Traffic:
    """What a page has asked of the app, and has not yet had in full."""

    def __init__(self, page: Page) -> None:
        self.run = "finished"
        self.requests: set[Request] = set()
        self.events = 0
        page.on("websocket", self._listen)
        page.on("request", self._asked)
        page.on("requestfinished", lambda request: self.requests.discard(request))
        page.on("requestfailed", lambda request: self.requests.discard(request))
        page.on("domcontentloaded", lambda _: self.requests.clear())

    def _asked(self, request: Request) -> None:
        if request.resource_type in ("script", "stylesheet", "xhr", "fetch"):
            self.requests.add(request)
            self.events += 1

    def _listen(self, socket: WebSocket) -> None:
        if socket.url.endswith("/_stcore/stream"):
            socket.on("framesent", self._sent)
            socket.on("framereceived", self._received)

    def _sent(self, frame: bytes | str) -> None:
        if isinstance(frame, bytes) and BackMsg.FromString(frame).HasField("rerun_script"):
            self.run = "asked"
            self.events += 1

    def _received(self, frame: bytes | str) -> None:
        message = ForwardMsg.FromString(frame if isinstance(frame, bytes) else b"")
        if message.HasField("new_session"):
            self.run = "started"
        elif message.HasField("script_finished") and self.run == "started":
            is_cut_short = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            self.run = "asked" if is_cut_short else "finished"


_traffic: WeakKeyDictionary[Page, Traffic] = WeakKeyDictionary()


def watch_traffic(page: Page) -> None:
    _traffic[page] = Traffic(page)


def settled(page: Page, held_requests: int = 0) -> None:
    """Wait until Python has answered all that the page asked, and the page asks nothing more."""
    traffic, seen = _traffic[page], -1

    def is_quiet() -> bool:
        nonlocal seen
        page.evaluate(NEXT_FRAMES)
        is_running = page.locator('.stApp:not([data-test-script-state="notRunning"])').count()
        is_idle = traffic.run == "finished" and len(traffic.requests) <= held_requests
        before, seen = seen, traffic.events if is_idle and not is_running else -1
        return before == seen != -1

    first = traffic.events
    try:
        until(is_quiet)
    except TimeoutError as error:
        waiting = [each.url for each in traffic.requests]
        error.add_note(f"Run: {traffic.run}. New asks: {traffic.events - first}. Open: {waiting}.")
        raise
