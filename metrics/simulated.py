"""Matrices and scores made from a description, where there is no data."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from .counts import Counts, Floats, ratio
from .tally import Tally


def from_rates(recall: float, specificity: float, prevalence: float, total: float) -> Counts:
    """The counts to expect among `total` cases, which need not be whole."""
    positives, negatives = prevalence * total, (1 - prevalence) * total
    return Counts.of(
        recall * positives,
        (1 - specificity) * negatives,
        (1 - recall) * positives,
        specificity * negatives,
    )


def from_precision(precision: ArrayLike, recall: ArrayLike) -> Counts:
    """A matrix with this precision and recall, both above 0. Neither needs `tn`, so it is 0."""
    tp = np.asarray(recall, dtype=np.float64)
    return Counts.of(tp, ratio(tp, precision) - tp, 1 - tp, 0)


def plain_average(c: Counts) -> Floats:
    """The arithmetic mean of precision and recall, which F1 is taught against."""
    return (ratio(c.tp, c.flagged) + ratio(c.tp, c.positives)) / 2


def f1_contour(f1: float, points: int = 81) -> tuple[Floats, Floats]:
    """The precisions and recalls that give this F1, from perfect recall to perfect precision."""
    reciprocals = np.geomspace(2 / f1 - 1, 1, points)
    precision = np.union1d(1 / reciprocals, 1 / (2 / f1 - reciprocals))
    return precision, 1 / (2 / f1 - 1 / precision)


def two_bells(gap: float, size: int = 1000) -> Tally:
    """Scores at even steps through two normal curves, whose means are `gap` deviations apart."""
    bell = np.array([NormalDist().inv_cdf((rank + 0.5) / size) for rank in range(size)])
    is_positive = np.arange(2 * size) < size
    return Tally.of(is_positive, np.concatenate([bell + gap / 2, bell - gap / 2]), None)


def bell_counts(gap: ArrayLike, threshold: ArrayLike, prevalence: ArrayLike = 0.5) -> Counts:
    """The same two curves without steps, as shares of all cases. The arguments broadcast."""

    def beyond(distance: Floats) -> Floats:
        return np.asarray(np.vectorize(math.erfc)(distance / math.sqrt(2)) / 2)

    half, cut = np.divide(gap, 2), np.asarray(threshold, dtype=np.float64)
    positives, negatives = np.asarray(prevalence), np.subtract(1, prevalence)
    return Counts.of(
        positives * beyond(cut - half),
        negatives * beyond(cut + half),
        positives * beyond(half - cut),
        negatives * beyond(-half - cut),
    )
