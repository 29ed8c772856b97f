"""How firm a tuned threshold is, found by tuning it again on resamples."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.choosing import Goal, search_limits, slider_stops
from cutline.analysis.slices import Slice, remembered
from cutline.analysis.two_classes import Analysis
from cutline.analysis.uncertainty import Uncertainty
from cutline.metrics import TUNING_RESAMPLES, Floats, Metric, middle_95, retune

_NEAR_STEPS = 60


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


def recommendation_spread(analysis: Analysis) -> Spread | None:
    """For the goal's threshold, or the best-F1 default, wherever the user has dragged since.

    None when nothing or a pair was tuned, with one class, and when the rows cannot be resampled.
    """
    rule, method = analysis.default_rule, analysis.uncertainty
    if not (rule.tuned_on and rule.goal) or rule.goal.has_band or analysis.goal_is_unmet:
        return None
    if not rule.tuned_on.tally.has_both_classes or method.obstacle(rule.tuned_on):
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
    return Spread(goal.metric, tuned, interval, found.optimism, breaks)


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
