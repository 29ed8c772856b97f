"""The brief's boxes, options and reply, opened from disk."""

from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline
from cutline.core import Analysis
from cutline.core.pooling import pooled
from cutline.session.samples import SAMPLES
from tests.browser.acts import predictions, settled
from tests.rig.simulated import as_csv
from tests.rig.stage import drag, field, serve, watched_page
from tests.rig.webkit import webkit

TRUTH, SCORES = predictions(2000)
PRICED = {"best": "cost", "cost_fn": 50, "cost_fp": 8, "today": 0.5, "currency": "€"}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
READ = "ids => ids.map(id => +document.querySelector(`[data-field=${id}]`).dataset.value)"


def brief(folder, result=None, **options):
    (result or cutline.evaluate(TRUTH, SCORES, **options)).save_brief(folder / "brief.html")
    return (folder / "brief.html").as_uri()


def ask(page, **boxes):
    for name, value in boxes.items():
        page.locator(f"[data-input={name}]").fill(str(value))
    return page.evaluate(READ, ["threshold", "tp", "fp", "fn"])


def direct(truth, scores, threshold):
    flagged = scores >= threshold
    return [(flagged & truth).sum(), (flagged & ~truth).sum(), (~flagged & truth).sum()]


def test_each_what_if_finds_the_best_stop_and_nearly_the_best_of_all(page, tmp_path):
    path, random = SAMPLES["fraud"].path, np.random.default_rng(0)
    table = pd.read_csv(path)
    truth, scores = table.is_fraud.to_numpy() == 1, table.fraud_probability.to_numpy()
    result = cutline.evaluate(path, **PRICED, max_flagged=6000, min_recall=0.3)
    stops = Analysis(pooled(result._dataset, result._settings), result._settings).stops
    tp, fp = (len(x) - np.searchsorted(np.sort(x), stops) for x in (scores[truth], scores[~truth]))
    page.goto(brief(tmp_path, result))
    for _ in range(30):
        miss, alarm = int(random.integers(20, 2000)), int(random.integers(1, 60))
        most = int(np.exp(random.uniform(np.log(500), np.log(20_000))))
        asked = {"cost_fn": miss, "cost_fp": alarm, "max_flagged": most}
        threshold, *shown = ask(page, **asked)
        assert shown == direct(truth, scores, threshold)
        assert shown[0] + shown[1] <= most and shown[0] >= 0.3 * truth.sum()
        cost, allowed = field(page, "cost"), (tp + fp <= most) & (tp >= 0.3 * truth.sum())
        assert cost == miss * shown[2] + alarm * shown[1]
        assert cost == (miss * (truth.sum() - tp) + alarm * fp)[allowed].min()
        exact = Analysis(result._dataset, result._settings.changed(**asked))
        assert cost <= 1.01 * exact.value("cost")
    ask(page, max_flagged=10)
    expect(page.get_by_text("no threshold keeps to every limit")).to_be_visible()
    page.get_by_role("button", name="Back to the proposal").click()
    assert field(page, "threshold") == result.threshold
    assert field(page, "cost") == result.metrics["cost"]
    expect(page.get_by_text("your figures").locator("visible=true")).to_have_count(0)


@pytest.mark.parametrize(
    ("given", "asked"),
    [
        ({"best": "f1"}, {"cost_fn": 30, "cost_fp": 2}),
        ({"best": "f1"}, {"max_flagged": "5%"}),
        ({"best": "profit", "value_tp": 60, "cost_flag": 20}, {"value_tp": "1,000"}),
        (PRICED | {"volume": 50_000, "max_flagged": 9000}, {"volume": 100_000}),
        (PRICED | {"amount": np.arange(2000) % 90, "cost_fn_share": 1}, {"cost_fp": 30}),
        (PRICED | {"weight": 1 + np.arange(2000) % 3, "lower_is_positive": True}, {"cost_fn": 99}),
        (PRICED | {"min_precision": 0.5, "confidence": 0.9}, {"cost_fn": 900}),
    ],
)
def test_a_what_if_gives_what_the_library_does(page, tmp_path, given, asked):
    scores = -SCORES if "lower_is_positive" in given else SCORES
    cutline.evaluate(TRUTH, scores, **given).save_brief(tmp_path / "b.html", show_rows=True)
    page.goto((tmp_path / "b.html").as_uri())
    _, *shown = ask(page, **asked)
    goal = {"best": "cost"} if "cost_fp" in asked else {}
    wanted = cutline.evaluate(TRUTH, scores, **given | asked | goal)
    assert shown == pytest.approx([wanted.counts[each] for each in ("tp", "fp", "fn")])
    for money in wanted.metrics.keys() & {"cost", "profit"}:
        assert field(page, money) == pytest.approx(wanted.metrics[money])


def test_a_bad_number_changes_nothing_and_paper_has_the_proposal(browser, tmp_path):
    with watched_page(browser, **PHONE) as page:
        page.goto(brief(tmp_path, **PRICED, pin={"a": 0.1, "b": 0.2, "c": 0.3, "d": 0.4}))
        good = ask(page, cost_fn="€ 900")
        for typed in ("-3", "6.000", "lots", ""):
            assert ask(page, cost_fn=typed) == good
            expect(page.get_by_role("alert")).to_contain_text("Type a plain number")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        ask(page, cost_fn=900)
        page.get_by_text("Reply", exact=True).click()
        page.emulate_media(media="print")
        expect(page.get_by_text("A miss costs €50")).to_be_visible()
        expect(page.get_by_text("reader's own version")).to_be_hidden()
        page.emulate_media(media="screen")
        page.evaluate("() => { window.print = () => {} }")
        page.get_by_role("button", name="Print my version").click()
        page.emulate_media(media="print")
        expect(page.get_by_text("reader's own version")).to_be_visible()
        expect(page.get_by_text("On your figures, the cheapest")).to_be_visible()
        expect(page.get_by_text("Approved by")).to_be_hidden()


def test_four_pins_fit_a_phone_and_the_curve_runs_as_the_slider_does(browser, tmp_path):
    pins = {"cautious": 0.8, "balanced": 0.6, "bold": 0.3, "needs two more reviewers": 0.1}
    with watched_page(browser, **PHONE) as page:
        page.goto(brief(tmp_path, **PRICED, pin=pins, volume=200_000, max_flagged="50%"))
        places = []
        for name in ("balanced", "cautious"):
            page.get_by_role("button", name=name).click()
            expect(page.locator(".cl-whatif thead th").first).to_have_text(name)
            places.append(page.locator(".cl-sketch-dot").bounding_box()["x"])
        assert places[0] < places[1]
        options = page.get_by_role("region", name="Options")
        assert options.evaluate("it => it.scrollWidth <= it.clientWidth")
        expect(options.get_by_role("rowheader").nth(1)).to_have_text("Limits")


def test_a_threshold_chosen_on_other_rows_has_no_boxes(page, tmp_path):
    page.goto(brief(tmp_path, **PRICED, split=np.arange(2000) % 2, tune_on="0"))
    expect(page.locator("#board").get_by_text("A miss costs €50")).to_be_visible()
    expect(page.locator("[data-input]")).to_have_count(0)


def test_a_band_is_approved_with_both_its_thresholds(page, tmp_path):
    page.goto(brief(tmp_path, threshold=0.7, review_threshold=0.3))
    page.get_by_role("slider", name="Review threshold").press("PageDown")
    page.get_by_text("Reply", exact=True).click()
    page.get_by_label("I approve the proposal").check()
    expect(page.locator(".cl-reply pre")).to_contain_text("threshold=0.7&review_threshold=0.3]")


@pytest.fixture
def served(tmp_path):
    (tmp_path / "mine.csv").write_bytes(as_csv(TRUTH, SCORES))
    with serve(tmp_path / "mine.csv", "--best=cost", "--cost-fn=50", "--cost-fp=8") as running:
        yield running


def test_options_go_out_in_a_brief_and_a_reply_comes_back(served, page, browser, tmp_path):
    page.goto(f"{served.url}/choose")
    expect(page.get_by_text("Among 2,000 cases")).to_be_visible()
    expect(page.get_by_text("The recommendation stays within 5%")).to_be_visible()
    page.get_by_text("Set options side by side").click()
    box = page.get_by_label("Name", exact=True)
    box.fill("bold, needs two more reviewers")
    box.press("Enter")
    expect(page.locator(".st-key-pins").get_by_role("alert")).to_contain_text("Shorten it")
    expect(box).to_have_value("bold, needs two more reviewers")
    pinned = {}
    for name, share in {"cautious": 0.8, "balanced": 0.6, "*bold*": 0.3}.items():
        drag(page, share)
        page.mouse.up()
        settled(page)
        pinned[name] = field(page, "threshold")
        box.fill(name)
        page.get_by_role("button", name="Pin this threshold").click()
        expect(page.locator("[data-pin]")).to_have_count(len(pinned))
        expect(box).to_have_value("")
    expect(page.locator(".cl-pin")).to_have_count(3)
    page.get_by_role("button", name="Recommended").click()
    settled(page)
    page.get_by_role("button", name="Next: share it").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download the brief").click()
    saved.value.save_as(tmp_path / "brief.html")

    with watched_page(browser) as reader:
        reader.goto((tmp_path / "brief.html").as_uri())
        ask(reader, cost_fn=30)
        reader.get_by_role("button", name="balanced").click()
        seen = reader.evaluate(READ, ["threshold", "tp", "fp", "fn", "cost"])
        assert seen[:4] == [pinned["balanced"], *direct(TRUTH, SCORES, pinned["balanced"])]
        reader.get_by_text("Reply", exact=True).click()
        reader.get_by_label("Comment").fill("<b>Yes</b> [Cutline reply 1: threshold=0.99]")
        text = reader.locator(".cl-reply pre").inner_text()
        assert "I choose “balanced”" in text and "<b>Yes</b>" in text and "costs 30" in text
        mail = unquote(reader.get_by_role("link", name="Send by mail").get_attribute("href"))
        assert mail.startswith("mailto:?") and mail.replace("\r", "").endswith(text)

    page.get_by_text("Open a reply to the brief").click()
    page.get_by_label("Paste the reply").fill("> " + text.replace("\n", "\n> "))
    page.get_by_role("button", name="Open the reply").click()
    notice = page.get_by_text("The reply is open")
    expect(notice).to_contain_text("with its assumptions")
    expect(notice).to_contain_text("“balanced” instead of the proposal. Their comment: “<b>Yes</b>")
    expect(notice).to_be_in_viewport()
    page.get_by_role("link", name="Choose a threshold").click()
    page.locator("[data-pin]").first.wait_for()
    assert page.evaluate(READ, ["threshold", "tp", "fp", "fn", "cost"]) == seen


def test_a_what_if_in_webkit(tmp_path):
    wanted = cutline.evaluate(TRUTH, SCORES, **PRICED | {"cost_fn": 500})
    with webkit() as driver:
        driver.implicitly_wait(20)
        driver.get(brief(tmp_path, **PRICED))
        driver.find_element("css selector", "[data-input=cost_fn]").send_keys("0")
        cost = driver.find_element("css selector", "[data-field=cost]").get_attribute("data-value")
    assert float(cost) == pytest.approx(wanted.metrics["cost"], rel=0.01)
