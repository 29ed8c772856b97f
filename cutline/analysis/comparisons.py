"""Several models of the same cases."""

from functools import cache
from itertools import combinations
from typing import Any

from cutline.analysis.two_classes import Analysis
from cutline.metrics import Difference, Floats, paired_variance, placements


def model_analyses(analysis: Analysis) -> dict[str, Analysis]:
    return {
        name: analysis
        if name == analysis.model
        else Analysis(analysis.dataset, analysis.settings, name)
        for name in analysis.about.scores
    }


def comparisons(analysis: Analysis) -> list[dict[str, Any]]:
    """The paired DeLong test of every pair. Where it has no result, `reason` says why."""
    if len(analysis.about.scores) < 2:
        return []
    key = ("comparisons", analysis.sweep.sign)
    return [dict(each) for each in analysis.dataset.remember(key, lambda: _compare(analysis))]


def _compare(analysis: Analysis) -> list[dict[str, Any]]:
    areas = {name: each.sweep.roc_auc for name, each in model_analyses(analysis).items()}
    rows, obstacle = analysis.dataset.predictions, _obstacle(analysis)

    @cache
    def placed(model: str) -> Floats:
        assert rows is not None
        # Turning every score round negates each difference and leaves its variance alone.
        return placements(rows.is_positive, rows.scores[model], rows.count)

    found = []
    for (a, area_a), (b, area_b) in combinations(areas.items(), 2):
        gap = None if area_a is None or area_b is None else area_a - area_b
        result: dict[str, Any] = {"a": a, "b": b, "auc_difference": gap}
        result |= dict.fromkeys(("interval", "z", "p"))
        if obstacle or gap is None or rows is None:
            found.append(result | {"reason": obstacle})
        elif variance := paired_variance(rows.is_positive, placed(a), placed(b), rows.count):
            test = Difference(gap, variance)
            found.append(result | {"interval": list(test.interval), "z": test.z, "p": test.p})
        elif gap:
            found.append(result | {"reason": "the difference is the same for every case"})
        else:
            found.append(result | {"reason": "the two models rank the cases alike"})
    return found


def _obstacle(analysis: Analysis) -> str | None:
    tally = analysis.tally
    if not tally.has_both_classes:
        return "the data has only one class"
    if analysis.dataset.predictions is None:
        return "the paired test needs the rows themselves, and only their counts were loaded"
    if tally.weighted:
        return "the paired test does not hold for weighted rows"
    if min(tally.positive.cases, tally.negative.cases) < 2:
        return "the paired test needs at least two cases of each class"
    return None
