"""The assumptions, and how much they matter, in words."""

import math
from collections.abc import Callable

from cutline.core import Analysis
from cutline.features.what_if.measure import NEAR, leeway

PRICES = {
    "value_tp": "a catch earns",
    "cost_flag": "a flag costs",
    "cost_fn": "a miss costs",
    "cost_fp": "a false alarm costs",
}


def how_far(analysis: Analysis, threshold: float, subject: str) -> str:
    """Such as "It stays within 5% of the best while a miss costs between €310 and €820."."""
    if (found := leeway(analysis, threshold)) is None:
        return ""
    now, money = getattr(analysis.params, found.price), analysis.words.money
    low, high = _inwards(found.low, now, math.ceil), _inwards(found.high, now, math.floor)
    start, price = f"{subject} stays within {NEAR:.0%} of the best", PRICES[found.price]
    if math.isinf(high):
        return (
            f"{start} while {price} at least {money(low)}."
            if low
            else f"{start}, whatever {price}."
        )
    span = f"between {money(low)} and {money(high)}" if low else f"at most {money(high)}"
    return f"{start} while {price} {span}."


def _inwards(end: float, now: float, rounded: Callable[[float], int]) -> float:
    """Two digits, or the price itself where those would pass it."""
    if not 0 < end < math.inf:
        return end
    step = 10.0 ** (math.floor(math.log10(end)) - 1)
    near = float(f"{rounded(end / step) * step:.2g}")
    return sorted((end, near, now))[1]
