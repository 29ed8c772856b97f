"""Choosing a rule on a slice."""

from dataclasses import dataclass, field, fields

import numpy as np
from numpy.typing import NDArray

from cutline.analysis.confidence import tightened
from cutline.analysis.limits import limits_of
from cutline.analysis.slices import Slice, remembered
from cutline.analysis.uncertainty import Uncertainty
from cutline.metrics import (
    GOALS,
    PAIR_GOALS,
    Floats,
    Limit,
    Metric,
    Params,
    best_pair,
    goal_named,
    stop_thresholds,
)
from cutline.settings import Settings
from cutline.settings.goal import refuse_incomplete_goal

DEFAULT, SET_BY_YOU, TUNED = "default", "set by you", "tuned on this file"
TUNED_ELSEWHERE = "tuned on other rows"


@dataclass(frozen=True)
class Goal:
    """Make a metric best, within limits that hold here or, with a `confidence`, on new cases."""

    metric: Metric
    params: Params
    limits: tuple[Limit, ...] = ()
    confidence: float | None = None
    uncertainty: Uncertainty = field(default_factory=Uncertainty)

    @property
    def has_band(self) -> bool:
        """Whether it chooses a threshold to review from, too."""
        is_priced = self.metric.id in PAIR_GOALS and self.params.cost_review is not None
        return is_priced or self.metric.id not in GOALS


@dataclass(frozen=True, eq=False)
class Rule:
    """A threshold and where it came from. One that was tuned knows its slice and its goal."""

    threshold: float
    origin: str = SET_BY_YOU
    tuned_on: Slice | None = None
    goal: Goal | None = None
    review: float | None = None
    """A case that reaches this but not `threshold` is reviewed."""


FOLLOW_LABELS = Rule(0.5, DEFAULT)
"""For predicted labels, which score 1 or 0."""


def params_of(settings: Settings) -> Params:
    return Params(**{each.name: getattr(settings, each.name) for each in fields(Params)})


def goal_of(settings: Settings, uncertainty: Uncertainty) -> Goal | None:
    limits = limits_of(settings)
    if settings.best is None and (not limits or settings.review_threshold is not None):
        return None
    refuse_incomplete_goal(settings)
    metric = goal_named(settings.best or "f1")
    return Goal(metric, params_of(settings), limits, settings.confidence, uncertainty)


def search_limits(slice: Slice, goal: Goal) -> tuple[Limit, ...]:
    """The goal's limits, as the search on these rows must take them."""
    if goal.confidence is None or not goal.limits:
        return goal.limits
    return tightened(slice, goal.uncertainty, goal.limits, goal.confidence)


def choose(slice: Slice, goal: Goal) -> Rule | None:
    """None when no threshold is within the limits, or the metric has a value at none that is."""
    found = _best_thresholds(slice, goal)
    return found and Rule(found[0], TUNED, slice, goal, found[1])


def default_rule(slice: Slice) -> Rule:
    if slice.may_be_probabilities:
        return Rule(0.5, DEFAULT)
    best_f1 = Goal(GOALS["f1"], Params())
    return choose(slice, best_f1) or Rule(slice.sweep.nobody.threshold, TUNED, slice, best_f1)


def is_flagged(slice: Slice, rule: Rule) -> NDArray[np.bool_]:
    """The rule's decision on each row."""
    return slice.scores >= slice.sweep.sign * slice.sweep.at(rule.threshold).threshold


def is_reviewed(slice: Slice, rule: Rule) -> NDArray[np.bool_]:
    wider = Rule(rule.threshold if rule.review is None else rule.review)
    return is_flagged(slice, wider) & ~is_flagged(slice, rule)


@remembered
def slider_stops(slice: Slice) -> Floats:
    """Ascending, and before any that the settings add."""
    return stop_thresholds(slice.sweep)


@remembered
def _best_thresholds(slice: Slice, goal: Goal) -> tuple[float, float | None] | None:
    limits = search_limits(slice, goal)
    if goal.has_band:
        return best_pair(slice.sweep, goal.metric, goal.params, limits)
    point = slice.sweep.optimum(goal.metric, goal.params, limits)
    return (point.threshold, None) if point else None
