"""Limits on work, when the rows have dates: a daily capacity, and rows that wait for a label."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cutline.analysis.calendar import DateColumn, days_of
from cutline.analysis.limits import Check
from cutline.analysis.slices import Slice, remembered, remembered_briefly
from cutline.metrics import (
    Floats,
    Limit,
    earliest_starts,
    mass_of,
    shortest_between,
    shows_at_least,
)

SPARE_SHARE = 0.05
"""The share of days on which a daily limit may be passed."""
_ROUNDING = 1e-13


@dataclass(frozen=True, eq=False)
class Work:
    """Every scored row, labelled or not, from the most positive score down."""

    scores: Floats
    mass: Floats
    cases: Floats
    """The mass of each row that has a date, and 0 for the others."""
    days: NDArray[np.intp]
    """Numbered from 0. The rows with no date share a number."""
    day_count: int

    def reached(self, cut: float) -> int:
        return int(np.searchsorted(-self.scores, -cut, "right"))

    def spare_days(self, confidence: float | None) -> int:
        """How many days may be over the limit. −1 if there are too few days to be sure."""
        if confidence is None:
            return math.floor(SPARE_SHARE * self.day_count + 1e-9)
        days = np.full(self.day_count + 1, float(self.day_count))
        good = days - np.arange(len(days))
        return int(shows_at_least(good, days, 1 - SPARE_SHARE, 1 - confidence).sum()) - 1


@remembered_briefly
def work_of(slice: Slice, column: DateColumn) -> Work:
    found, pending = days_of(slice.bare, column), slice.dataset.countable().pending
    parts = [(slice.scores, slice.sums, found.labelled)]
    if pending and slice.model and len(found.pending):
        parts.append((slice.sweep.sign * pending.scores[slice.model], pending.sums, found.pending))
    scores, days = (np.concatenate([each[at] for each in parts]) for at in (0, 2))
    masses = (np.ones(len(s)) if (own := mass_of(sums)) is None else own for s, sums, _ in parts)
    mass = np.concatenate(list(masses))
    cases = mass * ~np.isnat(days)
    codes = np.unique(days.astype(np.int64), return_inverse=True)[1]
    order, day_count = np.argsort(-scores), np.count_nonzero(np.bincount(codes, cases))
    return Work(scores[order], mass[order], cases[order], codes[order], int(day_count))


def is_about_work(slice: Slice, limit: Limit) -> bool:
    """Whether the labelled rows' counts are not enough to judge it."""
    is_restated = slice.sweep.scale != (1.0, 1.0)
    has_pending = slice.rows.places is None and slice.dataset.countable().pending is not None
    return limit.quantity == "per_day" or (not limit.at_least and has_pending and not is_restated)


def is_on_reviews(limit: Limit, has_band: bool) -> bool:
    return limit.judges == "band" or (has_band and limit.quantity == "per_day")


def check_work(
    slice: Slice,
    column: DateColumn,
    limit: Limit,
    cuts: tuple[float, float],
    confidence: float | None,
) -> Check:
    """The work is the rows that reach the second of two cuts and not the first."""
    work = work_of(slice, column)
    first, after = map(work.reached, cuts)
    if limit.quantity != "per_day":
        value = float(work.mass[first:after].sum())
        value /= float(work.mass.sum()) if limit.quantity.endswith("share") else 1
        return Check(limit, value, value <= limit.wanted * (1 + _ROUNDING))
    loads = np.bincount(work.days[first:after], work.cases[first:after], work.day_count + 1)
    busiest = np.sort(loads)[::-1]
    value = float(busiest[work.spare_days(None)])
    if confidence is None:
        return Check(limit, value, value <= limit.wanted)
    bound = float(busiest[spare]) if (spare := work.spare_days(confidence)) >= 0 else None
    return Check(limit, value, bound is not None and bound <= limit.wanted, bound, confidence)


@remembered
def as_counts(slice: Slice, column: DateColumn, limit: Limit, confidence: float | None) -> Limit:
    """The same limit on flags, as the most labelled cases that may be flagged."""
    work, sweep = work_of(slice, column), slice.sweep
    low, high = 0, len(work.scores)
    while low < high:
        middle = (low + high) // 2
        cuts = (math.inf, float(work.scores[middle]))
        is_met = check_work(slice, column, limit, cuts, confidence).met
        low, high = (middle + 1, high) if is_met else (low, middle)
    if not low and not check_work(slice, column, limit, (math.inf, math.inf), confidence).met:
        return replace(limit, spans=())
    cut = work.scores[low - 1] if low else math.inf
    most = float(sweep.counts(sweep.sign * cut).flagged)
    return replace(limit, spans=((0, most),), by_spans_alone=confidence is None)


def earliest_flag(
    slice: Slice,
    column: DateColumn,
    limits: list[Limit],
    confidence: float | None,
    thresholds: Floats,
) -> NDArray[np.intp]:
    """For `best_pair`: where a review band that ends at each threshold may start."""
    found = [_earliest(slice, column, each, confidence, thresholds) for each in limits]
    return np.asarray(np.max(found, axis=0))


def _earliest(
    slice: Slice, column: DateColumn, limit: Limit, confidence: float | None, thresholds: Floats
) -> NDArray[np.intp]:
    work, cuts = work_of(slice, column), -slice.sweep.sign * thresholds
    if limit.quantity != "per_day":
        reached = np.append(0, np.cumsum(work.mass))[np.searchsorted(-work.scores, cuts, "right")]
        most = limit.wanted * (work.mass.sum() if limit.quantity.endswith("share") else 1)
        return np.asarray(np.searchsorted(reached, reached - most * (1 + _ROUNDING)))
    places, spare = np.searchsorted(cuts, -work.scores), max(work.spare_days(confidence), 0)
    return earliest_starts(places, work.days, work.cases, limit.wanted, spare, len(cuts) + 1)[:-1]


def past_pending(slice: Slice, column: DateColumn, threshold: float) -> float:
    """The shortest threshold that splits the labelled rows alike, and flags no further row."""
    sweep, work = slice.sweep, work_of(slice, column)
    cut, tally = sweep.sign * threshold, sweep.oriented
    above = [own.scores[own.scores >= cut][:1] for own in (tally.positive, tally.negative)]
    high = float(np.concatenate([*above, [math.inf]]).min())
    below = work.scores[work.reached(high) :][:1]
    if not len(below) or (low := float(below[0])) < cut:
        return threshold
    return sweep.sign * shortest_between(low, min(high, low + max(abs(low), 1)))
