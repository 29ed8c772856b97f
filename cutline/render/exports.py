"""The table of thresholds, the JSON, and the settings that they are made with."""

import json
import math
import re
import shlex
from typing import Any

import numpy as np

from cutline.core import Analysis, analyse
from cutline.core.analysis import slice_of
from cutline.data.dataset import Dataset
from cutline.data.predictions import Predictions
from cutline.data.refusal import Refusal
from cutline.metrics import CELLS, METRICS, metrics_for
from cutline.render.result import Result
from cutline.render.sections import refuse_what_cannot_be_made
from cutline.render.spreadsheet import csv_bytes
from cutline.settings import Settings
from cutline.settings.plan import plan
from cutline.settings.saved import to_flags
from cutline.wording.sentences import restated

# Past this, every metric at every threshold would come to more than about 100 MB.
MOST_WITH_METRICS = 250_000


def threshold_columns(
    analysis: Analysis, stops_only: bool = False, most_with_metrics: float = math.inf
) -> dict[str, Any]:
    """A row for each distinct score, and one that flags nobody, from fewest flagged to most."""
    sweep, tally = analysis.sweep, analysis.tally
    if stops_only:
        thresholds = analysis.stops
    else:
        scores = np.union1d(tally.positive.scores, tally.negative.scores)
        thresholds = np.union1d(scores, [sweep.nobody.threshold])
    thresholds = thresholds[::-1] if sweep.sign > 0 else thresholds
    counts = sweep.counts(thresholds)
    columns = {"threshold": thresholds} | {cell: getattr(counts, cell) for cell in CELLS}
    if analysis.words.ratings:
        columns["rating"] = np.array(
            [analysis.words.cut(each) for each in thresholds], dtype=object
        )
    if len(thresholds) <= most_with_metrics:
        ids = metrics_for(counts, analysis.params)
        columns |= {id: METRICS[id].formula(counts, analysis.params) for id in ids}
    return columns


def thresholds_csv(analysis: Analysis, stops_only: bool = False) -> bytes:
    columns = threshold_columns(analysis, stops_only, MOST_WITH_METRICS)
    if said := thresholds_caveat(analysis, stops_only):
        columns["note"] = np.array([said] + [""] * (len(columns["tp"]) - 1), dtype=object)
    return csv_bytes(columns)


def label_thresholds_csv(dataset: Dataset, settings: Settings) -> bytes:
    labels = analyse(dataset, settings).each
    texts = {"label": list(labels), "score": [str(each.model) for each in labels.values()]}
    texts["flag_when"] = [each.words.sign for each in labels.values()]
    columns: dict[str, Any] = {name: np.array(each, dtype=object) for name, each in texts.items()}
    columns["threshold"] = np.array([each.threshold for each in labels.values()])
    if dataset.about.where:
        columns["filter"] = [dataset.about.where] * len(labels)
    return csv_bytes(columns)


def thresholds_caveat(analysis: Analysis, stops_only: bool) -> str:
    """How the table differs from the file's own counts and metrics at every score."""
    tally, said = analysis.tally, [restated(analysis.settings, analysis.words)]
    said.append(analysis.about.caveat)
    if stops_only:
        said.append(f"It has the slider's {len(analysis.stops):,} thresholds, not every score.")
    elif len(np.union1d(tally.positive.scores, tally.negative.scores)) >= MOST_WITH_METRICS:
        said.append(f"Past {MOST_WITH_METRICS:,} thresholds it has the counts and no metrics.")
    return " ".join(filter(None, said))


def result_json(dataset: Dataset, settings: Settings) -> str:
    if not dataset.has_many_classes and (analysis := Analysis(dataset, settings)).goal_is_unmet:
        # The command refuses limits that no threshold meets. The app shows them as broken.
        settings = settings.changed(threshold=analysis.threshold)
    return json.dumps(Result(dataset, settings).to_dict(), indent=2, allow_nan=False) + "\n"


def applicable(dataset: Dataset, settings: Settings) -> Settings:
    """Without the settings that the app keeps though this data has no use for them."""
    settings = settings.changed(**dict.fromkeys(plan(dataset.about, settings).unusable))
    try:
        refuse_what_cannot_be_made(analyse(dataset, settings))
    except Refusal as refusal:
        if refusal.setting in settings.dividing:
            return applicable(dataset, settings.changed(**{str(refusal.setting): None}))
    return settings


def pinned(dataset: Dataset, settings: Settings) -> Settings:
    """With what was detected written down, so that another file cannot be read another way."""
    about, rows = dataset.about, dataset.predictions
    if about.labels:
        one = next(iter(dataset.labels.values()), dataset).about
        # Lists name their own labels, and a label among them that has no score is refused.
        return settings.changed(each_label=about.labels) if one.label == one.positive else settings
    has_scores = about.scores or (rows and rows.class_scores is not None)
    are_columns = (
        rows and len(about.classes) <= 2 and all(_is_column(rows, n) for n in about.scores)
    )
    if not settings.lower_is_positive:
        # New cases have no labels to show the direction by.
        lower = [n for n in about.scores if slice_of(dataset, settings, n).lower_is_positive]
        settings = settings.changed(lower_is_positive_for=lower or settings.lower_is_positive_for)
    return settings.changed(
        label=settings.label or (dataset.tuning or dataset).about.label,
        positive=about.positive,
        score_order=settings.score_order or about.ratings,
        score=settings.score or (about.scores if are_columns else None),
        predicted=settings.predicted or (None if has_scores else about.predicted),
    )


def command(dataset: Dataset, settings: Settings) -> str:
    """It names the open file, or both files when one confirms the other."""
    files = [shlex.quote(each.about.name) for each in (dataset.tuning, dataset) if each]
    flags = to_flags(applicable(dataset, pinned(dataset, settings)))
    return f"cutline evaluate {' --confirm-file '.join(files)} {flags}"


def file_name(dataset: Dataset, ending: str) -> str:
    """Such as "fraud-brief.html", safe on any file system."""
    words = re.findall(r"\w+", dataset.about.name.split(".")[0])
    return f"{'-'.join(words)[:60] or 'cutline'}-{ending}"


def _is_column(rows: Predictions, score: str) -> bool:
    """A score that was worked out from several columns would change if only one were named."""
    if rows.columns is None or score not in rows.columns.names:
        return False
    if (cells := rows.columns.numbers(score)) is None:
        return False
    return np.array_equal(cells if rows.kept is None else cells[rows.kept], rows.scores[score])
