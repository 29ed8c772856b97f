"""The controls that keep, set aside and bring back a viewer's choices."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.acts import (
    answer,
    choose,
    settled,
    type_in,
    upload,
)
from tests.rig.stage import field, watched_page
from tests.session.files import APRIL, MARCH, OTHER, PARTIAL, TIE, source

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}


def give(page, file, button="predictions"):
    upload(page, file.data, file.name, button)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go_to(page, name):
    page.get_by_role("link", name=name).click()
    settled(page)


def paste(page, text):
    settled(page)
    if not page.get_by_role("button", name="Hide details").count():
        page.get_by_role("button", name="Details").tap()
    page.get_by_role("button", name="Upload your predictions").tap()
    box = page.get_by_role("textbox", name="Or paste cells")
    box.fill(text(box.input_value()))
    page.get_by_role("button", name="Read these cells").tap()
    expect(box).to_be_hidden()


@pytest.mark.thorough
def test_a_waiting_link_outlasts_another_page_and_a_reload_and_can_be_dropped(page, server):
    page.goto(server.url + "/?data=upload&score=margin&lower_is_positive=true")
    expect(page.get_by_text("Your settings are ready")).to_be_visible()
    go_to(page, "Share")
    expect(page).to_have_url(re.compile("share.*score=margin"))
    page.reload()
    give(page, OTHER)
    expect(page.get_by_text("Your earlier settings were tried")).to_be_visible()
    press(page, "Start afresh")
    go_to(page, "Results")
    expect(page.locator(".cl-rule")).to_contain_text("risk ≥")


def test_next_months_file_keeps_the_goal_until_it_starts_afresh(page, server):
    page.goto(server.url + "/choose?data=upload&best=recall&max_flagged=15")
    give(page, MARCH)
    expect(answer(page)).to_contain_text("of 58 cases")
    give(page, APRIL)
    expect(page.get_by_text("april.csv has the same columns")).to_be_visible()
    expect(page.get_by_role("textbox", name="Flag at most")).to_have_value("15")
    press(page, "Start afresh")
    expect(page.get_by_text("Fill in the goal above")).to_be_visible()


@pytest.mark.thorough
def test_the_open_files_switch_acts_on_it_while_another_file_waits(page, server):
    page.goto(server.url + "/?data=upload&score=margin")
    give(page, MARCH)
    expect(page.locator(".cl-rule")).to_contain_text("margin ≥")
    give(page, TIE)
    expect(page.get_by_text("equally common")).to_be_visible()
    page.get_by_text("Lower scores mean positive").click()
    expect(page.locator(".cl-rule")).to_contain_text("margin ≤")
    choose(page, "Positive class", "cat")
    expect(page.locator(".cl-rule")).to_contain_text("score ≥")


@pytest.mark.thorough
def test_a_joined_model_is_shown_on_groups_and_removed_on_models(page, server):
    page.goto(server.url + "/models?data=upload&group=site")
    give(page, MARCH)
    expect(page.get_by_text("Add scores from another file")).to_be_visible()
    give(page, PARTIAL, "scores")
    expect(answer(page)).to_contain_text("risk_score")
    go_to(page, "Groups")
    choose(page, "Scores", "risk_score")
    expect(page.locator(".cl-rule")).to_contain_text("risk_score ≥")
    go_to(page, "Models")
    page.get_by_role("button", name="Choose the models").click()
    page.get_by_role("button", name="Remove risk_score").click()
    expect(page.get_by_text("“partial.csv” is no longer joined")).to_be_visible()
    expect(page.get_by_text("58 rows").first).to_be_visible()


@pytest.mark.thorough
def test_several_scores_can_be_chosen_and_one_of_them_reversed(page, server):
    columns = {"label": [1, 1, 0, 0, 0], "a": [9, 8, 3, 2, 5], "b": [1, 2, 7, 4, 6]}
    page.goto(server.url + "/models")
    give(page, source("two.csv", columns))
    page.locator(".st-key-question").get_by_role("combobox", name="Score").click()
    for name in "ab":
        page.get_by_role("option", name=name, exact=True).click()
    page.keyboard.press("Escape")
    press(page, "Use these")
    expect(page.get_by_text("The AUC of “b” is 0")).to_be_visible()
    page.get_by_text("Lower scores mean positive").click()
    expect(page.get_by_text("rank cases equally well")).to_be_visible()
    expect(page).to_have_url(re.compile("lower_is_positive_for=b"))


@pytest.mark.thorough
def test_on_a_phone_the_paste_box_closes_and_empties_and_the_threshold_stays(browser, server):
    cells = "label\tscore\n1\t0.9\n1\t0.4\n0\t0.6\n0\t0.1\n0\t0.2\n"
    with watched_page(browser, **PHONE) as page:
        page.goto(server.url)
        paste(page, lambda _: "label\tscore\n")
        expect(page.locator(".st-key-question .cutline-say").first).to_be_in_viewport()
        paste(page, lambda kept: kept + cells)
        expect(answer(page)).to_contain_text("Flags 2 of 5")
        type_in(page, "Type a threshold", "0.3")
        expect(answer(page)).to_contain_text("Flags 3 of 5")
        paste(page, lambda kept: kept + cells.replace("0.1", "0.35"))
        expect(answer(page)).to_contain_text("Flags 4 of 5")
        assert field(page, "threshold") == 0.3
