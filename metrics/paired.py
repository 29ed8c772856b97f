"""DeLong's test of two AUCs measured on the same cases.

DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837–845. Each case's placement comes from
one sort, so the time grows like a sort's and not with the number of pairs.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .counts import Floats
from .intervals import Z


@dataclass(frozen=True)
class Difference:
    """An estimate that is about normal, with a variance above zero."""

    value: float
    variance: float

    @property
    def z(self) -> float:
        return self.value / math.sqrt(self.variance)

    @property
    def p(self) -> float:
        """Two-sided. `erfc` keeps its digits far into the tail, where 1 − Φ would be zero."""
        return math.erfc(abs(self.z) / math.sqrt(2))

    @property
    def interval(self) -> tuple[float, float]:
        margin = Z * math.sqrt(self.variance)
        return max(-1.0, self.value - margin), min(1.0, self.value + margin)


def placements(is_positive: NDArray[np.bool_], scores: Floats, count: Floats | None) -> Floats:
    """For each row, how many cases of the other class it is rightly ordered with. Ties count half.

    These are whole numbers or halves, so two models that rank alike agree exactly.
    """
    order = np.argsort(scores)
    ordered, positive = scores[order], is_positive[order]
    run = np.zeros(len(order), dtype=np.intp)
    np.cumsum(ordered[1:] != ordered[:-1], out=run[1:])
    cases = 1.0 if count is None else count[order]
    positives, negatives = np.bincount(run, positive * cases), np.bincount(run, ~positive * cases)
    negatives_under = np.cumsum(negatives) - negatives / 2
    positives_over = np.cumsum(positives[::-1])[::-1] - positives / 2
    placed = np.empty(len(order))
    placed[order] = np.where(positive, negatives_under[run], positives_over[run])
    return placed


def paired_variance(
    is_positive: NDArray[np.bool_], a: Floats, b: Floats, count: Floats | None
) -> float:
    """Of the difference in AUC, from two models' `placements`. Each class needs two cases."""
    cases = np.ones(len(a)) if count is None else count
    shift, everyone = a - b, float(cases.sum())
    variance = 0.0
    for rows in (is_positive, ~is_positive):
        own, shifts = np.compress(rows, cases), np.compress(rows, shift)
        size = float(own.sum())
        deviations = shifts - (own * shifts).sum() / size
        spread = float((own * deviations**2).sum()) / (size - 1) / (everyone - size) ** 2
        variance += spread / size
    return variance
