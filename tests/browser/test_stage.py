"""The other browser tests trust these helpers to notice a fault."""

import re
import sys

import psutil
import pytest

from tests.rig import stage
from tests.rig.stage import ELSEWHERE, drag, field, serve, watched_page

FILE_SERVER = """
import sys
from http.server import HTTPServer, SimpleHTTPRequestHandler
HTTPServer(("127.0.0.1", int(sys.argv[3])), SimpleHTTPRequestHandler).serve_forever()
"""


@pytest.fixture
def site(tmp_path):
    """Stands in for the app, under a base path."""
    (tmp_path / "base" / "_stcore").mkdir(parents=True)
    (tmp_path / "base" / "_stcore" / "health").write_text("ok")
    command = [sys.executable, "-c", FILE_SERVER]
    with serve(env={"STREAMLIT_SERVER_BASE_URL_PATH": "base"}, command=command, cwd=tmp_path) as it:
        yield it
    assert not psutil.pid_exists(it.pid)


def test_an_app_that_dies_is_reported_with_its_output():
    command = [sys.executable, "-c", "raise SystemExit('no' + 'thing to serve')"]
    with pytest.raises(RuntimeError, match="nothing to serve"), serve(command=command):
        pass


def test_only_loopback_counts_as_this_host():
    here = ["http://127.0.0.1:80/a", "ws://localhost:1/", "http://[::1]/", "data:,", "blob:http://"]
    away = ["https://example.test/", "wss://localhost.example.test/", "http://127.0.0.1.test/"]
    assert list(filter(ELSEWHERE.match, here + away)) == away


def test_a_request_to_another_host_is_stopped_and_fails_the_page(browser, site, monkeypatch):
    # Our own server plays the other host.
    monkeypatch.setattr(stage, "ELSEWHERE", re.compile("health"))
    with pytest.raises(AssertionError, match="left this host"), watched_page(browser) as page:
        page.goto(f"{site.url}/")
        assert page.evaluate("fetch('_stcore/health').then(() => 'sent', () => null)") is None


def test_a_script_error_fails_the_page(browser):
    with pytest.raises(AssertionError, match="broken"), watched_page(browser) as page:
        page.set_content("<script>throw new Error('broken')</script>")


def test_a_drag_ends_at_its_fraction_with_the_button_down(page):
    page.set_content("""
        <div role="slider" data-field="at" style="margin: 900px 100px; width: 400px; height: 20px"
             onmousemove="this.dataset.value = event.buttons * event.offsetX / 400"></div>
    """)
    drag(page, 0.8)
    assert field(page, "at") == pytest.approx(0.8, abs=0.005)
