"""The logistic correction, against scikit-learn and against simulated files."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss

import cutline
from cutline.features.probabilities.correction import corrected_brier, correction, fit_intervals
from cutline.wording.certainty import more_positives


def analysed(truth, scores, **options):
    return cutline.evaluate(truth, scores, **options)._analysis


def overconfident(random, rows):
    """The true slope is 0.5."""
    log_odds = random.normal(-1, 1.2, rows)
    return random.random(rows) < 1 / (1 + np.exp(-log_odds)), 1 / (1 + np.exp(-2 * log_odds))


def test_the_correction_is_a_weighted_logistic_regression_on_the_log_odds():
    random = np.random.default_rng(0)
    truth, p = overconfident(random, 2000)
    weight, x = random.random(2000), np.log(p / (1 - p))[:, None]
    fit = LogisticRegression(C=1e12, tol=1e-10).fit(x, truth, weight)
    slice = analysed(truth, p, weight=weight).slice
    found = correction(slice)
    assert (found.level, found.slope) == pytest.approx((fit.intercept_[0], fit.coef_[0, 0]), 1e-4)
    wanted = brier_score_loss(truth, fit.predict_proba(x)[:, 1], sample_weight=weight)
    assert corrected_brier(slice, found) == pytest.approx(wanted, 1e-5)


def test_the_slopes_interval_holds_the_true_slope_19_times_in_20():
    random = np.random.default_rng(1)
    files = (analysed(*overconfident(random, 500)) for _ in range(300))
    ends = [fit_intervals(each.slice, each.uncertainty)["calibration_slope"] for each in files]
    assert 0.92 <= np.mean([low <= 0.5 <= high for low, high in ends]) <= 0.98


def test_copies_within_a_cluster_do_not_narrow_the_intervals():
    truth, p = overconfident(np.random.default_rng(2), 800)
    once = analysed(truth, p)
    copied = analysed(np.repeat(truth, 4), np.repeat(p, 4), cluster=np.repeat(np.arange(800), 4))
    wanted, found = (fit_intervals(each.slice, each.uncertainty) for each in (once, copied))
    for name in ("calibration_slope", "calibration_intercept"):
        assert found[name] == pytest.approx(wanted[name], abs=1e-3)


def test_how_many_more_positives_matches_the_published_sample_size():
    # For 50% to within 5 points, Wilson's interval takes 381 cases.
    analysis = analysed([1] * 100 + [0] * 10, [0.9] * 50 + [0.1] * 60)
    assert "281 more" in more_positives(analysis, 0.05)
    assert "enough" in more_positives(analysis, 0.1)
