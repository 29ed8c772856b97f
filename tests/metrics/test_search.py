import numpy as np
import pytest

from metrics import GOALS, Counts, Limit, Params, Sweep, Tally, goal_named, row_sums
from tests.random_data import direct_count, random_rows

PARAMS = Params(beta=2, cost_fn=5, cost_fp=2)


def brute_force(truth, scores, weight, lower, metric, limits):
    """Try every split, and settle ties by the rule as it is written."""
    found = []
    for threshold in [*set(scores), -np.inf if lower else np.inf]:
        cells = direct_count(truth, scores, threshold, weight, lower)
        counts = Counts.of(**cells)
        value = float(metric.formula(counts, PARAMS)) * (1 if metric.better == "higher" else -1)
        if not np.isnan(value) and all(limit.met(counts) for limit in limits):
            found.append((value, cells))
    if not found:
        return None
    best = max(value for value, _ in found)
    equals = [cells for value, cells in found if value >= best - 1e-12]

    def beaten(a):
        return any(b != a and b["fp"] <= a["fp"] and b["fn"] <= a["fn"] for b in equals)

    return min((a for a in equals if not beaten(a)), key=lambda a: a["tp"] + a["fp"])


@pytest.mark.parametrize("seed", range(60))
def test_every_goal_finds_the_optimum_and_its_threshold_reproduces_it(seed):
    truth, scores, weight = random_rows(seed, weighted=seed % 2)
    random, lower = np.random.default_rng(seed), seed % 3 == 0
    limits = [
        limit
        for limit in (
            Limit("min_recall", "recall", random.choice([0, 0.5, 0.8]), True),
            Limit("min_precision", "precision", random.choice([0, 0.5, 0.75]), True),
            Limit("min_specificity", "specificity", random.choice([0.25, 0.5, 1]), True),
            Limit("max_flagged", "flagged", random.integers(len(truth)), False),
        )
        if random.random() < 0.3
    ]
    swept = Sweep(Tally.of(truth, scores, row_sums(weight)), lower)
    for metric in GOALS.values():
        point = swept.optimum(metric, PARAMS, limits)
        ours = point and direct_count(truth, scores, float(repr(point.threshold)), weight, lower)
        assert ours == brute_force(truth, scores, weight, lower, metric, limits), metric.id
        assert point is None or (point.tp, point.fp) == (ours["tp"], ours["fp"])


def test_a_goal_answers_to_its_other_names():
    assert goal_named("Sensitivity").id == "recall"
    assert goal_named("balanced-accuracy").id == "balanced_accuracy"
    for name in ("roc_auc", "prevalence", "f2"):
        with pytest.raises(ValueError, match="youden"):
            goal_named(name)
