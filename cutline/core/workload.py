"""Limits on work, which count every scored case: a daily capacity, and cases with no label."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cutline.core.calendar import DateColumn, days_of
from cutline.core.judged import work_rows
from cutline.core.limits import Check
from cutline.core.slices import Slice, remembered, remembered_briefly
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
def work_of(slice: Slice, column: DateColumn | None) -> Work:
    every = work_rows(slice)
    scores = every.scores
    mass = np.ones(len(scores)) if (own := mass_of(every.sums)) is None else own
    days = days_of(every.bare, column).labelled if column else np.zeros(len(scores), "M8[D]")
    cases = mass * ~np.isnat(days)
    codes = np.unique(days.astype(np.int64), return_inverse=True)[1]
    order, day_count = np.argsort(-scores), np.count_nonzero(np.bincount(codes, cases))
    return Work(scores[order], mass[order], cases[order], codes[order], int(day_count))


def is_about_work(slice: Slice, limit: Limit) -> bool:
    """Whether this slice's own counts are not enough to judge it."""
    return limit.quantity == "per_day" or (not limit.at_least and work_rows(slice) is not slice)


def is_on_reviews(limit: Limit, has_band: bool) -> bool:
    return limit.judges == "band" or (has_band and limit.quantity == "per_day")


def check_daily(
    slice: Slice,
    column: DateColumn | None,
    limit: Limit,
    cuts: tuple[float, float],
    confidence: float | None,
) -> Check:
    """The work is the rows that reach the second of two cuts and not the first."""
    work = work_of(slice, column)
    first, after = map(work.reached, cuts)
    loads = np.bincount(work.days[first:after], work.cases[first:after], work.day_count + 1)
    busiest = np.sort(loads)[::-1]
    value = float(busiest[work.spare_days(None)])
    if confidence is None:
        return Check(limit, value, value <= limit.wanted)
    bound = float(busiest[spare]) if (spare := work.spare_days(confidence)) >= 0 else None
    is_sure = bound is not None and bound <= limit.wanted
    return Check(limit, value, value <= limit.wanted, bound, confidence, is_sure)


@remembered
def as_counts(
    slice: Slice, column: DateColumn | None, limit: Limit, confidence: float | None
) -> Limit:
    """The same limit on flags, as the most of this slice's own cases that may be flagged."""
    sweep, every = slice.sweep, work_rows(slice).sweep

    def fails(cut: float) -> bool:
        if limit.quantity == "per_day":
            return not check_daily(slice, column, limit, (math.inf, cut), confidence).met
        return not limit.met(every.counts(sweep.sign * cut))

    cuts = np.append(math.inf, every.oriented.distinct_scores()[::-1])
    if not (allowed := bisect_left(cuts, True, key=fails)):
        return replace(limit, spans=(), by_spans_alone=True)
    most = float(sweep.labelled_counts(sweep.sign * cuts[allowed - 1]).flagged)
    return replace(limit, spans=((0, most),), by_spans_alone=True)


def earliest_flag(
    slice: Slice,
    column: DateColumn | None,
    limits: list[Limit],
    confidence: float | None,
    thresholds: Floats,
) -> NDArray[np.intp]:
    """For `best_pair`: where a review band that ends at each threshold may start."""
    found = [_earliest(slice, column, each, confidence, thresholds) for each in limits]
    return np.asarray(np.max(found, axis=0))


def _earliest(
    slice: Slice,
    column: DateColumn | None,
    limit: Limit,
    confidence: float | None,
    thresholds: Floats,
) -> NDArray[np.intp]:
    work, cuts = work_of(slice, column), -slice.sweep.sign * thresholds
    if limit.quantity != "per_day":
        reached = np.append(0, np.cumsum(work.mass))[np.searchsorted(-work.scores, cuts, "right")]
        most = limit.wanted * (work.mass.sum() if limit.quantity.endswith("share") else 1)
        return np.asarray(np.searchsorted(reached, reached - most * (1 + _ROUNDING)))
    places, spare = np.searchsorted(cuts, -work.scores), max(work.spare_days(confidence), 0)
    return earliest_starts(places, work.days, work.cases, limit.wanted, spare, len(cuts) + 1)[:-1]


def past_pending(slice: Slice, column: DateColumn | None, threshold: float) -> float:
    """The shortest threshold that splits the labelled rows alike, and flags no further row."""
    sweep, work = slice.sweep, work_of(slice, column)
    cut, tally = sweep.sign * threshold, sweep.oriented
    above = [own.scores[own.scores >= cut][:1] for own in (tally.positive, tally.negative)]
    high = float(np.concatenate([*above, [math.inf]]).min())
    below = work.scores[work.reached(high) :][:1]
    if not len(below) or (low := float(below[0])) < cut:
        return threshold
    return sweep.sign * shortest_between(low, min(high, low + max(abs(low), 1)))
