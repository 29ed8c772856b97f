import numpy as np
import pytest
from scipy.stats import norm

from cutline.core import Analysis
from cutline.data.dataset import Dataset
from cutline.features.models.measure import comparisons
from tests.built_data import two_classes


def two_models(seed, size=60):
    random = np.random.default_rng(seed)
    truth = random.random(size) < 0.4
    truth[:4] = True, True, False, False
    a = random.normal(size=size) + truth
    return truth, {"a": a.round(seed % 3), "b": (a + random.normal(size=size)).round(1) * 100}


def pairwise_delong(truth, a, b):
    def wins(scores):
        return (np.sign(scores[truth][:, None] - scores[~truth]) + 1) / 2

    gaps = wins(a) - wins(b)
    variance = sum(gaps.mean(axis).var(ddof=1) / gaps.shape[1 - axis] for axis in (0, 1))
    return gaps.mean(), np.sqrt(variance)


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("seed", range(15))
def test_delong_agrees_with_comparing_every_pair(seed, lower):
    truth, scores = two_models(seed)
    sign = -1 if lower else 1
    gap, error = pairwise_delong(truth, sign * scores["a"], sign * scores["b"])
    (found,) = comparisons(two_classes(truth, scores, lower_is_positive=lower))
    assert found["auc_difference"] == pytest.approx(gap)
    assert found["z"] == pytest.approx(gap / error)
    assert found["p"] == pytest.approx(2 * norm.sf(abs(gap) / error))
    assert found["interval"] == pytest.approx(norm.interval(0.95, gap, error))


@pytest.mark.parametrize("seed", range(5))
def test_counted_rows_are_repeated_rows(seed):
    truth, scores = two_models(seed)
    count = np.random.default_rng(seed).integers(0, 5, len(truth))
    repeated = {name: each.repeat(count) for name, each in scores.items()}
    (wanted,) = comparisons(two_classes(truth.repeat(count), repeated))
    (found,) = comparisons(two_classes(truth, scores, count=count))
    assert [found["z"], *found["interval"]] == pytest.approx([wanted["z"], *wanted["interval"]])


def test_every_pair_comes_in_the_order_given():
    truth, scores = two_models(1)
    found = comparisons(two_classes(truth, {"z": -scores["a"], **scores}))
    assert [(each["a"], each["b"]) for each in found] == [("z", "a"), ("z", "b"), ("a", "b")]
    assert found[0]["auc_difference"] < 0


def without_rows(analysis):
    tallies = {name: analysis.dataset.tally(name) for name in analysis.about.scores}
    return Analysis(Dataset(analysis.about, tallies=tallies), analysis.settings)


def test_a_test_that_cannot_be_made_says_why():
    truth, scores = two_models(1)
    for reason, analysis in {
        "weighted": two_classes(truth, scores, weight=np.arange(60) + 1),
        "alike": two_classes(truth, {"a": scores["a"], "b": scores["a"] * 3}),
        "rows themselves": without_rows(two_classes(truth, scores)),
        "one class": two_classes(truth | True, scores),
        "two cases": two_classes(np.arange(60) == 0, scores),
        "same for every case": two_classes(truth, {"a": truth, "b": truth * 0}),
    }.items():
        (found,) = comparisons(analysis)
        assert (found["interval"], found["z"], found["p"]) == (None, None, None)
        assert reason in found["reason"]
