"""Everything known about one dataset under one set of settings, laid out as the public JSON."""

import copy
import math
from collections.abc import Mapping
from typing import Any

from cutline.analysis import sections
from cutline.analysis.intervals import Intervals, intervals, many_class_intervals
from cutline.analysis.limits import Check, check_skipped
from cutline.analysis.tuning import recommendation_spread
from cutline.analysis.two_classes import Analysis
from cutline.data.dataset import Dataset
from cutline.data.refusal import Refusal
from cutline.metrics import CELLS, METRICS, TERMS, Point
from cutline.report.summary import summary
from cutline.settings import Settings

Json = dict[str, Any]
SCHEMA = 1
AVERAGES = ("macro_precision", "macro_recall", "macro_f1", "weighted_f1", "macro_roc_auc")
_KEYS = tuple(dict.fromkeys((*TERMS, *AVERAGES)))
_RANKING = ("roc_auc", "average_precision")
NEED_SCORES = ("threshold", "best", "today")
NEED_TWO_CLASSES = (
    *NEED_SCORES,
    *("min_recall", "min_precision", "min_specificity", "max_flagged"),
    *("cost_fn", "cost_fp", "prevalence", "lower_is_positive", "group"),
)


class Result:
    """Every result at once. Print it for a summary, or take its JSON with `to_dict`."""

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self._dataset = dataset
        self._settings = settings
        self._analysis = None if dataset.has_many_classes else Analysis(dataset, settings)
        self._checks: tuple[Check, ...] = ()
        if self._analysis:
            self._checks, parts = self._analysis.checks, _two_classes(self._analysis)
        else:
            parts = _many_classes(dataset, settings)
            if settings.max_skipped is not None:
                self._checks = (check_skipped(settings.max_skipped, dataset.about),)
        self._json: Json = _plain(self._outline() | parts)

    def to_dict(self) -> Json:
        """The JSON that `cutline evaluate --json` prints."""
        return copy.deepcopy(self._json)

    def __repr__(self) -> str:
        return summary(self._json, self._dataset, self._settings, self._analysis, self._checks)

    def _repr_html_(self) -> str:
        from cutline.report.notebook import notebook_html

        return notebook_html(self._dataset, self._settings)

    def _outline(self) -> Json:
        """Every key, in order, so that the shape never depends on the data."""
        about, analysis = self._dataset.about, self._analysis
        return {
            "schema": SCHEMA,
            "input": {
                "rows": about.rows,
                "rows_skipped": about.rows_skipped,
                "label": about.label,
                "score": analysis and analysis.model,
                "predicted": about.predicted,
                "positive": about.positive,
                "notes": [note.text for note in (analysis or about).notes],
            },
            "threshold": None,
            "threshold_origin": None,
            "counts": None,
            "metrics": {},
            "undefined": {},
            "intervals": {},
            "intervals_withheld": {},
            "checks": [
                {
                    "limit": each.limit,
                    "wanted": _whole(each.wanted),
                    "value": None if each.value is None else _whole(each.value),
                    "met": each.met,
                }
                for each in self._checks
            ],
            "tuning": None,
            "today": None,
            "models": {},
            "comparisons": [],
            "groups": {},
            "classes": {},
        }


def _two_classes(analysis: Analysis) -> Json:
    dataset, settings = analysis.dataset, analysis.settings
    if not analysis.has_scores and settings.chosen().keys() & NEED_SCORES:
        raise Refusal(
            "The data holds predicted labels and no scores, so there is no threshold to set or "
            "choose. Use a column of scores, or leave out the threshold and the goal.",
            "score",
        )
    if analysis.conflict and settings.threshold is None:
        raise Refusal(analysis.conflict)
    parts = _model(analysis)
    models = {
        name: parts if name == analysis.model else _model(Analysis(dataset, settings, name))
        for name in dataset.about.scores
    }
    return parts | {
        "tuning": _tuning(analysis),
        "today": _today(analysis),
        "models": models,
        "comparisons": [
            each | {"reason": each.get("reason")} for each in sections.comparisons(analysis)
        ],
        "groups": {name: _matrix(each) for name, each in sections.group_analyses(analysis).items()},
    }


def _many_classes(dataset: Dataset, settings: Settings) -> Json:
    if settings.chosen().keys() & NEED_TWO_CLASSES:
        raise Refusal(
            f"There are {len(dataset.about.classes)} classes. Thresholds, goals, limits, costs and "
            "groups apply to one class against the rest, so choose that class.",
            "positive",
            dataset.about.classes,
        )
    values, reasons, classes = sections.many_classes(dataset, settings)
    return {
        **_metrics(values, reasons, "it needs one positive class, and there are many"),
        **_intervals(many_class_intervals(classes.values())),
        "classes": {name: _matrix(each) for name, each in classes.items()},
    }


def _model(analysis: Analysis) -> Json:
    parts = _matrix(analysis)
    if analysis.conflict and analysis.settings.threshold is None:
        # One model that cannot meet the limits is a finding of the comparison, not a fault.
        kept = [id for id in _KEYS if id not in METRICS and id != "net_benefit"]
        own = {key: {id: parts[key][id] for id in kept if id in parts[key]} for key in parts}
        own |= _metrics(own["metrics"], own["undefined"], analysis.conflict)
        return {"threshold": None, "threshold_origin": None, **own, "counts": None}
    origin = analysis.origin if analysis.has_scores else None
    return {"threshold": analysis.threshold, "threshold_origin": origin, **parts}


def _matrix(analysis: Analysis) -> Json:
    values, reasons = sections.probability_metrics(analysis)
    values = values | {id: analysis.value(id) for id in (*METRICS, *_RANKING)}
    reasons = reasons | {id: analysis.reason(id) for id in (*METRICS, *_RANKING)}
    return {
        "counts": _counts(analysis.point),
        **_metrics(values, reasons, "it is an average over many classes, and here there are two"),
        **_intervals(intervals(analysis)),
    }


def _intervals(found: Intervals) -> Json:
    return {"intervals": found.bounds, "intervals_withheld": found.withheld}


def _metrics(values: Mapping[str, float | None], reasons: Mapping[str, str], other: str) -> Json:
    """Every metric's key. `other` is the reason for those that `values` leaves out."""
    metrics = {id: _plain(values.get(id)) for id in _KEYS}
    undefined = {
        id: reasons.get(id) or ("the numbers are too extreme" if id in values else other)
        for id, value in metrics.items()
        if value is None
    }
    return {"metrics": metrics, "undefined": undefined}


def _tuning(analysis: Analysis) -> Json | None:
    if analysis.settings.threshold is not None or not (spread := recommendation_spread(analysis)):
        return None
    return {
        "goal": spread.goal.id,
        "threshold_interval": spread.interval,
        "optimism": spread.optimism,
        "share_breaking_limits": spread.breaks_limit,
    }


def _today(analysis: Analysis) -> Json | None:
    if analysis.today is None:
        return None
    settings = analysis.settings.changed(threshold=analysis.today.threshold)
    today = Analysis(analysis.dataset, settings, analysis.model)
    return {"threshold": today.threshold, **_matrix(today)}


def _counts(point: Point) -> Json:
    return {cell: _whole(getattr(point, cell)) for cell in CELLS}


def _whole(value: float) -> float:
    return int(value) if float(value).is_integer() and abs(value) <= 2**53 else value


def _plain(value: Any) -> Any:
    """Only the types that strict JSON has."""
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if hasattr(value, "item"):
        value = value.item()
    if isinstance(value, float):
        return value + 0.0 if math.isfinite(value) else None
    return value
