"""A board with two sliders, and a chart that carries a mark for each."""

import numpy as np

from cutline.board import Board, Column, Control, chart, el
from cutline.board.slider import slider
from cutline.board.views import following, point

LOW, HIGH = np.arange(11.0), np.arange(100.0, 121.0)


def two_controls():
    low, high = (Column.of(each, str, name) for each, name in ((LOW, "low"), (HIGH, "high")))
    axes = {"xaxis": {"range": [0, 120]}, "yaxis": {"range": [0, 120]}}
    figure = {"data": [{"x": [0, 120], "y": [0, 120]}], "layout": axes | {"font": {}}}
    marks = point(LOW, LOW, name="low"), following(1, point(HIGH, HIGH, name="high"))
    root = el(
        "div",
        el("div", low, slider(LOW)),
        following(1, el("div", high, slider(HIGH))),
        chart("Both", figure, *marks),
    )
    first, second = Control("Low", LOW, low, "low"), Control("High", HIGH, high, "high")
    return Board(first, root, 2, others=((second, 115),))
