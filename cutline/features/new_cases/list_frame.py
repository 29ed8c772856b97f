"""The ranked list as a data frame."""

import warnings
from typing import Any

import pandas as pd
import pyarrow as pa

from cutline.features.new_cases.job import Job
from cutline.features.new_cases.label_list import label_list
from cutline.features.new_cases.ranked_list import ranked_list, with_numbers
from cutline.reading import Table
from cutline.reading.selected import SelectedTable
from cutline.render.typed_cells import is_long_id, whole_as_integers


def list_frame(job: Job, given: Any) -> pd.DataFrame:
    """A pandas frame that was `given` keeps its own types and index."""
    applied, table = job.applied, job.applied.ranking.cases.table
    cells = ranked_list(applied)
    if isinstance(given, pd.DataFrame):
        places = applied.ranking.cases.rows[applied.ranking.order]
        while isinstance(table, SelectedTable):
            places, table = table.rows[places], table.base
        frame = given.iloc[places].copy()
        for name in cells.column_names[-2:]:
            frame[name] = cells[name].to_pandas().array
    else:
        frame = _frame(cells, table)
    rank = cells.column_names[-1]
    frame[rank] = frame[rank].astype("Int64")
    frame.attrs.update(job.to_dict().items())
    _warn(job)
    return frame


def labels_frame(jobs: dict[str, Job]) -> pd.DataFrame:
    frame = _frame(label_list(jobs), next(iter(jobs.values())).applied.ranking.cases.table)
    frame.attrs["labels"] = {name: job.to_dict() for name, job in jobs.items()}
    for name, job in jobs.items():
        _warn(job, f"{name}: ")
    return frame


def _frame(cells: pa.Table, table: Table) -> pd.DataFrame:
    frame: pd.DataFrame = (with_numbers(cells) if table.origin.source else cells).to_pandas()
    for name in (n for n in frame.select_dtypes("float") if is_long_id(cells[n])):
        # Beside a gap, pandas would hold whole numbers as doubles and round them.
        exact = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
        frame[name] = whole_as_integers(cells[name]).to_pandas(types_mapper=exact.get)
    return frame


def _warn(job: Job, whose: str = "") -> None:
    doubts = [each.text for each in job.notes if each.level == "warning"]
    for text in (*doubts, *(sentence for _, sentence in job.broken)):
        warnings.warn(whose + text, stacklevel=4)
