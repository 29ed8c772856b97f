import numpy as np
import pytest

from cutline.core import Analysis
from cutline.core.tuning import recommendation_spread
from cutline.core.uncertainty import NO_WEIGHTS
from cutline.data.dataset import Dataset
from cutline.metrics import METRICS
from cutline.wording.certainty import how_sure
from tests.built_data import two_classes
from tests.random_data import random_rows

COSTS = {"cost_fn": 5, "cost_fp": 1}


def simulated(rows, seed=0, rate=0.2):
    random = np.random.default_rng(seed)
    truth = random.random(rows) < rate
    return truth, np.round(random.normal(size=rows) + 1.5 * truth, 2)


def assert_same(one, other, leaving_out=()):
    assert one.bounds.keys() == other.bounds.keys()
    for id in one.bounds.keys() - set(leaving_out):
        assert one.bounds[id] == pytest.approx(other.bounds[id]), id


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(24))
def test_every_value_lies_in_its_interval_or_has_a_reason(seed):
    truth, scores, weight = random_rows(seed, weighted=seed % 2)
    options = COSTS | {"prevalence": 0.01 if seed % 3 else None, "lower_is_positive": seed % 4 > 1}
    for threshold in (scores.min() - 1, np.median(scores), scores.max() + 1):
        analysis = two_classes(truth, scores, weight, threshold=threshold, **options)
        found = analysis.intervals
        assert found.withheld.keys() <= {"prevalence", "roc_auc"}
        for id in METRICS.keys() - found.withheld.keys():
            if (value := analysis.value(id)) is None:
                assert id not in found.bounds
            else:
                assert found.bounds[id][0] <= value <= found.bounds[id][1]
        assert all(how_sure(analysis))


def test_the_boards_intervals_are_those_of_each_stop():
    truth, scores = simulated(60)
    analysis = two_classes(truth, scores, prevalence=0.01)
    live = analysis.intervals_at(analysis.stops)
    for index in (0, 17, len(analysis.stops) - 1):
        one = two_classes(truth, scores, prevalence=0.01, threshold=analysis.stops[index]).intervals
        for id, (low, high) in live.items():
            wanted = one.bounds.get(id, (np.nan, np.nan))
            assert (low[index], high[index]) == pytest.approx(wanted, nan_ok=True)


def test_counted_rows_have_the_rows_own_intervals():
    truth, scores = simulated(50)
    count = np.arange(50) % 4
    counted = two_classes(truth, scores, count=count, **COSTS)
    rows = two_classes(truth.repeat(count), scores.repeat(count), **COSTS)
    assert counted.intervals == rows.intervals
    assert recommendation_spread(counted) == recommendation_spread(rows)


def test_billions_of_counted_cases_give_narrow_intervals():
    analysis = two_classes([1, 0, 1, 0], [9, 9, 1, 1], count=[3e10, 1e10, 1e10, 3e10])
    assert analysis.intervals.bounds["f1"] == pytest.approx((0.75, 0.75), abs=1e-5)
    assert recommendation_spread(analysis).interval == (5, 5)


@pytest.mark.parametrize("weight", [1e-3, 250])
def test_equal_weights_of_any_size_change_no_interval(weight):
    truth, scores = simulated(300)
    weighted = two_classes(truth, scores, np.full(300, weight), threshold=1)
    drawn = ("f1", "fbeta", "fowlkes_mallows", "mcc", "kappa")
    plain = two_classes(truth, scores, threshold=1).intervals
    assert_same(weighted.intervals, plain, drawn)
    assert weighted.intervals.bounds["f1"] == pytest.approx(plain.bounds["f1"], abs=0.01)


def test_weighted_intervals_match_a_bootstrap_of_the_rows():
    truth, scores = simulated(1500)
    random = np.random.default_rng(2)
    weight = random.lognormal(0, 0.6, 1500) * np.where(truth, 1, 5)
    found = two_classes(truth, scores, weight, threshold=1).intervals.bounds
    draws = [random.integers(0, 1500, 1500) for _ in range(400)]
    again = [two_classes(truth[at], scores[at], weight[at], threshold=1) for at in draws]
    for id in ("precision", "recall", "f1", "roc_auc"):
        width = 2 * 1.96 * np.std([each.value(id) for each in again])
        assert found[id][1] - found[id][0] == pytest.approx(width, rel=0.12), id


def test_a_tally_without_its_rows_gives_the_same_weighted_intervals():
    whole = two_classes([1, 1, 0, 0], [0.9, 0.9, 0.2, 0.6], [1, 5, 1, 1], best="f1")
    tallied = Analysis(Dataset(whole.about, tallies={"score": whole.tally}), whole.settings)
    assert "recall" in tallied.intervals.bounds
    assert tallied.intervals == whole.intervals


def test_weights_too_small_to_square_withhold_the_intervals_with_a_reason():
    tiny = two_classes([1, 1, 0, 0], [0.9, 0.9, 0.2, 0.6], [1e-200] * 4, best="f1")
    assert not tiny.intervals.bounds
    assert tiny.intervals.withheld["recall"] == NO_WEIGHTS
    assert recommendation_spread(tiny) is None
    assert NO_WEIGHTS in how_sure(tiny)[0]


def test_a_volume_scales_the_cost_and_narrows_nothing():
    truth, scores = simulated(200)
    plain, large = (two_classes(truth, scores, volume=v, **COSTS).intervals for v in (None, 2e6))
    assert_same(plain, large, ["cost"])
    assert large.bounds["cost"] == pytest.approx(tuple(1e4 * end for end in plain.bounds["cost"]))


def test_another_prevalence_keeps_recalls_interval_and_moves_precisions():
    rows = {"truth": [1, 1, 0, 0], "scores": [0.9, 0.1, 0.9, 0.1], "count": [90, 10, 10, 90]}
    plain, rare = (two_classes(**rows, prevalence=each).intervals for each in (None, 0.002))
    assert rare.bounds["recall"] == pytest.approx(plain.bounds["recall"])
    by_log_method = tuple(lr * 0.002 / (lr * 0.002 + 0.998) for lr in plain.bounds["lr_plus"])
    assert rare.bounds["precision"] == pytest.approx(by_log_method, rel=0.04)
    assert "prevalence" in rare.withheld


def test_lower_is_positive_mirrors_everything():
    truth, scores = simulated(300)
    up = two_classes(truth, scores, threshold=1, best="f1")
    down = two_classes(truth, -scores, threshold=-1, best="f1", lower_is_positive=True)
    assert_same(up.intervals, down.intervals)
    low, high = recommendation_spread(up).interval
    assert recommendation_spread(down).interval == (-high, -low)


def test_no_mistakes_in_a_small_file_is_not_certainty():
    analysis = two_classes([1, 1, 1, 0, 0, 0], [0.9, 0.8, 0.7, 0.3, 0.2, 0.1])
    found, said = analysis.intervals, " ".join(how_sure(analysis))
    assert found.bounds["f1"][0] < 0.7
    assert "overlap" in found.withheld["roc_auc"]
    assert "only 3 positives" in said
    assert "AUC is 1" in said


def test_tuning_flatters_a_small_file_more_than_a_large_one():
    small, large = (two_classes(*simulated(rows), best="f1") for rows in (100, 20_000))
    assert recommendation_spread(small).optimism > 5 * recommendation_spread(large).optimism > 0
    assert "looks better here than it will in use: expect F1" in " ".join(how_sure(small))
    assert "too few" not in " ".join(how_sure(large))


def test_a_threshold_on_its_limit_breaks_it_about_half_the_time():
    truth, scores = simulated(5000)
    analysis = two_classes(truth, scores, best="specificity", min_recall=0.9)
    assert 0.3 < recommendation_spread(analysis).breaks_limit < 0.6
    assert "take the safer one" in how_sure(analysis)[-1]


def test_the_spread_is_kept_while_dragging_and_redone_for_a_new_goal():
    analysis = two_classes(*simulated(300), best="f1")

    def spread(**changes):
        return recommendation_spread(
            Analysis(analysis.dataset, analysis.settings.changed(**changes))
        )

    assert spread(threshold=-1) is spread()
    assert spread(prevalence=0.01).threshold > spread().threshold


def test_a_threshold_that_was_not_tuned_has_no_spread():
    assert recommendation_spread(two_classes([1, 0], [0.9, 0.1])) is None


def test_a_fixed_threshold_is_not_said_to_be_tuned():
    analysis = two_classes(*simulated(300), threshold=1, min_recall=0.5)
    assert "tuned" not in " ".join(how_sure(analysis))


def test_a_few_heavy_rows_are_called_too_few():
    truth, scores = simulated(1000)
    weight = np.where(np.cumsum(truth) <= 3, 1000, 1)
    assert "weights are so uneven" in how_sure(two_classes(truth, scores, weight))[0]
