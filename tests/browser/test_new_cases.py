"""From a threshold to next month's list."""

import io

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from cutline.session.samples import SAMPLES
from tests.browser.acts import (
    answer,
    open_data,
    settled,
    type_in,
    upload,
)
from tests.rig.stage import drag, field

CHURN = SAMPLES["churn"]
PAST, NEXT = (pd.read_csv(p, dtype={"customer_id": str}) for p in (CHURN.path, CHURN.next_path))


def press(page, name):
    page.get_by_role("button", name=name).click()


def downloaded(page, name):
    settled(page)
    with page.expect_download() as download:
        press(page, name)
    return io.BytesIO(download.value.path().read_bytes())


def open_choose(page, server):
    page.goto(server.url)
    open_data(page, "Sample: Customer churn")
    expect(answer(page)).to_contain_text("customers")
    page.get_by_role("link", name="Choose a threshold").click()
    expect(answer(page)).to_contain_text("and earn €")


def test_the_churn_job_takes_seven_actions(page, server):
    open_choose(page, server)
    type_in(page, "Budget", "€6,000")
    expect(page.locator(".cl-verdict")).to_contain_text("at most 500 customers")
    cuts = (PAST.churn_probability >= each for each in np.unique(PAST.churn_probability))
    best = max(60 * PAST.churned[c].sum() - 12 * c.sum() for c in cuts if c.sum() <= 500)
    expect(answer(page)).to_contain_text(f"earn €{best:,}")
    over = (NEXT.churn_probability >= field(page, "recommended")).sum()

    press(page, "Apply to new cases")
    press(page, "Use the sample's next month")
    expect(page.get_by_text(f"This flags {over}, and your limit is 500.")).to_be_visible()
    ranked = NEXT.sort_values("churn_probability", ascending=False, kind="stable")
    top = (ranked.churn_probability > ranked.churn_probability.iloc[500]).sum()
    press(page, f"Flag only the top {top}")
    expect(answer(page)).to_contain_text(f"Flags {top} of 4,500 new customers. Expect about")
    listed = pd.read_excel(
        downloaded(page, "Download as Excel"), engine="openpyxl", dtype={"customer_id": str}
    )
    assert list(listed.customer_id) == list(ranked.customer_id)
    assert list(listed.decision) == ["Flagged"] * top + ["Not flagged"] * (4500 - top)

    drag(page, 0.6)
    flagged = (NEXT.churn_probability >= field(page, "threshold")).sum()
    assert field(page, "applied.flagged") == flagged < 500
    page.mouse.up()
    settled(page)
    page.get_by_text("Flagged rows only").click()
    assert len(pd.read_csv(downloaded(page, "Download as CSV"))) == flagged


@pytest.mark.thorough
def test_it_says_when_no_threshold_earns_anything(page, server):
    open_choose(page, server)
    type_in(page, "Value of a catch", "10")
    expect(page.locator(".cl-verdict")).to_contain_text("No threshold earns anything")


def test_an_unlabelled_upload_is_offered_the_current_threshold(page, server):
    open_choose(page, server)
    page.get_by_role("link", name="Results").click()
    settled(page)
    in_percent = NEXT.assign(churn_probability=100 * NEXT.churn_probability)
    upload(page, in_percent.to_csv(index=False).encode())
    press(page, "Apply the threshold to these cases")
    expect(page.get_by_text("on another scale")).to_be_visible()
    expect(answer(page)).not_to_contain_text("Expect")
    download = page.get_by_role("button", name="Download as CSV")
    expect(page.get_by_text("Type a number to get a list")).to_be_visible()
    expect(download).to_be_hidden()
    type_in(page, "Flag the top", "100")
    expect(download).to_be_visible()
    press(page, "Back to choosing")
    expect(answer(page)).to_contain_text("of 4,000 customers")


def test_an_unlabelled_upload_takes_a_threshold_without_labelled_data(page, server):
    page.goto(server.url)
    expect(answer(page)).to_be_visible()
    upload(page, b"id,score\n01,0.2\n02,0.9\n03,0.6\n")
    expect(answer(page)).to_contain_text("Flags 2 of 3 cases.")
    type_in(page, "Type a threshold", "0.7")
    expect(answer(page)).to_contain_text("Flags 1 of 3 cases.")
    listed = pd.read_csv(downloaded(page, "Download as CSV"), dtype=str)
    assert list(listed.decision) == ["Flagged", "Not flagged", "Not flagged"]
    assert list(listed["id"]) == ["02", "03", "01"]


def test_the_baseline_is_not_the_model_that_is_applied(page, server):
    models = "score=old_model_score&score=new_model_probability&baseline=old_model_score"
    page.goto(f"{server.url}/choose?sample=loans&best=f1&{models}")
    press(page, "Apply to new cases")
    expect(page.get_by_text("is the baseline")).to_be_visible()
    press(page, "Show that model")
    expect(page.get_by_text("The file needs “new_model_probability”")).to_be_visible()
