"""Intervals where the plain ones mislead: at a tuned threshold, and with a few large clusters."""

import re

import numpy as np
import pytest
from scipy import stats

import cutline
from cutline.metrics import METRICS
from cutline.wording.pitch import expectation
from tests.built_data import two_classes


def few_positives(seed):
    random = np.random.default_rng(seed)
    truth = np.arange(300) < 12
    return truth, random.normal(size=300) + 1.5 * truth


def test_a_tuned_threshold_has_lower_ends_than_the_same_one_fixed():
    tuned = two_classes(*few_positives(1), best="f1")
    fixed = two_classes(*few_positives(1), threshold=tuned.threshold)
    for id in ("recall", "precision", "f1"):
        (low, high), plain = tuned.intervals.bounds[id], fixed.intervals.bounds[id]
        assert 0 <= low < plain[0] - 0.01
        assert high == plain[1]
    assert tuned.intervals.bounds["roc_auc"] == fixed.intervals.bounds["roc_auc"]
    caught = stats.binomtest(int(fixed.point.tp), 12).proportion_ci(method="wilson")
    assert fixed.intervals.bounds["recall"] == pytest.approx(caught)


def test_a_tuned_cost_may_turn_out_higher():
    costs = {"cost_fn": 20, "cost_fp": 1}
    tuned = two_classes(*few_positives(1), best="cost", **costs)
    fixed = two_classes(*few_positives(1), threshold=tuned.threshold, **costs)
    assert tuned.intervals.bounds["cost"][1] > fixed.intervals.bounds["cost"][1]


def test_the_slider_widens_only_the_tuned_stop_wherever_it_has_been_dragged():
    tuned = two_classes(*few_positives(1), best="f1")
    dragged, plain = (two_classes(*few_positives(1), threshold=0, best=b) for b in ("f1", None))
    low, plain_low = (each.intervals_at(tuned.stops)["recall"][0] for each in (dragged, plain))
    assert tuned.stops[low != plain_low].tolist() == [tuned.threshold]
    assert low[low != plain_low] == pytest.approx(tuned.intervals.bounds["recall"][0])


def test_rows_that_played_no_part_in_the_choice_keep_their_intervals():
    truth, scores = few_positives(2)
    part = np.where(np.arange(300) % 2, "a", "b")
    locked = cutline.evaluate(truth, scores, split=part, tune_on="a", best="f1")._analysis
    fixed = two_classes(truth[::2], scores[::2], threshold=locked.threshold)
    assert locked.intervals.bounds["recall"] == fixed.intervals.bounds["recall"]


@pytest.mark.parametrize("apart", [0.1, 1])
def test_large_clusters_give_the_interval_of_their_own_recalls(apart):
    random, site = np.random.default_rng(0), np.arange(12).repeat(400)
    truth = np.arange(len(site)) % 2 == 0
    scores = random.normal(size=len(site)) + truth + apart * random.normal(size=12)[site]
    found = cutline.evaluate(truth, scores, cluster=site, threshold=0.5)._analysis
    recalls = (scores[truth] >= 0.5).reshape(12, -1).mean(axis=1)
    width = 2 * stats.t.ppf(0.975, 11) * stats.sem(recalls)
    assert np.ptp(found.intervals.bounds["recall"]) == pytest.approx(width, rel=0.15)


def test_the_range_in_a_brief_is_widened_too():
    costs = {"cost_fn": 20, "cost_fp": 1, "today": 2.5}
    tuned = two_classes(*few_positives(1), best="cost", **costs)
    fixed = two_classes(*few_positives(1), threshold=tuned.threshold, **costs)
    least = [int(re.search(r"catch (\d+)%", expectation(each))[1]) for each in (tuned, fixed)]
    assert least[0] < least[1]
    gains = [
        each.gain_over(each.under(each.today_rule), METRICS["cost"]) for each in (tuned, fixed)
    ]
    assert gains[0][0] < gains[1][0] and gains[0][1] == gains[1][1]


def test_a_tuned_pair_may_cost_more_and_catch_less():
    costs = {"cost_fn": 100, "cost_fp": 10, "cost_review": 2}
    tuned = two_classes(*few_positives(1), best="cost", **costs)
    review = tuned.review_point.threshold
    fixed = two_classes(
        *few_positives(1), threshold=tuned.threshold, review_threshold=review, **costs
    )
    assert tuned.intervals.bounds["cost"][1] > fixed.intervals.bounds["cost"][1]
    assert tuned.intervals_at(review)["recall"][0] < fixed.intervals_at(review)["recall"][0]
