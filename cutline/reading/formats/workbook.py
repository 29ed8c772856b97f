"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.reading.formats.layout import HEAD_ROWS, Row, find_end, find_start, is_blank
from cutline.reading.formats.source import is_zip
from cutline.reading.limits import MEGABYTE, check_size, check_width
from cutline.reading.table import ArrowTable, Origin, Table
from cutline.reading.vocabulary import PREDICTED, PROBABILITY, ROLES, SCORE, words_of

FILLED_CELL = re.compile(rb"""c [^<>]{0,80}?\br=["']([A-Z]{1,7})(\d{1,10})["'][^<>/]{0,120}+>""")
CELL_BYTES = 32
"""The reader keeps this much for every cell of a sheet's rectangle, even an empty one."""


def workbook_table(origin: Origin, data: bytes, wanted: str | None, limit: int) -> Table:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if is_zip(data):
            _check_extent(origin.name, data, limit)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        about = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        origin = replace(origin, sheets=tuple(each.name for each in about))
        shown = [each.name for each in about if each.visible == SheetVisibleEnum.Visible]
        names = [_named(origin, wanted)] if wanted else shown or origin.sheets
        tables = [_table(replace(origin, sheet=n), book.get_sheet_by_name(n)) for n in names]
    except (Refusal, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic in the reader's Rust code is no Exception.
        raise Refusal(
            f"{origin.name} is not a workbook that can be opened: it may be damaged or have a "
            "password. Save it again without one, or as CSV."
        ) from None
    return _choose(origin, [table for table in tables if table is not None])


def _named(origin: Origin, wanted: str) -> str:
    alike = [each for each in origin.sheets if each.strip().casefold() == wanted.strip().casefold()]
    if alike:
        return alike[0]
    message = f"{origin.name} has no sheet {quoted(wanted)}. It has {listed(origin.sheets)}."
    raise Refusal(message, "sheet", origin.sheets)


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
        f"Of {len(tables)} sheets, {quoted(table.sheet)} was read: it looks most like predictions."
    )
    return table


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(cell)


def _table(origin: Origin, sheet: Any) -> Table | None:
    if sheet.start is None:
        return None
    check_width(origin.name, sheet.width)
    rows = sheet.to_python(skip_empty_area=True)
    places = [place for place, row in enumerate(rows) if row.count("") < len(row)]

    def texts(some: Any) -> list[Row]:
        return [[_text(cell) for cell in rows[place]] for place in some]

    head = texts(range(min(len(rows), HEAD_ROWS)))
    if all(map(is_blank, head)):
        return None
    start = find_start(head, sheet.width)
    places = [place for place in places if place >= start.first_row]
    last, earlier = places[1:][-HEAD_ROWS:], places[: max(1, len(places) - HEAD_ROWS)][:HEAD_ROWS]
    dropped, below = find_end(texts(last), texts(earlier), sheet.width)
    places = places[: len(places) - dropped]
    header = [""] * sheet.width if start.header is None else list(head[start.header])
    if start.header is not None and sheet.width > 1:
        places = [place for place in places if rows[place] != rows[start.header]]
    if not places:
        return None
    columns = [_column([rows[row][place] for row in places]) for place in range(sheet.width)]
    lines = np.array(places, np.intp) + sheet.start[0] + 1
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


def _check_extent(name: str, data: bytes, limit: int) -> None:
    """Refuse a small file whose few cells lie so far apart that the sheet would fill memory."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    for part in archive.namelist():
        if part == "content.xml":
            cells = _repeated_cells(archive.read(part))
        elif part.startswith("xl/") and part.endswith(".xml"):
            with archive.open(part) as stream:
                cells = _spanned_cells(name, stream)
        else:
            continue
        check_size(name, cells * CELL_BYTES, max(limit, MEGABYTE), unpacked=True)


def _spanned_cells(name: str, stream: Any) -> int:
    rows = columns = 0
    rest = b""
    while block := stream.read(MEGABYTE):
        found = FILLED_CELL.findall(rest + block)
        rest = block[-200:]
        for letters in {letters for letters, _ in found}:
            number = sum((c - 64) * 26**power for power, c in enumerate(reversed(letters)))
            columns = max(columns, number)
        rows = max([rows, *(int(row) for _, row in found)])
    check_width(name, columns)
    return rows * columns


def _repeated_cells(content: bytes) -> int:
    """OpenDocument writes a run of equal rows or cells once. Empty runs at the end are free."""
    tags = re.finditer(rb"<table:(table|table-row|table-cell)[ >/][^>]*", content)
    total = row = column = rows = columns = 0
    for tag in tags:
        repeated = re.search(rb'number-\w+-repeated="(\d{1,12})"', tag[0])
        times = int(repeated[1]) if repeated else 1
        if tag[1] == b"table":
            total, row, rows, columns = total + rows * columns, 0, 0, 0
        elif tag[1] == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"office:" in tag[0]:
                rows, columns = row, max(columns, column)
    return total + rows * columns
