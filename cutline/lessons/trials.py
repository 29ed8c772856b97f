"""Twenty tries of the same thing, side by side on one chart."""

import numpy as np
from numpy.typing import NDArray

from cutline.board import View
from cutline.board.views import curve, point
from cutline.charts.style import Figure, axis, figure, guide, share_axis
from cutline.metrics import Floats

TRIALS = 20
NUMBERS = np.arange(1.0, TRIALS + 1)
_EDGES = [0.3, TRIALS + 0.7]


def trial_axes(across: str, up: str, level: float, name: str, low: float = 0.5) -> Figure:
    """The dashed line at `level` is named above the plot, where no dot can cover the name."""
    return figure(
        [guide(_EDGES, [level, level], name) | {"showlegend": True}],
        axis(across, range=_EDGES, tickvals=[1, 5, 10, 15, 20], showgrid=False),
        share_axis(up, range=[low - 0.02, 1.02]),
        legend=True,
    )


def dots(heights: Floats, stands_out: NDArray[np.bool_] | None = None) -> list[View]:
    """`heights` has a row for each stop and a column for each trial. NaN is not drawn."""
    marked = np.zeros(heights.shape, dtype=bool) if stands_out is None else stands_out
    return [
        point(np.full(len(heights), number), np.where(shown, column, np.nan).round(4), color)
        for color, where in (("tp", ~marked), ("fn", marked))
        for number, column, shown in zip(NUMBERS, heights.T, where.T, strict=True)
        if shown.any()
    ]


def so_far(values: Floats) -> Floats:
    """A row for each stop, in which one more trial appears."""
    return np.where(np.tri(TRIALS, dtype=bool), values, np.nan)


def band(low: Floats, high: Floats) -> View:
    """A tint right across the chart, between two heights at each stop."""
    corners = np.array([*_EDGES, *_EDGES[::-1]])
    return curve(corners, np.stack([low, low, high, high], axis=1), look="area")


def log_positions(values: Floats) -> Floats:
    return np.asarray(np.log(values / values[0]) / np.log(values[-1] / values[0]))
