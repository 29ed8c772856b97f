"""The sweep, AUC, average precision and best F1, beside scikit-learn, rapidstats and one sort."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import cutline
from benchmarks.measure import Result, seconds
from cutline.metrics import sweep
from tests.rig.simulated import simulated

# The share of positives, and how many times faster than scikit-learn and rapidstats we aim to be.
TARGETS = {0.01: (15, 2), 0.5: (10, 1.5)}
WHOLE_RESULT_TARGETS = {0.01: 10, 0.5: 7}
WEIGHTED_TARGET = 4


def ours(truth: Any, score: Any, weight: Any = None) -> tuple[float | None, ...]:
    swept = sweep(truth, score, weight)
    best = swept.best("f1")
    return swept.roc_auc, swept.average_precision, 2 * best.tp / (2 * best.tp + best.fp + best.fn)


def scikit_learn(truth: Any, score: Any, weight: Any = None) -> tuple[float, ...]:
    from sklearn import metrics

    metrics.roc_curve(truth, score, sample_weight=weight)
    precision, recall, _ = metrics.precision_recall_curve(truth, score, sample_weight=weight)
    return (
        metrics.roc_auc_score(truth, score, sample_weight=weight),
        metrics.average_precision_score(truth, score, sample_weight=weight),
        np.max(2 * precision * recall / (precision + recall).clip(1e-300)),
    )


def rapid(truth: Any, score: Any) -> tuple[float, ...]:
    from rapidstats import metrics

    return metrics.roc_auc(truth, score), metrics.average_precision(truth, score)


def _beside(work: str, peer: Any, data: tuple[Any, ...], own: float, target: float) -> Result:
    answers: list[tuple[float, ...]] = []
    repeats = 2 if len(data[0]) <= 10**6 else 1
    theirs = seconds(lambda: answers.append(peer(*data)), repeats)
    found: Any = ours(*data)[: len(answers[0])]
    if not np.allclose(found, answers[0], rtol=1e-6):
        raise AssertionError(f"{work}: we give {found}, and they give {answers[0]}.")
    detail = f"{own:.3f} s against {theirs:.3f} s"
    return Result(work, theirs / own, "times faster", at_least=target, detail=detail)


def _whole_result(work: str, truth: Any, score: Any, target: float) -> Result:
    from sklearn import metrics

    def four_calls() -> None:
        metrics.roc_curve(truth, score)
        metrics.roc_auc_score(truth, score)
        metrics.average_precision_score(truth, score)
        metrics.confusion_matrix(truth, score >= 0.5)

    own, theirs = (
        seconds(lambda: cutline.evaluate(truth, score).to_dict(), 5),
        seconds(four_calls, 3),
    )
    work, detail = f"{work}, evaluate beside scikit-learn", f"{own:.3f} s against {theirs:.3f} s"
    return Result(work, theirs / own, "times faster", at_least=target, detail=detail)


def run() -> Iterator[Result]:
    for warm in (ours, scikit_learn, rapid):
        warm(*simulated(1000, 0.5))
    for rows in (10**6, 10**7):
        weight = np.random.default_rng(1).exponential(size=rows)
        for share, (to_scikit, to_rapid) in TARGETS.items():
            data = simulated(rows, share)
            work, repeats = (
                f"{rows // 10**6}M rows, {share:.0%} positive",
                5 if rows == 10**6 else 2,
            )
            own = seconds(partial(ours, *data), repeats)
            yield _beside(f"{work}, beside scikit-learn", scikit_learn, data, own, to_scikit)
            yield _beside(f"{work}, beside rapidstats", rapid, data, own, to_rapid)
            if rows == 10**6:
                yield _whole_result(work, *data, WHOLE_RESULT_TARGETS[share])
            floor = seconds(partial(np.sort, data[1]), repeats)
            yield Result(f"{work}, beside one sort", own / floor, "times as long")
            weighted = (*data, weight)
            own = seconds(partial(ours, *weighted), repeats)
            work = f"{work}, weighted, beside scikit-learn"
            yield _beside(work, scikit_learn, weighted, own, WEIGHTED_TARGET)
