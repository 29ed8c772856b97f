"""A measurement as it stands in the public JSON."""

import math
from collections.abc import Mapping
from typing import Any

from cutline.core import Analysis, Targets
from cutline.core.limits import Check
from cutline.core.measuring import Intervals, Measurement
from cutline.metrics import CELLS, SCORE_METRICS, TERMS
from cutline.wording.classes import AVERAGES
from cutline.wording.limits import conflict

Json = dict[str, Any]
_KEYS = (*TERMS, *AVERAGES)
_OF_A_RULE = ("threshold", "review_threshold", "threshold_origin", "counts", "amounts", "bands")


def counts(found: Measurement) -> Json:
    return {cell: whole(getattr(found.point, cell)) for cell in CELLS}


def measured(found: Measurement) -> Json:
    return {
        "counts": counts(found),
        "amounts": dict(zip(CELLS, found.point.amounts, strict=False)) or None,
        "bands": found.review_point
        and {
            band: {"positives": whole(positives), "negatives": whole(negatives)}
            for band, (positives, negatives) in found.bands.items()
        },
        **_metrics(
            {id: found.figure(id) for id in TERMS},
            "it is an average over many classes, and here there are two",
        ),
        **_intervals(found.intervals),
    }


def unmeasured(reason: str) -> Json:
    """The keys of `measured`, with no value."""
    empty = dict.fromkeys(("counts", "amounts", "bands"))
    return empty | _metrics({}, reason) | _intervals(Intervals({}, {}))


def at_threshold(found: Measurement) -> Json:
    return {"threshold": found.threshold, **measured(found)}


def model(analysis: Analysis) -> Json:
    if analysis.settings.threshold is not None or not (reason := conflict(analysis)):
        origin = analysis.rule.origin if analysis.has_scores else None
        review = analysis.review_point and analysis.review_point.threshold
        rule = {"threshold": analysis.threshold, "review_threshold": review}
        return {**rule, "threshold_origin": origin, **measured(analysis)}
    # One model that cannot meet the limits is a finding of the comparison, not a fault.
    kept = [id for id, each in SCORE_METRICS.items() if not each.follows_threshold]
    return {
        **dict.fromkeys(_OF_A_RULE),
        **_metrics({id: analysis.figure(id) for id in kept}, reason),
        **{
            key: {id: each for id, each in by_metric.items() if id in kept}
            for key, by_metric in _intervals(analysis.intervals).items()
        },
    }


def together(analysis: Targets) -> Json:
    return {
        **dict.fromkeys(_OF_A_RULE),
        **_metrics(
            dict.fromkeys(("micro_f1", "exact_match"), "each case has just one class")
            | {"quadratic_kappa": "the classes have no order", **analysis.figures},
            "it needs one positive class, and there are many",
        ),
        **_intervals(analysis.intervals),
    }


def checked(check: Check) -> Json:
    return {
        "limit": check.limit.id,
        "wanted": whole(check.limit.wanted),
        "value": None if check.value is None else whole(check.value),
        "met": check.met,
        "verdict": check.verdict,
        "bound": check.bound,
        "model": check.model,
        "group": check.group,
    }


def whole(value: float) -> float:
    return int(value) if float(value).is_integer() and abs(value) <= 2**53 else value


def plain(value: Any) -> Any:
    """Only the types that strict JSON has."""
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if hasattr(value, "item"):
        value = value.item()
    if isinstance(value, float):
        return value + 0.0 if math.isfinite(value) else None
    return value


def _intervals(found: Intervals) -> Json:
    return {"intervals": found.bounds, "intervals_withheld": found.withheld}


def _metrics(figures: Mapping[str, float | str], other: str) -> Json:
    """Every metric's key. `other` is the reason for those that `figures` leaves out."""
    every = {id: plain(figures.get(id, other)) for id in _KEYS}
    undefined = {
        id: each or "the numbers are too extreme"
        for id, each in every.items()
        if not isinstance(each, float)
    }
    metrics = {id: None if id in undefined else each for id, each in every.items()}
    return {"metrics": metrics, "undefined": undefined}
