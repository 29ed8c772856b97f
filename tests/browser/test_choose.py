import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from cutline.session.samples import SAMPLES
from tests.browser.acts import (
    add_limit,
    answer,
    choose,
    counts,
    open_data,
    settled,
    type_in,
    upload,
)
from tests.random_data import direct_count
from tests.rig.stage import drag, field

FRAUD = pd.read_csv(SAMPLES["fraud"].path)
TRUTH, SCORES = FRAUD["is_fraud"].to_numpy(bool), FRAUD["fraud_probability"].to_numpy()


def cost(cells):
    return 500 * cells["fn"] + 8 * cells["fp"]


def test_the_fraud_job_takes_eight_actions(page, server):
    page.goto(server.url)
    open_data(page, "Sample: Card fraud")
    expect(page.locator(".cl-answer")).to_contain_text("payments")
    page.get_by_role("link", name="Choose a threshold").click()
    type_in(page, "Cost of a miss", "500")
    type_in(page, "Cost of a false alarm", "8")
    add_limit(page, "Flag at most")
    type_in(page, "Flag at most", "6,000")
    type_in(page, "Today's threshold", "0.5")
    expect(page.locator(".cl-change")).to_contain_text("today's 0.5")

    options = [direct_count(TRUTH, SCORES, each) for each in np.unique(SCORES[TRUTH])]
    best = min((each for each in options if each["tp"] + each["fp"] <= 6000), key=cost)
    today = direct_count(TRUTH, SCORES, 0.5)
    assert counts(page) == best == direct_count(TRUTH, SCORES, field(page, "recommended"))
    expect(page.locator(".cl-change")).to_contain_text(
        f"{best['tp'] - today['tp']:,.0f} more frauds caught, "
        f"{best['fp'] - today['fp']:,.0f} more false alarms, {cost(today) - cost(best):,.0f} saved"
    )
    page.get_by_text("How sure is this?").click()
    expect(page.get_by_text("was tuned on this file, so")).to_be_visible()

    drag(page, 0.02)
    extra = cost(direct_count(TRUTH, SCORES, field(page, "threshold"))) - cost(best)
    expect(page.locator(".cl-straying")).to_contain_text(f"{extra:,.0f} more spent")
    expect(page.get_by_text("Breaks your limit: flagging at most 6,000 payments")).to_be_visible()
    page.mouse.up()
    page.get_by_role("button", name="Recommended").click()
    assert counts(page) == best


def test_a_new_goal_takes_over_from_a_drag_and_a_conflict_is_explained(page, server):
    page.goto(f"{server.url}/choose?sample=fraud&threshold=0.9")
    choose(page, "Goal", "Catch enough")
    settled(page)
    type_in(page, "Catch at least", "90")
    expect(page.locator(".cl-verdict")).to_contain_text("catching at least 90% of frauds")
    assert field(page, "tp") == 0.9 * TRUTH.sum()
    add_limit(page, "Be right at least")
    type_in(page, "Be right at least", "150%")
    expect(page.get_by_role("alert")).to_contain_text("between 0 and 1")
    type_in(page, "Be right at least", "95%")
    expect(page.locator(".cl-conflict")).to_contain_text("the best share of right flags is")


def test_a_cell_lists_its_rows_most_confident_first(page, server):
    page.goto(f"{server.url}/?sample=fraud&threshold=0.5")
    page.locator("[data-cell=fp]").first.click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download these rows").click()
    rows = pd.read_csv(io.BytesIO(download.value.path().read_bytes()), encoding="utf-8-sig")
    wanted = FRAUD[~TRUTH & (SCORES >= 0.5)].sort_values(
        "fraud_probability", ascending=False, kind="stable"
    )
    assert rows[FRAUD.columns[0]].tolist() == wanted[FRAUD.columns[0]].tolist()


@pytest.mark.parametrize("is_held", [False, True])
@pytest.mark.thorough
def test_a_drag_that_overtakes_a_new_goal_wins_on_board_and_server_alike(page, server, is_held):
    page.goto(f"{server.url}/choose?sample=fraud&best=cost&cost_fn=500&cost_fp=8")
    expect(page.locator("[data-mark=cost]")).to_be_visible()
    settled(page)
    type_in(page, "Cost of a miss", "200")
    drag(page, 0.5, steps=1)
    if is_held:
        settled(page)
    dragged = field(page, "threshold")
    page.mouse.up()
    expect(page).to_have_url(re.compile(f"threshold={dragged}&.*cost_fn=200"))
    settled(page)
    expect(page.locator("[data-field=threshold]")).to_have_attribute("data-value", str(dragged))


def test_a_limit_outlasts_a_spell_as_the_goal(page, server):
    page.goto(f"{server.url}/choose?sample=fraud&best=cost&cost_fn=500&cost_fp=8&max_flagged=6000")
    for goal, aim in (("Stay within a workload", "catch the most"), ("Spend the least", "spend")):
        choose(page, "Goal", goal)
        expect(page.locator(".cl-verdict")).to_contain_text(re.compile(f"To {aim}.*6,000"))


@pytest.mark.thorough
def test_opening_a_popover_after_a_drag_keeps_its_settings(page, server):
    page.goto(f"{server.url}/choose?sample=fraud&prevalence=0.002&volume=1000")
    expect(page.locator("[data-mark=cost]")).to_be_visible()
    for fraction, popover in ((0.3, "More"), (0.4, "More"), (0.5, None)):
        drag(page, fraction)
        page.mouse.up()
        settled(page)
        if popover:
            page.get_by_role("button", name=popover).click()
            page.get_by_test_id("stPopoverBody").get_by_role("button").first.wait_for()
            page.keyboard.press("Escape")
            settled(page)
    expect(page.get_by_text("for 1,000 payments, as if 1 in 500 were frauds")).to_be_visible()


def test_typing_on_while_the_last_blank_is_applied_loses_nothing(page, server):
    page.goto(f"{server.url}/choose?sample=fraud")
    page.get_by_role("button", name="More").click()
    page.get_by_role("textbox", name="Share of positives in real use").click()
    page.keyboard.type("1 in 500")
    page.keyboard.press("Tab")
    page.keyboard.type("25,000,000\n", delay=150)
    expect(page.get_by_text("for 25,000,000 payments, as if 1 in 500 were")).to_be_visible()


def test_a_sample_opens_on_its_own_goal_and_an_upload_on_questions(page, server):
    page.goto(f"{server.url}/choose?v=1&sample=fraud")
    expect(page.get_by_text("What do you want to know?")).to_be_visible()
    assert field(page, "threshold") == 0.5
    open_data(page, "Sample: Spam filter")
    expect(page.locator(".cl-change")).to_contain_text("today's 0.5")
    expect(page).to_have_url(re.compile("best=cost"))
    upload(page, b"label,spam_probability\nspam,.9\nnot spam,.2\nspam,.4\nnot spam,.5\n")
    expect(answer(page)).to_contain_text("of 4 ")
    page.get_by_role("button", name="How do we catch enough?").click()
    type_in(page, "Catch at least", "100%")
    expect(page.locator(".cl-verdict")).to_contain_text("catching at least 100%")
    assert "cost" not in page.url
