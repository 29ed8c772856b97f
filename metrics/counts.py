"""The confusion matrix, at one threshold or at a million."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
CELLS = ("tp", "fp", "fn", "tn")


@dataclass(frozen=True, eq=False)
class Counts:
    """Four arrays of one shape. Floats hold weights, and whole counts exactly up to 2⁵³."""

    tp: Floats
    fp: Floats
    fn: Floats
    tn: Floats

    @staticmethod
    def of(tp: ArrayLike, fp: ArrayLike, fn: ArrayLike, tn: ArrayLike) -> "Counts":
        cells = (np.asarray(each, dtype=np.float64) for each in (tp, fp, fn, tn))
        return Counts(*np.broadcast_arrays(*cells))

    @staticmethod
    def at(points: Sequence["Point"]) -> "Counts":
        return Counts.of(*([getattr(each, cell) for each in points] for cell in CELLS))

    def __getitem__(self, index: Any) -> "Counts":
        return Counts.of(self.tp[index], self.fp[index], self.fn[index], self.tn[index])

    @property
    def positives(self) -> Floats:
        return self.tp + self.fn

    @property
    def negatives(self) -> Floats:
        return self.fp + self.tn

    @property
    def flagged(self) -> Floats:
        return self.tp + self.fp

    @property
    def unflagged(self) -> Floats:
        return self.fn + self.tn

    @property
    def total(self) -> Floats:
        return self.positives + self.negatives


@dataclass(frozen=True)
class Point:
    """A threshold and the four counts that it gives."""

    threshold: float
    tp: float
    fp: float
    fn: float
    tn: float

    @property
    def counts(self) -> Counts:
        return Counts.of(self.tp, self.fp, self.fn, self.tn)


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """Division in which 0/0 is NaN and x/0 is infinite, without a warning."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        result: Floats = np.divide(top, bottom, dtype=np.float64)
    return result
