"""The gains table: what flagging each further tenth of the cases buys."""

import numpy as np

from cutline.core.slices import Slice, remembered
from cutline.metrics import Point

STEPS = 10
_ROUNDING = 1e-13


@remembered
def gains(slice: Slice) -> list[Point]:
    """Step k is the strictest threshold that flags at least k tenths. None, if some are unknown."""
    if slice.unknown:
        return []
    sweep = slice.sweep
    wanted = np.arange(1, STEPS + 1) / STEPS * sweep.total * (1 - _ROUNDING)
    cuts = np.full(STEPS, -np.inf)
    for scores in (sweep.oriented.positive.scores, sweep.oriented.negative.scores):
        # Halving, to the number of this class's scores that flag enough.
        low, high = np.zeros(STEPS, np.intp), np.full(STEPS, len(scores))
        while (open_ := low < high).any():
            middle = (low + high) // 2
            enough = sweep.counts(sweep.sign * scores.take(middle, mode="clip")).flagged >= wanted
            low, high = np.where(open_ & enough, middle + 1, low), np.where(enough, high, middle)
        cuts[low > 0] = np.maximum(cuts[low > 0], scores[low[low > 0] - 1])
    return [sweep.at(sweep.shortest(sweep.sign * each)) for each in cuts.tolist()]


def lift(point: Point) -> float | None:
    """How many times as often a flag is right as a case picked at random."""
    c = point.counts
    return float(c.tp / c.flagged * c.total / c.positives) if c.positives else None
