import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss

from cutline.features.probabilities.correction import correction
from cutline.features.probabilities.document import certainty_notes
from cutline.metrics import SCORE_METRICS, reliability
from tests.built_data import two_classes
from tests.random_data import direct_count


def probability_metrics(analysis):
    ids = [id for id, each in SCORE_METRICS.items() if each.needs_probabilities]
    reasons = {id: reason for id in ids if (reason := analysis.reason(id))}
    return {id: analysis.value(id) for id in ids}, reasons


def forecasts(seed, size=300):
    random = np.random.default_rng(seed)
    log_odds = random.normal(-1, 1.5, size)
    stated = expit(log_odds * random.uniform(0.2, 4) + random.normal())
    return random.random(size) < expit(log_odds), stated.round(3).clip(1e-12, 1 - 1e-12)


@pytest.mark.parametrize("prevalence", [None, 0.02])
@pytest.mark.parametrize("seed", range(8))
def test_figures_agree_with_scikit_learn(seed, prevalence):
    truth, p = forecasts(seed)
    given = np.random.default_rng(seed).uniform(0.1, 3, len(p)) if seed % 2 else None
    found, reasons = probability_metrics(
        two_classes(truth, p, given, threshold=0.2, prevalence=prevalence)
    )
    w = np.ones(len(p)) if given is None else given
    if prevalence:
        w = (
            300
            * w
            * np.where(truth, prevalence / w[truth].sum(), (1 - prevalence) / w[~truth].sum())
        )
    fit = LogisticRegression(C=1e15, tol=1e-12, solver="newton-cholesky")
    counts = direct_count(truth, p, 0.2, w)
    assert not reasons
    assert found == pytest.approx(
        {
            "brier": brier_score_loss(truth, p, sample_weight=w),
            "log_loss": log_loss(truth, p, sample_weight=w),
            "net_benefit": (counts["tp"] - counts["fp"] / 4) / w.sum(),
            "calibration_slope": fit.fit(logit(p)[:, None], truth, w).coef_[0, 0],
            "calibration_intercept": brentq(lambda a: w @ (expit(logit(p) + a) - truth), -40, 40),
            "oe_ratio": (w @ truth) / (w @ p),
        }
    )


def test_cases_that_are_certain_and_right_leave_the_fit_alone():
    truth, p = forecasts(0)
    plain, _ = probability_metrics(two_classes(truth, p))
    sure, _ = probability_metrics(two_classes([*truth, 0, 1], [*p, 0, 1]))
    for name in ("calibration_slope", "calibration_intercept"):
        assert sure[name] == pytest.approx(plain[name])


def test_the_fit_settles_on_extreme_probabilities():
    p = np.array([1e-300, 1e-250, 1e-200, 1e-150, 1e-100, 1e-50])
    truth = np.array([0, 1, 0, 0, 1, 1])
    found, _ = probability_metrics(two_classes(truth, p))
    assert expit(logit(p) + found["calibration_intercept"]).sum() == pytest.approx(3)
    fit = LogisticRegression(C=1e15, tol=1e-12).fit(logit(p)[:, None] / 100, truth)
    assert found["calibration_slope"] == pytest.approx(fit.coef_[0, 0] / 100, rel=1e-5)


@pytest.mark.parametrize(
    ("truth", "scores", "settings", "figure", "reason"),
    [
        ([0, 1], [1, 5], {}, "brier", "run from 1 to 5"),
        ([0, 1], [0.9, 0.1], {"lower_is_positive": True}, "brier", "lower scores"),
        ([1, 1], [0.4, 0.6], {}, "calibration_intercept", "one class"),
        ([0, 0, 1, 1], [0.1, 0.5, 0.5, 0.9], {}, "calibration_slope", "separate"),
        ([0, 1], [0.3, 0.3], {}, "calibration_slope", "same probability"),
        ([0, 1, 1], [0, 0, 1], {}, "log_loss", "infinite"),
        ([0, 1], [0, 1], {}, "calibration_slope", "exactly 0 or 1"),
        ([0, 1], [0, 0], {}, "oe_ratio", "expects no positives"),
        ([0, 1], [0.2, 1], {"threshold": 1}, "net_benefit", "under 1"),
    ],
)
def test_a_missing_figure_has_its_reason(truth, scores, settings, figure, reason):
    values, reasons = probability_metrics(two_classes(truth, scores, **settings))
    assert reason in reasons[figure]
    assert {name for name, value in values.items() if value is None} == set(reasons)


def test_a_probability_rounded_to_certainty_is_moved_by_half_a_step():
    random = np.random.default_rng(0)
    p = np.append(random.random(400).round(2), [0, 0, 0.01, 1])
    truth = np.append(random.random(400) < p[:400], [True, False, False, True])
    analysis, moved = two_classes(truth, p), p.clip(0.005, 0.995)
    fit = LogisticRegression(C=1e12, tol=1e-10).fit(np.log(moved / (1 - moved))[:, None], truth)
    fix = correction(analysis.slice)
    assert analysis.value("log_loss") == pytest.approx(log_loss(truth, moved))
    assert analysis.value("brier") == pytest.approx(np.mean((p - truth) ** 2))
    assert (fix.slope, fix.level) == pytest.approx((fit.coef_[0, 0], fit.intercept_[0]), abs=1e-4)
    assert certainty_notes(analysis)[0].text.startswith("1 case had a probability of exactly 0")
    innocent = two_classes(truth & (p > 0), p)
    assert innocent.value("log_loss") == pytest.approx(log_loss(truth & (p > 0), p))
    assert not certainty_notes(innocent)


@pytest.mark.parametrize("seed", range(4))
def test_each_reliability_band_describes_its_own_rows(seed):
    truth, p = forecasts(seed)
    bands = reliability(two_classes(truth, p).sweep)
    assert bands.size.sum() == len(p)
    for index, (low, high) in enumerate(zip(bands.lowest, [*bands.lowest[1:], 2], strict=True)):
        own = (low <= p) & (p < high)
        assert bands.observed[index] == pytest.approx(truth[own].mean())
        assert bands.predicted[index] == pytest.approx(p[own].mean())


@pytest.mark.parametrize("seed", range(3))
def test_a_fit_started_from_a_coarse_one_is_as_exact(seed):
    random = np.random.default_rng(seed)
    log_odds = random.normal(-1, 2, 60_000)
    truth, x = random.random(60_000) < expit(log_odds), log_odds * (0.5 + seed) + 0.3
    found, _ = probability_metrics(two_classes(truth, expit(x)))
    fit = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-13).fit(x[:, None], truth)
    assert found["calibration_slope"] == pytest.approx(fit.coef_[0, 0], rel=1e-9)
    shift = brentq(lambda each: expit(x + each).sum() - truth.sum(), -9, 9, xtol=1e-13)
    assert found["calibration_intercept"] == pytest.approx(shift, abs=1e-9)
