"""The user's own rows, each with what the model made of it."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from cutline.core import Analysis
from cutline.core.choosing import is_flagged, is_reviewed
from cutline.data.dataset import Dataset
from cutline.data.predictions import Predictions
from cutline.data.words import OUTCOMES
from cutline.reading import Table
from cutline.reading.joined import unmatched_in
from cutline.render.spreadsheet import csv_bytes
from cutline.wording.bands import own_names

_PURPOSE = "Exporting rows"
_SKIPPED = "Skipped"
# For each decision in turn, a negative's outcome and then a positive's.
_OUTCOMES = [
    *(OUTCOMES[cell].name for cell in ("tn", "fn", "fp", "tp")),
    *("Cleared on review", "Caught on review"),
]


def rows_csv(analysis: Analysis, chosen: ArrayLike | None = None) -> bytes:
    """Every row of the file, skipped ones too, or the `chosen` usable rows in their given order."""
    rows = analysis.dataset.rows(_PURPOSE)
    flagged, reviewed = (each(analysis.whole, analysis.rule) for each in (is_flagged, is_reviewed))
    place = (flagged + 2 * reviewed).astype(np.int8)
    names = {"clear": "Not flagged", "flag": "Flagged", "review": "Reviewed"} | own_names(analysis)
    decision = pa.array(list(names.values())).take(place)
    outcome = pa.array(_OUTCOMES).take(2 * place + rows.is_positive)
    return _csv(rows, decision, outcome, chosen)


def classed_rows_csv(dataset: Dataset) -> bytes:
    """With many classes the decision is the predicted class, and the outcome is right or wrong."""
    rows = dataset.rows(_PURPOSE)
    decision = pa.array(dataset.about.classes).take(rows.predicted)
    outcome = pa.array(["Wrong", "Right"]).take((rows.truth == rows.predicted).astype(np.int8))
    return _csv(rows, decision, outcome, None)


def _csv(rows: Predictions, decision: pa.Array, outcome: pa.Array, chosen: Any) -> bytes:
    kept = np.arange(len(rows.truth)) if rows.kept is None or not rows.columns else rows.kept
    if chosen is not None:
        usable = np.asarray(chosen, np.intp)
        places = kept[usable]
    elif isinstance(rows.columns, Table) and rows.kept is not None:
        usable = np.full(len(rows.columns), -1)
        usable[kept] = np.arange(len(kept))
        left_out = np.flatnonzero(usable < 0)
        places = np.delete(np.arange(len(usable)), left_out[rows.columns.blank(left_out)])
        if unmatched := unmatched_in(rows.columns):
            places = places[places < len(usable) - unmatched.strays]
        usable = usable[places]
    else:
        usable, places = np.arange(len(kept)), kept
    columns = _own_columns(rows, places)
    picks = pa.array(usable, mask=usable < 0)
    added = {"decision": decision.take(picks), "outcome": outcome.take(picks).fill_null(_SKIPPED)}
    if rows.about.where:
        # On every row, since a list is soon sorted or cut.
        added["filter"] = pa.repeat(rows.about.where, len(places))
    for name, cells in added.items():
        while name in columns:
            name = f"cutline_{name}"
        columns[name] = cells
    return csv_bytes(columns)


def _own_columns(rows: Predictions, places: NDArray[np.intp]) -> dict[str, Any]:
    if isinstance(rows.columns, Table):
        rising, order = np.unique(places, return_inverse=True)
        table = rows.columns.take(rising).take(order)
        return {name: table[name] for name in table.column_names}
    if rows.columns is not None:
        return {name: rows.columns.text(name).take(places) for name in rows.columns.names}
    truth = pa.array(rows.about.classes).take(rows.truth[places])
    return {rows.about.label: truth} | {name: each[places] for name, each in rows.scores.items()}
