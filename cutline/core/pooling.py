"""Choosing the stops of a pooled dataset: those that leave a few cases between any two."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from cutline.core import Analysis, analyse
from cutline.core.choosing import Rule, slider_stops
from cutline.core.slices import Slice
from cutline.data.dataset import Dataset
from cutline.data.pooled import FEWEST, Pooled, Pools
from cutline.metrics import COUNT, Floats, Sweep
from cutline.registry import Hook
from cutline.settings import Settings

_MOST_ROUND = 200
WANTED = Hook[Callable[[Analysis], list[float]]]("measure", "exact_thresholds")
"""The thresholds that a feature's results rest on, which are kept as stops if they can be."""


def pooled(dataset: Dataset, settings: Settings) -> Dataset:
    """For readers who may not see the rows. The settings' own thresholds stay exact."""
    if isinstance(dataset, Pooled):
        return dataset
    targets = analyse(dataset, settings)
    if targets.only:
        return _two_classes(targets.only)
    found = Pooled(dataset, {})
    found.labels = {name: _two_classes(targets.each[name]) for name in dataset.labels}
    return found


def _two_classes(analysis: Analysis) -> Pooled:
    models = analysis.models
    stops = {name: _stops(each) for name, each in models.items()}

    def pool(dataset: Dataset) -> Pooled:
        lower = {name: each.slice.lower_is_positive for name, each in models.items()}
        return Pooled(dataset, {n: Pools(dataset.tally(n), stops[n], lower[n]) for n in models})

    found = pool(analysis.dataset)
    found.tuning = found.tuning and pool(found.tuning)
    return found


def _stops(analysis: Analysis) -> Floats:
    every = slider_stops(analysis.whole)
    if analysis.dataset.tuning:
        every = np.union1d(every, slider_stops(analysis.tuning))
    low, high = every[[0, -1]].tolist()
    exact = [low, high, *_thresholds(analysis.rule, analysis.today_rule, *analysis.pinned.values())]
    # Those that a result rests on come first, and then those that a reader is likeliest to type.
    others = _thresholds(analysis.default_rule)
    others += [each for wanted in WANTED.each() for each in wanted(analysis)]
    others += analysis.best_f.values()
    others += sorted([*every.tolist(), *_round_numbers(low, high)], key=_digits)

    def usable(thresholds: Iterable[float]) -> list[float]:
        sweep = analysis.whole.sweep
        inside = [sweep.sign * each for each in thresholds if low <= each <= high]
        return list((sweep.sign * sweep.oriented.kept(inside) + 0.0).tolist())

    return _spaced(usable(exact), usable(others), {analysis.slice, analysis.tuning})


def _spaced(exact: Sequence[float], others: Sequence[float], parts: Iterable[Slice]) -> Floats:
    """With each of the `others` in turn, unless a part has too few cases on either side of it."""
    every = np.union1d(exact, others)
    sweeps = (Sweep(each.tally.weighing(COUNT), each.lower_is_positive) for each in parts)
    flagged = [each.counts(every).flagged.tolist() for each in sweeps]
    kept = sorted(set(np.searchsorted(every, exact).tolist()))
    for place in np.searchsorted(every, others).tolist():
        at = bisect_left(kept, place)
        beside = kept[max(at - 1, 0) : at + 1]
        if all(abs(own[place] - own[other]) >= FEWEST for own in flagged for other in beside):
            kept.insert(at, place)
    return np.asarray(every[kept])


def _thresholds(*rules: Rule | None) -> list[float]:
    return [at for each in rules if each for at in (each.threshold, each.review) if at is not None]


def _round_numbers(low: float, high: float) -> list[float]:
    if (step := high / _MOST_ROUND - low / _MOST_ROUND) < 1e-300:
        return []
    power = math.ceil(math.log10(step))
    first, last = math.ceil(low / 10.0**power), math.floor(high / 10.0**power)
    return [float(f"{each}e{power}") for each in range(first, last + 1)]


def _digits(threshold: float) -> int:
    return np.format_float_scientific(abs(threshold), trim="-").index("e")
