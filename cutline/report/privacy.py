"""Keeping a file's own cells from readers who may see only its counts."""

import copy
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cutline.analysis.grouping import MOST_SHOWN, grouping
from cutline.data.dataset import Dataset
from cutline.data.predictions import Columns
from cutline.metrics import COUNT
from cutline.reading.joining import joined_in
from cutline.reading.table import Table

_FEWEST_IN_A_GROUP = 5


def groups_are_ids(dataset: Dataset, column: str, kind: str | None) -> bool:
    """Whether each value has a single case, or there are many values and most have only a few."""
    rows = dataset.countable("Checking groups")
    sizes = np.bincount(grouping(rows, column, kind).codes, rows.sums.get(COUNT))
    sizes = sizes[sizes > 0]
    mostly_tiny = len(sizes) > MOST_SHOWN and np.median(sizes) < _FEWEST_IN_A_GROUP
    return bool(mostly_tiny or sizes.max() <= 1)


def joined_tables(dataset: Dataset) -> list[Table]:
    """The further files of labels or scores, for the record, even where their rows are hidden."""
    columns = dataset.predictions.columns if dataset.predictions else None
    columns = columns.every if isinstance(columns, _Only) else columns
    return [each.table for each in joined.links] if (joined := joined_in(columns)) else []


def without_rows(dataset: Dataset, group: str | None) -> Dataset:
    """The same results, with no way to reach any column but those that divide them."""
    hidden = copy.copy(dataset)
    notes = tuple(each.redacted() for each in dataset.about.notes)
    hidden.about = replace(dataset.about, notes=notes, skipped=())
    if rows := dataset.predictions:
        shown = (group, *map(dataset.about.roles.get, ("split", "folds")))
        columns = _Only(rows.columns, tuple(filter(None, shown))) if rows.columns else None
        hidden.predictions = replace(rows, about=hidden.about, columns=columns)
    hidden.tuning = dataset.tuning and without_rows(dataset.tuning, None)
    return hidden


@dataclass(frozen=True)
class _Only:
    every: Columns
    names: tuple[str, ...]

    def text(self, name: str) -> pa.Array:
        return self.every.text(self._allowed(name))

    def numbers(self, name: str) -> NDArray[np.float64] | None:
        return self.every.numbers(self._allowed(name))

    def lines(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        return self.every.lines(rows)

    def _allowed(self, name: str) -> str:
        if name not in self.names:
            raise KeyError(name)
        return name
