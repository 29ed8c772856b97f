import numpy as np
import pytest

from cutline.features.models import wording as comparisons
from cutline.features.models.measure import OWN_BEST, RECALL, WORKLOAD, matching
from cutline.features.models.wording import outcome
from tests.built_data import two_classes
from tests.random_data import direct_count, random_rows

TRUTH = [1, 1, 1, 1, 0, 0, 0, 0]
GOOD, POOR = [9, 8, 7, 5, 6, 3, 2, 1], [90, 70, 40, 20, 80, 60, 30, 10]


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_matched_thresholds_are_the_best_of_every_threshold(seed, lower):
    truth, a, weight = random_rows(seed, weighted=seed % 2)
    scores = {"a": a, "b": np.random.default_rng(seed).permutation(a)}
    analysis = two_classes(truth, scores, weight, lower_is_positive=lower)
    recall, workload = matching(analysis, RECALL), matching(analysis, WORKLOAD)
    for name, own in scores.items():
        every = [direct_count(truth, own, t, weight, lower) for t in [*own, -np.inf, np.inf]]
        positives, total = every[0]["tp"] + every[0]["fn"], sum(every[0].values())
        for share, point in zip(recall.shares, recall.points[name], strict=True):
            assert point.fp == min(c["fp"] for c in every if c["tp"] >= share * positives - 1e-9)
            assert direct_count(truth, own, point.threshold, weight, lower)["fp"] == point.fp
        for share, point in zip(workload.shares, workload.points[name], strict=True):
            affordable = [c for c in every if c["tp"] + c["fp"] <= share * total + 1e-9]
            assert point.tp == max(c["tp"] for c in affordable)


@pytest.mark.parametrize(
    ("by", "settings", "sentence"),
    [
        (RECALL, {}, "To catch 90% of positives, “new” raises 2 fewer false alarms than “old”."),
        (RECALL, {"min_recall": 0.125}, "12.5% of positives, “old” and “new” raise as many"),
        (WORKLOAD, {}, "at most 50% of cases, “new” catches 1 more positive than “old”."),
        (OWN_BEST, {}, "for F1, “new” leads with 0.889, against 0.727 for “old”."),
        (OWN_BEST, {"best": "cost", "cost_fn": 9, "cost_fp": 1}, "of “new” cost 1, against 3"),
        (OWN_BEST, {"min_recall": 1, "min_precision": 0.8}, "No threshold of “old” meets"),
    ],
)
def test_the_sentence_names_the_better_model(by, settings, sentence):
    analysis = two_classes(TRUTH, {"old": POOR, "new": GOOD}, **settings)
    found = matching(analysis, by)
    assert sentence in outcome(analysis, found, found.start)


def test_a_lead_within_chance_is_not_called_a_win():
    assert "cannot tell" in comparisons.verdict(two_classes(TRUTH, {"old": POOR, "new": GOOD}))


def test_the_interval_is_of_the_leaders_lead_in_either_order():
    models, count = {"old": POOR, "new": GOOD}, [100] * 8
    said = comparisons.verdict(two_classes(TRUTH, models, count=count))
    assert said.startswith("Overall, “new” ranks cases better than “old”")
    assert "−" not in said
    assert said == comparisons.verdict(
        two_classes(TRUTH, dict(reversed(models.items())), count=count)
    )


@pytest.mark.parametrize("sign", [1, -1])
def test_crossing_curves_are_told_from_a_lead_everywhere(sign):
    def said(**models):
        models = {name: sign * np.array(each) for name, each in models.items()}
        return comparisons.crossing(
            two_classes(TRUTH, models, None, [50] * 8, lower_is_positive=sign < 0)
        )

    assert "curves cross" in said(sharp=[9, 8, 7, 0, 6, 3, 2, 1], steady=[8, 7, 6, 5, 9, 3, 2, 1])
    assert said(old=POOR, new=GOOD).startswith("“new” is ahead")
    assert said(one=GOOD, same=GOOD) == ""


@pytest.mark.parametrize("by", [RECALL, WORKLOAD, OWN_BEST])
def test_among_three_models_the_second_is_called_the_next_best(by):
    models = {"flat": [1] * 8, "old": POOR, "new": GOOD}
    matched = matching(analysis := two_classes(TRUTH, models), by)
    first_sentence = outcome(analysis, matched, matched.start).split(". ")[0]
    assert first_sentence.removesuffix(".").endswith("“old”, the next best")
