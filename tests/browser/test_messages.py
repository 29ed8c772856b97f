"""Nothing that a board says to Python is lost, repeated or heard out of order."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.acts import case_list, settled, type_in
from tests.rig.stage import drag, field, watched_page

GOAL = "choose?sample=fraud&best=cost&cost_fn=500&cost_fp=8"


@pytest.fixture(params=["mouse", "touch"])
def hand(request, browser, server):
    """A page at rest, and the way to press something on it."""
    with watched_page(browser, has_touch=request.param == "touch") as page:
        page.goto(f"{server.url}/{GOAL}")
        page.get_by_role("slider").wait_for()
        settled(page)

        def press(part, along=0.5):
            part.scroll_into_view_if_needed()
            box = part.bounding_box()
            at = box["x"] + along * box["width"], box["y"] + box["height"] / 2
            (page.touchscreen.tap if request.param == "touch" else page.mouse.click)(*at)

        yield page, press


def threshold_box(page):
    return page.get_by_role("textbox", name="Type a threshold")


@pytest.mark.thorough
def test_an_unfinished_edit_counts_before_the_press_that_follows_it(hand):
    page, press = hand
    page.goto(page.url.replace("/choose", "/"))
    settled(page)
    missed = page.locator("[data-cell=fn]").first
    threshold_box(page).fill("0.3")
    press(missed)
    expect(case_list(page)).to_contain_text("< 0.3,")
    expect(page.locator("[data-field=threshold]")).to_have_attribute("data-value", "0.3")
    settled(page)
    page.keyboard.press("Escape")
    expect(case_list(page)).to_have_count(0)

    page.get_by_role("slider").press("PageUp")
    press(missed)
    moved = field(page, "threshold")
    assert moved > 0.3
    expect(case_list(page)).to_contain_text(f"< {moved},")
    settled(page)
    page.keyboard.press("Escape")
    expect(case_list(page)).to_have_count(0)

    threshold_box(page).fill("0.9")
    press(page.get_by_role("slider"), 0.2)
    settled(page)
    assert field(page, "threshold") < 0.3
    assert f"threshold={field(page, 'threshold')}" in page.url


def test_recommended_follows_the_goal_again(hand):
    page, press = hand
    recommended = field(page, "threshold")
    # Even a threshold that is fixed at the recommended value is let go.
    for typed, fixed in (("0.5", 0.5), (f"{recommended}0", recommended)):
        type_in(page, "Type a threshold", typed)
        expect(page).to_have_url(re.compile(f"threshold={fixed}"))
        settled(page)
        if fixed == recommended:
            press(page.get_by_role("button", name="More"))
        press(
            page.get_by_role(
                "button", name="Follow the goal" if fixed == recommended else "Recommended"
            )
        )
        expect(page).not_to_have_url(re.compile("threshold="))
        settled(page)
        assert field(page, "threshold") == recommended


@pytest.mark.thorough
def test_a_slow_click_and_a_change_of_page_lose_nothing(page, server):
    page.goto(f"{server.url}/{GOAL.removeprefix('choose')}")
    threshold_box(page).fill("0.3123")
    page.locator("[data-cell=fn]").first.hover()
    page.mouse.down()
    expect(page).to_have_url(re.compile("threshold=0.3123"))
    settled(page)
    page.mouse.up()
    expect(case_list(page)).to_contain_text("< 0.3123,")
    settled(page)
    page.keyboard.press("Escape")
    expect(case_list(page)).to_have_count(0)

    drag(page, 0.7)
    dragged = field(page, "threshold")
    # The release and the link in one task, which is quicker than any hand.
    page.get_by_role("link", name="Choose a threshold").evaluate(
        "link => addEventListener('lostpointercapture', () => link.click(), { once: true })"
    )
    page.mouse.up()
    expect(page.locator(".cl-verdict")).to_be_visible()
    assert field(page, "threshold") == dragged
