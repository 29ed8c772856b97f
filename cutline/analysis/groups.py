"""Each group of cases at the one threshold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from cutline.analysis.dividing import group_slices
from cutline.analysis.measuring import Measurement
from cutline.analysis.two_classes import Analysis
from cutline.metrics import FEW_CASES, METRICS, Counts, Floats

RATES = ("recall", "fpr", "precision", "flagged_share")


def by_group(analysis: Analysis, pooled: bool = False) -> dict[str, Measurement]:
    """By the settings' `group`; empty without one."""
    if analysis.settings.group is None:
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
        self.analysis = analysis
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
