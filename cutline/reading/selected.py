"""Some of a table's rows, which keep their lines in the file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from cutline.data.notes import Note
from cutline.data.predictions import SkippedRow
from cutline.reading import arrays
from cutline.reading.arrays import Cells, Mask, Rows
from cutline.reading.numbers import Marks
from cutline.reading.table import Table


class SelectedTable(Table):
    """`rows` are places in `base`, in rising order."""

    def __init__(self, base: Table, rows: Rows, notes: Sequence[Note] = ()) -> None:
        super().__init__(replace(base.origin, notes=(*base.origin.notes, *notes)), base.names)
        self.base, self.rows = base, rows

    @cached_property
    def marks(self) -> Marks:
        return self.base.marks

    def fetch(self, texts: Sequence[str] = (), numbers: Sequence[str] = ()) -> dict[str, Cells]:
        rows = arrays.from_numpy(self.rows)
        return {name: _some(each, rows) for name, each in self.base.fetch(texts, numbers).items()}

    def take(self, rows: Rows) -> pa.Table:
        return self.base.take(self.rows[rows[rows < len(self)]])

    def batches(self) -> Iterator[pa.Table]:
        yield self.take(np.arange(len(self)))

    def blank(self, rows: Rows) -> Mask:
        return self.base.blank(self.rows[rows])

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def nbytes(self) -> int:
        return self.base.nbytes + self.rows.nbytes

    def lines(self, rows: Rows) -> Rows:
        return self.base.lines(self.rows[rows])

    def ragged(self) -> tuple[int, tuple[SkippedRow, ...]]:
        return self.base.ragged()


def _some(cells: Cells, rows: pa.Array) -> Cells:
    # A dictionary would still list the labels of the rows that were left out.
    return (
        cells.cast(cells.type.value_type) if pa.types.is_dictionary(cells.type) else cells
    ).take(rows)


def unselected(table: Table) -> Table:
    """The table with all its rows again."""
    return unselected(table.base) if isinstance(table, SelectedTable) else table
