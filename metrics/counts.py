"""The confusion matrix, at one threshold or at a million."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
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
    amounts: "Counts | None" = None
    """The money in each cell, when the cases have amounts."""
    reviewed: Floats | None = None
    """With a review band, how many were reviewed. The cells then say how the cases ended."""

    @staticmethod
    def of(tp: ArrayLike, fp: ArrayLike, fn: ArrayLike, tn: ArrayLike) -> "Counts":
        cells = (np.asarray(each, dtype=np.float64) for each in (tp, fp, fn, tn))
        tp, fp, fn, tn = np.broadcast_arrays(*cells)
        return Counts(tp, fp, fn, tn)

    @staticmethod
    def at(points: Sequence["Point"]) -> "Counts":
        found = Counts.of(*([getattr(each, cell) for each in points] for cell in CELLS))
        amounts = [each.amounts for each in points if each.amounts]
        return replace(found, amounts=Counts.of(*np.transpose(amounts))) if amounts else found

    @staticmethod
    def between(bins: Floats) -> "Counts":
        """From shape (samples, class, bin), where each threshold flags one more bin."""
        running = np.cumsum(bins, axis=2)
        flagged = running[..., :-1]
        left = running[..., -1:] - flagged
        return Counts(flagged[:, 0], flagged[:, 1], left[:, 0], left[:, 1])

    def __getitem__(self, index: Any) -> "Counts":
        cells = Counts.of(self.tp[index], self.fp[index], self.fn[index], self.tn[index])
        reviewed = None if self.reviewed is None else self.reviewed[index]
        return replace(cells, amounts=self.amounts and self.amounts[index], reviewed=reviewed)

    def after_review(self, wider: "Counts") -> "Counts":
        """How cases end when those that only the `wider` threshold flags are reviewed, rightly."""
        ended = Counts.of(wider.tp, self.fp, wider.fn, self.tn)
        amounts = self.amounts and wider.amounts and self.amounts.after_review(wider.amounts)
        return replace(ended, amounts=amounts, reviewed=wider.flagged - self.flagged)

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
    amounts: tuple[float, ...] = field(default=(), repr=False)

    @property
    def counts(self) -> Counts:
        found = Counts.of(self.tp, self.fp, self.fn, self.tn)
        return replace(found, amounts=Counts.of(*self.amounts)) if self.amounts else found


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """Division in which 0/0 is NaN and x/0 is infinite, without a warning."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        result: Floats = np.divide(top, bottom, dtype=np.float64)
    return result
