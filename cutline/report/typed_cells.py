"""Which columns of text may become numbers, without changing an id or a phone number."""

import pyarrow as pa
import pyarrow.compute as pc

from cutline.reading.arrays import Cells, is_text
from cutline.reading.numbers import EXACT_INTEGERS

# From 12 digits, Excel shows a number as 1.2E+11.
_WHOLE = r"(0|-?[1-9]\d{0,10})"
_FRACTION = r"-?(0|[1-9]\d{0,10})\.(0|\d{0,22}[1-9])|-?\d(\.\d+)?[eE][-+]\d{1,2}"


def typed(cells: Cells) -> Cells:
    """Numbers if every cell is a plain one. 007, +44, a long id, and 1.10 beside 1.1 are not."""
    if not is_text(cells) or cells.null_count == len(cells):
        return cells
    if _all_match(cells, _WHOLE):
        return cells.cast(pa.int64())
    is_number = _all_match(cells, f"{_WHOLE}|{_FRACTION}") or fixed_decimals(cells)
    return cells.cast(pa.float64()) if is_number else cells


def fixed_decimals(cells: Cells) -> int:
    """The digits after the point, if every cell has as many, as prices do. Otherwise 0."""
    if not is_text(cells) or cells.null_count == len(cells):
        return 0
    digits = len(pc.drop_null(cells)[0].as_py().partition(".")[2])
    is_fixed = 0 < digits < 20 and _all_match(cells, rf"-?(0|[1-9]\d{{0,10}})\.\d{{{digits}}}")
    return digits if is_fixed else 0


def whole_as_integers(cells: Cells) -> Cells:
    """A workbook holds every number as a double, and an id would be written as 1.2e+11."""
    if not pa.types.is_floating(cells.type):
        return cells
    is_whole = pc.and_(pc.equal(pc.floor(cells), cells), pc.less(pc.abs(cells), EXACT_INTEGERS))
    return cells.cast(pa.int64()) if pc.all(is_whole).as_py() else cells


def _all_match(cells: Cells, pattern: str) -> bool:
    parts = (cells[:100], cells)
    return all(
        pc.all(pc.match_substring_regex(each, f"^({pattern})$"), min_count=0).as_py()
        for each in parts
    )
