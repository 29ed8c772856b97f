"""A server that stops or starts again, and a network that drops or lags."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.acts import answer, settled, upload
from tests.rig.relay import Relay
from tests.rig.simulated import as_csv, simulated
from tests.rig.stage import drag, field, free_port, serve

NOTE_DIALOGS = """void new MutationObserver(() => {
  window.sawDialog ||= document.querySelector('[data-testid="stDialog"]') !== null;
}).observe(document.body, { childList: true, subtree: true })"""


@pytest.fixture
def relay(server):
    yield (opened := Relay(server))
    opened.close()


def notice(page):
    return page.get_by_text("Disconnected from the server")


@pytest.mark.thorough
def test_the_board_outlives_its_server_and_says_so(page):
    with serve() as server:
        page.goto(server.url)
        expect(page.locator("[data-mark=roc]")).to_be_visible()
        settled(page)
        page.evaluate(NOTE_DIALOGS)
    expect(notice(page)).to_be_visible()
    # Streamlit gives up after a while, and raises a dialog of its own.
    page.wait_for_function("window.sawDialog")
    before = field(page, "tp")
    drag(page, 0.2)
    assert field(page, "tp") > before
    expect(page.get_by_role("textbox", name="Type a threshold")).to_be_hidden()


def test_a_drag_while_the_network_is_down_reaches_the_brief(page, relay):
    page.goto(relay.url)
    upload(page, as_csv(*simulated(3000)))
    expect(answer(page)).to_contain_text("3,000")
    settled(page)
    relay.drop()
    expect(notice(page)).to_be_visible()
    drag(page, 0.2)
    page.mouse.up()
    said = f"It flags {answer(page).inner_text().split()[1]} cases"
    relay.is_up = True
    page.wait_for_url(re.compile(f"threshold={field(page, 'threshold')}"), timeout=90_000)
    page.get_by_role("link", name="Share").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download the brief").click()
    assert said in Path(saved.value.path()).read_text(encoding="utf-8").partition("<script")[0]


@pytest.mark.parametrize("address", ["?v=1&sample=fraud&threshold=0.2", "which-mistake#court"])
@pytest.mark.thorough
def test_a_page_comes_back_as_it_was_from_a_restart_and_answers_at_once(page, address):
    with serve(port=(port := free_port())) as server:
        page.goto(f"{server.url}/{address}")
        page.get_by_role("slider").wait_for()
        settled(page)
        before = page.locator(".cl-board").inner_text().split()[:40]
    expect(notice(page)).to_be_visible()
    with serve(port=port):
        page.wait_for_event("load", timeout=90_000)
        page.get_by_role("slider").wait_for()
        settled(page)
        assert page.url == f"{server.url}/{address}"
        assert page.locator(".cl-board").inner_text().split()[:40] == before
        page.get_by_role("link", name="Results").click()
        upload(page, as_csv(*simulated(3000)))
        expect(answer(page)).to_contain_text("3,000")


@pytest.mark.parametrize("widget", ["Selectbox", "TextInput"])
@pytest.mark.thorough
def test_a_widget_that_loads_after_the_first_drag_changes_no_setting(page, server, widget):
    held, link = [], "choose?v=1&sample=fraud"
    page.route(re.compile(rf"/{widget}\.[^/]*js"), lambda route: held.append(route))
    page.goto(f"{server.url}/{link}&best=specificity&min_recall=0.8")
    drag(page, 0.3)
    page.mouse.up()
    page.wait_for_url(re.compile("threshold="))
    settled(page, held_requests=1)
    (script,) = held
    script.continue_()
    expect(page.get_by_role("textbox", name="Catch at least")).to_have_value("80%")
    page.get_by_role("combobox", name="Goal").wait_for()
    drag(page, 0.5)
    page.mouse.up()
    page.wait_for_url(re.compile(f"threshold={field(page, 'threshold')}"))
    assert all(each in page.url for each in (link, "best=specificity", "min_recall=0.8"))
