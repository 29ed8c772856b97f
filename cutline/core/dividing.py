"""Ways to list the slices of a slice."""

import numpy as np

from cutline.core.calendar import DateColumn, Periods, is_dated, usual_days
from cutline.core.grouping import (
    MISSING,
    MOST_GROUPS,
    Grouping,
    grouping,
)
from cutline.core.slices import Slice, remembered_briefly
from cutline.data.phrases import counted
from cutline.data.refusal import Refusal
from cutline.data.rows import Rows
from cutline.metrics import mass_of


def groups_by_period(
    whole: Slice, column: str, period: str | None, order: str | None
) -> Grouping | None:
    """With a period, a column of dates is grouped by it. None for any other column."""
    if period is None or not is_dated(whole, column):
        return None
    days = (found := usual_days(whole, DateColumn(column, order))).every
    if not len(known := days[~np.isnat(days)]):
        return None
    periods = Periods.over(known.min(), known.max(), period)
    return Grouping.of((*periods.names, MISSING), periods.codes(days), len(found.labelled))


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
def pooled_values(whole: Slice, column: str) -> dict[str, Rows]:
    """The rows of each value in a column, with those of too few cases together."""
    values = grouping(whole.dataset.countable(), column, "codes").among(whole.rows)
    values = values.pooled(whole.cases, MOST_GROUPS, whole.fewest)
    return values.rows(whole.rows, np.flatnonzero(values.sizes(whole.cases) > 0))


@remembered_briefly
def others(whole: Slice, left_out: Rows) -> Rows:
    """The rest of a slice's rows."""
    rows = whole.dataset.countable()
    keeps = np.zeros(len(rows.truth), dtype=np.bool_)
    keeps[slice(None) if whole.rows.places is None else whole.rows.places] = True
    keeps[left_out.places] = False
    incomplete = np.setdiff1d(whole.rows.incomplete_in(rows), left_out.incomplete_in(rows))
    return Rows(np.flatnonzero(keeps), incomplete)
