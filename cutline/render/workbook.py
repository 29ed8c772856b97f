"""An Excel workbook in which text stays text."""

import io
import math
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter

from cutline.data.phrases import quoted
from cutline.data.refusal import Refusal
from cutline.reading.arrays import Cells, as_text, is_number, to_floats
from cutline.render.typed_cells import (
    as_times,
    fixed_decimals,
    is_long_id,
    typed,
    whole_as_integers,
)

MOST_ROWS, MOST_CELLS, MOST_CHARACTERS = 2**20 - 1, 5_000_000, 32_767
_MOST_EXACT = 10**15
_INSTEAD = "Write a CSV instead."


def workbook_bytes(table: pa.Table) -> bytes:
    if len(table) > MOST_ROWS or len(table) * table.num_columns > MOST_CELLS:
        raise Refusal(
            f"The list has {len(table):,} rows of {table.num_columns:,} columns, and a workbook "
            f"is limited to {MOST_ROWS:,} rows and {MOST_CELLS:,} cells. {_INSTEAD}"
        )
    written = io.BytesIO()
    # Otherwise the rows would pass through temporary files.
    book = xlsxwriter.Workbook(written, {"in_memory": True})
    sheet, bold = book.add_worksheet("List"), book.add_format({"bold": True})
    for column, (name, cells) in enumerate(zip(table.column_names, table.columns, strict=True)):
        values, shown = _values(name, cells)
        look = book.add_format({"num_format": shown})
        width = max(len(str(each)) for each in (name, *values[:200]))
        sheet.set_column(column, column, min(40, width + 3))
        _write_text(sheet, 0, column, name, bold)
        for row, value in enumerate(values, 1):
            if isinstance(value, str):
                _write_text(sheet, row, column, value, look)
            elif isinstance(value, int | float):
                if math.isfinite(value):
                    sheet.write(row, column, value, look)
            elif value is not None:
                sheet.write_datetime(row, column, value, look)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), table.num_columns - 1)
    book.close()
    return written.getvalue()


def _values(name: str, cells: Cells) -> tuple[list[Any], str]:
    """The cells, and Excel's format for them."""
    decimals, cells = fixed_decimals(cells), typed(cells)
    cells = whole_as_integers(cells) if is_long_id(cells) else cells
    if pa.types.is_integer(cells.type):
        if all(abs(end or 0) < _MOST_EXACT for end in pc.min_max(cells).as_py().values()):
            return cells.to_pylist(), "0"
    elif pa.types.is_decimal(cells.type):
        return _values(name, as_text(cells))
    elif is_number(cells) or pa.types.is_boolean(cells.type):
        # This makes a 32-bit 0.7 into 0.7, and not 0.699999988.
        values = to_floats(cells).tolist() if is_number(cells) else cells.to_pylist()
        return values, f"0.{'0' * decimals}" if decimals else "General"
    elif (times := as_times(name, cells)) is not None and _excel_has(times):
        are_days = pc.all(pc.equal(pc.floor_temporal(times, unit="day"), times)).as_py()
        return times.to_pylist(), "yyyy-mm-dd" if are_days else "yyyy-mm-dd hh:mm:ss"
    texts = as_text(cells)
    if (pc.max(pc.utf8_length(texts)).as_py() or 0) > MOST_CHARACTERS:
        raise Refusal(
            f"A cell in {quoted(name)} is longer than the {MOST_CHARACTERS:,} characters that "
            f"Excel allows. {_INSTEAD}"
        )
    return texts.to_pylist(), "@"


def _excel_has(times: Cells) -> bool:
    first, last = pc.min_max(pc.year(times)).as_py().values()
    return first is not None and 1900 < first <= last <= 9999


def _write_text(sheet: Any, row: int, column: int, text: str, look: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own markup, and would not escape it.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], look)
    else:
        sheet.write_string(row, column, text, look)
