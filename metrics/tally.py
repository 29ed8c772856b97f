"""Each class's count and weight at each distinct score: all that any result needs of the rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .counts import Floats


@dataclass(frozen=True, eq=False)
class ClassTally:
    """One class. Scores are distinct and ascending, and every weight is above zero.

    `count` is the number of cases at each score. Without weights, `weight` is the same object.
    """

    scores: Floats
    count: Floats
    weight: Floats

    @staticmethod
    def of(
        scores: Floats, weight: Floats | None = None, count: Floats | None = None
    ) -> "ClassTally":
        """From rows in any order. A row weighs `weight` × `count`."""
        if weight is None and count is None:
            return _of_sorted(np.sort(scores))
        mass = _mass(weight, count)
        order = np.argsort(scores)
        if not mass.all():
            order = order[mass[order] > 0]
        scores = scores[order]
        starts = _run_starts(scores)
        if starts is None:
            masses = mass[order]
            cases = _ones(len(scores)) if count is None else count[order]
        else:
            masses = np.add.reduceat(mass[order], starts)
            lengths = _run_lengths(starts, len(scores))
            cases = lengths if count is None else np.add.reduceat(count[order], starts)
            scores = scores[starts]
        return ClassTally(scores, masses if weight is None else cases, masses)

    @property
    def weighted(self) -> bool:
        return self.weight is not self.count

    @cached_property
    def above(self) -> Floats:
        """The weight at or above each score, then a closing zero."""
        if self.weight.strides == (0,):
            return np.arange(len(self.scores), -1, -1, dtype=np.float64)
        totals = np.zeros(len(self.scores) + 1)
        np.cumsum(self.weight[::-1], out=totals[-2::-1])
        return totals

    @cached_property
    def _below(self) -> Floats:
        return np.concatenate([[0.0], np.cumsum(self.weight)])

    def below(self, index: NDArray[np.intp]) -> Floats:
        """The weight under the score at each index."""
        # Subtracting is exact for counts, but would lose small weights beside large ones.
        return self._below[index] if self.weighted else self.total - self.above[index]

    @property
    def total(self) -> float:
        return float(self.above[0])

    @cached_property
    def cases(self) -> float:
        return float(self.count.sum()) if self.weighted else self.total

    def floored(self, edges: Floats) -> "ClassTally":
        """With each score moved down to an edge."""
        scores = edges[(np.searchsorted(edges, self.scores, "right") - 1).clip(0)]
        if (starts := _run_starts(scores)) is None:
            return ClassTally(scores, self.count, self.weight)
        count = np.add.reduceat(self.count, starts)
        weight = np.add.reduceat(self.weight, starts) if self.weighted else count
        return ClassTally(scores[starts], count, weight)

    def mirrored(self) -> "ClassTally":
        count = self.count[::-1]
        return ClassTally(-self.scores[::-1], count, self.weight[::-1] if self.weighted else count)


@dataclass(frozen=True, eq=False)
class Tally:
    positive: ClassTally
    negative: ClassTally
    edges: Floats | None = None
    """When an engine rounded the scores: the only thresholds with exact counts, ascending.

    A score is then an edge, or stands for all those strictly between two edges.
    """

    @staticmethod
    def of(
        is_positive: NDArray[np.bool_],
        scores: Floats,
        weight: Floats | None = None,
        count: Floats | None = None,
    ) -> "Tally":
        """From rows, or from a GROUP BY's rows with their `count`. Scores must be finite."""

        def one_class(rows: NDArray[np.bool_]) -> ClassTally:
            own = np.compress(rows, scores)
            if weight is None and count is None:
                own.sort()
                return _of_sorted(own)
            extras = (None if each is None else np.compress(rows, each) for each in (weight, count))
            return ClassTally.of(own, *extras)

        return Tally(one_class(is_positive), one_class(~is_positive))

    @property
    def weighted(self) -> bool:
        return self.positive.weighted

    @property
    def total(self) -> float:
        return self.positive.total + self.negative.total

    @property
    def has_both_classes(self) -> bool:
        return self.positive.total > 0 and self.negative.total > 0

    @cached_property
    def range(self) -> tuple[float, float]:
        """The lowest and the highest score."""
        classes = [each.scores for each in (self.positive, self.negative) if len(each.scores)]
        return float(min(each[0] for each in classes)), float(max(each[-1] for each in classes))

    @property
    def in_unit_range(self) -> bool:
        return self.range[0] >= 0 and self.range[1] <= 1

    @property
    def nbytes(self) -> int:
        """About how much memory this holds once its running totals exist."""
        return 32 * (len(self.positive.scores) + len(self.negative.scores))

    def mirrored(self) -> "Tally":
        """The same cases with every score negated, which is exact."""
        edges = None if self.edges is None else -self.edges[::-1]
        return Tally(self.positive.mirrored(), self.negative.mirrored(), edges)

    def floored(self) -> "Tally":
        """Without the splits that no kept threshold makes."""
        if (edges := self.edges) is None:
            return self
        return Tally(self.positive.floored(edges), self.negative.floored(edges), edges)

    def kept(self, thresholds: ArrayLike) -> Floats:
        """Each threshold if its counts are exact, or else the next above it whose counts are."""
        cuts = np.asarray(thresholds, dtype=np.float64)
        if (edges := self.edges) is None:
            return cuts
        inside = (edges[0] < cuts) & (cuts < edges[-1])
        return np.where(inside, edges.take(np.searchsorted(edges, cuts), mode="clip"), cuts)


def _of_sorted(scores: Floats) -> ClassTally:
    starts = _run_starts(scores)
    if starts is None:
        ones = _ones(len(scores))
        return ClassTally(scores, ones, ones)
    lengths = _run_lengths(starts, len(scores))
    return ClassTally(scores[starts], lengths, lengths)


def _mass(weight: Floats | None, count: Floats | None) -> Floats:
    given = [each for each in (weight, count) if each is not None]
    return given[0] * given[1] if len(given) == 2 else given[0]


def _ones(length: int) -> Floats:
    """Ones that take no memory, which `above` recognises by their stride."""
    return np.broadcast_to(np.float64(1), (length,))


def _run_starts(scores: Floats) -> NDArray[np.intp] | None:
    """Where each run of equal scores begins, or None when all differ."""
    is_start = np.ones(len(scores), dtype=np.bool_)
    np.not_equal(scores[1:], scores[:-1], out=is_start[1:])
    return None if is_start.all() else np.flatnonzero(is_start)


def _run_lengths(starts: NDArray[np.intp], length: int) -> Floats:
    return np.diff(starts, append=length).astype(np.float64)
