"""The one change over time that matters most: a fall that goes on, one that ended, or a rise."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from cutline.core.columns import Where, groups_to_follow
from cutline.core.fallen_groups import GroupSearch, Mask
from cutline.core.measuring import Measurement
from cutline.data.rows import Rows
from cutline.metrics import (
    METRICS,
    Counts,
    Floats,
    Shift,
    ended_fall,
    lasting_fall,
    ratio,
    share_of,
    slope_start,
)

# Precision also moves with the share of positives, so it is named only when the others hold.
_RATES = (("recall", "specificity"), ("precision",))
# A test's chance of a false finding is 2.5% over its looks. These share out 5% in all: 2.5% for a
# lasting fall in three rates, 1% for one that ended, 0.5% for a rise, and 1% for groups.
_LASTING, _ENDED, _RISE, _GROUPS = 3, 7.5, 15, 10
_MOST_ENDED = 4
Test = Callable[[Floats, Floats, float], Shift | None]


@dataclass(frozen=True)
class Change:
    """The rates are those of the rows `where`. `since` and `until` are places among the periods."""

    since: int
    metric: str
    before: float
    after: float
    until: int | None = None
    where: Where = ()
    is_gradual: bool = False
    extra_mistakes: float | None = None
    """How many more misses, or false alarms, there were than at the earlier rate."""
    extra_amount: float | None = None
    """The same for the money missed."""

    @property
    def is_fall(self) -> bool:
        return self.after < self.before


@dataclass(frozen=True, eq=False)
class _Found:
    shift: Shift
    metric: str
    kept: Mask
    """The periods that were compared."""
    group: tuple[Where, Mask] | None = None

    @property
    def sides(self) -> tuple[Mask, Mask]:
        """The periods before it, and those during it."""
        places = np.arange(len(self.kept))
        is_before = places < self.shift.start
        return self.kept & is_before, self.kept & ~is_before & (places < self.shift.stop)


def find_change(whole: Measurement, periods: Sequence[Measurement | None]) -> Change | None:
    """At the threshold in force. A period that cannot be compared is None."""
    if sum(each is not None for each in periods) < 2 or whole.uncertainty.obstacle(whole.slice):
        return None
    return _Search(whole, periods).change()


class _Search:
    def __init__(self, whole: Measurement, periods: Sequence[Measurement | None]) -> None:
        self.whole, self.periods = whole, periods
        self.series = {metric: _series(periods, metric) for each in _RATES for metric in each}
        self.groups: dict[str, GroupSearch] = {}
        if groups_to_follow(whole.slice.unpooled).found:
            period = np.full(len(whole.slice.dataset.countable().truth), len(periods))
            for at, own in enumerate(periods):
                if own:
                    period[own.slice.rows.places] = at
            self.period = period = whole.slice.rows.of(period)
            self.groups = {m: GroupSearch(whole, m, period, len(periods)) for m in _RATES[0]}

    def change(self) -> Change | None:
        kept, ended = np.array([each is not None for each in self.periods]), list[_Found]()
        for metrics in _RATES:
            # An outage is set aside first. It would pass for a step, in this rate or in another.
            for _ in range(_MOST_ENDED):
                if not (found := self._fall(ended_fall, _ENDED, metrics, kept)):
                    break
                ended.append(found)
                kept = kept & ~found.sides[1]
            if found := self._fall(lasting_fall, _LASTING, metrics, kept):
                return self._measured(found)
        if ended:
            return self._measured(ended[0])
        rises = (_strongest(self._overall(_rise, _RISE, each, kept)) for each in _RATES)
        return next((self._measured(each) for each in rises if each), None)

    def _fall(self, test: Test, looks: float, metrics: Sequence[str], kept: Mask) -> _Found | None:
        """The strongest evidence dates it, and then the groups say where it is."""
        overall = list(self._overall(test, looks, metrics, kept))
        in_groups = [each for metric in metrics for each in self._in_groups(test, metric, kept)]
        if not (best := _strongest([*overall, *in_groups])):
            return None
        search = self.groups.get(best.metric)
        if search and (group := search.confined(*best.sides)):
            # The group's own series is the clearer, and may show that its fall has not ended.
            hits, cases = search.series(group[1]) * kept
            if not (shift := test(hits, cases, 1)):
                return None if lasting_fall(hits, cases, 1) else _strongest(overall) or best
            if self._holds(narrowed := replace(best, shift=shift, group=group), search.looks):
                return narrowed
        return _strongest(overall) or best

    def _overall(
        self, test: Test, looks: float, metrics: Sequence[str], kept: Mask
    ) -> Iterator[_Found]:
        for metric in metrics:
            hits, cases = self.series[metric] * kept
            if shift := test(hits, cases, looks):
                yield _Found(shift, metric, kept)

    def _in_groups(self, test: Test, metric: str, kept: Mask) -> Iterator[_Found]:
        if not (search := self.groups.get(metric)):
            return
        looks = _GROUPS * search.looks
        for where, inside, hits, cases in search.likeliest(kept):
            if shift := test(hits, cases, looks):
                found = _Found(shift, metric, kept, (where, inside))
                if self._holds(found, looks * len(kept)):
                    yield found

    def _holds(self, found: _Found, looks: float) -> bool:
        """Groups are searched by cases. Weights and clusters must pass at their effective sizes."""
        assert found.group
        if self.groups[found.metric].singles_out(found.group[1], *found.sides):
            return False
        if self.whole.uncertainty.draws == "cases" and not self.whole.tally.weighted:
            return True
        hits, cases = _series([self._part(found, each) for each in found.sides], found.metric)
        return lasting_fall(hits, cases, looks) is not None

    def _part(self, found: _Found, periods: Mask) -> Measurement | None:
        """The group's rows in some periods."""
        assert found.group
        slice = self.whole.slice
        places = slice.rows.of(np.arange(len(slice.dataset.countable().truth)))
        is_dated = np.append(periods, False)[self.period]
        places = places[found.group[1] & is_dated & (slice.cases > 0)]
        return self.whole.on(slice.part(Rows(places))) if len(places) else None

    def _counts(self, found: _Found, periods: Mask) -> Counts:
        own = [self._part(found, periods)] if found.group else compress(self.periods, periods)
        return Counts.at([each.point for each in own if each])

    def _measured(self, found: _Found) -> Change:
        metric, (before, during) = found.metric, found.sides
        rates = [_rate(metric, self._counts(found, each)) for each in (before, during)]
        where = found.group[0] if found.group else ()
        change = Change(found.shift.start, metric, rates[0], rates[1], where=where)
        if not change.is_fall:
            return change
        if found.shift.stop < len(found.kept):
            change = replace(change, until=found.shift.stop - 1)
        elif slope := self._slope(found):
            (before, during), lately = slope[0].sides, slope[1]
            rates = [_rate(metric, self._counts(found, each)) for each in (before, lately)]
            if rates[1] < rates[0]:
                change = Change(slope[0].shift.start, metric, rates[0], rates[1], None, where, True)
        return _costed(change, self._counts(found, before), self._counts(found, during))

    def _slope(self, found: _Found) -> tuple[_Found, Mask] | None:
        """The same fall from where it began to slide, and the last third of its periods."""
        search = self.groups.get(found.metric)
        series = search.series(found.group[1]) if search and found.group else None
        hits, cases = (self.series[found.metric] if series is None else series) * found.kept
        if (start := slope_start(hits, cases)) is None:
            return None
        sloped = replace(found, shift=replace(found.shift, start=start))
        before, during = sloped.sides
        known = np.flatnonzero(during & (cases > 0))
        lately = during & (np.arange(len(during)) >= known[-max(1, len(known) // 3)])
        if search and found.group and search.singles_out(found.group[1], before, lately):
            return None
        return sloped, lately


def _series(periods: Sequence[Measurement | None], metric: str) -> Floats:
    """Hits and cases in each period, at their effective size."""
    found = np.zeros((2, len(periods)))
    for at, own in enumerate(periods):
        if own:
            share = share_of(metric, own.uncertainty.seen(own.slice, own.point.threshold))
            found[:, at] = share.value * share.cases, share.cases
    return np.where(np.isfinite(found[0]), found, 0)


def _rise(hits: Floats, cases: Floats, looks: float) -> Shift | None:
    return lasting_fall(cases - hits, cases, looks)


def _strongest(found: Iterable[_Found]) -> _Found | None:
    return max(found, key=lambda each: each.shift.surprise, default=None)


def _parts(metric: str, counts: Counts) -> tuple[float, float]:
    parts = METRICS[metric].parts
    assert parts
    top, bottom = parts(counts)
    return float(top.sum()), float(bottom.sum())


def _rate(metric: str, counts: Counts) -> float:
    return float(ratio(*_parts(metric, counts)))


def _costed(change: Change, before: Counts, during: Counts) -> Change:
    def shortfall(before: Counts, during: Counts) -> float | None:
        top, bottom = _parts(change.metric, during)
        return short if (short := _rate(change.metric, before) * bottom - top) > 0 else None

    # Precision can fall with no more mistakes, and a false alarm's amount is not money lost.
    if change.metric == "precision":
        return change
    if change.metric == "recall" and before.amounts and during.amounts:
        change = replace(change, extra_amount=shortfall(before.amounts, during.amounts))
    return replace(change, extra_mistakes=shortfall(before, during))
