"""Starting the plain app, and timing either app in a browser."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page

from tests.rig.stage import HOST, Server, serve

PLAIN_DRAWN = "document.querySelector('.js-plotly-plot .trace')"
# A board that was not there before, with every chart drawn that is not folded away.
NEW_BOARD = "document.querySelector('.cl-board:not([data-old]) [role=slider]')"
DRAWN = f"{NEW_BOARD} && !document.querySelector('.cl-overlay[hidden]:not(details *)')"
# `serve` ends every command with the port.
_START = f"""
import sys
from streamlit.web.cli import main
options = ["--server.address={HOST}", "--server.headless=true", "--browser.gatherUsageStats=false"]
main(["run", sys.argv[1], *options, "--server.port", sys.argv[-1]])
"""


def serve_plain() -> AbstractContextManager[Server]:
    script = Path(__file__).with_name("plain_app.py")
    return serve(command=(sys.executable, "-c", _START, script))


@contextmanager
def bare_page(browser: Browser) -> Iterator[Page]:
    """Unlike the tests' page it intercepts no request, which would add a second to an upload."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        yield context.new_page()


def give(page: Page, file: Path) -> None:
    page.locator("input[type=file]").first.set_input_files(file)


def settle(page: Page) -> None:
    """Wait for the script to end, and for the browser to finish with what it sent."""
    page.wait_for_selector('.stApp[data-test-script-state="notRunning"]')
    page.wait_for_timeout(700)


def times(page: Page, act: Callable[[], object], *conditions: str) -> list[float]:
    """The seconds from an act on a page at rest until each condition holds."""
    settle(page)
    page.evaluate("document.querySelectorAll('.cl-board').forEach(each => each.dataset.old = '')")
    start, found = time.perf_counter(), []
    act()
    for each in conditions:
        wait_for(page, each)
        found.append(time.perf_counter() - start)
    return found


def wait_for(page: Page, condition: str) -> None:
    page.wait_for_function(f"Boolean({condition})", timeout=120_000)


def slider_delays(page: Page) -> Iterator[float]:
    """In the plain app, from each of five steps of its slider to new numbers."""
    wait_for(page, PLAIN_DRAWN)
    page.get_by_role("slider").focus()
    for step in range(1, 6):
        shown = f"document.body.textContent.includes('At {0.5 + step / 100:.2f}:')"
        yield from times(page, lambda: page.keyboard.press("ArrowRight"), shown)
