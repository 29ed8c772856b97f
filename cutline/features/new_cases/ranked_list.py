"""The new cases' own columns, most positive first, with each one's decision and rank."""

import io
from collections.abc import Callable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cutline.data.notes import Note
from cutline.data.words import DECISIONS
from cutline.features.new_cases.ranking import Applied
from cutline.features.new_cases.wording import apostrophes
from cutline.reading import arrays
from cutline.reading.new_cases import NewCases
from cutline.render.spreadsheet import counted_csv
from cutline.render.typed_cells import typed, whole_as_integers

Written = tuple[bytes, list[Note]]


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
    return with_columns(own, added)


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


def with_numbers(table: pa.Table) -> pa.Table:
    return pa.table([typed(each) for each in table.columns], table.column_names)


def _as_csv(table: pa.Table) -> Written:
    data, added = counted_csv(dict(zip(table.column_names, table.columns, strict=True)))
    return data, [apostrophes(added)] if added else []


def _as_excel(table: pa.Table) -> Written:
    from cutline.features.new_cases.workbook import workbook_bytes

    return workbook_bytes(table), []


def _as_parquet(table: pa.Table) -> Written:
    import pyarrow.parquet

    pyarrow.parquet.write_table(with_numbers(table), written := io.BytesIO())
    return written.getvalue(), []


WRITERS: dict[str, Callable[[pa.Table], Written]] = {
    ".csv": _as_csv,
    ".xlsx": _as_excel,
    ".parquet": _as_parquet,
}
