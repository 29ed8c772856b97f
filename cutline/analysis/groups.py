"""Each group of cases at the one threshold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from cutline.analysis.grouping import MOST_GROUPS, check_column, grouping
from cutline.analysis.measuring import Measurement
from cutline.analysis.slices import Slice
from cutline.analysis.two_classes import Analysis
from cutline.data.dataset import Rows
from cutline.data.refusal import Refusal
from cutline.metrics import COUNT, FEW_CASES, METRICS, Counts, Floats, mass_of

RATES = ("recall", "fpr", "precision", "flagged_share")


def group_slices(
    whole: Slice, column: str, kind: str | None = None, pooled: bool = False
) -> dict[str, Slice]:
    """A slice for each value of a column. `pooled` suits a screen or a page."""
    check_column(whole.dataset.countable("Checking groups"), column)
    key = (whole.rows.identity, column, kind, pooled)
    parts = whole.dataset.parts.get(key, lambda: _divide(whole, column, kind, pooled))
    return {name: whole.part(rows) for name, rows in parts.items()}


def by_group(analysis: Analysis, pooled: bool = False) -> dict[str, Measurement]:
    """By the settings' `group`; empty without one."""
    if (column := analysis.settings.group) is None:
        return {}
    parts = group_slices(analysis.slice, column, analysis.settings.group_as, pooled)
    return {name: analysis.on(part) for name, part in parts.items()}


@dataclass(frozen=True, eq=False)
class Rate:
    """One metric, with a row for each group and a column for each threshold."""

    value: Floats
    low: Floats
    high: Floats


class GroupRates:
    """The groups as a screen or a page shows them, with the smallest pooled."""

    def __init__(self, analysis: Analysis, thresholds: ArrayLike) -> None:
        self.analysis = analysis
        self.groups = by_group(analysis, pooled=True)
        self.counts: list[Counts] = [g.sweep.counts(thresholds) for g in self.groups.values()]
        bounds = [each.intervals_at(thresholds) for each in self.groups.values()]
        self.rates = {
            id: Rate(
                np.array([METRICS[id].formula(each, analysis.params) for each in self.counts]),
                *np.array([each[id] for each in bounds]).swapaxes(0, 1),
            )
            for id in RATES
        }

    @cached_property
    def small(self) -> set[str]:
        tallies = {name: each.tally for name, each in self.groups.items()}
        return {
            n for n, t in tallies.items() if min(t.positive.cases, t.negative.cases) < FEW_CASES
        }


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
