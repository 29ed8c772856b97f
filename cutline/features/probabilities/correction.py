"""The logistic correction of probabilities, and how sure its slope and intercept are."""

from dataclasses import dataclass

import numpy as np

from cutline.core.measuring import score_figure
from cutline.core.slices import Slice, remembered
from cutline.core.uncertainty import Uncertainty
from cutline.features.probabilities.measure import bands
from cutline.metrics import Floats, Z, logistic, logistic_line


@dataclass(frozen=True)
class Correction:
    """New log-odds are `level + slope ×` the old, which stay `margin` away from 0 and 1."""

    level: float
    slope: float
    margin: float

    def of(self, probabilities: Floats) -> Floats:
        return logistic(self.level + self.slope * self.log_odds(probabilities))

    def log_odds(self, probabilities: Floats) -> Floats:
        p = probabilities.clip(self.margin, 1 - self.margin)
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(p) - np.log1p(-p))


def margin_of(slice: Slice) -> float:
    """What a probability of 0 counts as. It is above 0 where a certain case went the other way."""
    return float(slice.sweep.calibration["margin"])


@remembered
def correction(slice: Slice) -> Correction | str:
    """Fitted to these rows, or why it cannot be."""
    if isinstance(slope := score_figure(slice, "calibration_slope"), str):
        return slope
    if slope <= 0:
        return "higher probabilities do not go with more positives"
    exact = slice.unpooled
    return Correction(logistic_line(exact.sweep, slope), slope, margin_of(exact))


def corrected_bands(slice: Slice, method: Uncertainty, fix: Correction) -> Floats:
    """The mean corrected probability in each band of the reliability diagram."""
    found = bands(slice, method).of
    sums = np.zeros(len(found.size))
    for _, scores, mass in _classes(slice):
        band = np.searchsorted(found.lowest, scores, "right") - 1
        sums += np.bincount(band, mass * fix.of(scores), len(sums))
    return sums / found.size


def corrected_brier(slice: Slice, fix: Correction) -> float:
    classes = _classes(slice.unpooled)
    errors = sum(mass @ (fix.of(scores) - y) ** 2 for y, scores, mass in classes)
    return float(errors / sum(mass.sum() for *_, mass in classes))


@remembered
def fit_intervals(slice: Slice, method: Uncertainty) -> dict[str, tuple[float, float]]:
    """95% sandwich intervals, which hold with weights, clusters and a curve that is no line."""
    found: dict[str, tuple[float, float]] = {}
    slice = slice.unpooled
    if method.obstacle(slice):
        return found
    if isinstance(shift := score_figure(slice, "calibration_intercept"), float):
        shifted = Correction(shift, 1, margin_of(slice))
        found["calibration_intercept"] = _around(shift, slice, method, shifted, 1)
    if isinstance(line := correction(slice), Correction):
        found["calibration_slope"] = _around(line.slope, slice, method, line, 2)
    return {id: ends for id, ends in found.items() if np.isfinite(ends).all()}


def _around(
    value: float, slice: Slice, method: Uncertainty, fit: Correction, terms: int
) -> tuple[float, float]:
    """For the last of the first `terms` of: the level, the slope."""

    def design(scores: Floats) -> Floats:
        # A case that is certain and right has no pull, and its infinite log-odds must not show.
        x = np.nan_to_num(fit.log_odds(scores), posinf=0, neginf=0)
        return np.stack([np.ones(len(x)), x][:terms])

    curvature = np.zeros((terms, terms))
    for _, scores, mass in _classes(slice):
        p, x = fit.of(scores), design(scores)
        curvature += (x * (mass * p * (1 - p))) @ x.T
    last = np.linalg.pinv(curvature)[-1]
    variance = method.sum_variance(slice, lambda y, s: (last @ design(s)) * (y - fit.of(s)))
    reach = Z * float(np.sqrt(variance)) or np.nan
    return value - reach, value + reach


def _classes(slice: Slice) -> list[tuple[bool, Floats, Floats]]:
    tally, (by_positive, by_negative) = slice.tally, slice.sweep.scale
    return [
        (True, tally.positive.scores, tally.positive.weight * by_positive),
        (False, tally.negative.scores, tally.negative.weight * by_negative),
    ]
