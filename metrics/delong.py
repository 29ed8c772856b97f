"""The variance of AUC by DeLong, DeLong and Clarke-Pearson (1988), from a tally."""

import numpy as np

from .counts import Floats
from .tally import ClassTally, Tally


def auc_variance(tally: Tally, squares: Tally | None = None) -> float | None:
    """None unless each class has two cases. It is the same whichever way the scores point.

    With weights, `squares` is the same tally with each weight squared.
    """
    if min(tally.positive.cases, tally.negative.cases) < 2:
        return None
    squares = squares or tally
    return _part(tally.positive, tally.negative, squares.positive.weight) + _part(
        tally.negative, tally.positive, squares.negative.weight
    )


def _part(own: ClassTally, other: ClassTally, squares: Floats) -> float:
    """One class's part: the variance of the mean share of the other class that a case outscores."""
    places = np.searchsorted(other.scores, own.scores)
    beaten = other.below(places)
    tied = np.flatnonzero(other.scores.take(places, mode="clip") == own.scores)
    beaten[tied] += other.weight[places[tied]] / 2
    if beaten[0] == beaten[-1]:
        return 0.0
    beaten /= other.total
    beaten -= (beaten * own.weight).sum() / own.total
    spread = float((beaten * beaten * squares).sum()) / own.total / own.total
    return spread * own.cases / (own.cases - 1)
