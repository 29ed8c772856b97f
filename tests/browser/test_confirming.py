import pandas as pd
from playwright.sync_api import expect

from cutline.session.samples import SAMPLES
from tests.browser.acts import counts, open_data, upload
from tests.random_data import direct_count
from tests.rig.stage import field

LESIONS = pd.read_csv(SAMPLES["lesions"].path)
DEVELOPMENT, VALIDATION = (rows for _, rows in LESIONS.groupby("cohort"))


def count(rows, threshold):
    truth = (rows["diagnosis"] == "malignant").to_numpy()
    return direct_count(truth, rows["malignancy_probability"].to_numpy(), threshold)


def test_from_one_cohort_to_the_papers_table_takes_six_actions(page, server):
    page.goto(server.url)
    open_data(page, "Sample: Skin lesions")
    expect(page.locator(".cl-answer")).to_contain_text("lesions")
    page.get_by_role("link", name="Choose a threshold").click()
    page.get_by_role("button", name="Choose on “development”, confirm on the rest").click()
    expect(page.locator(".cl-confirming")).to_contain_text("chosen on “development”")
    plain = field(page, "recommended")
    assert count(DEVELOPMENT, plain)["tp"] == 297  # 80% of 371, rounded up

    page.get_by_role("button", name="Use the safer threshold").click()
    expect(page.locator(".cl-margin")).to_contain_text("95% sure to hold on new lesions")
    safer = field(page, "recommended")
    added = count(VALIDATION, safer)["fp"] - count(VALIDATION, plain)["fp"]
    expect(page.locator(".cl-margin")).to_contain_text(f"adds {added:.0f} false alarms")
    assert counts(page) == count(VALIDATION, safer)

    page.get_by_role("link", name="Share", exact=True).click()
    page.get_by_text("For a paper").click()
    caught = page.get_by_role("row", name="True positives").locator("td")
    each = [f"{count(rows, safer)['tp']:.0f}" for rows in (DEVELOPMENT, VALIDATION)]
    expect(caught).to_have_text(["True positives", each[0], "", each[1], ""])


def test_a_second_file_confirms_the_threshold_and_can_be_taken_away(page, server):
    page.goto(f"{server.url}/choose")
    first, second = (rows.iloc[:, 2:].to_csv(index=False) for rows in (DEVELOPMENT, VALIDATION))
    upload(page, first.encode())
    page.get_by_role("button", name="Where is F1").click()
    expect(page.locator(".cl-verdict")).to_contain_text("best F1")
    threshold = field(page, "recommended")
    page.get_by_role("button", name="More").click()
    upload(page, second.encode(), "later.csv", "confirming")
    expect(page.locator(".cl-confirming")).to_contain_text("Results are those of “later.csv”")
    assert counts(page) == count(VALIDATION, threshold)
    page.get_by_role("button", name="Stop confirming on later.csv").click()
    expect(page.locator(".cl-confirming")).to_have_count(0)
    assert counts(page) == count(DEVELOPMENT, threshold)
