"""How the rows were sampled, which is all that an interval or a test needs beyond the counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from cutline.analysis.slices import Slice
from cutline.metrics import (
    COUNT,
    WEIGHT_SQUARED,
    Bins,
    Counts,
    Seen,
    Tally,
    auc_variance,
    paired_variance,
    placements,
)

NO_WEIGHTS = "the weights are too small to work out their spread"
_LEAST_SQUARABLE = 1e-100


@dataclass(frozen=True)
class Uncertainty:
    """Takes each case as drawn by itself. Another design is a subclass."""

    def obstacle(self, slice: Slice) -> str | None:
        """Why there can be no interval at all."""
        return NO_WEIGHTS if slice.tally.total <= _LEAST_SQUARABLE else None

    def seen(self, slice: Slice, thresholds: ArrayLike) -> Seen:
        tally, sign = slice.tally, -1 if slice.lower_is_positive else 1
        squares = None
        if tally.weighted:
            squares = _counts(tally.weighing(WEIGHT_SQUARED), sign, thresholds)
        return Seen(_counts(tally, sign, thresholds), squares, slice.population.prevalence)

    def resample(self, slice: Slice, thresholds: ArrayLike, times: int, padded: bool) -> Counts:
        """Counts of shape (times, thresholds). Thresholds go from fewest flagged to most."""
        bins = Bins.between(self.seen(slice, thresholds))
        total = float(slice.sweep.counts(np.ravel(thresholds)[0]).total)
        return (bins.padded() if padded else bins).resample(times, total)

    def auc_variance(self, slice: Slice) -> float | None:
        return auc_variance(slice.tally)

    def paired_variances(self, models: Sequence[Slice]) -> list[float] | str:
        """Of the difference in AUC for each pair of models, or why there is none."""
        first = models[0]
        if first.tally.weighted:
            return "the paired test does not hold for weighted rows"
        truth, count = first.is_positive, first.sums.get(COUNT)
        placed = [placements(truth, each.scores, count) for each in models]
        return [paired_variance(truth, a, b, count) for a, b in combinations(placed, 2)]


def _counts(tally: Tally, sign: float, thresholds: ArrayLike) -> Counts:
    """Counts on no other scale, and without the cost of mirroring a large tally."""
    flagged, left = [], []
    for own in (tally.positive, tally.negative):
        places = np.asarray(
            np.searchsorted(own.scores, thresholds, "left" if sign > 0 else "right")
        )
        sides = (own.above[places], own.below(places))
        flagged.append(sides[sign < 0])
        left.append(sides[sign > 0])
    return Counts.of(*flagged, *left)
