"""Which cases to label: a sample by strata of score, with known weights.

The design uses only the order of the scores, so their unit and calibration cannot bias an estimate.
"""

import numpy as np
from numpy.typing import NDArray

from .counts import Floats

STRATA = 12
_STEEPNESS = 1.9
"""How fast the odds of a positive are taken to fall with rank. Typical of a good model."""
_EVEN, _FLAGGED = 0.03, 0.14
"""The shares of the labels that are spread over all cases, and over the flagged ones."""
_ANY_SHARE = (0.01, 0.05, 0.25)
"""The shares flagged to plan for, when nothing tells."""
_GRID = 2000


def draw_sample(
    scores: Floats, size: int, threshold: float | None = None, seed: int = 0
) -> tuple[NDArray[np.intp], Floats]:
    """The places of the cases to label, and how many cases each stands for.

    Higher scores mean positive, and NaN is a stratum of its own. The order is random and spreads
    each stratum evenly, so the first cases are a sample too. From twice `STRATA` cases on, a larger
    sample with the same seed begins with the smaller one.
    """
    size, is_missing = min(size, len(scores)), np.isnan(scores)
    known = np.sort(scores[~is_missing])
    starts, shares = _strata(known, threshold, min(STRATA, max(size // 2, 1)))
    codes = np.zeros(len(scores), np.int8)
    for start in starts:
        codes += (scores >= start).view(np.int8)
    if is_missing.any() and size > len(shares):
        codes[is_missing], shares = len(shares), np.append(shares, is_missing.mean())
    places, turns, sizes = [], [], []
    for code, share in enumerate(shares):
        picking, spacing = np.random.default_rng([seed, code]).spawn(2)
        sizes.append(len(own := np.flatnonzero(codes == code)))
        picking.shuffle(own)
        places.append(own := own[:size])
        # Every stratum has its first turn before any has a second.
        later = np.arange(len(own))
        turns.append((later + spacing.random(len(own))) / np.where(later, share, 1))
    chosen = np.concatenate(places)[np.argsort(np.concatenate(turns), kind="stable")[:size]]
    drawn = codes[chosen]
    return chosen, np.array(sizes)[drawn] / np.bincount(drawn)[drawn]


def _strata(known: Floats, threshold: float | None, count: int) -> tuple[Floats, Floats]:
    """The lowest score of each stratum but the first, and each one's share of the labels.

    The shares are about equal, and no stratum splits a tie or lies across the threshold.
    """
    total = len(known)
    if not total:
        return np.zeros(0), np.ones(1)
    is_probability = known[0] >= 0 and known[-1] <= 1
    cut = 0.5 if threshold is None and is_probability else threshold
    below = 0 if cut is None else int(np.searchsorted(known, cut))
    flagged = 1 - below / total
    # Ranks from the bottom, closer together towards either end.
    ranks = (1 - np.cos(np.linspace(0, np.pi, _GRID))) / 2
    plans = (min(max(flagged, 0.01), 0.99),) if 0 < below < total else _ANY_SHARE
    wanted = np.append(0, np.cumsum(np.mean([_labels_by_rank(ranks, x) for x in plans], axis=0)))
    steps = np.linspace(0, 1, count + 1)[1:-1]
    edges = np.minimum(np.interp(steps, wanted, ranks) * total, total - 1).astype(np.intp)
    if 0 < below < total and len(edges):
        edges[np.abs(steps - np.interp(1 - flagged, ranks, wanted)).argmin()] = below
    edges = np.setdiff1d(np.searchsorted(known, known[edges]), 0)
    return known[edges], np.diff(np.interp([0, *edges / total, 1], ranks, wanted))


def _labels_by_rank(ranks: Floats, flagged: float) -> Floats:
    """Neyman's allocation for a typical model that flags this share, mixed with even shares."""
    middles, widths = (ranks[1:] + ranks[:-1]) / 2, np.diff(ranks)
    odds = (middles / (1 - middles) * flagged / (1 - flagged)) ** _STEEPNESS
    parts = {
        1 - _EVEN - _FLAGGED: widths * np.sqrt(odds) / (1 + odds),
        _FLAGGED: widths * (ranks[1:] > 1 - flagged),
        _EVEN: widths,
    }
    return np.asarray(sum(share * each / each.sum() for share, each in parts.items()))
