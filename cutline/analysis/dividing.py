"""Ways to list the slices of a slice."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.calendar import DateColumn, Periods, is_dated, usual_days
from cutline.analysis.grouping import (
    MISSING,
    MOST_GROUPS,
    MOST_SHOWN,
    Grouping,
    check_column,
    grouping,
)
from cutline.analysis.slices import Slice, remembered_briefly
from cutline.data.phrases import counted
from cutline.data.refusal import Refusal
from cutline.data.rows import Rows
from cutline.metrics import mass_of
from cutline.settings import Settings


@dataclass(frozen=True)
class GroupBy:
    column: str
    kind: str | None
    cross: str | None
    period: str | None
    date_order: str | None

    @staticmethod
    def of(settings: Settings) -> "GroupBy":
        named = (settings.group_as, settings.cross, settings.period, settings.date_order)
        return GroupBy(settings.group or "", *named)


def group_slices(whole: Slice, settings: Settings, pooled: bool = False) -> dict[str, Slice]:
    """A slice for each of the settings' groups. `pooled` suits a screen or a page."""
    for column in filter(None, (settings.group, settings.cross)):
        check_column(whole.dataset.countable("Checking groups"), column)
    parts = _divide(whole.bare, GroupBy.of(settings), pooled)
    return {name: whole.part(rows) for name, rows in parts.items()}


def groups_of(whole: Slice, by: GroupBy) -> Grouping:
    groups = _by_column(whole, by.column, by.kind, by)
    return groups.crossed(_by_column(whole, by.cross, None, by)) if by.cross else groups


def groups_by_period(whole: Slice, column: str, by: GroupBy) -> Grouping | None:
    """With a period, a column of dates is grouped by it. None for any other column."""
    if by.period is None or not is_dated(whole, column):
        return None
    days = (found := usual_days(whole, DateColumn(column, by.date_order))).every
    if not len(known := days[~np.isnat(days)]):
        return None
    periods = Periods.over(known.min(), known.max(), by.period)
    return Grouping.of((*periods.names, MISSING), periods.codes(days), len(found.labelled))


def _by_column(whole: Slice, column: str, kind: str | None, by: GroupBy) -> Grouping:
    dated = None if kind else groups_by_period(whole, column, by)
    return dated or grouping(whole.dataset.countable(), column, kind).among(whole.rows)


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


@remembered_briefly
def every_group(whole: Slice, by: GroupBy) -> dict[str, Rows]:
    """With those whose cases all lack a label or a score, which a limit must not pass over."""
    groups = groups_of(whole, by)
    is_present = groups.sizes(mass_of(whole.sums)) > 0
    is_present[groups.every[len(groups.codes) :]] = True
    return groups.rows(whole.rows, np.flatnonzero(is_present))


@remembered_briefly
def _divide(whole: Slice, by: GroupBy, pooled: bool) -> dict[str, Rows]:
    groups, sums = groups_of(whole, by), whole.sums
    if pooled or whole.fewest:
        groups = groups.pooled(whole.cases, MOST_SHOWN if pooled else MOST_GROUPS, whole.fewest)
    parts = groups.sizes(mass_of(sums)) > 0
    if (present := np.count_nonzero(groups.sizes())) > MOST_GROUPS:
        raise _too_many(whole, by, int(present))
    return groups.rows(whole.rows, np.flatnonzero(parts))


def _too_many(whole: Slice, by: GroupBy, groups: int) -> Refusal:
    """Blames a column only if it has too many values by itself."""
    sizes = []
    for setting, column, kind in (("group", by.column, by.kind), ("cross", by.cross, None)):
        sizes.append(np.count_nonzero(_by_column(whole, str(column), kind, by).sizes()))
        if sizes[-1] > MOST_GROUPS:
            return Refusal(
                f"“{column}” has {sizes[-1]:,} different values, so it is probably an id. "
                f"Group by a column with at most {MOST_GROUPS:,}.",
                setting,
            )
    return Refusal(
        f"The {sizes[0]:,} values of “{by.column}” and the {sizes[1]:,} of “{by.cross}” make "
        f"{groups:,} pairs, and at most {MOST_GROUPS:,} groups can be compared. Group by one of "
        "them alone, or by a column with fewer values.",
        "cross",
    )
