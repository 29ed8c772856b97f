"""The paired DeLong test of several models on the same cases."""

from itertools import combinations
from typing import Any

from cutline.analysis.measuring import ONE_CLASS, score_figure
from cutline.analysis.slices import Slice, remembered
from cutline.analysis.two_classes import Analysis
from cutline.analysis.uncertainty import Uncertainty
from cutline.metrics import Difference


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
    if slice.dataset.predictions is None:
        return "the paired test needs the rows themselves, and only their counts were loaded"
    if min(tally.positive.cases, tally.negative.cases) < 2:
        return "the paired test needs at least two cases of each class"
    return None
