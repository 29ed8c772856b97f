"""Choosing a rule on a slice."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cutline.analysis.limits import limits_of
from cutline.analysis.slices import Slice, remembered
from cutline.data.refusal import Refusal
from cutline.metrics import GOALS, Floats, Limit, Metric, Params, goal_named, stop_thresholds
from cutline.settings import Settings

DEFAULT, SET_BY_YOU, TUNED = "default", "set by you", "tuned on this file"


@dataclass(frozen=True)
class Goal:
    """Make a metric best, within limits."""

    metric: Metric
    params: Params
    limits: tuple[Limit, ...] = ()


@dataclass(frozen=True, eq=False)
class Rule:
    """A threshold and where it came from. One that was tuned knows its slice and its goal."""

    threshold: float
    origin: str = SET_BY_YOU
    tuned_on: Slice | None = None
    goal: Goal | None = None


FOLLOW_LABELS = Rule(0.5, DEFAULT)
"""For predicted labels, which score 1 or 0."""


def goal_of(settings: Settings, params: Params) -> Goal | None:
    limits = limits_of(settings)
    if settings.best is None:
        return Goal(GOALS["f1"], params, limits) if limits else None
    try:
        metric = goal_named(settings.best)
    except ValueError as error:
        raise Refusal(str(error), "best") from None
    if metric.id == "cost" and not params.has_costs:
        raise Refusal(
            "The cheapest threshold needs the cost of a miss and the cost of a false alarm. "
            "Give both.",
            "cost_fn" if settings.cost_fn is None else "cost_fp",
        )
    return Goal(metric, params, limits)


def choose(slice: Slice, goal: Goal) -> Rule | None:
    """None when no threshold is within the limits, or the metric has a value at none that is."""
    threshold = _best_threshold(slice, goal)
    return None if threshold is None else Rule(threshold, TUNED, slice, goal)


def default_rule(slice: Slice) -> Rule:
    if slice.tally.in_unit_range:
        return Rule(0.5, DEFAULT)
    best_f1 = Goal(GOALS["f1"], Params())
    return choose(slice, best_f1) or Rule(slice.sweep.nobody.threshold, TUNED, slice, best_f1)


def is_flagged(slice: Slice, rule: Rule) -> NDArray[np.bool_]:
    """The rule's decision on each row."""
    return slice.scores >= slice.sweep.sign * slice.sweep.at(rule.threshold).threshold


@remembered
def slider_stops(slice: Slice) -> Floats:
    """Ascending, and before any that the settings add."""
    return stop_thresholds(slice.sweep)


@remembered
def _best_threshold(slice: Slice, goal: Goal) -> float | None:
    point = slice.sweep.optimum(goal.metric, goal.params, goal.limits)
    return point.threshold if point else None
