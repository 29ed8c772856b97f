"""Labels that depend on the score, and labels missing at random, on seeded and simulated scores.

The scores are those of `coverage`. Every case at or above the threshold has a label, and so does a
random 5% of the others.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from benchmarks.coverage import GAP, RATE, true_counts
from benchmarks.measure import Result
from cutline import reading
from cutline.core import Analysis
from cutline.data.dataset import Dataset
from cutline.metrics import METRICS, Floats, Params
from cutline.settings import ReadingSettings, Settings

FILES, _AUDIT = 400, 0.05
_RATES = ("recall", "precision")


def _cases(random: np.random.Generator, size: int) -> tuple[Floats, Floats]:
    truth = random.random(size) < RATE
    return truth.astype(np.float64), random.normal(size=size) + GAP * truth


def _read(truth: Floats, scores: Floats) -> Dataset:
    return Dataset.of(reading.from_arrays(truth, scores, ReadingSettings(positive="1")))


def _coverage(size: int, threshold: float) -> Iterator[Result]:
    random, held = np.random.default_rng(size), dict.fromkeys(_RATES, 0)
    true = true_counts(threshold, RATE, 1)
    for _ in range(FILES):
        truth, scores = _cases(random, size)
        truth[(scores < threshold) & (random.random(size) >= _AUDIT)] = np.nan
        bounds = Analysis(_read(truth, scores), Settings(threshold=threshold)).intervals.bounds
        for id in _RATES:
            low, high = bounds.get(id, (np.nan, np.nan))
            held[id] += bool(low <= METRICS[id].formula(true, Params()) <= high)
    for id, count in held.items():
        work = f"{id} with a 5% audit, {size:,} cases, true recall {float(true.tp / RATE):.0%}"
        yield Result(work, 100 * count / FILES, "% coverage", at_least=92)


def _false_alarms(size: int) -> Result:
    random, fired = np.random.default_rng(size), 0
    for _ in range(FILES):
        truth, scores = _cases(random, size)
        is_missing = random.random(size) < random.uniform(0.05, 0.8)
        # Two cases keep their labels, so that there are always two classes.
        truth[is_missing], truth[:2] = np.nan, (0, 1)
        fired += _read(truth, scores).countable().strata is not None
    name = f"files scaled though labels were missing at random, {size:,} cases"
    return Result(name, 100 * fired / FILES, "%", at_most=2)


def run() -> Iterator[Result]:
    for size, threshold in product((1000, 10_000), (0.5, 1.5)):
        yield from _coverage(size, threshold)
    yield from map(_false_alarms, (30, 300, 3000, 30_000))
