"""The groups of rows in which a rate may have fallen, and the one that a fall is confined to."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cutline.core.choosing import is_flagged
from cutline.core.columns import Where, groups_to_follow
from cutline.core.measuring import Measurement
from cutline.data.pooled import FEWEST
from cutline.metrics import (
    Feature,
    Floats,
    confined_surprise,
    fall_surprise,
    likeliest_to_fall,
    mass_of,
    ratio,
    surprise_needed,
)

Mask = NDArray[np.bool_]
_MOST_TESTED = 5
_MOST_CONDITIONS = 2


class GroupSearch:
    """Recall among the positives, or specificity among the others, by group and period.

    `period` has each row's place among so many `periods`, or that number for a row in none.
    """

    def __init__(
        self, whole: Measurement, metric: str, period: NDArray[np.intp], periods: int
    ) -> None:
        slice = whole.slice
        self.features = groups_to_follow(slice.unpooled)
        self.looks = sum(len(each.spans) for each in self.features.found)
        is_among = (slice.is_positive == (metric == "recall")) & (period < periods)
        self._rows = rows = np.flatnonzero(is_among & (slice.cases > 0))
        self._period, self._periods = period[rows], periods
        self._is_hit = (is_flagged(slice, whole.rule) == slice.is_positive)[rows]
        self._cases = slice.cases[rows]
        self._mass = self._cases if (mass := mass_of(slice.sums)) is None else mass[rows]

    def likeliest(self, kept: Mask) -> Iterator[tuple[Where, Mask, Floats, Floats]]:
        """The few groups worth a full test, with their hits and cases in the `kept` periods."""
        hits, cases = self._by_period * kept
        spans = [(at, n) for at, each in enumerate(self.features.wheres) for n in range(len(each))]
        for place in likeliest_to_fall(hits, cases, _MOST_TESTED):
            at, span = spans[place]
            feature = self.features.found[at]
            inside = _covers(feature)[span][feature.codes]
            yield self.features.wheres[at][span], inside, hits[place], cases[place]

    def confined(self, before: Mask, during: Mask) -> tuple[Where, Mask] | None:
        """The group that fell between these periods while the rest did not, and its rows."""
        side = np.select([before, during], [0, 1], 2)[self._period]
        found: tuple[Where, Mask] | None = None
        left = list(range(len(self.features.found)))
        for _ in range(_MOST_CONDITIONS):
            own = side if found is None else np.where(found[1][self._rows], side, 2)
            tried = [(*self._best_in(at, own), at) for at in left]
            if not any(each[0] for each in tried):
                break
            _, where, codes, at = max(tried, key=lambda each: each[0])
            inside = codes[self.features.found[at].codes]
            found = (where, inside) if found is None else (found[0] + where, found[1] & inside)
            left.remove(at)
        return found

    def series(self, inside: Mask) -> Floats:
        """Some rows' hits and cases in each period."""
        group = Feature(inside.astype(np.int16), 2, np.array([[1, 1]]))
        return _hits_and_cases(self._sums(group, self._period, self._periods)[:, 1])

    def singles_out(self, inside: Mask, before: Mask, during: Mask) -> bool:
        """Whether the group's rates, beside the periods' own, would tell of a few cases."""
        cells = 2 * np.select([before, during], [0, 1], 2)[self._period] + inside[self._rows]
        sizes = np.bincount(cells, self._cases, 6)[:4]
        return bool(((sizes > 0) & (sizes < FEWEST)).any())

    @cached_property
    def _by_period(self) -> Floats:
        found = self.features.found
        sums = (_covers(each) @ self._sums(each, self._period, self._periods) for each in found)
        return np.concatenate([_hits_and_cases(each) for each in sums], axis=1)

    def _best_in(self, at: int, side: NDArray[np.intp]) -> tuple[float, Where, Mask]:
        feature, wheres = self.features.found[at], list(self.features.wheres[at])
        sums, covers = self._sums(feature, side, 3)[..., :2], _covers(feature)

        def sides(of: Mask) -> Floats:
            return _hits_and_cases(of @ sums).transpose(2, 0, 1).reshape(4, -1)

        if all(where[0].operator == "=" for where in wheres):
            # Several values may have fallen together.
            alone = fall_surprise(*sides(covers))
            fell = np.argsort(-alone)[: np.count_nonzero(alone > surprise_needed(len(alone)))]
            sets = [np.sort(fell[:size]) for size in range(2, len(fell) + 1)]
            wheres += [tuple(wheres[each][0] for each in own) for own in sets]
            covers = np.vstack([covers, *(covers[own].any(axis=0) for own in sets)])
        surprise = confined_surprise(sides(covers), sides(~covers), self.looks)
        best = int(surprise.argmax())
        return float(surprise[best]), wheres[best], covers[best]

    def _sums(self, feature: Feature, column: NDArray[np.intp], columns: int) -> Floats:
        """The weight of hits, all the weight and the cases, for each code and column."""
        cells = feature.codes[self._rows] * np.intp(columns) + column
        masses = (self._mass * self._is_hit, self._mass, self._cases)
        sums = [np.bincount(cells, each, feature.size * columns) for each in masses]
        return np.reshape(sums, (3, feature.size, columns)).astype(float)


def _hits_and_cases(sums: Floats) -> Floats:
    """The weighted share, of as many cases as there are."""
    return np.array([np.nan_to_num(ratio(sums[0], sums[1])) * sums[2], sums[2]])


def _covers(feature: Feature) -> Mask:
    codes = np.arange(feature.size)
    return np.asarray((feature.spans[:, :1] <= codes) & (codes <= feature.spans[:, 1:]))
