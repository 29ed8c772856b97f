"""The rows of each group."""

from dataclasses import dataclass

import numpy as np

from cutline.core.dividing import groups_by_period
from cutline.core.grouping import (
    MOST_GROUPS,
    MOST_SHOWN,
    Grouping,
    check_column,
    grouping,
)
from cutline.core.slices import Slice, remembered_briefly
from cutline.data.pooled import FEWEST
from cutline.data.refusal import Refusal
from cutline.data.rows import Rows
from cutline.features.groups import Options
from cutline.metrics import COUNT, mass_of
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
        own = Options.of(settings)
        return GroupBy(
            own.group or "", own.group_as, own.cross, settings.period, settings.date_order
        )


def group_slices(whole: Slice, settings: Settings, pooled: bool = False) -> dict[str, Slice]:
    """A slice for each of the settings' groups. `pooled` suits a screen or a page."""
    for column in Options.of(settings).columns:
        check_column(whole.dataset.countable("Checking groups"), column)
    parts = _divide(whole.bare, GroupBy.of(settings), pooled)
    return {name: whole.part(rows) for name, rows in parts.items()}


def groups_of(whole: Slice, by: GroupBy) -> Grouping:
    groups = _by_column(whole, by.column, by.kind, by)
    return groups.crossed(_by_column(whole, by.cross, None, by)) if by.cross else groups


def _by_column(whole: Slice, column: str, kind: str | None, by: GroupBy) -> Grouping:
    dated = None if kind else groups_by_period(whole, column, by.period, by.date_order)
    return dated or grouping(whole.dataset.countable(), column, kind).among(whole.rows)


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


def groups_are_ids(slice: Slice, settings: Settings) -> bool:
    """Whether each value has a single case, or there are many values and most have only a few."""
    slice.dataset.countable("Checking groups")
    sizes = groups_of(slice.bare, GroupBy.of(settings)).sizes(slice.sums.get(COUNT))
    sizes = sizes[sizes > 0]
    mostly_tiny = len(sizes) > MOST_SHOWN and np.median(sizes) < FEWEST
    return bool(mostly_tiny or sizes.max() <= 1)
