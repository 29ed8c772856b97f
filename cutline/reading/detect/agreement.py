"""How closely a score follows another column, for telling what the columns are."""

import numpy as np

from cutline.reading.arrays import Floats


def lean(upper: Floats, lower: Floats) -> tuple[float, float]:
    """How far one group's scores lie above another's, from −0.5 to 0.5, and its spread by chance.

    This is Mann and Whitney's statistic. Neither group may be empty.
    """
    lower = np.sort(lower)
    below = np.searchsorted(lower, upper, "left") + np.searchsorted(lower, upper, "right")
    chance = np.sqrt((len(lower) + len(upper) + 1) / (12 * len(lower) * len(upper)))
    return float(below.mean()) / (2 * len(lower)) - 0.5, float(chance)


def ranked_alike(a: Floats, b: Floats) -> bool:
    """Whether two columns put the rows in much the same order, or in the opposite one."""
    known = np.isfinite(a) & np.isfinite(b)
    ranks = [np.searchsorted(np.sort(each[known]), each[known]) for each in (a, b)]
    return all(each.any() for each in ranks) and bool(np.abs(np.corrcoef(ranks)).min() > 0.8)
