"""New cases with a decision for each of several labels."""

import numpy as np
import pyarrow as pa

from cutline.core import Labels
from cutline.data.phrases import listed
from cutline.data.refusal import Refusal
from cutline.features.new_cases.job import Job, job_from
from cutline.features.new_cases.ranked_list import decision_cells, with_columns, with_damaged
from cutline.reading import Table, arrays


def label_jobs(
    analysis: Labels, table: Table, top: int | None, audit: int | None = None
) -> dict[str, Job]:
    if audit:
        raise Refusal(
            "An audit is drawn for one label. Choose it, or leave the audit out.",
            "positive",
            list(analysis.each),
        )
    if unmet := analysis.unmet:
        raise Refusal(
            f"No threshold meets the limits for {listed(unmet)}, so there is no rule to apply. "
            "Loosen a limit, or give such a label a threshold of its own.",
            "label_threshold",
        )
    return {name: job_from(each, table, top) for name, each in analysis.each.items()}


def label_list(jobs: dict[str, Job]) -> pa.Table:
    """In the file's order, since no one ranking suits every label."""
    cases = next(iter(jobs.values())).applied.ranking.cases
    own = pa.concat_tables(cases.table.batches()).take(arrays.from_numpy(cases.rows))
    own, added = with_damaged(own, cases), {}
    for name, job in jobs.items():
        decisions = job.applied.decisions()[np.argsort(job.applied.ranking.order)]
        added[f"decision_{name}"] = decision_cells(decisions, len(own))
    if not cases.damaged:
        return with_columns(own, added)
    order = np.argsort([*cases.table.lines(cases.rows), *cases.damaged])
    return with_columns(own, added).take(arrays.from_numpy(order))
