"""Which columns may become numbers or dates, without changing an id or a phone number."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from cutline.data.refusal import Refusal
from cutline.reading.arrays import Cells, as_text, is_number, is_text
from cutline.reading.dates import read_dates
from cutline.reading.numbers import EXACT_INTEGERS

# From 12 digits, Excel shows a number as 1.2E+11.
_LONG = 10**11
_ISO_TIME = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?"
_LOCAL_TIME = r"(\d\d?/\d\d?/\d{4}|\d\d\.\d\d\.\d{4}|\d{4}/\d\d/\d\d)( \d\d?:\d\d(:\d\d)?)?"
_WHOLE = r"(0|-?[1-9]\d{0,10})"
_FRACTION = r"-?(0|[1-9]\d{0,10})\.(0|\d{0,22}[1-9])|-?\d(\.\d+)?[eE][-+]\d{1,2}"


def typed(cells: Cells) -> Cells:
    """Numbers if every cell is a plain one. 007, +44, a long id, and 1.10 beside 1.1 are not."""
    if not is_text(cells) or cells.null_count == len(cells):
        return cells
    if _all_match(cells, _WHOLE):
        return cells.cast(pa.int64())
    is_plain = _all_match(cells, f"{_WHOLE}|{_FRACTION}") or fixed_decimals(cells)
    return cells.cast(pa.float64()) if is_plain else cells


def fixed_decimals(cells: Cells) -> int:
    """The digits after the point, if every cell has as many, as prices do. Otherwise 0."""
    if not is_text(cells) or cells.null_count == len(cells):
        return 0
    digits = len(pc.drop_null(cells)[0].as_py().partition(".")[2])
    is_fixed = 0 < digits < 20 and _all_match(cells, rf"-?(0|[1-9]\d{{0,10}})\.\d{{{digits}}}")
    return digits if is_fixed else 0


def whole_as_integers(cells: Cells) -> Cells:
    """Workbooks hold ids as doubles, as pandas does beside a gap. They would show as 1.2e+11."""
    if cells.type != pa.float64():
        return cells
    known = pc.if_else(pc.is_nan(cells), pa.scalar(None, cells.type), cells)
    is_whole = pc.and_(pc.equal(pc.floor(known), known), pc.less(pc.abs(known), EXACT_INTEGERS))
    return known.cast(pa.int64()) if pc.all(is_whole).as_py() else cells


def is_long_id(cells: Cells) -> bool:
    """Whether they are whole numbers, some of 12 digits or more."""
    ends = pc.min_max(cells).as_py().values() if is_number(cells) else ()
    is_long = any(abs(each or 0) >= _LONG for each in ends)
    return is_long and bool(pa.types.is_integer(whole_as_integers(cells).type))


def to_show(cells: Cells) -> Any:
    """For a table on screen, where every number is a double and a long id would be rounded."""
    return (as_text(cells) if is_long_id(cells) else cells).to_pandas()


def as_times(name: str, cells: Cells) -> Cells | None:
    """Local times, if every cell is one. 03/04/2026 is one only if another cell settles it."""
    if pa.types.is_timestamp(cells.type) and cells.type.tz:
        cells = pc.local_timestamp(cells)
    try:
        if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
            return cells.cast(pa.timestamp("us"), safe=False)
        if not is_text(cells) or cells.null_count == len(cells):
            return None
        if _all_match(cells, _ISO_TIME):
            return cells.cast(pa.timestamp("us"))
        if _all_match(cells, _LOCAL_TIME):
            dates = read_dates(name, cells, unit="s")
            return None if dates.unreadable.any() else pa.array(dates.values, from_pandas=True)
    except (pa.ArrowInvalid, Refusal):
        pass  # No such day, or no telling which.
    return None


def _all_match(cells: Cells, pattern: str) -> bool:
    parts = (cells[:100], cells)
    return all(
        pc.all(pc.match_substring_regex(each, f"^({pattern})$"), min_count=0).as_py()
        for each in parts
    )
