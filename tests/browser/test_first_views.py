"""The first views stay calm, and the main job needs no mouse and no large screen."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.acts import answer, counts, predictions, settled, upload
from tests.random_data import direct_count
from tests.rig.simulated import as_csv
from tests.rig.stage import drag, field, watched_page

TRUTH, SCORES = predictions(400)
# A window of 1366 by 768, at 200%.
ZOOMED = {"viewport": {"width": 683, "height": 384}, "device_scale_factor": 2}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def tab_to(page, control):
    control.wait_for()
    settled(page)
    for _ in range(60):
        page.keyboard.press("Tab")
        if control.evaluate("it => it === document.activeElement"):
            expect(control).to_be_in_viewport()
            return
    pytest.fail(f"Tab never reached {control}.")


def press(page, name):
    tab_to(page, page.get_by_role("button", name=name))
    page.keyboard.press("Enter")


def test_the_main_job_is_done_by_keyboard_at_200_percent_zoom(browser, server):
    with watched_page(browser, **ZOOMED) as page:
        # Playwright starts to intercept the dialog only some time after it is first asked to.
        page.on("filechooser", lambda _: None)
        page.goto(server.url)
        press(page, "Upload your predictions")
        tab_to(page, page.locator('[data-upload="predictions"]:visible'))
        with page.expect_file_chooser() as asked:
            page.keyboard.press("Space")
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": as_csv(TRUTH, SCORES)}
        asked.value.set_files(file)
        expect(answer(page)).to_contain_text("of 400 cases")
        tab_to(page, page.get_by_role("slider", name="Threshold"))
        page.keyboard.press("PageDown")
        assert field(page, "threshold") < 0.5
        assert page.get_by_test_id("stMain").evaluate("it => it.scrollWidth <= it.clientWidth")
        press(page, "Next: choose a threshold")
        press(page, "What would cost us the least?")
        for label, cost in (("Cost of a miss", "9"), ("Cost of a false alarm", "1")):
            tab_to(page, page.get_by_role("textbox", name=label))
            page.keyboard.type(f"{cost}\n")
        expect(page.locator(".cl-verdict")).to_contain_text("To spend the least")
        every = [direct_count(TRUTH, SCORES, each) for each in SCORES]
        assert 9 * (found := counts(page))["fn"] + found["fp"] == min(
            9 * each["fn"] + each["fp"] for each in every
        )
        press(page, "Next: share it")
        with page.expect_download() as saved:
            press(page, "Download the brief")
        assert "--cost-fn 9" in saved.value.path().read_text(encoding="utf-8")


def test_a_screen_reader_hears_the_sentence_when_a_drag_ends_and_not_before(page, server):
    page.goto(server.url)
    spoken = page.locator(".cl-board > [aria-live]")
    drag(page, 0.3)
    expect(spoken).to_be_empty()
    page.mouse.up()
    expect(spoken).to_have_text(answer(page).inner_text())


def test_on_a_phone_the_bar_is_one_line_and_the_menu_closes_after_a_choice(browser, server):
    with watched_page(browser, **PHONE) as page:
        page.goto(server.url)
        page.get_by_role("slider").wait_for()
        assert page.locator(".st-key-data-bar").bounding_box()["height"] < 50
        page.get_by_test_id("stExpandSidebarButton").tap()
        page.get_by_role("link", name="Choose a threshold").tap()
        expect(page).to_have_url(re.compile("/choose"))
        expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


def test_what_changed_the_result_is_in_view_and_a_routine_note_waits(page, server):
    rows = [f"{n % 2};0,{n + 10};{'train' if n < 30 else 'test'}" for n in range(80)]
    page.goto(server.url)
    upload(page, "\n".join(["label;score;split", *rows]).encode())
    expect(page.get_by_text("Left out 30 rows that the model was trained on")).to_be_visible()
    expect(page.get_by_text("decimal commas")).to_have_count(0)
    page.get_by_role("button", name=re.compile(r"Details and \d notes?")).click()
    expect(page.get_by_text("decimal commas")).to_be_visible()
