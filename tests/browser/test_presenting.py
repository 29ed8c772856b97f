"""Present on a projector, in the app and in the course's file."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from cutline.lessons.course import LESSONS, ROUTE
from cutline.render.course import course_html
from tests.browser.acts import settled
from tests.rig.waiting import NEXT_FRAMES

SCREENS = [(1024, 768), (1280, 720), (1920, 1080)]
CROWDING = Path(__file__).with_name("crowding.js").read_text(encoding="utf-8")
PROJECTOR = Path(__file__).with_name("projector.js").read_text(encoding="utf-8")
DRAWN = """[...document.querySelectorAll('.cl-plot')].every(each => {
  const layout = each.firstChild._fullLayout;
  return layout?.width === each.clientWidth && layout.height === each.clientHeight
    && layout.font.size === parseFloat(getComputedStyle(each).fontSize);
})"""


def faults(page, name):
    found = []
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate(NEXT_FRAMES)
        page.wait_for_function(DRAWN)
        seen = page.evaluate(CROWDING) + page.evaluate(PROJECTOR)
        found += [f"{name} at {width}: {each}" for each in seen]
    return found


def faults_of_every_step(page, go_on):
    page.emulate_media(reduced_motion="reduce")
    found = []
    for _, step in ROUTE:
        expect(page.get_by_role("heading", name=step.question, level=1)).to_be_visible()
        board = page.wait_for_selector(".cl-lesson")
        # An answered guess is a step at its fullest.
        page.locator(".cl-guess button").first.click()
        found += faults(page, step.name)
        go_on.click()
        page.wait_for_function("board => !board.checkVisibility()", arg=board)
    return found


@pytest.mark.thorough
def test_every_step_of_the_file_is_legible_and_whole(page, tmp_path):
    (file := tmp_path / "course.html").write_text(course_html(), encoding="utf-8")
    page.goto(f"{file.as_uri()}#{LESSONS[0].address}")
    page.get_by_label("Present").check()
    assert faults_of_every_step(page, page.get_by_role("link", name="Next", exact=True)) == []


@pytest.mark.thorough
def test_every_step_of_the_app_is_legible_and_whole(page, server):
    page.goto(f"{server.url}/{LESSONS[0].address}")
    page.get_by_text("Present", exact=True).click()
    settled(page)
    assert faults_of_every_step(page, page.get_by_role("button", name="Next")) == []


@pytest.mark.thorough
def test_a_teachers_cases_are_legible_and_whole(page, server):
    page.goto(f"{server.url}/calculator?my.v=1&my.way=cases")
    page.get_by_role("button", name="Flip case 2:").click()
    page.get_by_text("Present", exact=True).click()
    expect(page.get_by_alt_text("QR code")).to_be_visible()
    settled(page)
    assert faults(page, "Your own cases") == []


def test_present_outlasts_a_reload_and_the_address_has_the_display_choices(page, server):
    page.goto(f"{server.url}/which-mistake?v=1&threshold=0.7&transpose=true#court")
    page.get_by_text("Present", exact=True).click()
    code = page.get_by_alt_text(f"QR code for {server.url}/which-mistake?v=1&transpose=true#court")
    expect(code).to_be_visible()
    page.reload()
    expect(code).to_be_visible()
