"""CSV that a spreadsheet opens without running any of it."""

import codecs
import io
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from cutline.reading.arrays import Cells, as_text, is_number, to_mask
from cutline.render.typed_cells import whole_as_integers

# The openings that CWE-1236 names, with their full-width forms and any blanks before them.
_FORMULA = r"^([\t\r\n]|[\s\p{Z}\x{FEFF}]*[-+=@－＋＝＠])"
_HARMLESS = r"^ *[-+]((\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)? ?%?)? *$"


def csv_bytes(columns: Mapping[str, Any]) -> bytes:
    """Columns of one length. Numbers keep every digit, and NaN or infinity is an empty cell."""
    return counted_csv(columns)[0]


def counted_csv(columns: Mapping[str, Any]) -> tuple[bytes, int]:
    """The same, with the number of apostrophes that were added."""
    plain = [pa.array(list(columns), pa.string()), *map(_cells, columns.values())]
    names, *safe = after = [each if is_number(each) else inert(each) for each in plain]
    changed = (pc.not_equal(a, b) for a, b in zip(plain, after, strict=True) if a is not b)
    added = sum(pc.sum(each).as_py() for each in changed)
    written = io.BytesIO()
    pyarrow.csv.write_csv(pa.table(safe, names.to_pylist()), written)
    data = written.getvalue()
    # Without the mark, Excel reads UTF-8 as the machine's own code page.
    return data if data.isascii() else codecs.BOM_UTF8 + data, added


def apostrophes_by_row(table: pa.Table) -> NDArray[np.int64]:
    """How many a CSV would add to the header, and then to each row."""
    added = np.zeros(len(table) + 1, np.int64)
    added[0] = counted_csv({name: [] for name in table.column_names})[1]
    for cells in map(_cells, table.columns):
        if not is_number(cells) and (safe := inert(cells)) is not cells:
            added[1:] += to_mask(pc.not_equal(cells, safe))
    return added


def inert(texts: Cells) -> Cells:
    """With an apostrophe before each text that would be run as a formula."""
    runs = pc.match_substring_regex(texts, _FORMULA)
    if not pc.any(runs).as_py():
        return texts
    runs = pc.and_not(runs, pc.match_substring_regex(texts, _HARMLESS))
    return pc.if_else(runs, pc.utf8_replace_slice(texts, 0, 0, "'"), texts)


def _cells(values: Any) -> Cells:
    if isinstance(values, range | tuple):
        values = list(values)
    cells = values if isinstance(values, pa.Array | pa.ChunkedArray) else _arrow(values)
    if pa.types.is_floating(cells.type):
        return whole_as_integers(
            pc.if_else(pc.is_finite(cells), cells, pa.scalar(None, cells.type))
        )
    return cells if is_number(cells) else as_text(cells)


def _arrow(values: Any) -> pa.Array:
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        mixed = np.asarray(values, dtype=object)
        return pa.array([None if each is None else str(each) for each in mixed], pa.string())
