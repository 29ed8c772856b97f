"""What the probabilities promised beside what happened, and what acting on them is worth."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from cutline.core import Analysis
from cutline.core.measuring import why_not_probabilities
from cutline.core.slices import Slice, remembered
from cutline.core.uncertainty import Uncertainty
from cutline.metrics import Counts, Floats, Reliability, closed_form, net_benefit, reliability


@dataclass(frozen=True, eq=False)
class Bands:
    """The reliability diagram, with a 95% interval for each observed share; NaN if withheld."""

    of: Reliability
    low: Floats
    high: Floats


@remembered
def bands(slice: Slice, method: Uncertainty) -> Bands:
    found = reliability(slice.sweep)
    if method.obstacle(slice):
        return Bands(found, found.observed * np.nan, found.observed * np.nan)
    # A band's observed share is the precision of flagging that band alone.
    low, high = closed_form(method.seen_in_bands(slice, np.append(found.lowest, np.inf)))[
        "precision"
    ]
    return Bands(found, np.minimum(low, found.observed), np.maximum(high, found.observed))


def benefits(slice: Slice, thresholds: ArrayLike) -> tuple[Floats, Floats]:
    """The net benefit of following the model, and of flagging everybody."""
    at = np.asarray(thresholds, dtype=np.float64)
    counts = slice.sweep.counts(at)
    everybody = Counts.of(counts.positives, counts.negatives, 0, 0)
    return net_benefit(counts, at), net_benefit(everybody, at)


def exact_thresholds(analysis: Analysis) -> list[float]:
    """Where the bands of the reliability diagram begin."""
    if why_not_probabilities(analysis.slice):
        return []
    lowest = bands(analysis.slice, analysis.uncertainty).of.lowest
    return [analysis.sweep.shortest(each) for each in lowest.tolist()]
