import numpy as np
import pytest
from scipy.stats import binomtest

from metrics import METRICS, Bins, Counts, Params, Seen, Tally, auc_variance, closed_form, middle_95
from metrics.intervals import Share, ratio_bounds, share_of, sum_bounds, wilson
from tests.random_data import random_rows


def share(top, bottom):
    return Share(np.float64(top / bottom), np.float64(bottom))


@pytest.mark.parametrize(
    ("top", "bottom"), [(0, 1), (0, 20), (1, 29), (81, 263), (20, 20), (19, 14_400_000_000)]
)
def test_wilson_agrees_with_scipy(top, bottom):
    wanted = binomtest(top, bottom).proportion_ci(method="wilson")
    assert share(top, bottom).bounds == pytest.approx(tuple(wanted), rel=1e-6, abs=1e-15)


def test_wilson_is_nan_without_cases_and_exact_at_the_ends():
    low, high = wilson(np.array([np.nan, 0, 1]), np.array([0.0, 7, 7]))
    assert np.isnan([low[0], high[0]]).all()
    assert (low[1], high[2]) == (0, 1)


def test_likelihood_ratios_follow_the_log_method():
    found = closed_form(Seen(Counts.of(231, 32, 27, 54)))
    for id, a, b in (("lr_plus", 231, 32), ("lr_minus", 27, 54)):
        error = np.sqrt(1 / a - 1 / 258 + 1 / b - 1 / 86)
        wanted = (a / 258) / (b / 86) * np.exp(np.array([-1.959964, 1.959964]) * error)
        assert found[id] == pytest.approx(tuple(wanted))


def test_a_likelihood_ratio_of_zero_still_has_an_upper_limit():
    low, high = closed_form(Seen(Counts.of(20, 10, 0, 90)))["lr_minus"]
    assert low == 0
    assert 0.16 < high < 0.2


def test_a_difference_of_shares_matches_newcombes_example():
    # 56/70 − 48/80, from Newcombe (1998): 0.0524 to 0.3339.
    low, high = sum_bounds(share(56, 70), 1, share(32, 80), 1)
    assert (low - 1, high - 1) == pytest.approx((0.0524, 0.3339), abs=5e-5)


def test_each_limit_of_a_ratio_is_where_the_difference_just_reaches_zero():
    a, b = share(12, 40), share(5, 90)
    (low_a, high_a), (low_b, high_b) = a.bounds, b.bounds
    low, high = ratio_bounds(a, b)
    down = np.hypot(a.value - low_a, low * (high_b - b.value))
    up = np.hypot(high_a - a.value, high * (b.value - low_b))
    assert (a.value - low * b.value, high * b.value - a.value) == pytest.approx((down, up))


def test_one_heavy_row_counts_as_one_case():
    seen = Seen(Counts.of(1000 + 9, 0, 0, 0), Counts.of(1000**2 + 9, 0, 0, 0))
    assert share_of("recall", seen).cases == pytest.approx(1.018, abs=1e-3)


@pytest.mark.parametrize("seed", range(25))
def test_delong_agrees_with_every_pair_compared(seed):
    truth, scores, _ = random_rows(seed, size=40)
    truth[:4] = True, False, True, False
    wins = np.sign(scores[truth][:, None] - scores[~truth]) / 2 + 0.5
    wanted = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    tally = Tally.of(truth, scores)
    assert auc_variance(tally) == pytest.approx(wanted)
    assert auc_variance(tally.mirrored()) == pytest.approx(wanted)


def test_delong_needs_two_cases_of_each_class():
    assert auc_variance(Tally.of(np.array([True, False, False]), np.array([2.0, 1, 3]))) is None


def test_resampling_counts_matches_resampling_rows():
    cells = np.array([60, 45, 30, 465])
    rows = np.random.default_rng(1).choice(np.repeat(range(4), cells), (4000, cells.sum()))
    by_rows = Counts.of(*((rows == cell).sum(axis=1) for cell in range(4)))
    by_counts = Bins.between(Seen(Counts.of(*cells[:, None]))).resample(4000, cells.sum())
    slow, quick = (middle_95(METRICS["f1"].formula(c, Params())) for c in (by_rows, by_counts))
    assert quick == pytest.approx(slow, abs=0.008)


def test_resamples_keep_the_total_and_a_given_prevalence():
    seen = Seen(Counts.of([1, 5], [0, 4], [9, 5], [30, 26]), prevalence=0.002)
    drawn = Bins.between(seen).resample(50, 1000)
    assert drawn.tp.shape == (50, 2)
    assert drawn.positives == pytest.approx(2)
    assert drawn.negatives == pytest.approx(998)
    assert (drawn.tp[:, 0] <= drawn.tp[:, 1]).all()
