"""The views that a board is made of. Each has a module of the same name in `js/`.

A view is plain data. An array in it has one entry for each stop, except in a chart's figure.
`js/types.d.ts` states each view's options.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from cutline.board.columns import Column
from cutline.charts.style import Figure
from cutline.metrics import Floats
from cutline.wording.sentences import Blank

View = dict[str, Any]
Child = str | Column | Blank | View | Sequence["Child"] | None


def el(
    selector: str,
    *children: Child,
    attrs: Mapping[str, str] | None = None,
    when: NDArray[np.bool_] | None = None,
    variables: Mapping[str, Floats] | None = None,
    lights: Sequence[str] = (),
    action: tuple[str, str] | None = None,
) -> View:
    """An element such as "p.cl-answer". Strings among its children are always text.

    It shows only at the stops marked in `when`. `variables` become CSS variables, as for a bar's
    length. Pointing at it `lights` those matrix cells. Where Python is listening, pressing it
    sends the name and value in `action`.
    """
    tag, *classes = selector.split(".")
    return view(
        "element",
        tag=tag or "div",
        classes=" ".join(classes) or None,
        children=list(_flattened(children)),
        attrs=attrs,
        when=when,
        variables=variables,
        lights=" ".join(lights) or None,
        action=action,
    )


def entry(label: str, name: str, shown: str | Column, fixed: str = "") -> View:
    """A box whose typed text goes to Python under `name`. Without Python it is the `fixed` text."""
    texts = shown.texts if isinstance(shown, Column) else None
    text = shown if isinstance(shown, str) else None
    return view("entry", label=label, name=name, text=text, texts=texts, fixed=fixed)


def jump(label: str, value: float, resets: bool = False) -> View:
    """A button that moves the control to a stop. One that `resets` sends None, not the value."""
    return view("jump", label=label, value=value, resets=resets or None)


def chart(
    title: str,
    figure: Figure,
    *marks: View,
    caption: Child = None,
    pick: tuple[Floats, Floats | None] | None = None,
) -> View:
    """A still Plotly figure under moving marks. Its title is the question that it answers.

    With `pick`, pressing or dragging moves to the stop nearest in x and y, or in x alone.
    """
    plot = view("chart", title=title, figure=figure, marks=marks, pick=pick)
    note = el("p.cl-caption", caption) if caption else None
    return el("figure.cl-chart", el("figcaption", el("h2", title), note), plot)


def point(
    x: Floats, y: Floats, color: str = "ink", label: Column | None = None, name: str | None = None
) -> View:
    """A chart's mark. A colour is one of the stylesheet's, such as "tp"."""
    return {"kind": "point", "x": x, "y": y, "color": color, "name": name, **_labelled(label)}


def rule(x: Floats, color: str = "ink", label: Column | None = None) -> View:
    return {"kind": "rule", "x": x, "color": color, **_labelled(label)}


def region(
    x: Floats,
    side: Literal["left", "right"],
    color: str,
    band: tuple[float, float] = (0, 1),
    label: Column | None = None,
) -> View:
    """A tint on one side of x, over a band of the plot's height counted from the bottom."""
    return {
        "kind": "region",
        "x": x,
        "side": side,
        "color": color,
        "band": band,
        **_labelled(label),
    }


def path(x: Floats, y: Floats, color: str = "tp", from_end: bool = False) -> View:
    """A line through the stops so far, from the first or from the last."""
    return {"kind": "path", "x": x, "y": y, "color": color, "fromEnd": from_end}


def curve(
    x: Floats, y: Floats, color: str = "tp", look: Literal["line", "dashed", "area"] = "line"
) -> View:
    """A whole line, or the area inside it, at each stop: `x` and `y` have a row for each."""
    x, y = (each.round(4) for each in np.broadcast_arrays(x, y))
    return {"kind": "curve", "x": x, "y": y, "color": color, "look": look}


def figure_text(x: float, y: float, text: Column) -> View:
    """A large number that stays in one place on a chart."""
    return {"kind": "text", "x": x, "y": y, "texts": text.texts}


def following(control: int, part: View) -> View:
    """A view with all inside it, or a mark, bound to another control: 1 for the second."""
    return part | {"control": control}


def view(kind: str, **options: Any) -> View:
    return {"view": kind} | {name: value for name, value in options.items() if value is not None}


def _labelled(label: Column | None) -> View:
    return {} if label is None else {"texts": label.texts}


def _flattened(children: Sequence[Child]) -> Iterator[str | View]:
    for child in children:
        if isinstance(child, Blank):
            child = Column.of(child.values, child.show, child.field)
        if isinstance(child, Column):
            yield view("value", **vars(child))
        elif isinstance(child, str | dict):
            yield child
        elif child is not None:
            yield from _flattened(child)
