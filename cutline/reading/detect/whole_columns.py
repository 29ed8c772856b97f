"""The few facts that a sample cannot show, from a table in memory. An engine has its own way."""

from collections.abc import Sequence

import pyarrow.compute as pc

from cutline.reading import arrays
from cutline.reading.arrays import Cells
from cutline.reading.table import Table

MOST_ROWS = 100_000


class WholeColumns:
    is_elsewhere = False
    """Whether the table is itself only a sample."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def values(self, name: str) -> Cells:
        """The distinct cells."""
        return pc.unique(self._table.text(name))

    def rows_with(self, name: str, wanted: Cells, beside: Sequence[str]) -> dict[str, Cells]:
        """Up to `MOST_ROWS` rows whose cell in one column is `wanted`, with some other columns."""
        columns = self._table.fetch([name, *beside])
        is_wanted = pc.is_in(arrays.as_text(columns[name]), arrays.as_text(wanted))
        return {each: cells.filter(is_wanted)[:MOST_ROWS] for each, cells in columns.items()}
