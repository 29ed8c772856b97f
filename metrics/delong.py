"""The variance of AUC by DeLong, DeLong and Clarke-Pearson (1988), from a tally."""

from .counts import Floats
from .tally import WEIGHT_SQUARED, ClassTally, Tally


def auc_variance(tally: Tally) -> float | None:
    """None unless each class has two cases. It is the same whichever way the scores point."""
    if min(tally.positive.cases, tally.negative.cases) < 2:
        return None
    return _part(tally.positive, tally.negative, tally.outscored_by_positives()) + _part(
        tally.negative, tally.positive, tally.outscored_by_negatives()
    )


def _part(own: ClassTally, other: ClassTally, beaten: Floats) -> float:
    """One class's part: the variance of the mean share of the other class that a case outscores."""
    if beaten[0] == beaten[-1]:
        return 0.0
    beaten /= other.total
    beaten -= own.weighted_sum(beaten) / own.total
    beaten *= beaten
    squares = own.weighing(WEIGHT_SQUARED) if own.weighted else own
    spread = squares.weighted_sum(beaten) / own.total / own.total
    return spread * own.cases / (own.cases - 1)
