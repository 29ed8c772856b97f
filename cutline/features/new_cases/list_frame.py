"""The ranked list as a data frame."""

import warnings
from typing import Any

import pandas as pd

from cutline.features.new_cases.job import Job
from cutline.features.new_cases.label_list import label_list
from cutline.features.new_cases.ranked_list import ranked_list
from cutline.render.table_frames import frame_of_rows, places_in_frame


def list_frame(job: Job, given: Any) -> pd.DataFrame:
    """A pandas frame that was `given` keeps its own types and index."""
    applied, table = job.applied, job.applied.ranking.cases.table
    cells = ranked_list(applied)
    added = cells.column_names[-4 if applied.audit else -2 :]
    if isinstance(given, pd.DataFrame):
        places = applied.ranking.cases.rows[applied.ranking.order]
        frame = given.iloc[places_in_frame(table, places)].copy()
        for name in added:
            frame[name] = cells[name].to_pandas().array
    else:
        frame = frame_of_rows(cells, table)
    frame[added[1]] = frame[added[1]].astype("Int64")
    frame.attrs.update(job.to_dict().items())
    _warn(job)
    return frame


def labels_frame(jobs: dict[str, Job]) -> pd.DataFrame:
    frame = frame_of_rows(label_list(jobs), next(iter(jobs.values())).applied.ranking.cases.table)
    frame.attrs["labels"] = {name: job.to_dict() for name, job in jobs.items()}
    for name, job in jobs.items():
        _warn(job, f"{name}: ")
    return frame


def _warn(job: Job, whose: str = "") -> None:
    doubts = [each.text for each in job.notes if each.level == "warning"]
    for text in (*doubts, *(sentence for _, sentence in job.broken)):
        warnings.warn(whose + text, stacklevel=4)
