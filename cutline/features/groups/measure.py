"""Each group of cases at the one threshold."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from cutline.core import Analysis
from cutline.core.gate import own_checks
from cutline.core.grouping import Grouping, grouping
from cutline.core.limits import Check
from cutline.core.measuring import Measurement
from cutline.core.slices import Slice
from cutline.data.phrases import listed
from cutline.features.groups import Options
from cutline.features.groups.dividing import GroupBy, every_group, group_slices
from cutline.metrics import FEW_CASES, METRICS, Counts, Floats
from cutline.reading.date_columns import holds_dates
from cutline.reading.new_cases import NewCases
from cutline.settings import Settings

RATES = ("recall", "fpr", "precision", "flagged_share")
_POOLED = "(smallest groups)"


def by_group(analysis: Analysis, pooled: bool = False) -> dict[str, Measurement]:
    """Empty without a group column. `pooled` suits a screen or a page."""
    if Options.of(analysis.settings).group is None:
        return {}
    parts = group_slices(analysis.slice, analysis.settings, pooled)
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
        self.analysis, self.options = analysis, Options.of(analysis.settings)
        self.groups = by_group(analysis, pooled=True)
        self.counts: list[Counts] = [g.sweep.counts(thresholds) for g in self.groups.values()]
        bounds = [each.intervals_at(thresholds) for each in self.groups.values()]
        unknown = np.full((2, *np.shape(thresholds)), np.nan)
        self.rates = {
            id: Rate(
                np.array([METRICS[id].formula(each, analysis.params) for each in self.counts]),
                *np.array([each.get(id, unknown) for each in bounds]).swapaxes(0, 1),
            )
            for id in RATES
        }

    @cached_property
    def small(self) -> set[str]:
        tallies = {name: each.tally for name, each in self.groups.items()}
        return {
            n for n, t in tallies.items() if min(t.positive.cases, t.negative.cases) < FEW_CASES
        }


def checks(analysis: Analysis, baseline: Analysis | None) -> list[Check]:
    """Pooled groups are still checked one by one, but only their worst verdict is told."""
    if not ((own := Options.of(analysis.given)).each_group and own.group):
        return []
    found = {name: own_checks(analysis, baseline, part) for name, part in _groups(analysis).items()}
    if analysis.judged.fewest:
        shown = group_slices(analysis.judged, analysis.given)
        if pooled := [found.pop(name) for name in list(found) if name not in shown]:
            found[_POOLED] = [_withheld(each) for each in zip(*pooled, strict=True)]
    return [replace(check, group=name) for name, each in found.items() for check in each]


def _withheld(checks: tuple[Check, ...]) -> Check:
    worst = min(checks, key=lambda each: ("broken", "not_shown", "met").index(each.verdict))
    return replace(worst, value=None, bound=None, added=0, is_withheld=worst.value is not None)


def _groups(analysis: Analysis) -> dict[str, Slice]:
    judged, by = analysis.judged, GroupBy.of(analysis.given)
    group_slices(judged, analysis.given)
    whole = every_group(analysis.whole.bare, by) if judged.workload else {}
    return {
        name: replace(judged.part(rows), workload=whole.get(name))
        for name, rows in every_group(judged.bare, by).items()
    }


def new_case_groups(
    past: Measurement | None, settings: Settings, cases: NewCases
) -> Grouping | str | None:
    """The groups in which `apply` checks a limit, or the columns that it would need for them."""
    own = Options.of(settings)
    if not (own.each_group and (names := own.columns)):
        return None
    has_columns = set(names) <= set(cases.table.names)
    is_by_period = (
        has_columns and settings.period and any(holds_dates(cases.table, n) for n in names)
    )
    if past is None or not has_columns or is_by_period:
        return listed(names)
    labelled = past.slice.dataset.countable()
    rows = replace(labelled, columns=cases.table, kept=cases.rows, sums={}, incomplete=None)
    groups = grouping(rows, names[0], own.group_as)
    return groups.crossed(grouping(rows, names[1])) if names[1:] else groups
