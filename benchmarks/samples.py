"""Estimates from 200 labels that `cutline.sample` picks, on seeded and simulated scores.

There are 20,000 cases. Negatives are N(0, 1) and positives N(2.5, 1), scored as probabilities.
Each sample is drawn from other cases, and is held to the results of all of those.
"""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import cutline
from benchmarks.measure import Result, seconds
from cutline import reading
from cutline.core import Analysis
from cutline.data.dataset import Dataset
from cutline.loading import new_table
from cutline.metrics import Floats, draw_sample, logistic, ratio
from cutline.reading.new_cases import read_new_cases
from cutline.settings import ReadingSettings, Settings
from tests.rig.simulated import simulated

CASES, LABELS, SAMPLES, _GAP = 20_000, 200, 500, 2.5
_SHOWN, _USUAL = ("recall", "precision", "f1", "roc_auc"), "3% positives"


def population(seed: int, rate: float = 0.03, blind: float = 0) -> tuple[Floats, Floats]:
    """The truth, and the log-odds. The model sees nothing in a `blind` share of the positives."""
    random = np.random.default_rng([1, seed])
    truth = random.random(CASES) < rate
    seen = random.normal(size=CASES) + _GAP * truth * (random.random(CASES) >= blind)
    return truth.astype(np.float64), _GAP * seen - _GAP**2 / 2 + np.log(rate / (1 - rate))


def _analysis(truth: Floats, scores: Floats, settings: Settings, weight: Floats | None) -> Analysis:
    rows = reading.from_arrays(truth, scores, ReadingSettings(positive="1"), weight=weight)
    return Analysis(Dataset.of(rows), settings)


def _estimates(
    name: str,
    score: Callable[[Floats], Floats] = logistic,
    cut: float = 0.5,
    labelled: int = LABELS,
    **cases: float,
) -> Iterator[Result]:
    found, plain, passes = np.empty((SAMPLES, len(_SHOWN), 4)), [], 0
    for seed in range(SAMPLES):
        truth, odds = population(seed, **cases)
        scores, settings = score(odds), Settings(threshold=cut)
        whole = _analysis(truth, scores, settings, None)
        true = np.array([whole.value(id) for id in _SHOWN], np.float64)
        places, weights = draw_sample(scores, LABELS, cut, seed)
        labels = np.where(np.arange(LABELS) < labelled, truth[places], np.nan)
        # The true recall just fails this limit, so it should be shown at most 1 time in 20.
        settings = settings.changed(min_recall=float(true[0]) + 1e-6, confidence=0.95)
        own = _analysis(labels, scores[places], settings, weights)
        for at, id in enumerate(_SHOWN):
            found[seed, at] = true[at], own.value(id), *own.intervals.bounds.get(id, (None, None))
        passes += own.checks[0].met
        plain.append(_random_estimates(truth, (scores >= cut).astype(np.float64), seed) - true[:2])
    true, values, low, high = found.transpose(2, 1, 0)
    for id, held, widths in zip(_SHOWN, (low <= true) & (true <= high), high - low, strict=True):
        detail = f"{100 * np.nanmean(widths):.0f} points wide"
        yield Result(f"{id}, {name}", 100 * held.mean(), "% coverage", at_least=90, detail=detail)
    yield Result(f"a false recall shown, {name}", 100 * passes / SAMPLES, "%", at_most=5)
    for at, least in enumerate((5, 15) if name == _USUAL else ()):
        errors, id = values[at] - true[at], _SHOWN[at]
        gain = np.nanmean(np.concatenate(plain)[:, at] ** 2) / np.mean(errors**2)
        yield Result(f"{id}'s squared error", gain, "times smaller than at random", at_least=least)
        yield Result(f"{id}'s bias", abs(100 * errors.mean()), "points", at_most=3)


def _random_estimates(truth: Floats, flagged: Floats, seed: int) -> Floats:
    """Of 20 random samples. NaN with no positive, or no flag, which counts in their favour."""
    places = np.random.default_rng(seed).integers(0, CASES, (20, LABELS))
    caught = (truth * flagged)[places].sum(1)
    return np.transpose([ratio(caught, each[places].sum(1)) for each in (truth, flagged)])


def _speed() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        path, (truth, scores) = Path(folder, "new.csv"), simulated(1_000_000)
        columns = {"id": np.arange(len(truth)), "score": scores.round(6)}
        pd.DataFrame(columns).to_csv(path, index=False)
        whole = seconds(lambda: cutline.sample(path, LABELS))
        read = seconds(lambda: read_new_cases(new_table(path, Settings()), ReadingSettings()))
        pandas = seconds(lambda: pd.read_csv(path))
    yield Result("Drawing from 1M rows", whole / read - 1, "times reading them", at_most=2)
    yield Result("Both together", whole / pandas, "times pandas' read_csv", detail=f"{whole:.2f} s")


def run() -> Iterator[Result]:
    yield from _estimates(_USUAL)
    yield from _estimates("overconfident scores", lambda odds: logistic(3 * odds + 3))
    yield from _estimates("raw margins", lambda odds: (odds + 3.5) / _GAP, cut=0.0)
    yield from _estimates("30% positives", rate=0.3)
    yield from _estimates("stopping at half", labelled=LABELS // 2)
    yield from _estimates("a model blind to a quarter of the positives", blind=0.25)
    yield from _speed()
