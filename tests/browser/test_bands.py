import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline
from cutline.render.brief import brief_html
from cutline.session.samples import SAMPLES
from tests.browser.acts import case_list, settled, type_in
from tests.rig.stage import NEXT_FRAMES, field

FRAUD, LESIONS = (pd.read_csv(SAMPLES[each].path) for each in ("fraud", "lesions"))
PAYMENTS = FRAUD["is_fraud"] == 1, FRAUD["fraud_probability"]
CANCERS = LESIONS["diagnosis"] == "malignant", LESIONS["malignancy_probability"]


def ends(page):
    return field(page, "review_threshold"), field(page, "threshold")


def six_counts(page, truth, scores):
    """They are checked against a direct count, and returned."""
    review, flag = ends(page)
    bands = [scores < review, (scores >= review) & (scores < flag), scores >= flag]
    wanted = [int((band & (truth == side)).sum()) for band in bands for side in (True, False)]
    cells = ("fn", "tn", "review_tp", "review_fp", "tp", "fp")
    assert [field(page, each) for each in cells] == wanted
    return dict(zip(cells, wanted, strict=True))


def pull(page, name, pixels):
    """The button stays down."""
    handle = page.get_by_role("slider", name=name, exact=True)
    handle.scroll_into_view_if_needed()
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + pixels, y, steps=5)
    page.evaluate(NEXT_FRAMES)


def test_a_fraud_team_prices_a_review_and_both_handles_count_exactly(page, server):
    page.goto(f"{server.url}/choose?sample=fraud")
    page.get_by_role("button", name="More").click()
    page.get_by_role("button", name="Add a review band").click()
    type_in(page, "Names of the bands", "allow, check, block")
    settled(page)
    type_in(page, "Cost of a review", "3")
    expect(page.locator(".cl-verdict")).to_contain_text("“check” from")
    page.keyboard.press("Escape")
    settled(page)
    best = ends(page)
    for name, pixels in (("Review threshold", -60), ("Threshold", 90)):
        pull(page, name, pixels)
        n = six_counts(page, *PAYMENTS)
        reviews = n["review_tp"] + n["review_fp"]
        assert field(page, "cost") == pytest.approx(500 * n["fn"] + 8 * n["fp"] + 3 * reviews)
        expect(page.locator(".cl-answer")).to_contain_text(f"Check: {reviews:,}, ")
        held = ends(page)
        page.mouse.up()
        settled(page)
        assert ends(page) == held != best
    page.reload()
    assert ends(page) == held
    page.locator("[data-cell=review_tp]").click()
    expect(case_list(page)).to_contain_text(f"{n['review_tp']:,} rows")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Recommended").click()
    settled(page)
    assert ends(page) == best
    page.get_by_role("button", name="Remove the band").click()
    expect(page.get_by_role("slider")).to_have_count(1)


def test_a_clinician_rules_out_and_rules_in_with_the_fewest_between(page, server):
    page.goto(f"{server.url}/choose?sample=lesions&threshold=0.5&review_threshold=0.2&v=1")
    page.get_by_role("button", name="How few must we review?").click()
    settled(page)
    type_in(page, "Clear rightly at least", "98%")
    settled(page)
    type_in(page, "Be right at least", "90%")
    expect(page.locator(".cl-verdict")).to_contain_text("To review the fewest")
    n = six_counts(page, *CANCERS)
    assert n["tn"] / (n["tn"] + n["fn"]) >= 0.98
    assert n["tp"] / (n["tp"] + n["fp"]) >= 0.9


def test_in_a_brief_the_handles_cannot_cross_and_part_again_either_way(page, tmp_path):
    result = cutline.evaluate(*CANCERS, threshold=0.6, review_threshold=0.3)
    analysis = result._analysis
    (brief := tmp_path / "brief.html").write_text(brief_html(analysis.dataset, analysis.settings))
    page.goto(brief.as_uri())
    pull(page, "Review threshold", 400)
    page.mouse.up()
    assert ends(page) == (0.6, 0.6)
    pull(page, "Review threshold", 120)
    assert ends(page)[0] == 0.6 < ends(page)[1]
    six_counts(page, *CANCERS)
    page.mouse.up()
    page.get_by_role("slider", name="Threshold", exact=True).press("Home")
    pull(page, "Threshold", -120)
    assert ends(page)[0] < 0.6 == ends(page)[1]
    six_counts(page, *CANCERS)


@pytest.mark.parametrize(
    ("address", "figure", "rows"),
    [
        ("groups?group=channel&", "groups.app.reviewed", "channel == 'app' and label.notna()"),
        ("over-time?", "periods.2025-12.reviewed", "date >= '2025-12'"),
    ],
)
def test_groups_and_periods_count_their_reviews_in_mid_drag(page, server, address, figure, rows):
    page.goto(f"{server.url}/{address}sample=payments&threshold=0.5&review_threshold=0.05&v=1")
    scores = pd.read_csv(SAMPLES["payments"].path).query(rows)["fraud_probability"]
    before = field(page, figure)
    assert before == scores.between(0.05, 0.5, inclusive="left").sum()
    pull(page, "Threshold", -120)
    wanted = scores.between(0.05, field(page, "threshold"), inclusive="left").sum()
    assert 0 < field(page, figure) == wanted < before


def test_a_band_over_the_daily_capacity_is_warned_of_until_it_is_narrowed(page, server):
    band = "threshold=0.9&review_threshold=0.01&max_per_day=5"
    page.goto(f"{server.url}/choose?sample=payments&{band}")
    warning = page.get_by_text("break your limit. Wanted at most 5 a day")
    expect(warning).to_be_visible()
    type_in(page, "Review from", "0.89")
    settled(page)
    expect(warning).to_be_hidden()
    expect(page.locator(".cl-rule")).to_contain_text("0.89")
