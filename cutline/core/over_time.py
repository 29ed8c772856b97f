"""One rule, period by period: what changed, and what to expect of rows that wait for a label."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from cutline.core.calendar import DateColumn, Periods, usual_days
from cutline.core.change import Change, find_change
from cutline.core.choosing import slider_stops
from cutline.core.grouping import Grouping
from cutline.core.measuring import Measurement
from cutline.core.slices import Slice, remembered, remembered_briefly
from cutline.data.refusal import Refusal
from cutline.data.rows import Rows
from cutline.metrics import (
    CELLS,
    COUNT,
    WEIGHT,
    Counts,
    Floats,
    Sweep,
    Tally,
    isotonic,
    mass_of,
)

_MORE_WAITING = 0.05


@dataclass(frozen=True, eq=False)
class Period:
    name: str
    rows: Rows | None
    """Those with a label."""
    pending: np.typing.NDArray[np.intp]
    """Places among the dataset's incomplete cases."""
    pending_cases: float
    is_partial: bool
    """Whether the file begins or ends well inside it."""
    is_complete: bool
    """Whether its labels have come, as far as they do in the other periods."""


class OverTime:
    """A measurement, divided by a column of dates."""

    def __init__(self, whole: Measurement, column: DateColumn, kind: str | None) -> None:
        self.whole, self.column = whole, column
        self.calendar, self.periods, self.undated = _periods(whole.slice.bare, column, kind)

    def measured(self, period: Period) -> Measurement | None:
        """On its labelled rows."""
        return self.whole.on(self.whole.slice.part(period.rows)) if period.rows else None

    def pending_flagged(self, period: Period, thresholds: ArrayLike) -> Floats:
        scores, mass = self._pending(period)
        order, sign = np.argsort(scores), self.whole.sweep.sign
        above = np.append(np.cumsum(mass[order][::-1])[::-1], 0)
        return np.asarray(above[np.searchsorted(scores[order], sign * np.asarray(thresholds))])

    def flagged(self, period: Period, thresholds: ArrayLike) -> Floats:
        """The period's work, which needs no labels."""
        own = self.measured(period)
        labelled = own.sweep.labelled_counts(thresholds).flagged if own else 0
        return labelled + self.pending_flagged(period, thresholds)

    def reviewed(self, period: Period, thresholds: ArrayLike) -> Floats:
        """What lies between each flag threshold and the review threshold, labelled or not."""
        assert self.whole.review_point
        widest = self.flagged(period, self.whole.review_point.threshold)
        return np.maximum(widest - self.flagged(period, thresholds), 0)

    def only_flags_have_labels(self, period: Period) -> bool:
        """As when reviews supply the first labels. The labelled rows then overstate recall."""
        if period.is_complete or not (own := self.measured(period)) or self.whole.slice.unknown:
            return False
        counts, waiting = (
            own.sweep.labelled_counts(own.point.threshold),
            self._pending(period)[1].sum(),
        )
        share_waiting = self.pending_flagged(period, own.point.threshold) / waiting
        return bool(counts.flagged / counts.total > max(0.5, 3 * share_waiting))

    @cached_property
    def change(self) -> Change | None:
        """Among the complete periods, at the threshold in force."""
        own = (self.measured(each) if each.is_complete else None for each in self.periods)
        return find_change(self.whole, [m if m and not m.slice.unknown else None for m in own])

    @property
    def since(self) -> int | None:
        """The period in which a change began, if it has not ended."""
        return self.change.since if self.change and self.change.until is None else None

    @property
    def fall(self) -> int | None:
        """The same for a change for the worse, in all the rows or in a group."""
        return self.since if self.change and self.change.is_fall else None

    @cached_property
    def recent(self) -> Measurement | None:
        """The complete periods since a change that has not ended."""
        return None if self.since is None else self.complete_from(self.since)

    def complete_from(self, since: int) -> Measurement | None:
        parts = tuple(p.rows for p in self.periods[since:] if p.is_complete and p.rows)
        if not parts:
            return None
        return self.whole.on(self.whole.slice.part(_together(self.whole.slice.bare, parts)))

    def estimated(
        self, period: Period, thresholds: ArrayLike, calibrated_on: Measurement | None = None
    ) -> Counts | None:
        """Its labelled rows, with each waiting row shared between the classes by its chance."""
        if period.is_complete:
            return None
        recent = calibrated_on or self.recent or self.complete_from(0)
        if not (recent and recent.has_scores and recent.tally.has_both_classes):
            return None
        (edges, chances), (scores, mass) = _chances(recent.slice), self._pending(period)
        positive = mass * chances[np.searchsorted(edges, scores, "right").clip(1, len(chances)) - 1]
        truth, sums = (
            np.arange(2 * len(scores)) < len(scores),
            {WEIGHT: np.append(positive, mass - positive)},
        )
        expected = Sweep(Tally.of(truth, np.tile(scores, 2), sums))
        counts = expected.counts(self.whole.sweep.sign * np.asarray(thresholds))
        if not (own := self.measured(period)):
            return counts
        known = own.sweep.labelled_counts(thresholds)
        return Counts.of(*(getattr(counts, cell) + getattr(known, cell) for cell in CELLS))

    def _pending(self, period: Period) -> tuple[Floats, Floats]:
        """Scores turned so that higher means positive, and what each row adds to the counts."""
        whole, places = self.whole.slice, period.pending
        if not (pending := whole.dataset.countable().incomplete):
            return np.zeros(0), np.zeros(0)
        mass = np.ones(len(places)) if (own := mass_of(pending.sums)) is None else own[places]
        scale = whole.sweep.total / whole.tally.total
        return whole.sweep.sign * pending.output(whole.model, whole.target)[places], mass * scale


@remembered_briefly
def _periods(
    whole: Slice, column: DateColumn, kind: str | None
) -> tuple[Periods, list[Period], int]:
    """The calendar, each of its periods even if empty, and how many rows have no date."""
    days, cases_of = usual_days(whole, column), whole.dataset.countable()
    every = days.every
    if not len(known := every[~np.isnat(every)]):
        raise Refusal(
            f"None of these rows has a date in “{column.name}”. Choose another column.", "date"
        )
    first, last = known.min(), known.max()
    calendar = Periods.over(first, last, kind)
    if whole.fewest:
        calendar = calendar.pooled(days.labelled, whole.cases, whole.fewest)
    names = (*calendar.names, "")
    groups = Grouping.of(names, calendar.codes(every), len(days.labelled))
    cases, has_rows = groups.sizes(whole.sums.get(COUNT)), groups.sizes(mass_of(whole.sums)) > 0
    rows = groups.rows(whole.rows, np.arange(len(names)))
    pending = [rows[name].pending(cases_of) for name in names]
    count = cases_of.incomplete.sums.get(COUNT) if cases_of.incomplete else None
    waits = np.array([len(each) if count is None else count[each].sum() for each in pending])
    shares = (waits / np.maximum(cases + waits, 1))[:-1]
    usual = np.quantile(shares[(cases + waits)[:-1] > 0], 0.25) if (cases + waits)[:-1].any() else 0
    starts, ends = calendar.starts[:-1], calendar.starts[1:]
    covered = (np.minimum(ends, last + 1) - np.maximum(starts, first)) / (ends - starts)
    periods = [
        Period(
            name,
            rows[name] if has_rows[at] else None,
            pending[at],
            float(waits[at]),
            # A file of weekdays leaves out a weekend at either end.
            is_partial=bool(covered[at] < 0.7 if calendar.kind == "week" else covered[at] < 0.9),
            is_complete=bool(shares[at] <= min(usual + _MORE_WAITING, 0.5)),
        )
        for at, name in enumerate(names[:-1])
    ]
    return calendar, periods, int(cases[-1] + waits[-1])


@remembered_briefly
def _together(whole: Slice, parts: tuple[Rows, ...]) -> Rows:
    rows = whole.dataset.countable()
    places = np.concatenate([each.places for each in parts if each.places is not None])
    return Rows(places, np.concatenate([each.incomplete_in(rows) for each in parts]))


@remembered
def _chances(known: Slice) -> tuple[Floats, Floats]:
    """Ascending edges of bins of scores, and an isotonic fit of each bin's share of positives."""
    edges = np.sort(known.sweep.sign * slider_stops(known))
    counts = known.sweep.counts(known.sweep.sign * edges)
    return edges, isotonic(-np.diff(counts.tp), -np.diff(counts.flagged))
