import pandas as pd
from playwright.sync_api import expect

from cutline.session.samples import SAMPLES
from tests.browser.acts import counts, settled, type_in, upload
from tests.random_data import direct_count

PATH = SAMPLES["moderation"].path


def thresholds(page):
    rows = (
        each.split("\t")
        for each in page.locator("table:has-text('How common') tbody tr").all_inner_texts()
    )
    return {name.strip(): float(threshold) for name, threshold, *_ in rows}


def test_all_labels_are_tuned_and_one_is_adjusted_and_the_brief_has_both(page, server, tmp_path):
    page.goto(f"{server.url}/choose")
    upload(page, PATH.read_bytes())
    page.get_by_role("button", name="Where is F1").click()
    expect(page.get_by_role("row", name="spoiler").get_by_text("0.5", exact=True)).to_have_count(0)
    settled(page)
    tuned = thresholds(page)
    assert len(set(tuned.values())) == 4

    page.get_by_role("link", name="Results").click()
    page.get_by_role("button", name="rude", exact=True).click()
    type_in(page, "Type a threshold", "0.42")
    expect(page.locator(".cl-rule")).to_contain_text("0.42")
    table = pd.read_csv(PATH, keep_default_na=False)
    is_rude = table["labels"].str.contains("rude").to_numpy()
    assert counts(page) == direct_count(is_rude, table["prob_rude"].to_numpy(), 0.42)
    page.get_by_role("button", name="All 4 labels").click()
    expect(page.get_by_role("row", name="rude")).to_contain_text("0.42")

    page.get_by_role("link", name="Share", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the brief").click()
    download.value.save_as(brief := tmp_path / "brief.html")
    page.goto(brief.as_uri())
    assert thresholds(page) == tuned | {"rude": 0.42}
