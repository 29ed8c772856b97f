"""Models at thresholds that do the same job, and the paired DeLong test of their AUCs."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from cutline.core import Analysis
from cutline.core.measuring import ONE_CLASS, score_figure
from cutline.core.slices import Slice, remembered
from cutline.core.uncertainty import Uncertainty
from cutline.features.models import Options
from cutline.metrics import GOALS, UNLABELLED, Difference, Floats, Point

RECALL, WORKLOAD, OWN_BEST, OWN = "recall", "workload", "best", "own"
_ROUNDING = 1e-13


@dataclass(frozen=True, eq=False)
class Matching:
    """Every model's point at each share of the quantity that they are matched `by`."""

    by: str
    shares: Floats
    start: int
    points: dict[str, list[Point]]


def usual_way(analysis: Analysis) -> str:
    return Options.of(analysis.settings).compare_at or (OWN_BEST if analysis.goal else RECALL)


def matching(analysis: Analysis, by: str) -> Matching:
    """The data must have both classes and at least two models."""
    if by == OWN:
        return Matching(OWN, np.zeros(1), 0, {n: [m.point] for n, m in analysis.models.items()})
    ways = {RECALL: _at_equal_recall, WORKLOAD: _at_equal_workload, OWN_BEST: _at_own_best}
    return ways[by](analysis)


def _at_equal_recall(analysis: Analysis) -> Matching:
    wanted = analysis.settings.min_recall or 0.9
    shares = np.union1d(np.arange(1, 101) / 100, [wanted])
    points = {}
    for name, model in analysis.models.items():
        caught = model.sweep.candidates.tp
        places = np.searchsorted(caught, shares * caught[-1] * (1 - _ROUNDING))
        points[name] = [model.sweep.candidate(int(each)) for each in places]
    return Matching(RECALL, shares, int(np.searchsorted(shares, wanted)), points)


def _at_equal_workload(analysis: Analysis) -> Matching:
    now = analysis.point.counts
    total = float(now.total)
    # Review teams look at the top few in a thousand, so the steps there are finer.
    steps = [np.arange(1, 10) / 10_000, np.arange(1, 20) / 1000, np.arange(2, 101) / 100]
    shares = np.concatenate(steps)
    shares = shares[shares * min(total, analysis.about.rows) >= 1 - _ROUNDING]
    limit = next((each for each in analysis.limits if each.id == "max_flagged"), None)
    if limit:
        wanted = min(1, limit.wanted / total if limit.quantity == "flagged" else limit.wanted)
        shares = np.union1d(shares, [wanted])
    else:
        wanted = float(now.positives) / total
        shares = np.union1d(shares, [1.0])
    points = {}
    for name, model in analysis.models.items():
        counts = model.sweep.candidates
        fits = np.searchsorted(counts.flagged, shares * total * (1 + _ROUNDING), side="right") - 1
        points[name] = [model.sweep.candidate(int(each)) for each in fits]
    return Matching(WORKLOAD, shares, int(abs(shares - wanted).argmin()), points)


def _at_own_best(analysis: Analysis) -> Matching:
    """A model that cannot meet the goal is left out."""
    found = {
        n: m.recommended if m.goal else m.best(GOALS["f1"]) for n, m in analysis.models.items()
    }
    return Matching(OWN_BEST, np.zeros(1), 0, {name: [p] for name, p in found.items() if p})


def comparisons(analysis: Analysis) -> list[dict[str, Any]]:
    """Of every pair. Where the test has no result, `reason` says why."""
    if len(analysis.about.scores) < 2:
        return []
    first, *others = (each.slice.unpooled for each in analysis.models.values())
    return [dict(each) for each in _compare(first, tuple(others), analysis.uncertainty)]


@remembered
def _compare(first: Slice, others: tuple[Slice, ...], method: Uncertainty) -> list[dict[str, Any]]:
    models, found = (first, *others), []
    variances = _obstacle(first) or method.paired_variances(models)
    for place, (a, b) in enumerate(combinations(models, 2)):
        area_a, area_b = score_figure(a, "roc_auc"), score_figure(b, "roc_auc")
        gap = None if isinstance(area_a, str) or isinstance(area_b, str) else area_a - area_b
        result: dict[str, Any] = {"a": a.model, "b": b.model, "auc_difference": gap}
        result |= dict.fromkeys(("interval", "z", "p", "reason"))
        if isinstance(variances, str) or gap is None:
            result["reason"] = variances
        elif variances[place]:
            test = Difference(gap, variances[place])
            result |= {"interval": list(test.interval), "z": test.z, "p": test.p}
        elif gap:
            result["reason"] = "the difference is the same for every case"
        else:
            result["reason"] = "the two models rank the cases alike"
        found.append(result)
    return found


def _obstacle(slice: Slice) -> str | None:
    tally = slice.tally
    if not tally.has_both_classes:
        return ONE_CLASS
    if slice.unknown:
        return UNLABELLED.reason
    if slice.dataset.predictions is None:
        return "the paired test needs the rows themselves, and only their counts were loaded"
    if min(tally.positive.cases, tally.negative.cases) < 2:
        return "the paired test needs at least two cases of each class"
    return None


def exact_thresholds(analysis: Analysis) -> list[float]:
    """Where this model is matched with the others."""
    if len(analysis.models) < 2 or not analysis.tally.has_both_classes or analysis.slice.unknown:
        return []
    found = matching(analysis, usual_way(analysis))
    own = found.points.get(str(analysis.model))
    return [own[found.start].threshold] if own else []
