"""The confusion matrix as a figure, so that it can be saved as an image like any chart."""

from collections.abc import Sequence

from cutline.charts.style import Figure, Part, axis, color, figure, label, literal
from cutline.data.words import OUTCOMES

_HALF_CELL = 0.485

Heading = tuple[str, Sequence[str]]
"""An axis's title, and the names of its two rows or columns."""


def matrix_figure(down: Heading, across: Heading, places: dict[str, tuple[int, int]]) -> Figure:
    """The cells without their counts, each at its place: its column, and its row from the top."""
    shapes, names = [], []
    for cell, (x, y) in places.items():
        box = {"x0": x - _HALF_CELL, "x1": x + _HALF_CELL}
        box |= {"y0": y - _HALF_CELL, "y1": y + _HALF_CELL}
        fill = {"fillcolor": color(cell), "opacity": 0.17, "line": {"width": 0}}
        shapes.append({"type": "rect", "layer": "below", **box, **fill})
        names += [
            label(x, y - 0.3, OUTCOMES[cell].name, font={"color": color("ink"), "weight": 600}),
            label(x, y + 0.3, OUTCOMES[cell].technical),
        ]
    x_axis, y_axis = _axis(across, [-0.5, 1.5]), _axis(down, [1.5, -0.5]) | {"tickangle": -90}
    return figure([], x_axis, y_axis, shapes=shapes, annotations=names)


def _axis(heading: Heading, ends: list[float]) -> Part:
    title, names = heading
    ticks = {"tickvals": [0, 1], "ticktext": [literal(each) for each in names]}
    return axis(title, range=ends, showgrid=False, showline=False, fixedrange=True, **ticks)
