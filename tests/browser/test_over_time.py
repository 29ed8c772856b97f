"""A year of payments: the change, the money, and the ways on from them."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from cutline.session.samples import SAMPLES
from tests.browser.acts import (
    add_limit,
    answer,
    case_list,
    open_data,
    settled,
    type_in,
    upload,
)
from tests.browser.test_share import download, go_to
from tests.rig.stage import drag, field

YEAR = pd.read_csv(SAMPLES["payments"].path)
FRAUDS = YEAR[YEAR.label == "fraud"]
IS_CAUGHT = FRAUDS.fraud_probability >= 0.5


def test_from_the_sample_to_a_brief_that_names_the_fall_takes_five_actions(page, server):
    # December is still waiting for labels, so it is left out of the comparison.
    is_compared = (FRAUDS.date < "2025-12") & (FRAUDS.channel == "app")
    before, after = IS_CAUGHT[is_compared].groupby(FRAUDS.date >= "2025-08").mean()
    fall = f"catching fell from {before:.1%} to {after:.1%} in August 2025."
    page.goto(server.url)
    expect(answer(page)).to_contain_text("emails")
    expect(page.get_by_role("link", name="Over time")).to_have_count(0)
    open_data(page, "Sample: A year of payments")
    go_to(page, "Over time")
    expect(page.locator(".st-key-finding")).to_contain_text(f"Where channel is app, {fall}")
    go_to(page, "Share")
    brief = download(page, "Download the brief").decode()
    assert fall in brief
    assert "The data runs from 1 January 2025 to 31 December 2025." in brief
    assert "payments every 50 weeks" in brief


def test_periods_follow_a_drag_and_pressing_one_filters_to_it(page, server):
    page.goto(f"{server.url}/over-time?v=1&sample=payments")
    expect(page.locator('[data-field="periods.2025-12.estimated.recall"]')).to_contain_text("≈")
    drag(page, 0.3)
    cut, march = field(page, "threshold"), FRAUDS[FRAUDS.date.str.startswith("2025-03")]
    is_missed = march.fraud_probability < cut
    assert field(page, "periods.2025-03.recall") == pytest.approx(1 - is_missed.mean())
    assert field(page, "periods.2025-03.amounts.fn") == pytest.approx(march.amount[is_missed].sum())
    december = YEAR.fraud_probability[YEAR.date >= "2025-12"]
    assert field(page, "periods.2025-12.flagged") == (december >= cut).sum()
    page.mouse.up()
    settled(page)
    page.get_by_role("button", name="Show only 2025-03").click()
    expect(page.get_by_role("button", name="Show only 2025-03-31")).to_be_visible()
    assert field(page, "threshold") == cut


def test_the_offer_to_confirm_on_later_rows_leads_to_choosing(page, server):
    page.goto(f"{server.url}/over-time?v=1&sample=payments")
    page.get_by_role("button", name="Tune on earlier rows").click()
    expect(page.locator(".cl-confirming")).to_contain_text("before 2025-09-01")
    later = FRAUDS[FRAUDS.date >= "2025-09"]
    assert field(page, "tp") == (later.fraud_probability >= field(page, "recommended")).sum()


@pytest.mark.thorough
def test_ambiguous_dates_are_asked_about_and_then_allow_a_daily_limit(page, server):
    rows = [f"0{1 + n % 3}/04/2026,{n % 2},0.{n % 2 * 3 + n % 7}{n}" for n in range(60)]
    page.goto(server.url)
    upload(page, "\n".join(["day,label,score", *rows]).encode())
    go_to(page, "Over time")
    page.get_by_role("button", name="Day first").click()
    expect(page.locator(".st-key-finding")).to_contain_text("beyond chance over 3 days")
    go_to(page, "Choose a threshold")
    page.get_by_role("button", name="What would cost us the least?").click()
    add_limit(page, "Handle so many a day")
    type_in(page, "Handle so many a day", "2")
    expect(page.locator('[data-field="recommended"]')).to_be_visible()
    cut = field(page, "recommended")
    days = [row[:2] for row in rows if float(row.split(",")[2]) >= cut]
    assert max(map(days.count, days)) == 2


def test_money_is_beside_the_counts_with_its_costliest_misses_and_gains(page, server):
    page.goto(f"{server.url}/choose?v=1&sample=payments")
    missed = FRAUDS.amount[~IS_CAUGHT]
    assert field(page, "amounts.fn") == pytest.approx(missed.sum())
    page.get_by_role("button", name="Costliest misses").click()
    listed = pd.read_csv(io.BytesIO(download(page, "Download these rows", case_list(page))))
    assert listed.amount.tolist() == sorted(missed, reverse=True)
    page.keyboard.press("Escape")
    page.get_by_text("Gains table, with lift and KS").click()
    steps = pd.read_csv(io.BytesIO(download(page, "Download the gains table")))
    caught = [FRAUDS.amount[FRAUDS.fraud_probability >= each].sum() for each in steps.threshold]
    assert steps.amount_caught.tolist() == pytest.approx(caught)
