"""How far each number could be from its true value, given the rows actually seen."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from cutline.analysis.two_classes import Analysis
from cutline.metrics import (
    MATRIX_RESAMPLES,
    METRICS,
    TERMS,
    WEIGHT_SQUARED,
    Bins,
    Bounds,
    Counts,
    Seen,
    Tally,
    Z,
    auc_variance,
    closed_form,
    middle_95,
    wilson,
)

NO_WEIGHTS = "it needs the spread of the rows' weights, which cannot be worked out here"
_WITH_INTERVALS = [id for id in TERMS if id in METRICS or id == "roc_auc"]
_LEAST_SQUARABLE = 1e-100


@dataclass(frozen=True)
class Intervals:
    """95% intervals. A metric with no value is in neither mapping."""

    bounds: dict[str, tuple[float, float]]
    withheld: dict[str, str]
    """Why a metric that has a value has no interval."""


def intervals_at(analysis: Analysis, thresholds: ArrayLike) -> dict[str, Bounds]:
    """The closed-form intervals, as low and high arrays; NaN where a metric has no value."""
    if (evidence := seen_at(analysis, thresholds)) is None:
        return {}
    counts, found = analysis.sweep.counts(thresholds), {}
    for id, (low, high) in closed_form(evidence).items():
        value = METRICS[id].formula(counts, analysis.params)
        value = np.where(np.isfinite(value) & np.isfinite(low + high), value, np.nan)
        # Rounding must not leave a value of 0 or 1 just outside its own interval.
        found[id] = np.minimum(low, value), np.maximum(high, value)
    return found


def intervals(analysis: Analysis) -> Intervals:
    """Every interval at the threshold in force."""
    values = {id: value for id in _WITH_INTERVALS if (value := analysis.value(id)) is not None}
    at = [analysis.point.threshold]
    if (evidence := seen_at(analysis, at)) is None:
        return Intervals({}, dict.fromkeys(values, NO_WEIGHTS))
    formulas = intervals_at(analysis, at)
    total = float(analysis.point.counts.total)
    resamples = Bins.between(evidence).padded().resample(MATRIX_RESAMPLES, total)
    result = Intervals({}, {})
    for id, value in values.items():
        found: tuple[float, float] | str | None
        if id == "roc_auc":
            found = _auc_interval(analysis, value)
        elif id in formulas:
            found = float(formulas[id][0][0]), float(formulas[id][1][0])
        elif id == "prevalence":
            found = "it was set by you"
        elif not analysis.tally.has_both_classes and id != "cost":
            found = "the data has only one class"
        else:
            found = middle_95(METRICS[id].formula(resamples, analysis.params))
        if isinstance(found, tuple) and math.isfinite(sum(found)):
            result.bounds[id] = min(found[0], value), max(found[1], value)
        else:
            result.withheld[id] = found if isinstance(found, str) else "the counts are too extreme"
    return result


def many_class_intervals(classes: Collection[Analysis]) -> Intervals:
    """Accuracy's interval, from each class against the rest. The averages have none."""
    if any(each.tally.weighted for each in classes):
        return Intervals({}, {"accuracy": NO_WEIGHTS})
    right = sum(_counts(each.tally, 1, each.point.threshold).tp for each in classes)
    cases = np.asarray(next(iter(classes)).tally.total)
    low, high = wilson(np.asarray(right / cases), cases)
    return Intervals({"accuracy": (float(low), float(high))}, {})


def seen_at(analysis: Analysis, thresholds: ArrayLike) -> Seen | None:
    """The evidence at some thresholds. None when there are weights and no squares of them."""
    tally, sweep = analysis.tally, analysis.sweep
    squares = _squares(analysis) if tally.weighted else tally
    if squares is None:
        return None
    counts = _counts(tally, sweep.sign, thresholds)
    squared = _counts(squares, sweep.sign, thresholds) if tally.weighted else None
    return Seen(counts, squared, analysis.settings.prevalence)


def _counts(tally: Tally, sign: float, thresholds: ArrayLike) -> Counts:
    """Counts on no other scale, and without the cost of mirroring a large tally."""
    flagged, left = [], []
    for own in (tally.positive, tally.negative):
        places = np.asarray(
            np.searchsorted(own.scores, thresholds, "left" if sign > 0 else "right")
        )
        sides = (own.above[places], own.below(places))
        flagged.append(sides[sign < 0])
        left.append(sides[sign > 0])
    return Counts.of(*flagged, *left)


def _auc_interval(analysis: Analysis, auc: float) -> tuple[float, float] | str:
    def make() -> float | None:
        return auc_variance(analysis.tally)

    variance = analysis.dataset.remember(("auc variance", analysis.model), make)
    if variance is None:
        return "it needs at least two cases of each class"
    if variance == 0:
        cause = "every score is the same" if 0.25 < auc < 0.75 else "the classes do not overlap"
        return f"{cause}, so the interval would have no width and claim a false certainty"
    reach = Z * math.sqrt(variance)
    return max(auc - reach, 0.0), min(auc + reach, 1.0)


def _squares(analysis: Analysis) -> Tally | None:
    tally = analysis.tally
    known = WEIGHT_SQUARED in tally.positive.sums and tally.total > _LEAST_SQUARABLE
    return tally.weighing(WEIGHT_SQUARED) if known else None
