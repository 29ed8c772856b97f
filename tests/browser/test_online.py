"""A hosted app as its viewers meet it: the owner's data, a password, and another site's frame."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from cutline.settings import Settings
from cutline.settings.saved import to_file
from tests.browser.acts import answer, upload
from tests.browser.team import sees_rows, write_team_file
from tests.rig.hosting import streamlit_run
from tests.rig.stage import HOST, serve

TWO_ROWS = b"label,score\n1,0.9\n0,0.1\n"


def test_streamlit_run_opens_on_the_owners_decision_and_shows_no_row(page, tmp_path):
    words = {"title": "March model", "note": "For <b>Monday</b>."}
    (saved := tmp_path / "s.json").write_text(to_file(Settings(threshold=0.4, today=0.5, **words)))
    env = {"CUTLINE_DATA": str(write_team_file(tmp_path)), "CUTLINE_SETTINGS": str(saved)}
    with streamlit_run(env=env) as app:
        page.goto(app.url)
        greeting = page.get_by_role("region", name="From the sender")
        # Ten scores lie from 0.4 to 0.49, and four of them are positives.
        for said in (*words.values(), "Lower the threshold?", "catches 4 more", "adds 10"):
            expect(greeting).to_contain_text(said)
        assert not sees_rows(page)
        page.get_by_role("button", name="How to put it online").click()
        expect(page.get_by_role("dialog")).to_contain_text("CUTLINE_PASSWORD")
        page.goto(f"{app.url}/?v=1&sample=spam")
        expect(answer(page)).to_contain_text("5,000 emails")
        expect(greeting).to_have_count(0)


@contextmanager
def other_site(folder):
    """To a browser, localhost and 127.0.0.1 are different sites."""
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer((HOST, 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        try:
            yield f"http://localhost:{site.server_port}"
        finally:
            site.shutdown()


@pytest.fixture
def framed(page, tmp_path):
    def show(site, app):
        (tmp_path / "index.html").write_text(f'<iframe src="{app.url}" width=1300 height=700>')
        page.goto(site)
        return page.frame_locator("iframe")

    return show


def sign_in(within, password):
    within.get_by_label("This app needs a password.").fill(password)
    within.get_by_role("button", name="Open").click()


@pytest.mark.thorough
def test_a_named_site_can_frame_the_app_with_its_password_and_uploads(page, framed, tmp_path):
    env = {"CUTLINE_PASSWORD": "for-this-test", "CUTLINE_UPLOAD_MEMORY": "320MB"}
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    with (
        other_site(tmp_path) as named,
        other_site(tmp_path) as unnamed,
        serve(env=env | {"CUTLINE_EMBED_IN": named}) as app,
    ):
        frame = framed(named, app)
        sign_in(frame, "wrong")
        expect(frame.get_by_role("alert")).to_have_text("That is not the password.")
        sign_in(frame, "for-this-test")
        upload(frame, TWO_ROWS)
        expect(answer(frame)).to_contain_text("Flags 1 of 2")
        expect(frame.get_by_text("Uploads here share 320 MB")).to_be_visible()

        with page.expect_console_message(lambda said: "frame-ancestors" in said.text):
            frame = framed(unnamed, app)
        expect(frame.get_by_text("Cutline")).to_have_count(0)

        page.goto(f"{app.url}/choose?v=1&sample=loans")
        sign_in(page, "for-this-test")
        expect(answer(page)).to_contain_text("12,000 loans")
        assert "/choose?" in page.url
    assert not any("for-this-test" in each for each in asked)


def test_in_a_site_that_was_not_named_an_upload_points_to_its_own_tab(
    page, framed, server, tmp_path
):
    with other_site(tmp_path) as site:
        frame = framed(site, server)
        upload(frame, TWO_ROWS)
        expect(frame.get_by_role("alert")).to_contain_text("Open the app in its own tab")
        expect(answer(frame)).to_contain_text("5,000 emails")
        with page.context.expect_page() as opened:
            frame.get_by_role("link", name="Open in a new tab").click()
        upload(opened.value, TWO_ROWS)
        expect(answer(opened.value)).to_contain_text("Flags 1 of 2")
