"""The values of one or two columns among which mistakes are commoner than chance explains."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from .chance import gap_surprise
from .counts import Floats, ratio

Codes = NDArray[np.int16]
MOST_PAIRED = 30
_TESTED_EXACTLY = 20


@dataclass(frozen=True, eq=False)
class Feature:
    """A column's codes. `spans` are the runs of codes to try, each from a first to a last."""

    codes: Codes
    size: int
    spans: NDArray[np.intp]


@dataclass(frozen=True)
class Spot:
    """For each of one or two features, its place and the place of one of its spans."""

    parts: tuple[tuple[int, int], ...]
    log_p: float

    def holds(self, features: Sequence[Feature]) -> NDArray[np.bool_]:
        inside = np.ones(len(features[0].codes), dtype=np.bool_)
        for at, span in self.parts:
            first, last = features[at].spans[span]
            inside &= (features[at].codes >= first) & (features[at].codes <= last)
        return inside


def looks(features: Sequence[Feature]) -> int:
    """Every span and every pair of spans, whether or not the search comes to try it."""
    sizes = [len(each.spans) for each in features]
    return sum(sizes) + (sum(sizes) ** 2 - sum(each**2 for each in sizes)) // 2


def weak_spots(
    features: Sequence[Feature], is_wrong: NDArray[np.bool_], cases: Floats, risk: float
) -> Iterator[Spot]:
    """The strongest first. Each is sought among the rows outside the earlier ones."""
    bar, cases = math.log(risk / max(looks(features), 1)), cases.copy()
    while features and (spot := _strongest(features, is_wrong, cases)) and spot.log_p <= bar:
        yield (spot := _simplest(spot, features, is_wrong, cases, bar))
        cases[spot.holds(features)] = 0


def log_tail(wrong: float, size: float, all_wrong: float, total: float) -> float:
    """The log chance that so many cases, drawn at random, hold at least this many mistakes."""
    k, n, big_k, big_n = (round(each) for each in (wrong, size, all_wrong, total))
    if k * big_n <= n * big_k:
        return 0.0

    def log_ways(of: int, taken: int) -> float:
        return math.lgamma(of + 1) - math.lgamma(taken + 1) - math.lgamma(of - taken + 1)

    first = log_ways(big_k, k) + log_ways(big_n - big_k, n - k) - log_ways(big_n, n)
    # Past the mean each term is smaller than the last, and soon negligible.
    j = np.arange(k, min(n, big_k, k + 100 + 10 * math.isqrt(n)), dtype=np.float64)
    steps = (big_k - j) * (n - j) / ((j + 1) * (big_n - big_k - n + j + 1))
    return first + math.log1p(np.cumprod(steps).sum())


def _strongest(
    features: Sequence[Feature], is_wrong: NDArray[np.bool_], cases: Floats
) -> Spot | None:
    wrong_rows, total = np.flatnonzero(is_wrong), float(cases.sum())
    wrong_cases = cases[wrong_rows]
    all_wrong, found = float(wrong_cases.sum()), []
    # Counting is quicker than adding up ones.
    masses = (None, None) if (cases == 1).all() else (cases, wrong_cases)
    covers = [
        (each.spans[:, :1] <= np.arange(each.size)) & (np.arange(each.size) <= each.spans[:, 1:])
        for each in features
    ]

    def best_of(*places: int) -> float:
        codes, shape = features[places[0]].codes, [features[each].size for each in places]
        if places[1:]:
            codes = codes * np.int16(shape[1]) + features[places[1]].codes
        size, wrong = (
            covers[places[0]]
            @ np.bincount(own, mass, math.prod(shape)).astype(float).reshape(shape)
            for own, mass in zip((codes, codes[wrong_rows]), masses, strict=True)
        )
        if places[1:]:
            size, wrong = size @ covers[places[1]].T, wrong @ covers[places[1]].T
        inside, outside = ratio(wrong, size), ratio(all_wrong - wrong, total - size)
        surprise = np.where(inside > outside, gap_surprise(inside, size, outside, total - size), 0)
        at = np.unravel_index(np.nan_to_num(surprise).argmax(), surprise.shape)
        parts = tuple(zip(places, map(int, at), strict=True))
        found.append((float(np.nan_to_num(surprise[at])), parts, wrong[at], size[at]))
        return found[-1][0]

    alone = np.array([best_of(each) for each in range(len(features))])
    for pair in combinations(sorted(np.argsort(-alone)[:MOST_PAIRED].tolist()), 2):
        best_of(*pair)
    found.sort(key=lambda each: -each[0])
    spots = [Spot(p, log_tail(k, n, all_wrong, total)) for _, p, k, n in found[:_TESTED_EXACTLY]]
    return min(spots, key=lambda each: (each.log_p, len(each.parts)), default=None)


def _simplest(
    spot: Spot, features: Sequence[Feature], is_wrong: NDArray[np.bool_], cases: Floats, bar: float
) -> Spot:
    """One of a pair's two parts, when the other adds no more than luck would."""
    inside, wrong = spot.holds(features), cases * is_wrong
    for part, other in zip(spot.parts, spot.parts[::-1], strict=True) if spot.parts[1:] else ():
        wider = Spot((part,), 0).holds(features)
        sums = (float(wrong @ wider), float(cases @ wider))
        adds = log_tail(float(wrong @ inside), float(cases @ inside), *sums)
        alone = log_tail(*sums, wrong.sum(), cases.sum())
        if alone <= bar and adds > math.log(0.05 / len(features[other[0]].spans) / len(features)):
            return Spot((part,), alone)
    return spot
