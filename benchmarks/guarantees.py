"""How often a sure limit breaks on new cases, what it wastes beside MAPIE, and clustered intervals.

Negatives score N(0, 1) and positives N(1.5, 1), and 1 case in 10 is positive, so the true value of
any threshold is known exactly.
"""

from collections import defaultdict
from collections.abc import Iterator
from statistics import NormalDist
from typing import Any

import numpy as np

import cutline
from benchmarks.coverage import ABOUT, GAP, RATE, true_counts
from benchmarks.measure import Result, seconds
from benchmarks.peers import run_peer
from cutline.core import Analysis
from cutline.core.limits import limits_of
from cutline.data.dataset import Dataset
from cutline.metrics import METRICS, Params, Tally
from cutline.settings import Settings
from tests.rig.simulated import simulated

SIZES, FILES, PEER_FILES, CLUSTERS = (50, 200, 2000), 1000, 100, 200
LIMITS: dict[str, dict[str, Any]] = {
    "recall": {"min_recall": 0.8, "best": "specificity"},
    "specificity": {"min_specificity": 0.9, "best": "recall"},
    "precision": {"min_precision": 0.5, "best": "recall"},
    "npv": {"min_npv": 0.97, "best": "specificity"},
    "workload": {"max_flagged": "10%", "best": "recall"},
}
# The log-odds of being positive are GAP × score + _LEVEL.
_LEVEL = float(np.log(RATE / (1 - RATE)) - GAP**2 / 2)


def _files(positives: int, files: int) -> Iterator[tuple[Any, Any]]:
    random = np.random.default_rng(positives)
    for _ in range(files):
        truth = random.random(round(positives / RATE)) < RATE
        yield truth, random.normal(size=len(truth)) + GAP * truth


def _sure(positives: int) -> dict[str, list[float | None]]:
    """Each limit's threshold in each file. None where there is none to be sure of."""
    found = defaultdict(list)
    for truth, scores in _files(positives, FILES):
        dataset = Dataset(ABOUT, tallies={"score": Tally.of(truth, scores)})
        for name, options in LIMITS.items():
            rule = Analysis(dataset, Settings(confidence=0.95, **options)).recommended_rule
            found[name].append(rule.threshold if rule else None)
    return found


def _true(metric: str, thresholds: list[float | None], otherwise: float) -> float:
    known = [otherwise if each is None else each for each in thresholds]
    return 100 * float(METRICS[metric].formula(true_counts(known, RATE, 1), Params()).mean())


def _limits(positives: int) -> Iterator[Result]:
    found = _sure(positives)
    allowed = 5 + 200 * (0.05 * 0.95 / FILES) ** 0.5
    for name, thresholds in found.items():
        (limit,) = limits_of(Settings(**LIMITS[name]))
        known = [each for each in thresholds if each is not None]
        broken = (~limit.met(true_counts(known, RATE, 1))).sum() if known else 0
        work, detail = f"{positives} positives, {name}", f"a threshold in {len(known) / FILES:.0%}"
        yield Result(work, 100 * broken / FILES, "% broken", at_most=allowed, detail=detail)

    truth, scores = map(np.array, zip(*_files(positives, PEER_FILES), strict=True))
    chance = 1 / (1 + np.exp(-(GAP * scores + _LEVEL)))
    peer = run_peer(
        "mapie_thresholds.py", ["mapie"], truth=truth, chance=chance, recall=0.8, precision=0.5
    )
    for name, metric, otherwise in (("recall", "fpr", -99), ("precision", "recall", 99)):
        cuts = [
            p if p is None else (np.log(max(p, 1e-300) / (1 - p)) - _LEVEL) / GAP
            for p in peer[name]
        ]
        ours, theirs = (_true(metric, each, otherwise) for each in (found[name][:PEER_FILES], cuts))
        shares = [
            np.mean([t is not None for t in each]) for each in (found[name][:PEER_FILES], cuts)
        ]
        yield Result(
            f"{positives} positives, sure {name}: true {metric}",
            ours,
            "%",
            at_least=theirs if metric == "recall" else None,
            at_most=theirs if metric == "fpr" else None,
            detail=f"the target is MAPIE's; a threshold in {shares[0]:.0%} against {shares[1]:.0%}",
        )


def _clustered() -> Iterator[Result]:
    """One to eight rows a cluster, which share half of the scores' variance and their risk."""
    random, held = np.random.default_rng(0), defaultdict(list)
    counts = true_counts(1.0, 0.3, 1)
    true = {
        id: float(METRICS[id].formula(counts, Params()))
        for id in ("recall", "precision", "specificity", "f1")
    }
    true["roc_auc"] = NormalDist().cdf(GAP / 2**0.5)
    for _ in range(FILES):
        cluster = np.arange(CLUSTERS).repeat(random.integers(1, 9, CLUSTERS))
        truth = random.random(len(cluster)) < random.beta(0.6, 1.4, CLUSTERS)[cluster]
        noise = random.normal(size=CLUSTERS)[cluster] + random.normal(size=len(cluster))
        result = cutline.evaluate(truth, GAP * truth + noise / 2**0.5, cluster=cluster, threshold=1)
        bounds = result._analysis.intervals.bounds
        for id, value in true.items():
            held[id].append(bounds[id][0] <= value <= bounds[id][1])
    for id, each in held.items():
        yield Result(f"{CLUSTERS} clusters, {id}", 100 * float(np.mean(each)), "% covered", 92, 97)


def _speed() -> Iterator[Result]:
    for share in (0.01, 0.5):
        data = simulated(10**6, share)

        def choosing(**options: Any) -> float:
            return seconds(lambda: cutline.evaluate(*data, **options))  # noqa: B023

        precise = {"min_precision": 0.2 + share, "best": "recall"}
        for name, limit in {"recall": LIMITS["recall"], "precision": precise}.items():
            slower = choosing(confidence=0.95, **limit) / choosing(**limit)
            yield Result(
                f"1M rows, {share:.0%} positive, sure {name}",
                slower,
                "times a plain one",
                at_most=2,
            )
        costs: dict[str, Any] = {"best": "cost", "cost_fn": 500, "cost_fp": 90}
        slower = choosing(cost_review=10, max_reviewed="2%", **costs) / choosing(**costs)
        yield Result(
            f"1M rows, {share:.0%} positive, two thresholds", slower, "times one", at_most=5
        )


def run() -> Iterator[Result]:
    yield from _speed()
    for positives in SIZES:
        yield from _limits(positives)
    yield from _clustered()
