"""How far a price can move before a threshold stops being good."""

import math
from dataclasses import dataclass, replace

import numpy as np

from cutline.core import Analysis
from cutline.core.choosing import search_limits
from cutline.core.judged import own_rows
from cutline.metrics import merit, within

NEAR = 0.05


@dataclass(frozen=True)
class Leeway:
    price: str
    """Its field in `Params`."""
    low: float
    high: float


def leeway(analysis: Analysis, threshold: float) -> Leeway | None:
    """Of the price that matters most. None unless the goal is money and the threshold is good.

    Each split's money is a line in the price, so each rules out the prices on one side of a point.
    """
    goal = analysis.goal
    if not goal or goal.metric.kind != "money" or goal.has_band or analysis.slice.unknown:
        return None
    names = ("value_tp",) if goal.metric.id == "profit" else ("cost_fn", "cost_fp")
    if (price := next((each for each in names if getattr(goal.params, each)), None)) is None:
        return None
    rows = own_rows(analysis.goal_rows.unpooled) if goal.limits else analysis.goal_rows.unpooled
    limits, every, own = (
        search_limits(rows, goal),
        rows.sweep.candidates,
        rows.sweep.counts(threshold),
    )
    if not within(own, limits):
        return None
    rivals, now = every[within(every, limits)], getattr(goal.params, price)
    # Within 5% of a gain is 95% of it, and within 5% of a cost is 105%.
    factor = 1 - NEAR if merit(rivals, goal.metric, goal.params).max() > 0 else 1 + NEAR
    here, further = (
        merit(own, goal.metric, params) - factor * merit(rivals, goal.metric, params)
        for params in (goal.params, replace(goal.params, **{price: 2 * now}))
    )
    if (here < 0).any():
        return None
    with np.errstate(divide="ignore", invalid="ignore"):
        ends = now - now * here / (further - here)
    low, high = ends[further > here].max(initial=0), ends[further < here].min(initial=math.inf)
    return Leeway(price, float(low), float(high))
