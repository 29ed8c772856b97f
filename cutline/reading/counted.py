"""A table whose rows each stand for several, as an engine's GROUP BY gives."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from cutline.metrics import Sums
from cutline.reading.arrays import Floats, Mask
from cutline.reading.table import ArrowTable, Table


class CountedTable(ArrowTable):
    """Each row stands for `multiplicity` rows of the table that `sample` was drawn from.

    With `sums`, the engine has added up the weights and the like, and their columns show only
    whether they were usable. `count_blank` counts the wholly blank rows, which takes another pass.
    """

    def __init__(
        self,
        sample: Table,
        data: pa.Table,
        multiplicity: Floats,
        sums: Sums | None,
        count_blank: Callable[[], int],
    ) -> None:
        super().__init__(sample.origin, data)
        self.marks = sample.marks
        self.multiplicity, self.sums, self.count_blank = multiplicity, sums, count_blank


def rows_in(table: Table, chosen: Mask) -> int:
    """How many of the user's rows these are."""
    if isinstance(table, CountedTable):
        return int(table.multiplicity[chosen].sum())
    return int(np.count_nonzero(chosen))
