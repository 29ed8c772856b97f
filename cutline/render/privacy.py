"""Keeping a file's own cells from readers who may see only its counts."""

import copy
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cutline.core.analysis import slice_of
from cutline.core.calendar import DateColumn, lone_date_column
from cutline.data.dataset import Dataset
from cutline.data.predictions import Columns
from cutline.reading.joined import joined_in
from cutline.reading.table import Table
from cutline.settings import Settings


def joined_tables(dataset: Dataset) -> list[Table]:
    """The further files of labels or scores, for the record, even where their rows are hidden."""
    columns = dataset.predictions.columns if dataset.predictions else None
    columns = columns.every if isinstance(columns, _Only) else columns
    return [each.table for each in joined.links] if (joined := joined_in(columns)) else []


def without_rows(dataset: Dataset, settings: Settings) -> Dataset:
    """The same results, with no way to reach any column but those that divide them."""
    hidden = copy.copy(dataset)
    notes = tuple(each.redacted() for each in dataset.about.notes)
    hidden.about = replace(dataset.about, notes=notes, skipped=())
    if rows := dataset.predictions:
        found = lone_date_column(slice_of(dataset, Settings()).bare, settings.date_order)
        dates = settings.date or (found.name if isinstance(found, DateColumn) else None)
        shown = (
            *settings.dividing.values(),
            dates,
            *map(dataset.about.roles.get, ("split", "folds")),
        )
        searched = rows.columns if settings.searches_columns else None
        columns = (
            _Only(rows.columns, tuple(filter(None, shown)), searched) if rows.columns else None
        )
        hidden.predictions = replace(rows, about=hidden.about, columns=columns)
    hidden.labels = {name: without_rows(each, settings) for name, each in dataset.labels.items()}
    hidden.tuning = dataset.tuning and without_rows(dataset.tuning, Settings())
    return hidden


@dataclass(frozen=True)
class _Only:
    every: Columns
    names: tuple[str, ...]
    searched: Columns | None = None
    """The columns for finding weak spots, when the owner asked for those."""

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
