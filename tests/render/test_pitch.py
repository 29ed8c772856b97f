"""The brief's first screen and the slide: the question, the stakes and the pictures."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

from cutline.core.tuning import share_breaking_limits
from cutline.metrics import CELLS, TERMS, Counts
from cutline.render.hundred import shares_of_100
from cutline.render.markup import markup
from cutline.render.proposal import evidence, proposal
from cutline.render.slide import slide_svg
from cutline.wording.pitch import expectation, pitch
from tests.built_data import two_classes

TRUTH, SCORES, COUNT = (
    [1, 0, 1, 0, 1, 0],
    [0.9, 0.9, 0.4, 0.4, 0.1, 0.1],
    [50, 10, 40, 900, 10, 9000],
)
WORDS = {"currency": "€", "covers": "month", "cases": "payments", "positive_name": "fraud"}
COSTS = {"cost_fn": 500, "cost_fp": 8}


def analysed(**settings):
    return two_classes(TRUTH, SCORES, count=COUNT, **WORDS | settings)


@pytest.mark.parametrize(
    ("settings", "question", "stakes"),
    [
        (
            {"best": "cost", "today": 0.5, **COSTS},
            "Lower the threshold?",
            "It saves €12,800 a month, catches 40 more frauds and adds 31 reviews a day.",
        ),
        (
            {"threshold": 0.5, "today": 0.3, **COSTS, "covers": "", "currency": "kr"},
            "Raise the threshold?",
            "It costs 12,800 kr more, catches 40 fewer frauds and spares 940 reviews.",
        ),
        (
            {"best": "profit", "value_tp": 60, "cost_flag": 12},
            "Adopt this threshold?",
            "earns €2,280 a month.",
        ),
        ({"best": "f1", "today": 0.6}, "Keep the threshold?", "catches 50 of 100 frauds"),
        ({}, "What does this threshold do?", "It flags 60 payments a month"),
        ({"today": 0.3}, "What does this threshold do?", "with 10 false alarms."),
        (
            {"threshold": 0.5, "review_threshold": 0.3, "today": 0.5},
            "Add a review band?",
            "adds 31 reviews a day",
        ),
    ],
)
def test_it_asks_the_question_that_the_settings_pose(settings, question, stakes):
    said = pitch(analysed(**settings))
    assert said.question == question
    assert stakes in said.stakes


@pytest.mark.parametrize(
    "goal",
    [{}, {"best": "mcc"}, {"min_recall": 0.95, "min_precision": 0.9}, {"best": "cost", **COSTS}],
)
def test_the_first_screen_names_no_metric(goal):
    analysis = analysed(today=0.5, **goal)
    said = re.sub("<[^>]+>", " ", markup(proposal(analysis, 1), evidence(analysis))).lower()
    names = [each.name.lower() for id, each in TERMS.items() if id not in ("cost", "profit")]
    assert [name for name in names if re.search(rf"\b{name}\b", said)] == []


def test_the_range_of_a_saving_is_that_of_the_rows_that_change():
    said = expectation(analysed(best="cost", today=0.5, **COSTS))
    low, high = (float(each.replace(",", "")) for each in re.findall(r"€([\d,]+)", said))
    spread = np.std(np.repeat([500, -8, 0], [40, 900, 9070])) * 10_010**0.5
    assert (low, high) == pytest.approx((12_800 - 1.96 * spread, 12_800 + 1.96 * spread), abs=1300)


@pytest.mark.parametrize("seed", range(20))
def test_a_hundred_cases_are_a_hundred_and_hide_no_outcome(seed):
    sizes = np.random.default_rng(seed).choice([0, 1, 30, 4000], 4) + np.array([0, 0, 0, 1])
    shown = np.array(list(shares_of_100(Counts.of(*sizes), CELLS).values()))
    assert shown.sum() == 100
    assert ((shown > 0) == (sizes > 0)).all()
    assert abs(shown - 100 * sizes / sizes.sum()).max() <= 3


def test_a_slide_is_16_by_9_with_the_question_the_table_and_the_curve():
    slide = ElementTree.fromstring(
        slide_svg(analysed(best="cost", today=0.5, title="<b>&", **COSTS))
    )
    assert int(slide.get("width")) * 9 == int(slide.get("height")) * 16
    said = [each.strip() for each in slide.itertext()]
    assert {"<b>&", "Lower the threshold?", "Today", "€25,080", "Where is it cheapest?"} <= set(
        said
    )


@pytest.mark.parametrize("most", [980, 1000, 1030, 1200])
def test_the_chance_of_breaking_a_limit_is_that_of_a_binomial_count(most):
    analysis = analysed(threshold=0.3, max_flagged=most)
    draws = np.random.default_rng(0).binomial(10_010, 1000 / 10_010, 100_000)
    assert share_breaking_limits(analysis) == pytest.approx((draws > most).mean(), abs=0.1)
    said = markup(proposal(analysis, 0))
    assert ("The chance that new payments break the limit" in said) == (most >= 1000)
    assert ("under 1 in 20" in said) == (most == 1200)
