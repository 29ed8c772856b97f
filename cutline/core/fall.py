"""A fall that has not ended. Rows from before it can promise nothing about new cases."""

from dataclasses import dataclass, replace

import numpy as np

from cutline.core.calendar import DateColumn, usual_days
from cutline.core.over_time import OverTime
from cutline.core.slices import Slice, remembered_briefly
from cutline.data.dataset import Dataset
from cutline.data.rows import Rows


@dataclass(frozen=True, eq=False)
class Fall:
    dataset: Dataset
    column: DateColumn
    day: np.datetime64
    period: str

    def narrowed(self, slice: Slice) -> Slice:
        """The rows since it began. Unchanged if they have one class, or are of another file."""
        if slice.dataset is not self.dataset:
            return slice
        rows = _rows_since(slice.bare, self.column, self.day)
        recent = replace(slice, rows=rows, workload=slice.workload or slice.rows)
        return recent if recent.tally.has_both_classes else slice


def fall_of(time: OverTime | None) -> Fall | None:
    if time is None or (at := time.fall) is None:
        return None
    day, name = time.calendar.starts[at], time.periods[at].name
    return Fall(time.whole.slice.dataset, time.column, day, name)


@remembered_briefly
def _rows_since(whole: Slice, column: DateColumn, day: np.datetime64) -> Rows:
    return whole.rows.where(whole.dataset.countable(), usual_days(whole, column).every >= day)
