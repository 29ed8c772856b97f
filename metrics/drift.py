"""Chances for cases whose truth is not yet known, and work that must fit into each day."""

import numpy as np

from .counts import Floats, ratio
from .pairs import Places


def isotonic(hits: Floats, cases: Floats) -> Floats:
    """The rising shares that best fit each bin's, by pooling neighbours that fall."""
    pools: list[list[float]] = []
    for pool in zip(hits.tolist(), cases.tolist(), [1.0] * len(hits), strict=True):
        pools.append(list(pool))
        while pools[1:] and pools[-2][0] * pools[-1][1] >= pools[-1][0] * pools[-2][1]:
            pools[-2:] = [[a + b for a, b in zip(*pools[-2:], strict=True)]]
    pooled_hits, pooled_cases, bins = np.transpose(pools)
    return np.repeat(ratio(pooled_hits, pooled_cases), bins.astype(np.intp))


def earliest_starts(
    places: Places, days: Places, cases: Floats, most: float, spare_days: int, size: int
) -> Places:
    """For each end, the first start such that at most `spare_days` days have over `most` cases.

    A row is inside when its place is after the start and no later than the end.
    """
    order = np.argsort(places, kind="stable")
    rows = list(zip(*(each[order].tolist() for each in (places, days, cases)), strict=True))
    load = [0.0] * (int(days.max(initial=0)) + 1)
    starts, first, over = np.zeros(size, dtype=np.intp), 0, 0
    for place, day, count in rows:
        over += load[day] <= most < load[day] + count
        load[day] += count
        while over > spare_days:
            starts[place], old_day, old_count = rows[first]
            over -= load[old_day] - old_count <= most < load[old_day]
            load[old_day] -= old_count
            first += 1
    return np.maximum.accumulate(starts)
