"""What every figure shares.

A figure is Plotly's own JSON, as a dict: building one through `plotly.graph_objects` would cost
more than the analysis does. Colours name the board's stylesheet, so the browser can theme them.
"""

import html
from collections.abc import Sequence
from typing import Any

from cutline.metrics import Floats

Figure = dict[str, Any]
Part = dict[str, Any]


def color(name: str) -> str:
    return f"var(--cl-{name})"


def literal(text: str) -> str:
    """A user's text, safe in a name or title, where Plotly reads HTML, templates and TeX."""
    return html.escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def figure(traces: Sequence[Part], x: Part, y: Part, legend: bool = False, **layout: Any) -> Figure:
    return {
        "data": list(traces),
        "layout": {
            "xaxis": x,
            "yaxis": y,
            "margin": {"l": 58, "r": 14, "t": 30 if legend else 8, "b": 44},
            "font": {"color": color("soft"), "size": 12},
            "paper_bgcolor": color("clear"),
            "plot_bgcolor": color("clear"),
            "showlegend": legend,
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
            | {"itemclick": False, "itemdoubleclick": False},
            "hoverlabel": {"bgcolor": color("paper"), "font": {"color": color("ink")}},
            "modebar": {"bgcolor": color("paper"), "color": color("soft")}
            | {"activecolor": color("ink")},
            "hovermode": "closest",
            "dragmode": False,
            "shapes": [],
            "annotations": [],
        }
        | layout,
    }


def axis(title: str, **options: Any) -> Part:
    return {
        "title": {"text": literal(title), "standoff": 6},
        "gridcolor": color("grid"),
        "linecolor": color("line"),
        "zeroline": False,
        "automargin": True,
    } | options


def share_axis(title: str, **options: Any) -> Part:
    return axis(title, **({"range": [-0.03, 1.03], "tickformat": ".3~%"} | options))


def line(x: Floats, y: Floats, name: str, shade: str = "tp", **options: Any) -> Part:
    """`dash`, `shape` and `width` style the line; any other option is the trace's."""
    drawn = {key: options.pop(key) for key in ("dash", "shape", "width") if key in options}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "name": literal(name),
        "line": {"color": color(shade), "width": 2.5} | drawn,
    } | options


def guide(x: Sequence[float], y: Sequence[float], name: str) -> Part:
    """A dashed line to compare with, such as chance."""
    return {
        "type": "scatter",
        "mode": "lines",
        "x": list(x),
        "y": list(y),
        "name": literal(name),
        "line": {"color": color("soft"), "width": 1.2, "dash": "dash"},
        "hoverinfo": "skip",
        "showlegend": False,
    }


def label(x: float, y: float, text: str, **options: Any) -> Part:
    return {"x": x, "y": y, "text": literal(text), "showarrow": False} | options
