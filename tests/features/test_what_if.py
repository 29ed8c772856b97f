"""How much a price matters, pinned options, and reading a reply."""

import re
from urllib.parse import urlencode
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import polars as pl
import pytest

import cutline
from cutline.board.screens.decision import comparison
from cutline.data.refusal import Refusal
from cutline.features.what_if.board import comparison_in_brief
from cutline.features.what_if.measure import leeway
from cutline.features.what_if.reply import OPENING, query_of, read_reply, what_it_says
from cutline.features.what_if.wording import how_far
from cutline.render.slide import slide_svg
from cutline.settings import Settings
from cutline.settings.saved import from_file, from_query, to_file, to_query

PINS = {"cautious": 0.8, "Flag <b>few</b>": 0.61, "balanced": 0.6, "bold": 0.3}


def cases(seed, size=400):
    random = np.random.default_rng(seed)
    truth = random.random(size) < 0.2
    scores = (1 / (1 + np.exp(-random.normal(1.8 * truth - 1)))).round(3)
    return truth, scores, random.integers(1, 4, size)


@pytest.mark.parametrize("seed", range(12))
def test_the_range_of_a_price_is_that_of_a_brute_force_search(seed):
    truth, scores, weight = cases(seed)
    is_cost, most = seed % 2, 300 if seed % 3 else 10**6
    prices = {"cost_fn": 40, "cost_fp": 7} if is_cost else {"value_tp": 40, "cost_flag": 9}
    goal = {"best": "cost" if is_cost else "profit", "max_flagged": most}
    result = cutline.evaluate(truth, scores, weight=weight, **goal, **prices)
    flags = scores >= np.append(result.threshold, [*np.unique(scores), 2])[:, None]
    tp, fp = flags @ (weight * truth), flags @ (weight * ~truth)

    def is_good(price):
        if is_cost:
            cost = price * (weight @ truth - tp) + 7 * fp
            return cost[0] <= 1.05 * cost[tp + fp <= most].min()
        profit = price * tp - 9 * (tp + fp)
        return profit[0] >= 0.95 * profit[tp + fp <= most].max()

    found = leeway(result._analysis, result.threshold)
    for price in np.geomspace(0.5, 4000, 300):
        assert is_good(price) == (found.low <= price <= found.high)
    said = how_far(result._analysis, result.threshold, "It").partition("best")[2]
    ends = [float(each.replace(",", "")) for each in re.findall(r"\d[\d,]*(?:\.\d+)?", said)]
    assert ends and all(is_good(each) for each in ends)


def test_a_threshold_that_is_not_good_gets_no_range():
    result = cutline.evaluate(*cases(0)[:2], best="cost", cost_fn=40, cost_fp=7)
    assert how_far(result._analysis, 0.99, "It") == ""


def test_pins_are_counted_exactly_everywhere(tmp_path):
    truth, scores, _ = cases(1)
    table = pd.DataFrame({"label": truth * 1, "score": scores})
    for data in (table, pl.from_pandas(table).lazy()):
        result = cutline.evaluate(data, pin=PINS, today=0.5, best="f1", max_flagged=150)
        found = result.to_dict()["pinned"]
        assert {n: (x["threshold"], x["counts"]["tp"]) for n, x in found.items()} == {
            name: (at, (truth & (scores >= at)).sum()) for name, at in PINS.items()
        }
    result.save_brief(tmp_path / "brief.html")
    still = (tmp_path / "brief.html").read_text().partition("<script")[0]
    for page in (still, slide_svg(result._analysis)):
        assert "&lt;b&gt;few" in page and "<b>few" not in page and ">broken<" in page
        assert all(f">{(scores >= at).sum()}<" in page for at in PINS.values())


@pytest.mark.parametrize("is_lower", [False, True])
def test_the_slide_numbers_its_pins_apart_and_in_the_sliders_order(is_lower):
    result = cutline.evaluate(*cases(1)[:2], pin=PINS, best="f1", lower_is_positive=is_lower)
    slide = ElementTree.fromstring(slide_svg(result._analysis))
    assert {"1.", "2.", "3.", "4."} <= set(slide.itertext())
    labels = {each.text: each for each in slide.find("{*}svg").findall("{*}text")}
    x, y = (np.array([float(labels[n].get(axis)) for n in "1234"]) for axis in "xy")
    assert list(x) == sorted(x, reverse=True)
    assert np.hypot(np.diff(x), np.diff(y)).min() >= 16


@pytest.mark.parametrize(
    ("given", "said"), [({"covers": "month"}, " a month"), ({}, " of these cases")]
)
def test_the_capacity_names_its_period(given, said):
    result = cutline.evaluate(*cases(1)[:2], max_flagged=150, **given)
    assert comparison_in_brief(result._analysis)["boxes"][-1]["after"] == said


def test_with_pins_the_limits_lead_the_table_on_choose():
    analysis = cutline.evaluate(*cases(1)[:2], pin=PINS, max_flagged=150)._analysis
    page = str(comparison(analysis, analysis.sweep.counts(analysis.stops)))
    assert page.index("'Limits'") < page.index("'Flagged'")


def test_pins_travel_in_links_and_settings():
    settings = Settings(pin=PINS)
    assert from_query(to_query(settings, Settings()), Settings())[0].pins == PINS
    assert from_file(to_file(settings).encode(), "saved").pins == PINS


@pytest.mark.parametrize(
    ("pin", "said"),
    [
        (PINS | {"fifth": 1}, "at most 4"),
        ("Today=0.5", "“Today” for itself"),
        ("bold", "cautious=0.8"),
        ({"a": 0.2, "bold, needs two more reviewers": 0.1}, "^The name “bold, .*” has 30 char"),
    ],
)
def test_a_bad_pin_is_refused(pin, said):
    with pytest.raises(Refusal, match=said):
        Settings(pin=pin)


def reply(**changes):
    result = cutline.evaluate(*cases(0)[:2], best="cost", cost_fn=40, cost_fp=7, currency="€ x")
    return f"I approve.\n{OPENING} {query_of(result._analysis)}&{urlencode(changes)}]"


def test_a_reply_survives_being_wrapped_and_quoted():
    text = reply(threshold=0.25, cost_fn=30)
    mailed = "On Monday you wrote:\n> " + "\r\n>> ".join(re.findall(".{1,23}", text)) + f"\n{text}"
    found, _ = read_reply(mailed, Settings(min_recall=0.99, title="Mine", where="site=a"))
    wanted = {"best": "cost", "cost_fn": 30, "cost_fp": 7, "threshold": 0.25, "currency": "€ x"}
    assert found == Settings(**wanted, title="Mine")


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("I approve the proposal: flag when p ≥ 1.", "The reader approves the proposal."),
        (
            "I keep today's\nrule: flag when p ≥ 1.\nComment: I approve the proposal: “no”\n<b>",
            "The reader keeps today's rule instead of the proposal. "
            'Their comment: “I approve the proposal: "no" <b>”',
        ),
        ("Thanks!", "This text does not say whether the reader approves."),
    ],
)
def test_a_reply_gives_its_answer_and_its_comment(lines, said):
    text = f"{lines}\nThis is a message, not a signature. Paste it.\n{OPENING} threshold=1]"
    assert what_it_says(text) == what_it_says(text.replace("\n", "\r\n> ")) == said


def test_the_first_version_of_a_reply_opens():
    text = "[Cutline reply 1: data=c7e0ace06354&pin=bold%3D0.02&max_flagged=5%25&threshold=0.1]"
    wanted = Settings(pin="bold=0.02", max_flagged="5%", threshold=0.1)
    assert read_reply(text, Settings()) == (wanted, "c7e0ace06354")


def test_a_damaged_reply_is_refused():
    texts = {
        "not a whole reply": reply(threshold=0.25)[:-9],
        "several replies": reply(threshold=0.25) + reply(threshold=0.3),
        "cost of a miss must be": reply(cost_fn=-1),
        "later Cutline": reply().replace("reply 1", "reply 2"),
    }
    for said, text in texts.items():
        with pytest.raises(Refusal, match=said):
            read_reply(text, Settings())
