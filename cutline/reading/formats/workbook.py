"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from cutline.data.budget import claim
from cutline.data.notes import Note, Private
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.reading.formats.isolation import isolated
from cutline.reading.formats.layout import HEAD_ROWS, Row, find_end, find_start, is_blank
from cutline.reading.formats.native import read_sheets
from cutline.reading.formats.source import DAMAGE, is_zip
from cutline.reading.limits import MAX_COLUMNS, MEGABYTE, READING_COPIES, check_width
from cutline.reading.table import ArrowTable, Origin, Table
from cutline.reading.vocabulary import PREDICTED, PROBABILITY, ROLES, SCORE, words_of

FILLED_CELL = re.compile(rb"""c [^<>]{0,80}?\br=["']([A-Z]{1,7})(\d{1,10})["'][^<>/]{0,120}+>""")
CELL_BYTES = 32
"""The reader keeps this much for every cell of a sheet's rectangle, even an empty one."""


def workbook_table(origin: Origin, data: bytes, wanted: str | None, limit: int) -> Table:
    try:
        size = _checked_size(origin.name, data, limit) if is_zip(data) else len(data)
        growth = "a long text is repeated in many cells, or a stray cell lies far from the table"
        names, sheets = isolated(
            read_sheets, data, wanted, name=origin.name, size=size, limit=limit, growth=growth
        )
    except Refusal:
        raise
    except DAMAGE:
        raise Refusal(
            f"{origin.name} is not a workbook that can be opened: it may be damaged or have a "
            "password. Save it again without one, or as CSV."
        ) from None
    if wanted and not sheets:
        message = f"{origin.name} has no sheet {quoted(wanted)}. It has {listed(names)}."
        raise Refusal(message, "sheet", names)
    origin = replace(origin, sheets=tuple(names))
    tables = (_table(replace(origin, sheet=name), rows) for name, rows in sheets.items())
    return _choose(origin, [table for table in tables if table is not None])


def _choose(origin: Origin, tables: list[Table]) -> Table:
    if not tables:
        raise Refusal(
            f"The sheet of {origin.name} is empty, or has no rows under its header. It needs one "
            "row for each case.",
            "sheet" if len(origin.sheets) > 1 else None,
            origin.sheets,
        )
    if len(tables) == 1:
        return tables[0]

    def promise(table: Table) -> tuple[bool, bool, bool]:
        named = [set(words_of(name)) for name in table.names]
        scored = any(words & (PREDICTED | PROBABILITY | SCORE) for words in named)
        roles = sum(bool(words & ROLES) for words in named)
        return len(table.names) > 1 and len(table) > 1, scored, roles > 1

    best = [table for table in tables if promise(table) == max(map(promise, tables))]
    if len(best) > 1:
        sheets = [str(table.sheet) for table in best]
        message = f"Several sheets of {origin.name} could hold the predictions: {listed(sheets)}."
        raise Refusal(f"{message} Choose one.", "sheet", sheets)
    table = best[0]
    table.origin = table.origin.noting(
        Note(
            "Of {sheets} sheets, {sheet} was read: it looks most like predictions.",
            sheets=len(tables),
            sheet=Private(table.sheet),
        )
    )
    return table


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(cell)


def _table(origin: Origin, rows: list[Any]) -> Table | None:
    top = next((place for place, row in enumerate(rows) if row), len(rows))
    rows = rows[top:]
    check_width(origin.name, width := len(rows[0]) if rows else 0)
    places = [place for place, row in enumerate(rows) if row]

    def texts(some: Any) -> list[Row]:
        return [[_text(cell) for cell in rows[place] or [""] * width] for place in some]

    head = texts(range(min(len(rows), HEAD_ROWS)))
    if all(map(is_blank, head)):
        return None
    start = find_start(head, width)
    places = [place for place in places if place >= start.first_row]
    last, earlier = places[1:][-HEAD_ROWS:], places[: max(1, len(places) - HEAD_ROWS)][:HEAD_ROWS]
    dropped, below = find_end(texts(last), texts(earlier), width)
    places = places[: len(places) - dropped]
    header = [""] * width if start.header is None else list(head[start.header])
    if start.header is not None and width > 1:
        places = [place for place in places if rows[place] != rows[start.header]]
    if not places:
        return None
    columns = [_column([rows[row][place] for row in places]) for place in range(width)]
    lines = np.array(places, np.intp) + top + 1
    data = pa.Table.from_arrays(columns, header)
    return ArrowTable(origin.noting(*start.notes, *below), data, lines)


def _column(cells: list[Any]) -> pa.Array:
    if all(type(cell) in (float, int) or cell == "" for cell in cells):
        return pa.array([None if cell == "" else float(cell) for cell in cells], pa.float64())
    # Among text, a true number such as 1.234 gains a zero so that it cannot be read as 1,234.
    texts = (
        re.sub(r"^(-?[1-9]\d{0,2}\.\d{3})$", r"\g<1>0", _text(c)) if type(c) is float else _text(c)
        for c in cells
    )
    return pa.array([text or None for text in texts], pa.string())


def _checked_size(name: str, data: bytes, limit: int) -> int:
    """Roughly the unpacked size. A few cells so far apart as to fill memory are refused."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    extents: list[tuple[int, int]] = []
    size = sum(each.file_size for each in archive.infolist())
    for part in archive.namelist():
        if part == "content.xml":
            extents += _repeated_extents(archive.read(part))
        elif part.startswith("xl/") and part.endswith(".xml"):
            with archive.open(part) as stream:
                extents.append(_extent(stream))
    for rows, columns in extents:
        if columns > MAX_COLUMNS or rows * columns * CELL_BYTES > max(limit, MEGABYTE):
            raise Refusal(
                f"A sheet of {name} is too large: its cells reach row {rows:,} and column "
                f"{columns:,}. Delete any stray cells below or beside the table, or copy the true "
                "labels and the scores to a new workbook."
            )
        claim(name, READING_COPIES * CELL_BYTES * rows * columns)
    return size + max((2 * rows * columns for rows, columns in extents), default=0)


def _extent(stream: Any) -> tuple[int, int]:
    rows = columns = 0
    rest = b""
    while block := stream.read(MEGABYTE):
        found = FILLED_CELL.findall(rest + block)
        rest = block[-200:]
        for letters in {letters for letters, _ in found}:
            number = sum((c - 64) * 26**power for power, c in enumerate(reversed(letters)))
            columns = max(columns, number)
        rows = max([rows, *(int(row) for _, row in found)])
    return rows, columns


def _repeated_extents(content: bytes) -> Iterator[tuple[int, int]]:
    """OpenDocument writes a run of equal rows or cells once. Empty runs at the end are free."""
    tags = re.finditer(rb"<table:(table|table-row|table-cell)[ >/][^>]*", content)
    row = column = rows = columns = 0
    for tag in tags:
        repeated = re.search(rb'number-\w+-repeated="(\d{1,12})"', tag[0])
        times = int(repeated[1]) if repeated else 1
        if tag[1] == b"table":
            yield rows, columns
            row = rows = columns = 0
        elif tag[1] == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"office:" in tag[0]:
                rows, columns = row, max(columns, column)
    yield rows, columns
