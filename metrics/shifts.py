"""Where in a run of periods a share moved beyond chance, and in what shape."""

from dataclasses import dataclass

import numpy as np

from .chance import gap_surprise, surprise_needed
from .counts import Floats, ratio
from .pairs import Places

_MOST_LENGTHS = 12
_SHORTEST_SLOPE = 3
_CLEARLY_BETTER = 2
"""What a slope's chi-square must gain on a step's: Akaike's price for one more parameter."""


@dataclass(frozen=True)
class Shift:
    """From the period `start` up to, but not including, `stop`."""

    start: int
    stop: int
    surprise: float


def fall_surprise(hits: Floats, cases: Floats, later_hits: Floats, later_cases: Floats) -> Floats:
    """The likelihood-ratio statistic where the later share is the lower, and otherwise 0."""
    first, later = ratio(hits, cases).clip(0, 1), ratio(later_hits, later_cases).clip(0, 1)
    surprise = gap_surprise(first, cases, later, later_cases)
    return np.nan_to_num(np.where(later < first, surprise, 0))


def lasting_fall(hits: Floats, cases: Floats, looks: float) -> Shift | None:
    """The best cut with a lower share after it. The chance of a false one is 2.5% / `looks`."""
    surprise = _cuts(hits, cases)
    if not surprise.any() or surprise.max() <= surprise_needed(looks * _count(cases)):
        return None
    return Shift(int(surprise.argmax()) + 1, len(cases), float(surprise.max()))


def ended_fall(hits: Floats, cases: Floats, looks: float) -> Shift | None:
    """The best run of periods that is lower than those on both sides, at the same chance."""
    known = np.flatnonzero(cases > 0)
    if len(known) < 3:
        return None
    sums = np.pad(np.cumsum([hits[known], cases[known]], axis=1), ((0, 0), (1, 0)))
    starts, stops = np.add(np.triu_indices(len(known) - 1, 1), 1)
    before, inside = sums[:, starts], sums[:, stops] - sums[:, starts]
    after = sums[:, -1:] - sums[:, stops]
    surprise = fall_surprise(*(before + after), *inside)
    needed = surprise_needed(looks * len(starts))
    if surprise.max() <= needed:
        return None
    # Both the fall and the recovery must show, or a plain step would pass.
    weaker = np.minimum(fall_surprise(*before, *inside), fall_surprise(*after, *inside))
    step = max(_cuts(hits, cases).max(), _cuts(cases - hits, cases).max())
    surprise *= weaker > np.where(surprise > step, surprise_needed(len(known) / 4), needed)
    if surprise[at := surprise.argmax()] <= needed:
        return None
    return Shift(int(known[starts[at]]), int(known[stops[at] - 1]) + 1, float(surprise[at]))


def slope_start(hits: Floats, cases: Floats) -> int | None:
    """Where a falling share left its level, if a slope fits it clearly better than a step.

    A slope may level off again. One of two periods is a step in the middle of a period.
    """
    places, share = np.arange(len(cases)), hits.sum() / cases.sum()
    earlier = np.cumsum(cases) - cases
    starts, fits = np.flatnonzero((earlier > 0) & (cases > 0)), {}
    for length in _lengths(len(cases)).tolist():
        fallen = ((places - starts[:, None] + 1) / length).clip(0, 1)
        fallen -= (fallen @ cases / cases.sum())[:, None]
        # Cochran and Armitage's test for a trend.
        fit = ratio((fallen @ hits).clip(max=0) ** 2, share * (1 - share) * fallen**2 @ cases)
        fit = np.nan_to_num(fit)
        fits[length] = (fit.max(), int(starts[fit.argmax()]))
    step = max(fit for length, (fit, _) in fits.items() if length < _SHORTEST_SLOPE)
    best, start = max(fits.values())
    return start if best > step + _CLEARLY_BETTER else None


def likeliest_to_fall(hits: Floats, cases: Floats, most: int) -> Places:
    """Of many rows of periods, those with the deepest dips by a quick normal approximation."""
    total = cases.sum(axis=1, keepdims=True)
    share = ratio(hits.sum(axis=1, keepdims=True), total)
    short, seen = (np.cumsum(each, axis=1) for each in (share * cases - hits, cases))
    deepest, size = np.zeros(len(cases)), cases.shape[1]
    for length in _lengths(size).tolist():
        stops = np.minimum(np.arange(size) + length, size - 1)
        gap, inside = (short[:, stops] - short - 0.5).clip(0), seen[:, stops] - seen
        dips = ratio(gap**2 * total, share * (1 - share) * inside * (total - inside))
        deepest = np.maximum(deepest, np.nan_to_num(dips, posinf=0).max(axis=1))
    return np.argsort(-deepest, kind="stable")[:most]


def confined_surprise(group: Floats, rest: Floats, looks: int) -> Floats:
    """The evidence for a group's fall, or 0 unless the rest were spared.

    Each holds hits and cases before the fall, and then during it, along its first axis.
    """
    own, others = fall_surprise(*group), fall_surprise(*rest)
    drop, other_drop = (ratio(*each[:2]) - ratio(*each[2:]) for each in (group, rest))
    is_spared = other_drop < drop * np.where(others > surprise_needed(1), 0.2, 0.5)
    # On the arcsine scale a share's variance is 1 / cases, whatever the share.
    hits, cases = (np.concatenate([group[at::2], rest[at::2]]) for at in (0, 1))
    a, b, c, d = 2 * np.arcsin(np.sqrt(ratio(hits, cases).clip(0, 1)))
    differs = ratio((a - b - c + d).clip(0) ** 2, ratio(1, cases).sum(axis=0))
    return np.where(is_spared & (np.minimum(own, differs) > surprise_needed(looks)), own, 0)


def _cuts(hits: Floats, cases: Floats) -> Floats:
    """For each period but the first, the evidence that a fall began in it."""
    earlier = (np.cumsum(each)[:-1] for each in (hits, cases))
    later = (np.cumsum(each[::-1])[-2::-1] for each in (hits, cases))
    return np.asarray(fall_surprise(*earlier, *later) * (cases[1:] > 0))


def _count(cases: Floats) -> int:
    return int(np.count_nonzero(cases)) - 1


def _lengths(periods: int) -> Places:
    return np.union1d([1, 2], np.geomspace(1, periods, _MOST_LENGTHS).round()).astype(np.intp)
