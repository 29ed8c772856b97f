"""The new cases' own columns, most positive first, with each one's decision and rank."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cutline.data.words import DECISIONS
from cutline.features.new_cases.ranking import Applied
from cutline.reading import arrays
from cutline.reading.new_cases import NewCases
from cutline.render.typed_cells import typed, whole_as_integers


def ranked_list(applied: Applied, rows: int | None = None) -> pa.Table:
    """Every row, or only so many of the first."""
    ranking, table = applied.ranking, applied.ranking.cases.table
    places = ranking.cases.rows[ranking.order[:rows]]
    if rows is None:
        own = pa.concat_tables(table.batches()).take(arrays.from_numpy(places))
    else:
        rising, order = np.unique(places, return_inverse=True)
        own = table.take(rising).take(arrays.from_numpy(order))
    if table.sheets:
        own = pa.table([whole_as_integers(each) for each in own.columns], own.column_names)
    if len(ranking.order) < (rows or 0) or rows is None:
        own = with_damaged(own, ranking.cases).slice(0, rows)
    ranks = arrays.from_numpy(ranking.ranks(len(places)))
    added = {
        "decision": decision_cells(applied.decisions()[:rows], len(own)),
        "rank": pa.concat_arrays([ranks, pa.nulls(len(own) - len(ranks), ranks.type)]),
    }
    if applied.audit:
        weights = np.pad(applied.sample_weights, (0, len(ranking.cases.damaged)))[: len(own)]
        is_audited = (weights > 0) & (np.arange(len(own)) >= applied.rows_to_act_on)
        is_audited[len(ranking.scores) :] = False
        added |= {"audit": pa.array(is_audited), "sample_weight": pa.array(weights)}
    return with_columns(own, added)


def rows_to_check(applied: Applied) -> pa.Table:
    """Only those that are flagged, reviewed or audited."""
    if not applied.audit:
        return ranked_list(applied, applied.rows_to_act_on)
    return ranked_list(applied).take(
        np.flatnonzero(applied.sample_weights[: len(applied.ranking.scores)])
    )


def decision_cells(decisions: NDArray[np.int8], rows: int) -> pa.Array:
    """The rows past the last decision are damaged, and so skipped."""
    skipped = DECISIONS.index("Skipped")
    padded = np.pad(decisions, (0, rows - len(decisions)), constant_values=skipped)
    return pa.array(DECISIONS).take(arrays.from_numpy(padded))


def with_damaged(own: pa.Table, cases: NewCases) -> pa.Table:
    """With those rows last. A cell that slipped into a column of numbers is left out of it."""
    if not cases.damaged:
        return own
    columns: list[pa.ChunkedArray] = []
    for name, cells in zip(own.column_names, own.columns, strict=True):
        more = pa.array([row.get(name) or None for row in cases.damaged.values()], pa.string())
        both = pa.chunked_array([*arrays.as_text(cells).cast(pa.string()).chunks, more])
        if columns and arrays.is_number(typed(cells)) and not arrays.is_number(typed(both)):
            both = pa.chunked_array([*cells.chunks, pa.nulls(len(more), cells.type)])
        columns.append(both)
    return pa.table(columns, own.column_names)


def with_columns(own: pa.Table, added: dict[str, pa.Array]) -> pa.Table:
    for name, cells in added.items():
        while name in own.column_names:
            name = f"cutline_{name}"
        own = own.append_column(name, cells)
    return own
