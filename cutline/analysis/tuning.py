"""How firm a tuned threshold is, found by tuning it again on resamples."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from cutline.analysis.choosing import Goal, Rule, search_limits, slider_stops
from cutline.analysis.slices import Slice, remembered
from cutline.analysis.uncertainty import Uncertainty
from cutline.metrics import TUNING_RESAMPLES, Bounds, Floats, Metric, middle_95, retune

if TYPE_CHECKING:
    from cutline.analysis.two_classes import Analysis

_NEAR_STEPS = 60
_LEAST = {"mcc": -1, "kappa": -1, "youden": -1, "profit": -np.inf}


@dataclass(frozen=True)
class Spread:
    goal: Metric
    threshold: float
    interval: tuple[float, float] | None
    """Where 95% of the resamples put the threshold."""
    optimism: float | None
    """How much better the goal looks here than it will on new data, in the goal's own units."""
    breaks_limit: float | None
    """The share of resamples in which the threshold breaks a limit. None without limits."""
    flattery: dict[str, float]
    """For every metric, about how far its value here lies above what new data will give."""

    def widened(self, metric: Metric, bounds: Bounds) -> Bounds:
        """An interval for a threshold fixed in advance, stretched the way that tuning misleads."""
        by, (low, high) = self.flattery.get(metric.id, 0.0), bounds
        least, most = _LEAST.get(metric.id, 0), 1 if metric.kind in ("share", "index") else np.inf
        return np.maximum(low - max(by, 0), least), np.minimum(high - min(by, 0), most)


def recommendation_spread(analysis: "Analysis") -> Spread | None:
    """For the goal's threshold, or the best-F1 default, wherever the user has dragged since."""
    if analysis.goal_is_unmet:
        return None
    return spread_of(analysis.default_rule, analysis.uncertainty)


def spread_of(rule: Rule, method: Uncertainty) -> Spread | None:
    """None if nothing or a pair was tuned, with one class, or if the rows cannot be resampled."""
    if not (rule.tuned_on and rule.goal) or rule.goal.has_band:
        return None
    rows = rule.tuned_on
    if rows.unknown or not rows.tally.has_both_classes or method.obstacle(rows):
        return None
    return _spread(rule.tuned_on, rule.goal, rule.threshold, method)


@remembered
def _spread(slice: Slice, goal: Goal, tuned: float, method: Uncertainty) -> Spread:
    sweep, thresholds = slice.sweep, _thresholds(slice, tuned)
    resamples = method.resample(slice, thresholds, TUNING_RESAMPLES, padded=False)
    place = int(np.flatnonzero(thresholds == tuned)[0])
    real = sweep.counts(thresholds)
    found = retune(
        real, resamples, place, goal.metric, goal.params, search_limits(slice, goal), goal.limits
    )
    interval = None
    if (ends := middle_95(thresholds[found.chosen])) is not None:
        written = [tuned, *(sweep.shortest(end) for end in ends)]
        interval = min(written), max(written)
    breaks = found.breaks_limit if goal.limits else None
    return Spread(goal.metric, tuned, interval, found.optimism, breaks, found.flattery)


def _thresholds(slice: Slice, tuned: float) -> Floats:
    """The stops, from fewest flagged to most, with finer ones around the tuned threshold.

    In a large file the threshold's whole interval can lie between two of the slider's stops.
    """
    sweep = slice.sweep
    cuts = [sweep.sign * slider_stops(slice), np.array([sweep.sign * tuned])]
    for scores in (sweep.oriented.positive.scores, sweep.oriented.negative.scores):
        steps = np.geomspace(1, len(scores), _NEAR_STEPS).astype(np.intp)
        places = np.searchsorted(scores, sweep.sign * tuned) + np.concatenate([-steps, steps])
        cuts.append(scores.take(places, mode="clip"))
    thresholds: Floats = sweep.sign * np.unique(np.concatenate(cuts))[::-1]
    return thresholds
