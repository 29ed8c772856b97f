"""Choosing a rule on a slice."""

import math
from dataclasses import dataclass, field, fields
from functools import partial

import numpy as np
from numpy.typing import NDArray

from cutline.core.calendar import DateColumn
from cutline.core.confidence import tightened
from cutline.core.judged import own_rows, with_unscored, work_rows
from cutline.core.limits import limits_of
from cutline.core.slices import Slice, remembered
from cutline.core.uncertainty import Uncertainty
from cutline.core.workload import (
    as_counts,
    earliest_flag,
    is_about_work,
    is_on_reviews,
    past_pending,
)
from cutline.metrics import (
    CAUGHT,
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
    dates: DateColumn | None = None
    """For a daily limit."""

    @property
    def has_band(self) -> bool:
        """Whether it chooses a threshold to review from, too."""
        is_priced = self.params.cost_review is not None
        return self.metric.id in PAIR_GOALS and (is_priced or self.metric.id not in GOALS)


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


def dates_of(settings: Settings) -> DateColumn | None:
    return None if settings.date is None else DateColumn(settings.date, settings.date_order)


def goal_of(settings: Settings, uncertainty: Uncertainty, has_unknown: bool = False) -> Goal | None:
    """Limits alone ask for the best F1, or for the most catches where misses are unknown."""
    limits = limits_of(settings)
    if settings.best is None and (not limits or settings.review_threshold is not None):
        return None
    metric = CAUGHT if has_unknown and not settings.best else goal_named(settings.best or "f1")
    return Goal(
        metric, params_of(settings), limits, settings.confidence, uncertainty, dates_of(settings)
    )


def search_limits(slice: Slice, goal: Goal) -> tuple[Limit, ...]:
    """The goal's limits, as a search among this slice's counts must take them."""
    found = []
    for limit in (with_unscored(slice, each) for each in goal.limits):
        is_work = is_about_work(slice, limit)
        if goal.confidence is not None:
            rows = work_rows(slice) if is_work else slice
            limit = tightened(rows, goal.uncertainty, limit, goal.confidence)
        if is_work and limit.spans != () and not is_on_reviews(limit, goal.has_band):
            limit = as_counts(slice, goal.dates, limit, goal.confidence)
        found.append(limit)
    return tuple(found)


def on_counts(
    slice: Slice, limits: tuple[Limit, ...], dates: DateColumn | None, has_band: bool
) -> tuple[Limit, ...]:
    """Limits as they apply to this slice's counts, for marking the thresholds that break them."""
    return tuple(
        as_counts(slice, dates, each, None)
        if is_about_work(slice, each) and not is_on_reviews(each, has_band)
        else with_unscored(slice, each)
        for each in limits
    )


def choose(slice: Slice, goal: Goal) -> Rule | None:
    """None when no threshold is within the limits, or the metric has a value at none that is."""
    found = _best_thresholds(slice, goal)
    return found and Rule(found[0], TUNED, slice, goal, found[1])


def default_rule(slice: Slice) -> Rule:
    if slice.may_be_probabilities and not math.isnan(slice.sweep.at(0.5).tp):
        return Rule(0.5, DEFAULT)
    if slice.unknown:
        return Rule(last_known(slice), DEFAULT)
    best_f1 = Goal(GOALS["f1"], Params())
    return choose(slice, best_f1) or Rule(slice.sweep.nobody.threshold, TUNED, slice, best_f1)


def last_known(slice: Slice) -> float:
    """The threshold that flags the most cases, and none from a range that has no labels."""
    assert slice.unknown
    return slice.sweep.shortest(slice.sweep.sign * math.nextafter(slice.unknown[1], math.inf))


def is_flagged(slice: Slice, rule: Rule) -> NDArray[np.bool_]:
    """The rule's decision on each row."""
    return slice.scores >= slice.sweep.sign * slice.sweep.at(rule.threshold).threshold


def is_reviewed(slice: Slice, rule: Rule) -> NDArray[np.bool_]:
    wider = Rule(rule.threshold if rule.review is None else rule.review)
    return is_flagged(slice, wider) & ~is_flagged(slice, rule)


@remembered
def slider_stops(slice: Slice) -> Floats:
    """Ascending, and before any that the settings add."""
    if (stops := slice.pooled_stops) is not None:
        return stops
    stops = stop_thresholds(slice.sweep)
    return np.union1d(stops, [last_known(slice)]) if slice.unknown else stops


@remembered
def _best_thresholds(slice: Slice, goal: Goal) -> tuple[float, float | None] | None:
    if (stops := slice.pooled_stops) is not None:
        # Where the file's own answer is a stop, a brief must give that very number.
        exact = _best_thresholds(slice.unpooled, goal)
        if not exact or all(each is None or each in stops for each in exact):
            return exact
    slice = own_rows(slice) if goal.limits else slice
    limits, sweep = search_limits(slice, goal), slice.sweep
    work = [each for each in limits if is_about_work(slice, each)]
    found: tuple[float, float | None] | None
    if not goal.has_band:
        point = sweep.optimum(goal.metric, goal.params, limits)
        found = (point.threshold, None) if point else None
    elif reviews := [each for each in work if is_on_reviews(each, True)]:
        earliest = partial(earliest_flag, slice, goal.dates, reviews, goal.confidence)
        rest = [each for each in limits if each not in reviews]
        found = best_pair(sweep, goal.metric, goal.params, rest, earliest)
    else:
        found = best_pair(sweep, goal.metric, goal.params, limits)
    if not (found and work):
        return found
    threshold, review = found
    tight = partial(past_pending, slice, goal.dates)
    return tight(threshold), None if review is None else tight(review)
