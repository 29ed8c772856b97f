"""Cost against the threshold, and the share caught against the share reviewed."""

import numpy as np

from cutline.charts.curves import mark_named_points
from cutline.charts.scores import score_axis, steps, threshold_shapes
from cutline.charts.style import Figure, axis, color, figure, guide, label, line, share_axis
from cutline.core import Analysis
from cutline.metrics import Floats

_HEADROOM = 2.2


def cost_figure(analysis: Analysis, cost: Floats, name: str) -> Figure:
    # The dearer extreme can be a hundred times the optimum, and would flatten the valley.
    top = min(float(cost.max()), _HEADROOM * min(cost[0], cost[-1])) or float(cost.max()) or 1.0
    top = float(cost.max()) if cost.max() < 2 * top else top
    for point in filter(None, (analysis.recommended, analysis.today)):
        top = max(top, float(cost[analysis.stops == point.threshold][0]))
    hover = "Threshold %{x}: %{y:,.2~f}<extra></extra>"
    x, first = score_axis(analysis, "Threshold"), analysis.stops[np.argmax(cost <= top)]
    if x.get("type") == "log":
        # The line from a threshold of 0 would look level, and one that is off the top is blank.
        start = max(analysis.stops[np.argmax(analysis.stops > 0)], first / 3)
        x["range"][0] = max(x["range"][0], float(np.log10(start)))
    return figure(
        [steps(analysis, cost, name, hovertemplate=hover)],
        x,
        axis(name, range=[-0.02 * top, 1.08 * top]),
        shapes=threshold_shapes(analysis, x),
    )


def profit_figure(analysis: Analysis, profit: Floats) -> Figure:
    # Acting on everybody can lose a hundred times what the best threshold earns.
    top, bottom = max(float(profit.max()), 0), min(float(profit.min()), 0)
    bottom = max(bottom, -top) if top else bottom or -1.0
    for point in filter(None, (analysis.recommended, analysis.today)):
        bottom = min(bottom, float(profit[analysis.stops == point.threshold][0]))
    hover, margin = "Threshold %{x}: %{y:,.2~f}<extra></extra>", 0.06 * (top - bottom)
    x = score_axis(analysis, "Threshold")
    zero = {"zeroline": True, "zerolinecolor": color("soft")}
    return figure(
        [steps(analysis, profit, "Profit", hovertemplate=hover)],
        x,
        axis("Profit", range=[bottom - margin, top + margin], **zero),
        shapes=threshold_shapes(analysis, x),
    )


def gains_figure(analysis: Analysis, reviewed: Floats, caught: Floats) -> Figure:
    hover = "Review %{x:.4~%}, catch %{y:.4~%}<extra></extra>"
    gains = figure(
        [guide([0, 1], [0, 1], "At random"), line(reviewed, caught, "Caught", hovertemplate=hover)],
        share_axis("Share reviewed (flagged)"),
        share_axis("Share caught (recall)"),
        annotations=[label(0.6, 0.6, "at random", xanchor="left", yanchor="top")],
    )
    mark_named_points(gains, analysis, "flagged_share", "recall")
    return gains
