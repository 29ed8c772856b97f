"""Exact one-sided binomial bounds (Clopper and Pearson, 1934). Sizes may be fractional."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from .counts import Floats, ratio

_MOST_TERMS = 100_000
_MOST_CASES = 10**9


def upper_tail(hits: float, cases: float, share: float) -> float:
    """The chance of at least `hits` in `cases`, when the true share is `share`."""
    if hits <= 0 or share >= 1:
        return 1.0
    if share <= 0:
        return 0.0
    a, b = hits, cases - hits + 1
    if share > (a + 1) / (a + b + 2):
        return 1 - _incomplete_beta(b, a, 1 - share)
    return _incomplete_beta(a, b, share)


def lower_bound(hits: float, cases: float, confidence: float) -> float:
    """The true share is at least this, with that confidence."""
    low, high = 0.0, 1.0
    for _ in range(50 if hits > 0 else 0):
        middle = (low + high) / 2
        is_ruled_out = upper_tail(hits, cases, middle) <= 1 - confidence
        low, high = (middle, high) if is_ruled_out else (low, middle)
    return low


def shows_at_least(hits: Floats, cases: Floats, share: float, risk: float) -> NDArray[np.bool_]:
    """Where `lower_bound` at a confidence of 1 − `risk` reaches `share`.

    The tail lies between two normal tails (Zubkov and Serov, 2013), which settle nearly all.
    """
    if not 0 < share < 1:
        return np.asarray((cases > 0) & (share <= 0))
    bar = NormalDist().inv_cdf(1 - risk)
    shown = _deviation(np.maximum(hits - 1, 0), cases, share) > max(bar, 0) + 0.01
    for at in np.flatnonzero(~shown & (_deviation(hits, cases, share) > bar - 0.01)):
        shown[at] = upper_tail(float(hits[at]), float(cases[at]), share) <= risk
    return shown


def cases_to_show(seen: float, share: float, confidence: float) -> int | None:
    """How many cases show `share`, if they go as well as the share `seen`. None if none would."""
    if not share < seen <= 1:
        return None
    low, high = 0, _MOST_CASES
    while high - low > 1:
        middle = min((low + high) // 2, 2 * low + 1)
        is_enough = upper_tail(seen * middle, middle, share) <= 1 - confidence
        low, high = (low, middle) if is_enough else (middle, high)
    return high if high < _MOST_CASES else None


def _deviation(hits: Floats, cases: Floats, share: float) -> Floats:
    """The signed square root of the deviance."""
    with np.errstate(divide="ignore", invalid="ignore"):
        sides = [
            np.where(seen > 0, seen * np.log(ratio(seen, cases * due)), 0.0)
            for seen, due in ((hits, share), (cases - hits, 1 - share))
        ]
        root: Floats = np.sqrt(np.maximum(2 * (sides[0] + sides[1]), 0))
    return np.where(cases > 0, np.sign(hits - cases * share) * root, np.nan)


def _incomplete_beta(a: float, b: float, x: float) -> float:
    """By its continued fraction (DLMF 8.17.22), which is quick while x is under about the mean."""
    front = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    front += a * math.log(x) + b * math.log1p(-x)
    value, c, d = 1.0, 1.0, 0.0
    for term in range(1, _MOST_TERMS):
        m = term // 2
        top = -(a + m) * (a + b + m) if term % 2 else m * (b - m)
        step = top * x / ((a + term - 1) * (a + term))
        c, d = (1 + step / c) or 1e-300, 1 / ((1 + step * d) or 1e-300)
        value *= c * d
        if term % 2 and abs(c * d - 1) < 1e-15:
            break
    return math.exp(front) / a / value
