"""Where a rate steps up or down along an ordered list, such as the share labelled by score."""

import math

import numpy as np
from numpy.typing import NDArray

from .counts import Floats

_MOST_STEPS = 11


def rate_steps(hits: Floats, totals: Floats) -> NDArray[np.intp]:
    """The places at which a new rate begins, found by binary segmentation.

    A step is kept if its likelihood ratio passes a bar that a steady rate passes, somewhere in
    the list, about once in 50. The bar rises slowly with the number of cases.
    """
    steps: list[int] = []
    waiting = [(0, len(totals))]
    while waiting and len(steps) < _MOST_STEPS:
        start, end = waiting.pop(0)
        if (at := _best_step(hits[start:end], totals[start:end])) is not None:
            steps.append(start + at)
            waiting += [(start, start + at), (start + at, end)]
    return np.array(sorted(steps), dtype=np.intp)


def _best_step(hits: Floats, totals: Floats) -> int | None:
    hit, seen = np.cumsum(hits), np.cumsum(totals)
    if len(totals) < 2 or not 0 < hit[-1] < seen[-1]:
        return None
    apart = _fit(hit[:-1], seen[:-1]) + _fit(hit[-1] - hit[:-1], seen[-1] - seen[:-1])
    at = int(np.argmax(apart))
    gain = 2 * float(apart[at] - _fit(hit[-1:], seen[-1:])[0])
    return at + 1 if gain > 9.5 + 2.2 * math.log(math.log(seen[-1] + 1)) else None


def _fit(hits: Floats, totals: Floats) -> Floats:
    """The binomial log-likelihood at the observed rate."""

    def term(count: Floats) -> Floats:
        return count * np.log(np.maximum(count, 1e-300))

    return term(hits) + term(totals - hits) - term(totals)
