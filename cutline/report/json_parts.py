"""A measurement as it stands in the public JSON."""

import math
from collections.abc import Mapping
from typing import Any

from cutline.analysis import Analysis, ManyClassAnalysis
from cutline.analysis.baseline import Changes, changes_of
from cutline.analysis.limits import Check
from cutline.analysis.measuring import Intervals, Measurement
from cutline.analysis.weak_spots import find_weak_spots
from cutline.metrics import CELLS, METRICS, SCORE_METRICS, TERMS
from cutline.wording.limits import conflict
from cutline.wording.over_time import shown_where
from cutline.wording.side_by_side import AVERAGES

Json = dict[str, Any]
_KEYS = (*TERMS, *AVERAGES)
_OF_A_RULE = ("threshold", "review_threshold", "threshold_origin", "counts", "amounts", "bands")


def measured(found: Measurement) -> Json:
    return {
        "counts": {cell: whole(getattr(found.point, cell)) for cell in CELLS},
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


def periods(analysis: Analysis) -> Json:
    time, threshold, found = analysis.over_time, analysis.point.threshold, {}
    assert time
    for period in (each for each in time.periods if each.rows or each.pending_cases):
        own, estimated = time.measured(period), time.estimated(period, threshold)
        unknown = {
            **dict.fromkeys(("counts", "amounts", "bands")),
            **_metrics({}, "no row in this period has a label yet"),
            **_intervals(Intervals({}, {})),
        }
        found[period.name] = {
            **(measured(own) if own else unknown),
            "flagged": whole(float(time.flagged(period, threshold))),
            "pending": whole(period.pending_cases),
            "estimated": estimated
            and {
                id: METRICS[id].value(estimated, analysis.params) for id in ("recall", "precision")
            },
            "partial": period.is_partial,
        }
    return found


def change(analysis: Analysis) -> Json | None:
    if not ((time := analysis.over_time) and (found := time.change)):
        return None
    return {
        "since": time.periods[found.since].name,
        "until": None if found.until is None else time.periods[found.until].name,
        "where": [str(each) for each in shown_where(analysis)],
        "metric": found.metric,
        "before": found.before,
        "after": found.after,
        "gradual": found.is_gradual,
        "extra_mistakes": found.extra_mistakes,
        "extra_amount": found.extra_amount,
    }


def weak_spots(analysis: Analysis) -> list[Json]:
    return [
        {
            "where": [str(condition) for condition in each.where],
            "metric": each.metric,
            "value": each.inside.value(each.metric),
            "elsewhere": each.elsewhere.value(each.metric),
            "counts": {cell: whole(getattr(each.inside.point, cell)) for cell in CELLS},
        }
        for each in find_weak_spots(analysis, analysis.settings.date_order)
    ]


def changes(analysis: Analysis) -> Json:
    def sizes(of: Changes, positives: bool | None = None) -> Json:
        return dict(zip(("fixed", "broken"), map(whole, of.counts(positives)), strict=True))

    return {
        name: {
            **sizes(each),
            "p": None if isinstance(each.p, str) else each.p,
            "reason": each.p if isinstance(each.p, str) else None,
            "positives": sizes(each, True),
            "negatives": sizes(each, False),
        }
        for name, each in changes_of(analysis).items()
    }


def many_classes(analysis: ManyClassAnalysis) -> Json:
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
