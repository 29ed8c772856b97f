"""The ranked list as a data frame."""

import warnings
from typing import Any

import pandas as pd

from cutline.reading.selected import SelectedTable
from cutline.report.applying import Job
from cutline.report.label_list import label_list
from cutline.report.ranked_list import ranked_list, with_numbers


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
        frame = (with_numbers(cells) if table.origin.source else cells).to_pandas()
    rank = cells.column_names[-1]
    frame[rank] = frame[rank].astype("Int64")
    frame.attrs.update(job.to_dict().items())
    _warn(job)
    return frame


def labels_frame(jobs: dict[str, Job]) -> pd.DataFrame:
    is_file = next(iter(jobs.values())).applied.ranking.cases.table.origin.source
    cells = label_list(jobs)
    frame: pd.DataFrame = (with_numbers(cells) if is_file else cells).to_pandas()
    frame.attrs["labels"] = {name: job.to_dict() for name, job in jobs.items()}
    for name, job in jobs.items():
        _warn(job, f"{name}: ")
    return frame


def _warn(job: Job, whose: str = "") -> None:
    doubts = [each.text for each in job.notes if each.level == "warning"]
    for text in (*doubts, *(sentence for _, sentence in job.broken)):
        warnings.warn(whose + text, stacklevel=4)
