import re

import pytest
from playwright.sync_api import expect
from sklearn.metrics import f1_score, fbeta_score, precision_recall_curve, roc_auc_score

from tests.browser.acts import (
    answer,
    choose,
    counts,
    data_menu,
    open_data,
    open_upload,
    predictions,
    type_in,
    upload,
)
from tests.random_data import direct_count
from tests.rig.simulated import as_csv
from tests.rig.stage import drag, field, watched_page

TRUTH, SCORES = predictions()

# Where Plotly itself would draw a point, read from the ends of the chance line.
MARK_ON_ROC = """() => {
  const mark = document.querySelector('[data-mark=roc]');
  const chance = mark.closest('.cl-plot').querySelector('.js-line[style*=dasharray]');
  const [from, to] = [0, chance.getTotalLength()].map(
    (at) => chance.getPointAtLength(at).matrixTransform(chance.getScreenCTM()));
  const box = mark.getBoundingClientRect();
  return [(box.x + box.width / 2 - from.x) / (to.x - from.x),
          (box.y + box.height / 2 - from.y) / (to.y - from.y)];
}"""


@pytest.fixture
def mine(page, server):
    page.goto(server.url)
    upload(page, as_csv(TRUTH, SCORES))
    expect(answer(page)).to_contain_text("of 3,000 cases")
    expect(page.locator("[data-mark=roc]")).to_be_visible()
    return page


def assert_exact(page):
    direct = direct_count(TRUTH, SCORES, field(page, "threshold"))
    assert counts(page) == direct
    return direct["fp"] / (~TRUTH).sum(), direct["tp"] / TRUTH.sum()


def test_counts_and_the_roc_mark_follow_the_mouse_before_release(mine):
    assert field(mine, "roc_auc") == pytest.approx(roc_auc_score(TRUTH, SCORES))
    seen = set()
    for fraction in (0.15, 0.4, 0.85):
        drag(mine, fraction)
        rates = assert_exact(mine)
        assert mine.evaluate(MARK_ON_ROC) == pytest.approx(rates, abs=0.004)
        assert float(mine.locator("[data-field=threshold]").inner_text()) == field(
            mine, "threshold"
        )
        seen.add(rates)
        mine.mouse.up()
    assert len(seen) == 3


def test_the_first_view_holds_slider_matrix_metrics_and_roc(mine):
    for part in (
        ".cl-slider",
        ".cl-answer",
        "[data-field=f1]",
        ".cl-matrix",
        ".cl-headline",
        ".cl-plot",
    ):
        expect(mine.locator(part).first).to_be_in_viewport(ratio=0.99)
    mine.locator("summary", has_text="Every other metric").click()
    mine.locator("[data-metric=flagged_share]").scroll_into_view_if_needed()
    expect(mine.get_by_role("slider")).to_be_in_viewport()


def test_the_mark_stays_true_after_a_resize_and_a_zoom(mine):
    mine.set_viewport_size({"width": 1700, "height": 900})
    mine.wait_for_function("document.querySelector('.cl-overlay').offsetWidth > 380")
    assert mine.evaluate(MARK_ON_ROC) == pytest.approx(assert_exact(mine), abs=0.004)
    before = mine.locator("[data-mark=roc]").bounding_box()
    mine.evaluate("Plotly.relayout(document.querySelector('.cl-plotly'), 'xaxis.range', [-.1, 2])")
    assert mine.locator("[data-mark=roc]").bounding_box() != before
    assert mine.evaluate(MARK_ON_ROC) == pytest.approx(assert_exact(mine), abs=0.004)


def test_a_released_threshold_stays_and_follows_to_other_pages(mine):
    drag(mine, 0.3)
    mine.mouse.up()
    threshold = field(mine, "threshold")
    expect(mine).to_have_url(re.compile(f"threshold={threshold}"))
    expect(mine.locator(".cl-rule")).to_contain_text("set by you")
    mine.get_by_role("link", name="Choose a threshold").click()
    expect(mine.get_by_text("What do you want to know?")).to_be_visible()
    expect(mine.locator(".cl-options")).to_be_visible()
    assert field(mine, "threshold") == threshold
    assert_exact(mine)


def test_a_typed_threshold_is_kept_as_given_and_a_bad_one_is_explained(mine):
    type_in(mine, "Type a threshold", "12.3456%")
    expect(mine.locator(".cl-rule")).to_contain_text(re.compile("≥ 0.123456.*, set by you"))
    assert_exact(mine)
    type_in(mine, "Type a threshold", "high")
    expect(mine.get_by_role("alert")).to_contain_text("must be a number")
    expect(mine.get_by_role("textbox", name="Type a threshold")).to_have_value("0.123456")
    assert field(mine, "threshold") == 0.123456
    mine.get_by_role("button", name="Dismiss").click()
    expect(mine.get_by_role("alert")).to_have_count(0)


def test_keys_move_the_slider(mine):
    slider = mine.get_by_role("slider", name="Threshold")
    thresholds = []
    for key in ("Home", "ArrowRight", "PageUp", "End"):
        slider.press(key)
        thresholds.append((field(mine, "threshold"), assert_exact(mine)))
    assert [each for each, _ in thresholds] == sorted({each for each, _ in thresholds})
    assert (thresholds[0][1], thresholds[-1][1]) == ((1, 1), (0, 0))


def test_pressing_a_curve_moves_the_threshold(mine):
    for chart in (0, 1):
        before = field(mine, "threshold")
        mine.locator(".nsewdrag").nth(chart).click(position={"x": 100, "y": 30})
        assert field(mine, "threshold") != before
        assert_exact(mine)


def test_one_button_goes_to_the_best_f_score_for_beta(mine):
    assert field(mine, "f1") == pytest.approx(f1_score(TRUTH, SCORES >= 0.5))
    mine.get_by_text("Find the best").click()
    type_in(mine, "Your β", "3")
    expect(mine.locator("[data-beta]")).to_have_count(4)
    precision, recall, _ = precision_recall_curve(TRUTH, SCORES)
    for beta in (0.5, 1, 2, 3):
        mine.get_by_role("button", name=f"Best F{beta}").click()
        best = ((1 + beta**2) * precision * recall / (beta**2 * precision + recall + 1e-300)).max()
        expect(mine.locator(f'[data-beta="{beta}"] .cl-tile-value')).to_have_text(f"{best:.3f}")
        flagged = field(mine, "threshold") <= SCORES
        assert fbeta_score(TRUTH, flagged, beta=beta) == pytest.approx(best)
    assert field(mine, "fbeta") == pytest.approx(best)


def test_the_bars_change_colour_at_the_handle_and_none_straddles_it(mine):
    for fraction in (0.21, 0.5, 0.683):
        drag(mine, fraction)
        thumb = mine.locator(".cl-thumb").bounding_box()
        line = thumb["x"] + thumb["width"] / 2
        for cell in counts(mine):
            bars = mine.locator(f"path[data-of={cell}]").bounding_box()
            gap = bars["x"] - line if cell in ("tp", "fp") else line - bars["x"] - bars["width"]
            assert -0.5 <= gap < 20
        mine.mouse.up()


def test_a_metric_lights_its_cells_and_an_undefined_one_gives_its_reason(mine):
    def border(cell):
        return mine.locator(f"[data-cell={cell}]").first.evaluate(
            "cell => getComputedStyle(cell).borderColor"
        )

    unlit = border("tp")
    mine.locator("[data-metric=precision]").first.hover()
    assert [border(cell) != unlit for cell in ("tp", "fp", "fn", "tn")] == [1, 1, 0, 0]
    mine.mouse.move(0, 0)
    mine.get_by_role("slider").press("End")
    expect(answer(mine)).not_to_contain_text("flags are right", use_inner_text=True)
    mine.locator("summary", has_text="every other metric").click()
    expect(mine.locator(".cl-tile [data-field=precision]")).to_have_text("—")
    expect(mine.get_by_text("Nothing is flagged.").first).to_be_visible()


def test_the_users_words_reach_the_sentences(mine):
    mine.get_by_role("button", name="Details").click()
    for label, word in (("What are the cases?", "payments"), ("What is to be caught?", "fraud")):
        type_in(mine, label, word)
        expect(answer(mine)).to_contain_text(word)
    expect(answer(mine)).to_contain_text(f"of {TRUTH.sum()} frauds")
    mine.get_by_text("Transpose the matrix").click()
    expect(mine.locator(".cl-matrix .cl-cell").nth(1)).to_have_attribute("data-cell", "fp")


def test_a_bad_file_is_explained_and_the_earlier_data_stays(mine):
    for data, cause in ((b"", "empty"), (b"label,score\n", "no rows")):
        upload(mine, data, "broken.csv")
        expect(mine.get_by_role("alert")).to_contain_text(cause)
        assert_exact(mine)


def test_the_positive_class_can_be_changed_and_a_backwards_score_is_pointed_out(mine):
    mine.get_by_text("3,000 rows. Truth: label (positive: 1").click()
    choose(mine, "Positive class", "0")
    expect(mine.get_by_text("lower scores may mean positive")).to_be_visible()
    mine.get_by_text("Lower scores mean positive").last.click()
    expect(mine.locator(".cl-rule")).to_contain_text("≤")
    assert counts(mine) == direct_count(~TRUTH, SCORES, 0.5, lower=True)


def test_the_truth_can_come_in_a_second_file(page, server):
    page.goto(server.url)
    upload(page, b"id,score\na,0.9\nb,0.2\nc,0.7\nd,0.1\ne,0.6\n")
    upload(page, b"id,label\ne,0\nd,0\nc,1\nb,1\na,1\n", "truth.csv", "truth")
    expect(answer(page)).to_contain_text("of 5 cases")
    assert counts(page) == {"tp": 2, "fp": 1, "fn": 1, "tn": 1}


def test_pasted_labels_without_scores_give_a_matrix_and_say_why_there_is_no_curve(page, server):
    page.goto(server.url)
    open_upload(page)
    page.locator("textarea").fill("actual\tpredicted\nyes\tyes\nyes\tno\nno\tno\nno\tno\n")
    page.get_by_role("button", name="Read these cells").click()
    expect(page.get_by_text("no threshold to drag and no curve")).to_be_visible()
    assert counts(page) == {"tp": 1, "fp": 0, "fn": 1, "tn": 2}


def test_an_upload_is_kept_while_a_sample_is_shown(mine):
    open_data(mine, "Sample: Card fraud")
    expect(answer(mine)).to_contain_text("payments")
    mine.locator("summary", has_text="every other metric").click()
    expect(mine.get_by_text("Accuracy flatters this model")).to_be_visible()
    open_data(mine, "mine.csv")
    expect(answer(mine)).to_contain_text("of 3,000 cases")
    upload(mine, as_csv(TRUTH[:50], SCORES[:50]), "next.csv")
    expect(data_menu(mine)).to_contain_text("next.csv")


def test_charts_take_the_new_theme(mine):
    def ink():
        return mine.locator(".xtick text").first.evaluate("tick => tick.style.fill")

    light = ink()
    mine.emulate_media(color_scheme="dark")
    mine.wait_for_function(
        "was => document.querySelector('.xtick text').style.fill != was", arg=light
    )
    assert mine.evaluate(MARK_ON_ROC) == pytest.approx(assert_exact(mine), abs=0.004)


def test_a_phone_needs_no_sideways_scrolling(browser, server):
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
    with watched_page(browser, **phone) as page:
        page.goto(server.url)
        page.get_by_role("slider").tap(position={"x": 30, "y": 15})
        assert field(page, "threshold") < 0.2
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 360
