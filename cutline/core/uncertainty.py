"""How the rows were sampled, which is all that an interval or a test needs beyond the counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cutline.core.slices import Slice, remembered_briefly
from cutline.data.dataset import Dataset
from cutline.metrics import (
    AMOUNT,
    AMOUNT_SQUARED,
    COUNT,
    WEIGHT_SQUARED,
    Bins,
    CellProducts,
    Clusters,
    Counts,
    Floats,
    Seen,
    Tally,
    auc_variance,
    mass_of,
    paired_variance,
    placements,
    ratio,
)

NO_WEIGHTS = "the weights are too small to work out their spread"
_LEAST_SQUARABLE = 1e-100
Term = Callable[[bool | NDArray[np.bool_], Floats], Floats]


@dataclass(frozen=True)
class Uncertainty:
    """Takes each case as drawn by itself. Another design is a subclass."""

    draws = "cases"

    def obstacle(self, slice: Slice) -> str | None:
        """Why there can be no interval at all."""
        return NO_WEIGHTS if slice.tally.total <= _LEAST_SQUARABLE else None

    def seen(self, slice: Slice, thresholds: ArrayLike) -> Seen:
        tally, sign = slice.tally, -1 if slice.lower_is_positive else 1
        seen = Seen(_counts(tally, sign, thresholds), None, slice.population.prevalence)
        if not tally.weighted:
            return seen
        squares = _counts(tally.weighing(WEIGHT_SQUARED), sign, thresholds)
        rows, units = slice.dataset.predictions, None
        if slice.dataset.about.sampled:
            units = _units(_counts(tally.weighing(COUNT), sign, thresholds), seen.counts)
        elif rows and rows.strata is not None:
            units = _units(seen.counts, squares)
        return replace(seen, squares=squares, units=units)

    def seen_in_bands(self, slice: Slice, edges: Floats) -> Seen:
        """As if each band between ascending edges were flagged by itself."""
        seen = Uncertainty.seen(self, slice, edges)
        squares = seen.squares and _bands(seen.squares)
        return replace(seen, counts=_bands(seen.counts), squares=squares, units=None)

    def resample(self, slice: Slice, thresholds: ArrayLike, times: int, padded: bool) -> Counts:
        """Counts of shape (times, thresholds). Thresholds go from fewest flagged to most."""
        seen = self.seen(slice, thresholds)
        if slice.tally.has_amounts:
            sign = -1 if slice.lower_is_positive else 1
            money, squares = (
                _counts(slice.tally.weighing(each), sign, thresholds)
                for each in (AMOUNT, AMOUNT_SQUARED)
            )
            seen = replace(
                seen,
                counts=replace(seen.counts, amounts=money),
                squares=replace(seen.squares or seen.counts, amounts=squares),
            )
        bins = Bins.between(seen)
        return (bins.padded() if padded else bins).resample(times, slice.sweep.total)

    def auc_variance(self, slice: Slice) -> float | None:
        tally, variance = slice.tally, auc_variance(slice.tally)
        if variance is None or not slice.dataset.about.sampled:
            return variance
        # A sample seldom finds a rare case among the other class's scores, so allow for one more.
        unit = tally.total / (tally.positive.cases + tally.negative.cases)
        rarer = min(tally.positive.total, tally.negative.total)
        return variance + (((slice.sweep.roc_auc or 0) - 0.5) * unit / (rarer + unit)) ** 2

    def sum_variance(self, slice: Slice, term: Term) -> float:
        """Of the weighted sum of `term(truth, score)` over the cases, when that sum is 0."""
        tally, variance = slice.tally, 0.0
        squares = tally.weighing(WEIGHT_SQUARED) if tally.weighted else tally
        for y, own in ((True, squares.positive), (False, squares.negative)):
            variance += float(own.weight @ (slice.sweep.scale[not y] * term(y, own.scores)) ** 2)
        return variance

    def paired_variances(self, models: Sequence[Slice]) -> list[float] | str:
        """Of the difference in AUC for each pair of models, or why there is none."""
        first = models[0]
        if first.tally.weighted:
            return "the paired test does not hold for weighted rows"
        truth, count = first.is_positive, first.sums.get(COUNT)
        placed = [placements(truth, each.scores, count) for each in models]
        return [paired_variance(truth, a, b, count) for a, b in combinations(placed, 2)]


@dataclass(frozen=True)
class Clustered(Uncertainty):
    """Takes each cluster as drawn whole."""

    draws = "clusters"

    def obstacle(self, slice: Slice) -> str | None:
        if _clusters(slice).codes.max() < 1:
            return "all the rows are in one cluster"
        return super().obstacle(slice)

    def seen(self, slice: Slice, thresholds: ArrayLike) -> Seen:
        found = _products(slice)
        products = found.at(slice.sweep.sign * np.asarray(thresholds, dtype=np.float64))
        return replace(super().seen(slice, thresholds), products=products, clusters=found.clusters)

    def seen_in_bands(self, slice: Slice, edges: Floats) -> Seen:
        rows, seen = _clusters(slice), super().seen_in_bands(slice, edges)
        return replace(seen, products=rows.band_products(edges), clusters=int(rows.codes.max()) + 1)

    def resample(self, slice: Slice, thresholds: ArrayLike, times: int, padded: bool) -> Counts:
        cuts = slice.sweep.sign * np.asarray(thresholds, dtype=np.float64)
        prevalence, total = slice.population.prevalence, slice.sweep.total
        return _clusters(slice).resample(cuts, times, padded, prevalence, total)

    def auc_variance(self, slice: Slice) -> float | None:
        rows = _clusters(slice)
        return rows.auc_variance(rows.ordering())

    def sum_variance(self, slice: Slice, term: Term) -> float:
        rows = _clusters(slice)
        sums = np.bincount(rows.codes, rows.mass * term(slice.is_positive, slice.scores))
        return float(sums @ sums) * len(sums) / (len(sums) - 1)

    def paired_variances(self, models: Sequence[Slice]) -> list[float] | str:
        rows = [_clusters(each) for each in models]
        pairs = combinations([each.ordering() for each in rows], 2)
        found = [each for a, b in pairs if (each := rows[0].auc_variance(a - b)) is not None]
        return found or "the paired test needs each class in at least two clusters"


def uncertainty_of(dataset: Dataset) -> Uncertainty:
    if "cluster" not in dataset.about.roles:
        return Uncertainty()
    dataset.countable("Allowing for clusters")
    return Clustered()


def _clusters(slice: Slice) -> Clusters:
    truth, sums = slice.is_positive, slice.sums
    by_positive, by_negative = slice.population.scale
    scale = np.where(truth, by_positive, by_negative) if by_positive != by_negative else 1.0
    mass = np.ones(len(truth)) if (own := mass_of(sums)) is None else own
    amount = sums[AMOUNT] * scale if AMOUNT in sums else None
    return Clusters(truth, slice.scores, mass * scale, _codes(slice.bare), amount)


@remembered_briefly
def _codes(slice: Slice) -> NDArray[np.intp]:
    labels = slice.rows.of(slice.dataset.countable().labels["cluster"]).astype(np.intp)
    is_used = np.bincount(labels, mass_of(slice.sums)) > 0
    codes: NDArray[np.intp] = (np.cumsum(is_used) - 1).clip(0)[labels]
    return codes


@remembered_briefly
def _products(slice: Slice) -> CellProducts:
    return _clusters(slice).products()


def _units(counts: Counts, sums: Counts) -> Counts:
    """The usual weight on each side of the threshold, whatever the class: `sums` over `counts`."""
    flagged, rest = (
        np.nan_to_num(ratio(getattr(sums, side), getattr(counts, side)))
        for side in ("flagged", "unflagged")
    )
    return Counts.of(flagged, flagged, rest, rest)


def _bands(from_each_edge: Counts) -> Counts:
    tp, fp = -np.diff(from_each_edge.tp), -np.diff(from_each_edge.fp)
    return Counts.of(tp, fp, from_each_edge.tp[0] - tp, from_each_edge.fp[0] - fp)


def _counts(tally: Tally, sign: float, thresholds: ArrayLike) -> Counts:
    """Counts on no other scale, and without the cost of mirroring a large tally."""
    flagged, left = [], []
    for own in (tally.positive, tally.negative):
        places = np.asarray(
            np.searchsorted(own.scores, thresholds, "left" if sign > 0 else "right")
        )
        sides = (own.above(places), own.below(places))
        flagged.append(sides[sign < 0])
        left.append(sides[sign > 0])
    return Counts.of(*flagged, *left)
