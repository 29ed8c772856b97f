"""The variance of AUC by DeLong, DeLong and Clarke-Pearson (1988), from a tally."""

import numpy as np

from .tally import WEIGHT_SQUARED, ClassTally, Tally


def auc_variance(tally: Tally) -> float | None:
    """None unless each class has two cases. It is the same whichever way the scores point."""
    if min(tally.positive.cases, tally.negative.cases) < 2:
        return None
    return _part(tally.positive, tally.negative) + _part(tally.negative, tally.positive)


def _part(own: ClassTally, other: ClassTally) -> float:
    """One class's part: the variance of the mean share of the other class that a case outscores."""
    places = np.searchsorted(other.scores, own.scores)
    beaten = other.below(places)
    tied = np.flatnonzero(other.scores.take(places, mode="clip") == own.scores)
    beaten[tied] += other.weight[places[tied]] / 2
    if beaten[0] == beaten[-1]:
        return 0.0
    beaten /= other.total
    beaten -= (beaten * own.weight).sum() / own.total
    squares = own.sums[WEIGHT_SQUARED] if own.weighted else own.count
    spread = float((beaten * beaten * squares).sum()) / own.total / own.total
    return spread * own.cases / (own.cases - 1)
