"""Each class's sums at each distinct score: all that any result needs of the rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .counts import Floats

Sums = Mapping[str, Floats]
"""By name, what each row adds to its score. Without `COUNT`, a row is one case."""
ROUNDING = 0.001
"""How far a probability may lie outside 0 to 1."""

COUNT, WEIGHT, WEIGHT_SQUARED = "count", "weight", "weight_squared"
AMOUNT, AMOUNT_SQUARED = "amount", "amount_squared"


def row_sums(weight: Floats | None = None, count: Floats | None = None) -> dict[str, Floats]:
    """For rows that each stand for `count` cases, each of which weighs `weight`."""
    sums = {} if count is None else {COUNT: count}
    if weight is not None:
        sums[WEIGHT] = weight if count is None else weight * count
        sums[WEIGHT_SQUARED] = weight * sums[WEIGHT]
    return sums


def amount_sums(amount: Floats, weight: Floats | None, count: Floats | None) -> dict[str, Floats]:
    """For rows whose cases each have this amount of money."""
    sums = row_sums(amount if weight is None else amount * weight, count)
    return {AMOUNT: sums[WEIGHT], AMOUNT_SQUARED: sums[WEIGHT_SQUARED]}


def mass_of(sums: Sums) -> Floats | None:
    """What each row adds to the confusion matrix. None when that is 1."""
    return sums.get(WEIGHT, sums.get(COUNT))


def reweighted(sums: Sums, by: Floats | float, count: Floats) -> Sums:
    """As if every case were `by` times as heavy. `count` has the cases in each row."""
    powers = {COUNT: 0, WEIGHT_SQUARED: 2, AMOUNT_SQUARED: 2}
    sums = {WEIGHT: count, WEIGHT_SQUARED: count, **sums}
    return {name: each * by ** powers.get(name, 1) for name, each in sums.items()}


@dataclass(frozen=True, eq=False)
class ClassTally:
    """One class. Scores are distinct and ascending, and every weight is above zero."""

    scores: Floats
    sums: Sums

    @staticmethod
    def of(scores: Floats, sums: Sums) -> "ClassTally":
        """From rows in any order. It may sort `scores` in place."""
        if not sums:
            scores.sort()
            return _of_sorted(scores, {})
        order = np.argsort(scores)
        if (mass := mass_of(sums)) is not None and not mass.all():
            order = order[mass[order] > 0]
        return _of_sorted(scores[order], {name: each[order] for name, each in sums.items()})

    @property
    def count(self) -> Floats:
        return self.sums[COUNT]

    @property
    def weight(self) -> Floats:
        return self.sums.get(WEIGHT, self.count)

    @property
    def weighted(self) -> bool:
        return WEIGHT in self.sums

    @property
    def _weighs_one_each(self) -> bool:
        """A running total is then an index, and needs no array."""
        return self.weight.strides == (0,)

    def weight_times(self, by: float) -> Floats:
        return np.broadcast_to(by, len(self.scores)) if self._weighs_one_each else self.weight * by

    def weighted_sum(self, values: Floats) -> float:
        return float((values if self._weighs_one_each else values * self.weight).sum())

    @cached_property
    def _above(self) -> Floats:
        totals = np.zeros(len(self.scores) + 1)
        np.cumsum(self.weight[::-1], out=totals[-2::-1])
        return totals

    def above(self, index: NDArray[np.intp]) -> Floats:
        """The weight at or above the score at each index, which is 0 past the last."""
        if self._weighs_one_each:
            return np.asarray(self.total - index, np.float64)
        return self._above[index]

    @cached_property
    def _below(self) -> Floats:
        return np.concatenate([[0.0], np.cumsum(self.weight)])

    def below(self, index: NDArray[np.intp]) -> Floats:
        """The weight under the score at each index."""
        if self._weighs_one_each:
            return index.astype(np.float64)
        # Subtracting is exact for counts, but would lose small weights beside large ones.
        return self._below[index] if self.weighted else self.total - self._above[index]

    @property
    def total(self) -> float:
        return float(len(self.scores) if self._weighs_one_each else self._above[0])

    @cached_property
    def cases(self) -> float:
        return float(self.count.sum()) if self.weighted else self.total

    def floored(self, edges: Floats) -> "ClassTally":
        """With each score moved down to an edge."""
        scores = edges[(np.searchsorted(edges, self.scores, "right") - 1).clip(0)]
        return _of_sorted(scores, self.sums)

    def mirrored(self) -> "ClassTally":
        return ClassTally(-self.scores[::-1], {n: each[::-1] for n, each in self.sums.items()})

    def reweighted(self, by: float) -> "ClassTally":
        return ClassTally(self.scores, reweighted(self.sums, by, self.count))

    def weighing(self, name: str) -> "ClassTally":
        """With another of its sums in place of the weight."""
        return ClassTally(self.scores, {COUNT: self.count, WEIGHT: self.sums[name]})


@dataclass(frozen=True, eq=False)
class Tally:
    positive: ClassTally
    negative: ClassTally
    edges: Floats | None = None
    """When an engine rounded the scores: the only thresholds with exact counts, ascending.

    A score is then an edge, or stands for all those strictly between two edges.
    """

    @staticmethod
    def of(is_positive: NDArray[np.bool_], scores: Floats, sums: Sums | None = None) -> "Tally":
        """From rows, or from the rows of a GROUP BY. Scores must be finite."""

        def one_class(rows: NDArray[np.bool_]) -> ClassTally:
            # A mask copies long runs quickly, but is slow where the classes alternate.
            has_runs = np.count_nonzero(rows) > 0.97 * len(rows)
            chosen = rows if has_runs else np.flatnonzero(rows)
            own = {name: each[chosen] for name, each in (sums or {}).items()}
            return ClassTally.of(scores[chosen], own)

        return Tally(one_class(is_positive), one_class(~is_positive))

    def weighing(self, name: str) -> "Tally":
        """The tally of another sum, such as the squared weights."""
        return self._sum_tallies.get(name) or self._sum_tallies.setdefault(
            name, self._each(lambda own: own.weighing(name))
        )

    def reweighted(self, by_positive: float, by_negative: float) -> "Tally":
        positive = self.positive.reweighted(by_positive)
        return Tally(positive, self.negative.reweighted(by_negative), self.edges)

    @property
    def weighted(self) -> bool:
        return self.positive.weighted

    @property
    def has_amounts(self) -> bool:
        return AMOUNT in self.positive.sums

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
        """Give or take rounding."""
        return self.range[0] >= -ROUNDING and self.range[1] <= 1 + ROUNDING

    @cached_property
    def places(self) -> NDArray[np.intp]:
        """For each positive score, how many distinct negative scores lie under it."""
        return np.searchsorted(self.negative.scores, self.positive.scores)

    def distinct_scores(self) -> Floats:
        # A stable sort merges the two ascending runs in one pass.
        scores = np.sort(
            np.concatenate([self.positive.scores, self.negative.scores]), kind="stable"
        )
        return scores if (starts := _run_starts(scores)) is None else scores[starts]

    def outscored_by_positives(self) -> Floats:
        """For each positive score, the negative weight under it. Both classes must have cases."""
        under, tied = self.negative.below(self.places), self._tied
        # A tie counts half, or the area would depend on row order.
        under[tied] += self.negative.weight[self.places[tied]] / 2
        return under

    def outscored_by_negatives(self) -> Floats:
        """The same for each negative score, without a second search."""
        weight, size, tied = self.positive.weight, len(self.negative.scores), self._tied
        under = np.bincount(self.places, weight, size)[:size].astype(np.float64, copy=False)
        np.cumsum(under, out=under)
        under[self.places[tied]] -= weight[tied] / 2
        return under

    def mirrored(self) -> "Tally":
        """The same cases with every score negated, which is exact."""
        edges = None if self.edges is None else -self.edges[::-1]
        return Tally(self.positive.mirrored(), self.negative.mirrored(), edges)

    def floored(self) -> "Tally":
        """Without the splits that no kept threshold makes."""
        if (edges := self.edges) is None:
            return self
        return self._each(lambda own: own.floored(edges))

    def kept(self, thresholds: ArrayLike) -> Floats:
        """Each threshold if its counts are exact, or else the next above it whose counts are."""
        cuts = np.asarray(thresholds, dtype=np.float64)
        if (edges := self.edges) is None:
            return cuts
        inside = (edges[0] < cuts) & (cuts < edges[-1])
        return np.where(inside, edges.take(np.searchsorted(edges, cuts), mode="clip"), cuts)

    @cached_property
    def _tied(self) -> NDArray[np.intp]:
        level = self.negative.scores.take(self.places, mode="clip") == self.positive.scores
        return np.flatnonzero(level)

    def _each(self, change: Callable[[ClassTally], ClassTally]) -> "Tally":
        return Tally(change(self.positive), change(self.negative), self.edges)

    @cached_property
    def _sum_tallies(self) -> dict[str, "Tally"]:
        return {}


def _of_sorted(scores: Floats, sums: Sums) -> ClassTally:
    if (starts := _run_starts(scores)) is None:
        return ClassTally(scores, {COUNT: _ones(len(scores)), **sums})
    added = {name: np.add.reduceat(each, starts) for name, each in sums.items()}
    if COUNT not in added:
        added[COUNT] = np.diff(starts, append=len(scores)).astype(np.float64)
    return ClassTally(scores[starts], added)


def _ones(length: int) -> Floats:
    """Ones that take no memory, which `ClassTally` recognises by their stride."""
    return np.broadcast_to(np.float64(1), (length,))


def _run_starts(scores: Floats) -> NDArray[np.intp] | None:
    """Where each run of equal scores begins, or None when all differ."""
    is_start = np.ones(len(scores), dtype=np.bool_)
    np.not_equal(scores[1:], scores[:-1], out=is_start[1:])
    return None if is_start.all() else np.flatnonzero(is_start)
