"""Models on different scales, each at the threshold that does the same job."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.two_classes import Analysis
from cutline.metrics import GOALS, Floats, Point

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
    return analysis.settings.compare_at or (OWN_BEST if analysis.goal else RECALL)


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
