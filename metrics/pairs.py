"""The best pair of thresholds: flag past one, and review between it and the other.

Each goal is a sum of one term for each threshold. So for every review threshold the best flag
threshold is the largest term in a window, and no pair is tried by itself.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from .counts import Counts, Floats
from .engine import Sweep
from .metric import Metric, Params
from .search import ROUNDING, Limit, merit, within

Places = NDArray[np.intp]
_ROLES = ("flag", "review", "band")


def best_pair(
    sweep: Sweep,
    metric: Metric,
    params: Params,
    limits: Sequence[Limit] = (),
    earliest: Callable[[Floats], Places] | None = None,
) -> tuple[float, float] | None:
    """The threshold to flag at and the one to review from, or None if no pair is within limits.

    Given every threshold, `earliest` says for each how far back a band that ends there may start.
    """
    thresholds, every = sweep.every_split()
    first = earliest(thresholds) if earliest else None
    if (places := best_places(every, metric, params, limits, first)) is None:
        return None
    flag, review = thresholds[list(places)].tolist()
    return sweep.shortest(flag), sweep.shortest(review)


def best_places(
    every: Counts,
    metric: Metric,
    params: Params,
    limits: Sequence[Limit] = (),
    earliest: Places | None = None,
) -> tuple[int, int] | None:
    """Among counts that run from flagging nobody to flagging everybody.

    Among equal pairs it takes the fewest false alarms, then misses, then reviews.
    """
    nobody = every[0]
    of = {role: [each for each in limits if each.judges == role] for role in _ROLES}
    flag_term = merit(every.after_review(nobody), metric, params)
    if of["flag"]:
        flag_term = np.where(within(every, of["flag"]), flag_term, -np.inf)
    # Reviewing more negatives and no more positives never helps. Place 1 is where precision starts.
    ends = np.flatnonzero(np.concatenate([[True, True], every.tp[2:] != every.tp[1:-1]]))
    if of["review"]:
        ends = ends[within(every[ends], of["review"])]
    if not len(ends):
        return None
    review_term = merit(nobody.after_review(every[ends]), metric, params)
    starts = _window_starts(every, ends, of["band"])
    if earliest is not None:
        starts = np.maximum(starts, earliest[ends])
    totals = review_term + _window_maxima(flag_term, starts, ends)
    if (best := totals.max()) == -np.inf:
        return None
    floor = best - ROUNDING * max(np.abs(review_term).max(), abs(best))

    def flag_places(at: int) -> Places:
        window = flag_term[starts[at] : ends[at] + 1]
        return int(starts[at]) + np.flatnonzero(review_term[at] + window >= floor)

    equals = np.flatnonzero(totals >= floor)
    alarms = every.fp[flag_places(int(equals[0]))[0]]
    flag_term[: np.searchsorted(every.fp, alarms)] = -np.inf
    flag_term[np.searchsorted(every.fp, alarms, "right") :] = -np.inf
    totals = review_term[equals] + _window_maxima(flag_term, starts[equals], ends[equals])
    last = int(equals[totals >= floor][-1])
    return int(flag_places(last)[-1]), int(ends[last])


def _window_starts(every: Counts, ends: Places, limits: Sequence[Limit]) -> Places:
    if not limits:
        return np.zeros_like(ends)
    flagged, total = every.flagged, float(every[0].total)
    most = min(each.wanted * (1 if each.quantity == "reviewed" else total) for each in limits)
    return np.searchsorted(flagged, flagged[ends] - most - ROUNDING * total).clip(max=ends)


def _window_maxima(values: Floats, starts: Places, ends: Places) -> Floats:
    """The largest of `values[start : end + 1]` for each window, by doubling its reach."""
    if not starts.any():
        return np.maximum.accumulate(values[: ends[-1] + 1])[ends]
    # Only the windows' edges matter, so the values between them are merged first.
    if 8 * len(ends) < len(values):
        edges = np.union1d(starts, ends + 1)
        values = np.maximum.reduceat(values[: edges[-1]], edges[:-1])
        starts, ends = np.searchsorted(edges, starts), np.searchsorted(edges, ends + 1) - 1
    levels, found = np.log2(ends + 1 - starts).astype(np.int8), np.empty(len(ends))
    for level in range(levels.max() + 1):
        own, reach = np.flatnonzero(levels == level), 2**level
        found[own] = np.maximum(values[starts[own]], values[ends[own] + 1 - reach])
        values = np.maximum(values[:-reach], values[reach:])
    return found
