"""How often each 95% interval holds the truth, on seeded and simulated scores.

Negatives score N(0, 1) and positives N(1.5, 1), and 1 case in 10 is positive, so every true value
is known exactly.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

import cutline
from benchmarks.measure import Result
from cutline.core import Analysis
from cutline.core.choosing import Rule
from cutline.core.tuning import recommendation_spread
from cutline.data.dataset import Dataset
from cutline.data.predictions import DatasetInfo
from cutline.metrics import METRICS, Counts, Params, Tally, row_sums
from cutline.settings import Settings

SIZES = (20, 1000)
FILES, TUNED_FILES = 2000, 300
GAP, RATE, _THRESHOLD = 1.5, 0.1, 1.0
_PARAMS = Params(beta=2, cost_fn=10, cost_fp=1)
_SETTINGS = Settings(threshold=_THRESHOLD, beta=2, cost_fn=10, cost_fp=1)
ABOUT = DatasetInfo(name="", rows=0, label="", scores=("score",), classes=("0", "1"), positive="1")
_DESIGNS = {"plain": None, "weighted": None, "1 in 500": 0.002}
TUNED_SIZES, _TUNED_RATE = (30, 100, 1000), 0.02
_RATES = ("recall", "precision")
_GOALS = {
    "best F1": Settings(best="f1"),
    "least cost": Settings(best="cost", cost_fn=50, cost_fp=1),
    "80% recall": Settings(best="precision", min_recall=0.8),
    "20% precision": Settings(best="recall", min_precision=0.2),
}
_below = np.vectorize(NormalDist().cdf)


def true_counts(thresholds: ArrayLike, rate: float, total: float) -> Counts:
    missed, cleared = _below(np.subtract(thresholds, GAP)), _below(thresholds)
    positives, negatives = rate * total, (1 - rate) * total
    return Counts.of(
        positives * (1 - missed), negatives * (1 - cleared), positives * missed, negatives * cleared
    )


def _file(
    random: np.random.Generator, positives: int, weighted: bool = False, rate: float = RATE
) -> Dataset:
    """A file with this many positives on average."""
    truth = random.random(round(positives / rate)) < rate
    scores = random.normal(size=len(truth)) + GAP * truth
    weight = random.lognormal(0, 0.5, len(truth)) if weighted else None
    return Dataset(ABOUT, tallies={"score": Tally.of(truth, scores, row_sums(weight))})


def fixed(design: str, positives: int, files: int = FILES) -> dict[str, float]:
    """Each metric's coverage at a fixed threshold, among the files that give it an interval."""
    random, prevalence = np.random.default_rng(positives), _DESIGNS[design]
    settings = _SETTINGS.changed(prevalence=prevalence, volume=1000)
    counts = true_counts(_THRESHOLD, prevalence or RATE, 1000)
    true = {id: float(each.formula(counts, _PARAMS)) for id, each in METRICS.items()}
    true["roc_auc"] = NormalDist().cdf(GAP / 2**0.5)
    held = defaultdict(list)
    for _ in range(files):
        analysis = Analysis(_file(random, positives, design == "weighted"), settings)
        for id, (low, high) in analysis.intervals.bounds.items():
            held[id].append(low <= true[id] <= high)
    return {id: float(np.mean(each)) for id, each in held.items()}


def tuned(goal: str, positives: int, files: int = TUNED_FILES) -> tuple[float, float, float]:
    """The coverage of the best threshold, then the mean estimated and the mean real optimism."""
    random, metric = np.random.default_rng(positives), METRICS[goal]
    sign = 1 if metric.better == "higher" else -1
    grid = np.linspace(-1, 4, 5001)
    best = grid[np.argmax(sign * metric.formula(true_counts(grid, RATE, 1000), _PARAMS))]
    settings = _SETTINGS.changed(threshold=None, best=goal, volume=1000)
    found = []
    for _ in range(files):
        analysis = Analysis(_file(random, positives), settings)
        spread = recommendation_spread(analysis)
        assert spread and spread.interval and spread.optimism is not None
        here = metric.formula(analysis.point.counts, _PARAMS)
        in_use = metric.formula(true_counts(spread.threshold, RATE, 1000), _PARAMS)
        held = spread.interval[0] <= best <= spread.interval[1]
        found.append((held, spread.optimism, sign * float(here - in_use)))
    coverage, estimated, real = np.mean(found, axis=0).tolist()
    return coverage, estimated, real


def widened(goal: str, positives: int, files: int = TUNED_FILES) -> dict[str, list[float]]:
    """At a tuned threshold: the coverage, that of a fixed one's interval, and their widths' ratio.

    Files in which no threshold meets the goal are left out.
    """
    random, found = np.random.default_rng(positives), defaultdict(list)
    for _ in range(files):
        analysis = Analysis(_file(random, positives, rate=_TUNED_RATE), _GOALS[goal])
        if analysis.goal_is_unmet:
            continue
        at = analysis.point.threshold
        both = analysis.intervals_at(at), analysis.under(Rule(at)).intervals_at(at)
        for id in _RATES:
            true = METRICS[id].formula(true_counts(at, _TUNED_RATE, 1), _PARAMS)
            (low, high), (plain_low, plain_high) = (each[id] for each in both)
            wider = (high - low) / (plain_high - plain_low)
            found[id].append((low <= true <= high, plain_low <= true <= plain_high, wider))
    return {id: np.mean(each, axis=0).tolist() for id, each in found.items()}


def in_large_clusters(clusters: int, shared: float, files: int = 1000) -> tuple[float, float]:
    """Recall's coverage, and its interval's mean width over the width that would just do.

    A cluster has about 200 cases, which share this much of their scores' variance.
    """
    random, found = np.random.default_rng(clusters), []
    true = 1 - NormalDist().cdf(_THRESHOLD - GAP)
    for _ in range(files):
        sizes = np.ceil(random.lognormal(np.log(200), 0.5, clusters)).astype(np.intp)
        cluster = np.arange(clusters).repeat(sizes)
        truth = random.random(len(cluster)) < 0.3
        common, own = random.normal(size=clusters)[cluster], random.normal(size=len(cluster))
        scores = GAP * truth + shared**0.5 * common + (1 - shared) ** 0.5 * own
        result = cutline.evaluate(truth, scores, cluster=cluster, threshold=_THRESHOLD)._analysis
        assert isinstance(result, Analysis)
        found.append((result.value("recall"), *result.intervals_at(_THRESHOLD)["recall"]))
    value, low, high = np.array(found, dtype=np.float64).T
    needed = 2 * np.quantile(abs(value - true), 0.95)
    return float(np.mean((low <= true) & (true <= high))), float(np.mean(high - low) / needed)


def at_tuned_thresholds() -> Iterator[Result]:
    for goal, positives in product(_GOALS, TUNED_SIZES):
        for id, (coverage, plain, wider) in widened(goal, positives).items():
            work, detail = f"{id} at {goal}, {positives:,} positives", f"unwidened {plain:.1%}"
            yield Result(work, 100 * coverage, "% covered", at_least=92, detail=detail)
            yield Result(work, wider, "times as wide", at_most=1.3)


def with_large_clusters() -> Iterator[Result]:
    for clusters, shared in product((10, 25), (0, 0.3)):
        coverage, wider = in_large_clusters(clusters, shared)
        work = f"recall, {clusters} large clusters that share {shared:.0%}"
        yield Result(work, 100 * coverage, "% covered", at_least=92)
        yield Result(work, wider, "times the width needed", at_most=1.5)


def run() -> Iterator[Result]:
    yield from at_tuned_thresholds()
    yield from with_large_clusters()
    for positives in SIZES:
        for design in _DESIGNS:
            for id, coverage in fixed(design, positives).items():
                least = 93 if positives == max(SIZES) else None
                work = f"{id}, {design}, {positives:,} positives"
                yield Result(work, 100 * coverage, "% covered", at_least=least)
        for goal in ("f1", "cost"):
            coverage, estimated, real = tuned(goal, positives)
            work = f"best {goal}, {positives:,} positives"
            yield Result(f"threshold for {work}", 100 * coverage, "% covered")
            detail = f"estimated {estimated:.3g}, real {real:.3g}"
            yield Result(f"optimism of {work}", estimated / real, "times the real", detail=detail)
