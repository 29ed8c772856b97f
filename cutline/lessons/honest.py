"""A simulated model whose scores are true probabilities, simple enough to check by hand.

Scores are spread evenly from 0 to 1, and someone who scores 0.3 is ill 30% of the time.
"""

import numpy as np
from numpy.typing import ArrayLike

from cutline.metrics import Counts, Floats


def counts_at(thresholds: Floats) -> Counts:
    """Each cell's share of a very large population."""
    missed, alarms = thresholds**2 / 2, (1 - thresholds) ** 2 / 2
    return Counts.of(0.5 - missed, alarms, missed, 0.5 - alarms)


def threshold_catching(recall: Floats) -> Floats:
    """Given random shares, these are the scores of random ill people."""
    return np.sqrt(1 - recall)


def stretched(chances: ArrayLike, times: ArrayLike) -> Floats:
    """The log-odds multiplied: above 1 the scores move away from 0.5, and keep their order."""
    ill, healthy = np.power(chances, times), np.power(np.subtract(1, chances), times)
    return np.asarray(ill / (ill + healthy), dtype=np.float64)
