"""Rounding scores so that the counts at each kept threshold stay exact.

The engine only has to put scores that share a step together. Its arithmetic can be a digit out
at a step's edge (0.29 × 100 is 28.999…), so there it keeps the score itself, and numpy then
compares that with the very double that a user would type.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import narwhals as nw
import numpy as np

from cutline.metrics import Floats, Tally

_LEAST_STEPS = 50_000
_SIGNIFICANT = 4
_DECADES = 24
_CROWDED = 0.002
"""The share of pairs of unequal scores that may fall in one step of an even grid."""


@dataclass(frozen=True)
class Grid:
    """Steps of width 10 ** `power`. With `significant`, they widen tenfold with each decade."""

    low: float
    high: float
    power: int
    significant: bool = False

    @staticmethod
    def over(low: float, high: float, sample: Floats, coarser: int = 1) -> "Grid":
        """Even steps, unless the scores crowd near zero, as small probabilities do.

        `coarser` leaves room for each step to be counted once in each of many groups.
        """
        size = max(abs(low), abs(high), 1e-250)
        step = max((high / 2 - low / 2) / _LEAST_STEPS * 2 * coarser, size * 1e-8)
        even = Grid(low, high, math.floor(math.log10(step)))
        finest = math.floor(math.log10(size)) - _DECADES - _SIGNIFICANT + 1
        widening = Grid(low, high, finest, significant=True)
        crowding = even._crowding(sample) if coarser == 1 else 0
        return widening if crowding > _CROWDED and widening._crowding(sample) < crowding else even

    def __str__(self) -> str:
        if self.significant:
            return f"{_SIGNIFICANT} significant digits"
        if self.power < 0:
            return f"{-self.power} decimal place{'s' * (self.power < -1)}"
        return f"steps of {10.0**self.power:,.15g}"

    def key(self, score: nw.Expr, precision: float) -> tuple[dict[str, nw.Expr], nw.Expr]:
        """Columns to add first, then a number in the score's own step."""
        scale = nw.lit(10.0**-self.power, nw.Float64())
        if self.significant:
            least = 10.0 ** (self.power + _SIGNIFICANT - 1)
            decade = (score.abs() + least * 1e-12).log(10).floor().cast(nw.Float64())
            scale = 10.0 ** -(decade - (_SIGNIFICANT - 1)).clip(lower_bound=float(self.power))
        steps, by = nw.col("steps"), nw.col("scale") if self.significant else scale
        at_edge = (steps - (steps + 0.5).floor()).abs() <= steps.abs() * precision
        middle = (steps.floor().cast(nw.Float64()) + 0.5) / by
        first = {"steps": score * scale} | ({"scale": scale} if self.significant else {})
        return first, nw.when(at_edge).then(score).otherwise(middle)

    def edges(self, also: Sequence[float] = ()) -> Floats:
        """The thresholds kept, from under the lowest score to over the highest."""
        if self.significant:
            top = 10**_SIGNIFICANT
            parts = [_decimals(np.arange(top), self.power)]
            for power in range(self.power + 1, self.power + _DECADES + 2):
                parts.append(_decimals(np.arange(top // 10, top), power))
            every = np.concatenate([*parts, *(-each for each in parts)])
        else:
            first, last = (round(each / 10.0**self.power) for each in (self.low, self.high))
            every = _decimals(np.arange(first - 2, last + 3), self.power)
        every = np.unique(every[np.isfinite(every)] + 0.0)
        start, end = np.searchsorted(every, self.low), np.searchsorted(every, self.high, "right")
        return np.union1d(every[max(0, start - 1) : end + 1], also)

    def settled(self, keys: Floats, also: Sequence[float] = ()) -> Floats:
        """One score for each key: the edge itself, or else the middle of its step."""
        edges = self.edges(also)
        place = (np.searchsorted(edges, keys, "right") - 1).clip(0, len(edges) - 2)
        under, over = edges[place], edges[place + 1]
        middle = (under / 2 + over / 2).clip(self.low, self.high)
        return np.where((keys > under) & (keys < over), middle, keys)

    def _crowding(self, sample: Floats) -> float:
        scores = np.unique(sample)
        sizes = np.unique(np.searchsorted(self.edges(), scores), return_counts=True)[1]
        return float((sizes * (sizes - 1)).sum() / max(1, len(sample)) ** 2)


def _decimals(digits: np.typing.NDArray[np.int_], power: int) -> Floats:
    """The doubles nearest to digits × 10 ** power."""
    # Powers of ten are exact up to 10²², and then one operation rounds correctly.
    if abs(power) > 22:
        return np.array([float(f"{each}e{power}") for each in digits.tolist()])
    whole = digits.astype(np.float64)
    return whole / float(10**-power) if power < 0 else whole * float(10**power)


def auc_error(tally: Tally) -> float:
    """The most that AUC can be out: a pair in one step counts half, and is truly 0, ½ or 1."""
    if not tally.has_both_classes:
        return 0.0
    errors = []
    for floored in (tally.floored(), tally.mirrored().floored()):
        positive, negative = floored.positive, floored.negative
        _, a, b = np.intersect1d(positive.scores, negative.scores, True, return_indices=True)
        errors.append(positive.weight[a] / positive.total @ (negative.weight[b] / negative.total))
    positive, negative = tally.positive, tally.negative
    tied, a, b = np.intersect1d(positive.scores, negative.scores, True, return_indices=True)
    # Two scores exactly on an edge are a true tie, as in a mass of zeros.
    true = np.isin(tied, () if tally.edges is None else tally.edges)
    sure = positive.weight[a[true]] / positive.total @ (negative.weight[b[true]] / negative.total)
    return max(0.0, float(max(errors) - sure)) / 2
