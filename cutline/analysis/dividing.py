"""Ways to list the slices of a slice."""

import numpy as np

from cutline.analysis.grouping import MOST_GROUPS, check_column, grouping
from cutline.analysis.slices import Slice, remembered_briefly
from cutline.data.dataset import Rows
from cutline.data.phrases import counted
from cutline.data.refusal import Refusal
from cutline.metrics import COUNT, mass_of


def group_slices(
    whole: Slice, column: str, kind: str | None = None, pooled: bool = False
) -> dict[str, Slice]:
    """A slice for each value of a column. `pooled` suits a screen or a page."""
    check_column(whole.dataset.countable("Checking groups"), column)
    parts = _divide(whole.bare, column, kind, pooled)
    return {name: whole.part(rows) for name, rows in parts.items()}


@remembered_briefly
def by_role(whole: Slice, role: str, most: int) -> dict[str, Rows]:
    """The rows of each value in the column of a role, such as "folds". There are at least two."""
    column = whole.dataset.about.roles[role]
    values = grouping(whole.dataset.countable(f"--{role}"), column, "codes").among(whole.rows)
    if not 2 <= (found := np.count_nonzero(values.sizes(mass_of(whole.sums)))) <= most:
        raise Refusal(
            f"“{column}” has {counted(int(found), 'value')}, and --{role} needs from 2 to {most}. "
            "Choose another column.",
            role,
        )
    return values.rows(whole.rows, np.flatnonzero(values.sizes(mass_of(whole.sums)) > 0))


@remembered_briefly
def others(whole: Slice, left_out: Rows) -> Rows:
    """The rest of a slice's rows."""
    keeps = np.zeros(len(whole.dataset.countable().truth), dtype=np.bool_)
    keeps[slice(None) if whole.rows.places is None else whole.rows.places] = True
    keeps[left_out.places] = False
    return Rows(np.flatnonzero(keeps))


@remembered_briefly
def _divide(whole: Slice, column: str, kind: str | None, pooled: bool) -> dict[str, Rows]:
    groups, sums = grouping(whole.dataset.countable(), column, kind).among(whole.rows), whole.sums
    if pooled:
        groups = groups.pooled(sums.get(COUNT))
    parts = groups.sizes(mass_of(sums)) > 0
    if (present := np.count_nonzero(groups.sizes())) > MOST_GROUPS:
        raise Refusal(
            f"“{column}” has {present:,} different values, so it is probably an id. "
            f"Group by a column with at most {MOST_GROUPS:,}.",
            "group",
        )
    return groups.rows(whole.rows, np.flatnonzero(parts))
