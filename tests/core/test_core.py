import numpy as np
import pytest

from cutline.core.choosing import DEFAULT, SET_BY_YOU, TUNED
from cutline.data.refusal import Refusal
from cutline.metrics import CELLS
from cutline.wording.limits import checked, conflict
from tests.built_data import two_classes
from tests.random_data import direct_count, random_rows

TRUTH, SCORES = [1, 0, 1, 1, 0, 0], [0.9, 0.8, 0.7, 0.3, 0.2, 0.1]


def test_the_threshold_knows_its_origin():
    ratings = [100 * each for each in SCORES]
    found = [
        two_classes(TRUTH, SCORES),
        two_classes(TRUTH, ratings),
        two_classes(TRUTH, SCORES, threshold=0.123456789),
        two_classes(TRUTH, SCORES, min_precision=1),
    ]
    assert [(each.threshold, each.rule.origin) for each in found] == [
        (0.5, DEFAULT),
        (30, TUNED),
        (0.123456789, SET_BY_YOU),
        (0.9, TUNED),
    ]


@pytest.mark.parametrize("seed", range(30))
def test_the_cheapest_threshold_within_limits_is_brute_forces(seed):
    truth, scores, weight = random_rows(seed, weighted=seed % 2)
    lower = seed % 3 == 0
    options = {"cost_fn": 3, "cost_fp": 1, "min_recall": 0.4, "lower_is_positive": lower}
    analysis = two_classes(truth, scores, weight, best="cost", **options)
    every = [direct_count(truth, scores, each, weight, lower) for each in scores]
    costs = [3 * c["fn"] + c["fp"] for c in every if c["tp"] / (c["tp"] + c["fn"]) >= 0.4]
    assert analysis.value("cost") == pytest.approx(min(costs))
    applied = direct_count(truth, scores, analysis.threshold, weight, lower)
    assert applied == pytest.approx({cell: getattr(analysis.point, cell) for cell in CELLS})


def test_a_fixed_threshold_is_checked_and_not_retuned():
    analysis = two_classes(TRUTH, SCORES, threshold=0.5, min_recall="90%", max_flagged="50%")
    assert [(each.limit.id, each.value, each.met) for each in analysis.checks] == [
        ("min_recall", pytest.approx(2 / 3), False),
        ("max_flagged", 0.5, True),
    ]


def test_a_near_miss_does_not_read_as_meeting_the_limit():
    analysis = two_classes([1, 1], [0.9, 0.1], count=[8998, 1002], threshold=0.5, min_recall=0.9)
    assert checked(analysis.checks[0]) == "Wanted recall of at least 90%, and it is 89.98%."


def test_a_conflict_names_only_the_limits_that_clash_and_how_near_each_comes():
    said = conflict(two_classes(TRUTH, SCORES, min_recall=1, min_precision=0.9, max_flagged=6))
    assert "100% of positives (recall) and being right in at least 90% of flags (precision)" in said
    assert "the best share of right flags is 75.0%" in said
    assert "flagged" not in said


def test_a_backwards_score_is_reported_and_left_alone():
    analysis = two_classes(TRUTH, -np.array(SCORES))
    assert analysis.value("roc_auc") == pytest.approx(2 / 9)
    assert analysis.notes[-1].offer == "lower_is_positive"


def test_the_stops_hold_the_thresholds_that_the_user_named():
    assert {0.123, 0.456} <= set(two_classes(TRUTH, SCORES, threshold=0.123, today=0.456).stops)


@pytest.mark.parametrize(
    ("truth", "options", "setting"),
    [
        (TRUTH, {"best": "roc_auc"}, "best"),
        (TRUTH, {"best": "cost", "cost_fn": 5}, "cost_fp"),
        ([1] * 6, {"prevalence": 0.1}, "prevalence"),
    ],
)
def test_settings_that_cannot_apply_are_refused(truth, options, setting):
    with pytest.raises(Refusal) as refusal:
        two_classes(truth, SCORES, **options)
    assert refusal.value.setting == setting


def test_a_value_beside_its_limit_has_just_enough_decimals_to_differ():
    analysis = two_classes(
        [1, 0], [1, 0], count=[20_039_408, 79_960_592], max_flagged="20%", threshold=1
    )
    assert checked(analysis.checks[0]).endswith("it is 20.04%.")


def test_a_review_threshold_may_stand_beside_a_goal_that_sets_the_threshold():
    truth, scores = [0, 1, 0, 1, 1], [0.1, 0.3, 0.4, 0.8, 0.9]
    analysis = two_classes(truth, scores, best="cost", cost_fn=1, cost_fp=5, review_threshold=0.2)
    assert analysis.bands == {"clear": (0, 1), "review": (1, 1), "flag": (2, 0)}
