"""WebKit, the engine of Safari, under Selenium. Debian's build needs a screen, so it gets Xvfb."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from selenium.webdriver.webkitgtk.options import Options
from selenium.webdriver.webkitgtk.service import Service
from selenium.webdriver.webkitgtk.webdriver import WebDriver


@contextmanager
def webkit() -> Iterator[WebDriver]:
    driver = shutil.which("WebKitWebDriver")
    if driver is None or shutil.which("Xvfb") is None:
        raise RuntimeError("WebKit or Xvfb is missing. `python3 tasks.py test` installs them.")
    with _screen() as display:
        environment = {**os.environ, "DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        with WebDriver(options=Options(), service=Service(driver, env=environment)) as browser:
            browser.set_window_size(1366, 900)
            yield browser


@contextmanager
def _screen() -> Iterator[str]:
    # Xvfb picks a free display, and prints its number once it is ready.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        assert screen.stdout
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()
