"""How firm a tuned threshold is, found by tuning it again on resamples."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from cutline.core.choosing import Goal, Rule, search_limits, slider_stops
from cutline.core.slices import Slice, remembered
from cutline.core.uncertainty import Uncertainty
from cutline.metrics import (
    TUNING_RESAMPLES,
    Bounds,
    Floats,
    Metric,
    middle_95,
    pair_flattery,
    retune,
)

if TYPE_CHECKING:
    from cutline.core.analysis import Analysis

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


def recommendation_spread(analysis: "Analysis") -> Spread | None:
    """For the goal's threshold, or the best-F1 default, wherever the user has dragged since.

    None when nothing or a pair was tuned, and when the rows cannot be resampled.
    """
    rule, method = analysis.default_rule, analysis.uncertainty
    if analysis.goal_is_unmet or not (rule.goal and (rows := _resampled_rows(rule, method))):
        return None
    return None if rule.goal.has_band else _spread(rows, rule.goal, rule.threshold, method)


def share_breaking_limits(analysis: "Analysis") -> float | None:
    """The share of resamples in which the rule in force breaks a limit, however it was chosen.

    None when a limit rests on more than these counts: on days, groups, or rows without labels.
    """
    rows, method, limits = analysis.slice, analysis.uncertainty, analysis.limits
    rests_on_more = any(each.group or each.since or each.added for each in analysis.checks)
    rests_on_more |= any(each.by_spans_alone or each.quantity == "per_day" for each in limits)
    if rests_on_more or rows.unknown or not rows.tally.has_both_classes or method.obstacle(rows):
        return None
    cuts = [each.threshold for each in (analysis.point, analysis.review_point or analysis.point)]
    drawn = method.resample(rows.unpooled, cuts, TUNING_RESAMPLES, padded=True)
    flag, review = drawn[:, 0], drawn[:, 1]
    judged = {"flag": flag, "review": review, "band": flag.after_review(review)}
    met = [replace(each, spans=None).met(judged[each.judges]) for each in limits]
    return 1 - float(np.all(met, axis=0).mean())


def flattery_of(rule: Rule, method: Uncertainty) -> dict[float, dict[str, float]]:
    """`Spread.flattery` at each of a rule's tuned thresholds."""
    if not (rule.goal and (rows := _resampled_rows(rule, method))):
        return {}
    if rule.review is None:
        return {rule.threshold: _spread(rows, rule.goal, rule.threshold, method).flattery}
    return _of_pair(rows, rule.goal, (rule.threshold, rule.review), method)


def widened(metric: Metric, bounds: Bounds, flattery: ArrayLike) -> Bounds:
    """An interval for a threshold fixed in advance, stretched the way that tuning misleads."""
    low, high = bounds[0] - np.maximum(flattery, 0), bounds[1] - np.minimum(flattery, 0)
    most = 1 if metric.kind in ("share", "index") else np.inf
    return np.maximum(low, _LEAST.get(metric.id, 0)), np.minimum(high, most)


def _resampled_rows(rule: Rule, method: Uncertainty) -> Slice | None:
    rows = rule.tuned_on
    if not rows or rows.unknown or not rows.tally.has_both_classes or method.obstacle(rows):
        return None
    return rows.unpooled


@remembered
def _of_pair(
    slice: Slice, goal: Goal, tuned: tuple[float, float], method: Uncertainty
) -> dict[float, dict[str, float]]:
    at = np.union1d(*(_thresholds(slice, each) for each in tuned))[:: -int(slice.sweep.sign)]
    resamples = method.resample(slice, at, TUNING_RESAMPLES, padded=False)
    flag, review = (int(np.flatnonzero(at == each)[0]) for each in tuned)
    real, limits = slice.sweep.counts(at), search_limits(slice, goal)
    found = pair_flattery(real, resamples, (flag, review), goal.metric, goal.params, limits)
    return dict(zip(tuned, found, strict=True))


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
