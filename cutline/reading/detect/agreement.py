"""How closely a model's output follows another column, for telling what the columns are."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cutline.reading.arrays import Floats

Places = NDArray[np.int_]
"""Each row's class, or −1 for none."""

CLEAR_SIZE = 0.15
"""An AUC of 0.65, or a kappa of 0.3."""
CLEAR_DEVIATIONS = 2.5
_ALIKE_CORRELATION = 0.8
_NO_ACCIDENT = 1e-4
_MOST_TIED_AT_A_CUT = 0.25


class Link(NamedTuple):
    """`size` runs from −0.5 to 0.5, and `chance` is its standard deviation when there is none."""

    size: float = 0
    chance: float = math.inf

    @property
    def is_clear(self) -> bool:
        return self.size > max(CLEAR_SIZE, CLEAR_DEVIATIONS * self.chance)

    @property
    def reversed(self) -> "Link":
        return Link(-self.size, self.chance)

    @property
    def is_absent(self) -> bool:
        """Whether there are rows enough to have shown a clear link, and they do not."""
        return max(abs(self.size), CLEAR_DEVIATIONS * self.chance) < CLEAR_SIZE


def lean(upper: Floats, lower: Floats) -> Link:
    """How far one group's scores lie above another's: Mann and Whitney's statistic."""
    if not len(upper) or not len(lower):
        return Link()
    lower = np.sort(lower)
    below = np.searchsorted(lower, upper, "left") + np.searchsorted(lower, upper, "right")
    chance = np.sqrt((len(lower) + len(upper) + 1) / (12 * len(lower) * len(upper)))
    return Link(float(below.mean()) / (2 * len(lower)) - 0.5, float(chance))


def agreement(a: Places, b: Places) -> Link:
    """How much more often than by chance two columns give the same class: half Cohen's kappa."""
    known = (a >= 0) & (b >= 0)
    a, b, rows = a[known], b[known], int(known.sum())
    if not rows:
        return Link()
    classes = int(max(a.max(), b.max())) + 1
    expected = float(np.bincount(a, None, classes) @ np.bincount(b, None, classes)) / rows**2
    if expected in (0, 1):
        return Link()
    kappa = (float((a == b).mean()) - expected) / (1 - expected)
    return Link(kappa / 2, math.sqrt(expected / (1 - expected) / rows) / 2)


def cross_table(a: Places, b: Places, shape: tuple[int, int]) -> Floats:
    """How many rows have each pair of classes."""
    known = (a >= 0) & (b >= 0)
    pairs = np.ravel_multi_index((a[known], b[known]), shape)
    return np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape).astype(float)


def highest(scores: Floats) -> Places:
    """The column of each row's highest score, or −1 where one is missing."""
    return np.where(np.isfinite(scores).all(axis=1), scores.argmax(axis=1), -1)


def are_bands(places: Places, score: Floats) -> bool:
    """Whether cuts of the score give these classes, in too many rows for an accident."""
    known = (places >= 0) & np.isfinite(score)
    places, score = places[known], score[known]
    sizes = np.bincount(places)
    low, high = np.full(len(sizes), np.inf), np.full(len(sizes), -np.inf)
    np.minimum.at(low, places, score)
    np.maximum.at(high, places, score)
    low, high, sizes = (each[sizes > 0] for each in (low, high, sizes))
    order = np.lexsort((high, low))
    below, above = high[order][:-1], low[order][1:]
    if len(sizes) < 2 or (below > above).any():
        return False
    # A score that was rounded after the cut can lie on both sides of it.
    if np.isin(score, below[below == above]).mean() > _MOST_TIED_AT_A_CUT:
        return False
    ways = math.lgamma(len(sizes) + 1) + sum(math.lgamma(each + 1) for each in sizes.tolist())
    return ways - math.lgamma(len(score) + 1) < math.log(_NO_ACCIDENT)


def ranked_alike(a: Floats, b: Floats) -> bool:
    """Whether two columns put the rows in much the same order, or in the opposite one."""
    known = np.isfinite(a) & np.isfinite(b)
    ranks = [np.searchsorted(np.sort(each[known]), each[known]) for each in (a, b)]
    varied = all(each.any() for each in ranks)
    return varied and bool(np.abs(np.corrcoef(ranks)).min() > _ALIKE_CORRELATION)
