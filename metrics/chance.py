"""Whether chance could explain a gap between shares, when many gaps were looked at."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from .counts import Floats, ratio
from .intervals import Bounds, Z


def cases_behind(share: Floats, bounds: Bounds) -> Floats:
    """How many plain cases would give this share a Wilson interval that reaches as far.

    For counted rows that is their number; it carries weights and another prevalence as well.
    """
    end = np.where(share < 0.5, bounds[1], bounds[0])
    return ratio(Z**2 * end * (1 - end), (end - share) ** 2)


def shares_differ(
    a: Floats, cases_a: Floats, b: Floats, cases_b: Floats, looks: int
) -> NDArray[np.bool_]:
    """The likelihood-ratio test of two independent shares, at 5% over all the `looks`."""
    return gap_surprise(a, cases_a, b, cases_b) > surprise_needed(looks)


def gap_surprise(a: Floats, cases_a: Floats, b: Floats, cases_b: Floats) -> Floats:
    """That test's statistic."""
    pooled = ratio(a * cases_a + b * cases_b, cases_a + cases_b)
    return _surprise(a, cases_a, pooled) + _surprise(b, cases_b, pooled)


def share_strays(share: Floats, cases: Floats, expected: Floats, looks: int) -> NDArray[np.bool_]:
    """The same test, of one share against a stated one."""
    return _surprise(share, cases, expected) > surprise_needed(looks)


def surprise_needed(looks: float) -> float:
    """Bonferroni's: the more gaps are looked at, the wider one must be."""
    return NormalDist().inv_cdf(0.025 / looks) ** 2


def _surprise(share: Floats, cases: Floats, expected: Floats) -> Floats:
    # Yates's half a case keeps one stray case in a tiny group from passing for a pattern.
    half = ratio(0.5, cases)
    near = np.clip(expected, share - half, share + half)
    with np.errstate(divide="ignore", invalid="ignore"):
        sides = [
            np.where(seen == 0, 0.0, seen * np.log(seen / due))
            for seen, due in ((near, expected), (1 - near, 1 - expected))
        ]
        surprise: Floats = 2 * cases * (sides[0] + sides[1])
    return surprise
