"""Starting the plain app, and giving a file to either app."""

import sys
from contextlib import AbstractContextManager
from pathlib import Path

from playwright.sync_api import Page

from tests.rig.stage import HOST, Server, serve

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


def give(page: Page, file: Path) -> None:
    page.locator("input[type=file]").first.set_input_files(file)


def settle(page: Page) -> None:
    """Wait for the script to end, and for the browser to finish with what it sent."""
    page.wait_for_selector('.stApp[data-test-script-state="notRunning"]')
    page.wait_for_timeout(700)
