"""A table of the user's own rows as a file to work on, such as a ranked list or a sample."""

import io
from collections.abc import Callable
from pathlib import PurePath

import pyarrow as pa

from cutline.data.notes import Note
from cutline.data.refusal import Refusal
from cutline.render.spreadsheet import counted_csv
from cutline.render.typed_cells import typed

Written = tuple[bytes, list[Note]]
DOWNLOADS = {"Excel": ".xlsx", "CSV": ".csv"}


def writer_for(name: str, what: str = "list") -> Callable[[pa.Table], Written]:
    writers = {".csv": _as_csv, ".xlsx": _as_excel, ".parquet": _as_parquet}
    if (write := writers.get(PurePath(name).suffix.lower())) is None:
        raise Refusal(f"The {what}'s name must end in .csv, .xlsx or .parquet, unlike “{name}”.")
    return write


def with_numbers(table: pa.Table) -> pa.Table:
    return pa.table([typed(each) for each in table.columns], table.column_names)


def apostrophes(added: int) -> Note:
    return Note(
        "The CSV has an apostrophe before {cells} that a spreadsheet would run as a formula. "
        "An Excel list needs none.",
        cells=f"{added:,} cell{'s' * (added != 1)}",
    )


def _as_csv(table: pa.Table) -> Written:
    data, added = counted_csv(dict(zip(table.column_names, table.columns, strict=True)))
    return data, [apostrophes(added)] if added else []


def _as_excel(table: pa.Table) -> Written:
    from cutline.render.workbook import workbook_bytes

    return workbook_bytes(table), []


def _as_parquet(table: pa.Table) -> Written:
    import pyarrow.parquet

    pyarrow.parquet.write_table(with_numbers(table), written := io.BytesIO())
    return written.getvalue(), []
