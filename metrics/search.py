"""The best of many thresholds, within limits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from .counts import Counts, Floats, ratio
from .metric import Metric, Params
from .table import METRICS, PAIR_GOALS

# Wider than rounding error, yet narrower than one case in a hundred billion.
ROUNDING = 1e-13


@dataclass(frozen=True)
class Limit:
    """A floor or ceiling on a metric, or on the number or share `flagged` or `reviewed`."""

    id: str
    quantity: str
    wanted: float
    at_least: bool
    spans: tuple[tuple[float, float], ...] | None = None
    """When given, the number flagged must also lie in one of these ranges."""
    by_spans_alone: bool = False
    """For a limit on more than these counts show, such as the work on each day."""
    unscored: tuple[float, float] | None = None
    """Positives and negatives that have no score, and count as not flagged."""

    @property
    def judges(self) -> Literal["flag", "review", "band"]:
        """Which of two thresholds it is about, or the band between them."""
        if self.quantity.startswith("reviewed"):
            return "band"
        return "review" if self.quantity in ("recall", "npv") else "flag"

    def value(self, counts: Counts) -> Floats:
        if self.quantity in ("flagged", "per_day"):
            return counts.flagged
        if self.judges == "band":
            reviewed = PAIR_GOALS["review"].formula(counts, Params())
            return reviewed if self.quantity == "reviewed" else ratio(reviewed, counts.total)
        return METRICS[self.quantity].formula(self.with_unscored(counts), Params())

    def with_unscored(self, counts: Counts) -> Counts:
        if not (self.unscored and any(self.unscored)):
            return counts
        return replace(counts, fn=counts.fn + self.unscored[0], tn=counts.tn + self.unscored[1])

    def met(self, counts: Counts) -> NDArray[np.bool_]:
        """An undefined value meets no limit."""
        slack, value = ROUNDING * self.wanted, self.value(counts)
        met = value >= self.wanted - slack if self.at_least else value <= self.wanted + slack
        met = met | (self.by_spans_alone or self.quantity == "per_day")
        if self.spans is not None:
            flagged = counts.flagged
            inside = [(low <= flagged) & (flagged <= high) for low, high in self.spans]
            met = met & np.any(inside, axis=0)
        return met


def within(counts: Counts, limits: Sequence[Limit]) -> NDArray[np.bool_]:
    allowed = np.ones(np.shape(counts.tp), dtype=np.bool_)
    for limit in limits:
        allowed &= limit.met(counts)
    return allowed


def merit(counts: Counts, metric: Metric, params: Params) -> Floats:
    """The metric, turned so that more is better."""
    values = metric.formula(counts, params)
    return values if metric.better == "higher" else -values


def best_index(
    counts: Counts, metric: Metric, params: Params, limits: Sequence[Limit] = ()
) -> int | None:
    """The best of thresholds ordered from fewest flagged to most, or None if none qualifies.

    Among equals, one that another beats on a kind of mistake at no loss on the other is dropped.
    Of the rest, the one that flags fewest is taken.
    """
    values = merit(counts, metric, params)
    if limits:
        values = np.where(within(counts, limits), values, np.nan)
    best = np.fmax.reduce(values)
    if np.isnan(best):
        return None
    scale = abs(best) if metric.kind in ("money", "ratio") else 1.0
    equals = np.flatnonzero(values >= (best if np.isinf(best) else best - ROUNDING * scale))
    as_few_alarms = equals[counts.fp[equals] == counts.fp[equals[0]]]
    return int(as_few_alarms[np.argmax(counts.tp[as_few_alarms])])
