"""Each group of cases at the one threshold."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from cutline.analysis.grouping import grouping
from cutline.analysis.limits import limits_of
from cutline.analysis.two_classes import Analysis
from cutline.data.dataset import Dataset
from cutline.data.predictions import Predictions
from cutline.data.refusal import Refusal
from cutline.metrics import Floats, Tally, row_sums
from cutline.settings import Settings

MOST_GROUPS = 5000

# Group tallies are as large as the whole's, too large for `Dataset.remember`. Each dataset keeps
# its latest, which go when it goes.
_latest: WeakKeyDictionary[Dataset, tuple[object, dict[str, Dataset]]] = WeakKeyDictionary()


def without_goal(settings: Settings) -> Settings:
    """Settings that neither search for a threshold nor check one."""
    limits = dict.fromkeys(each.id for each in limits_of(settings))
    return settings.changed(best=None, max_skipped=None, **limits)


def group_analyses(analysis: Analysis, pooled: bool = False) -> dict[str, Analysis]:
    """By the settings' `group`; empty without one. `pooled` suits a screen or a page."""
    column = analysis.settings.group
    if column is None:
        return {}
    reweighting = analysis.settings.prevalence and analysis.sweep.scale
    key = (column, analysis.model, pooled, reweighting)
    known, parts = _latest.get(analysis.dataset, (None, {}))
    if known != key:
        parts = _split(analysis, column, pooled)
        _latest[analysis.dataset] = (key, parts)
    return {name: _as_part_of(analysis, part) for name, part in parts.items()}


def _as_part_of(whole: Analysis, part: Dataset) -> Analysis:
    """At the whole's threshold and on its scale, so that the parts add up."""
    volume = None
    if whole.settings.volume is not None and whole.settings.prevalence is None:
        volume = part.tally(whole.model).total * whole.sweep.scale[0]
    settings = without_goal(whole.settings).changed(
        threshold=whole.threshold, group=None, prevalence=None, volume=volume
    )
    return Analysis(part, settings, whole.model)


def _weights(analysis: Analysis, rows: Predictions) -> Floats | None:
    """Another prevalence is the whole's alone. Within a group it is a weight on each class."""
    if analysis.settings.prevalence is None:
        return rows.weight
    by_class = np.where(rows.is_positive, *analysis.sweep.scale)
    return by_class if rows.weight is None else by_class * rows.weight


def _split(analysis: Analysis, column: str, pooled: bool) -> dict[str, Dataset]:
    rows = analysis.dataset.countable("Checking groups")
    groups = grouping(rows, column)
    if pooled:
        groups = groups.pooled(rows.count)
    sizes = np.bincount(groups.codes, minlength=len(groups.names))
    if (present := np.count_nonzero(sizes)) > MOST_GROUPS:
        raise Refusal(
            f"“{column}” has {present:,} different values, so it is probably an id. "
            f"Group by a column with at most {MOST_GROUPS:,}.",
            "group",
        )
    # A stable sort of short integers is a radix sort.
    codes = groups.codes.astype(np.min_scalar_type(len(sizes)))
    members = np.split(np.argsort(codes, kind="stable"), np.cumsum(sizes)[:-1])
    model, truth, scores = analysis.model, rows.is_positive, analysis.dataset.scores(analysis.model)
    parts, weights = {}, _weights(analysis, rows)
    for name, own in zip(groups.names, members, strict=True):
        weight, count = (None if each is None else each[own] for each in (weights, rows.count))
        if (
            not len(own)
            or not (tally := Tally.of(truth[own], scores[own], row_sums(weight, count))).total
        ):
            continue
        about = replace(rows.about, rows=len(own), rows_skipped=0, skipped=(), notes=())
        # Weighted intervals need each row's weight. Everything else is in the tally.
        kept = None
        if weight is not None:
            kept = Predictions(
                about=about,
                truth=rows.truth[own],
                scores={model: scores[own]} if model else {},
                predicted=None if rows.predicted is None else rows.predicted[own],
                weight=weight,
                count=count,
            )
        parts[name] = Dataset(about, kept, {model or "": tally})
    return parts
