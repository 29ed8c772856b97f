"""Figures with the score along the bottom."""

import math

import numpy as np

from cutline.analysis import Analysis, numerals
from cutline.analysis.words import sentence_case
from cutline.charts.style import Figure, Part, axis, color, figure, label, line, literal, share_axis
from cutline.metrics import ClassTally, Floats, within

LINE_COLORS = {"recall": "tp", "precision": "fp", "fbeta": "ink"}
_BARS = 50


def score_axis(analysis: Analysis, title: str = "") -> Part:
    """Logarithmic when a few huge values, as from a laboratory, would squash the rest."""
    words, stops = analysis.words, analysis.plain_stops
    title = (title or words.score) + (f" ({words.unit})" if words.unit else "")
    low, high = analysis.tally.range
    if _is_logarithmic(analysis):
        span = [math.log10(low) - 0.05, math.log10(high) + 0.05]
        return axis(title, type="log", range=span, dtick=1)
    low, high = (0.0, 1.0) if analysis.tally.in_unit_range and high - low > 0.5 else stops[[0, -1]]
    margin = high / 50 - low / 50
    return axis(title, range=[low - margin, high + margin])


def threshold_shapes(analysis: Analysis) -> list[Part]:
    """Shade the thresholds that break a limit, and rule the recommended one and today's."""
    stops, whole_height = analysis.stops, {"yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    if _is_logarithmic(analysis):
        stops = np.maximum(stops, analysis.tally.range[0] / 2)
    broken = ~within(analysis.sweep.counts(stops), analysis.limits)
    edges = np.flatnonzero(np.diff(broken, prepend=False, append=False))
    shapes: list[Part] = [
        {"type": "rect", "x0": stops[start], "x1": stops[min(end, len(stops) - 1)]}
        | {"fillcolor": color("shade"), "line": {"width": 0}}
        for start, end in zip(edges[::2], edges[1::2], strict=True)
    ]
    for name, point in (("recommended", analysis.recommended), ("today", analysis.today)):
        if point:
            style = {"color": color(name), "width": 2, "dash": "dot"}
            shapes.append(
                {"type": "line", "x0": point.threshold, "x1": point.threshold, "line": style}
            )
    return [each | whole_height for each in shapes]


def by_threshold_figure(analysis: Analysis, lines: dict[str, Floats]) -> Figure:
    names = {"recall": "Recall", "precision": "Precision"}
    names["fbeta"] = f"F{numerals.exact(analysis.params.beta)}"
    dashes = {"recall": "solid", "precision": "dash", "fbeta": "dot"}
    hover = "Threshold %{x}: %{y:.4~%}"
    traces = [
        line(analysis.stops, values, names[each], LINE_COLORS[each], dash=dashes[each], width=2)
        | {"hovertemplate": hover}
        for each, values in lines.items()
    ]
    x, shapes = score_axis(analysis, "Threshold"), threshold_shapes(analysis)
    return figure(traces, x, share_axis(""), legend=True, shapes=shapes)


def distributions_figure(analysis: Analysis) -> Figure:
    """Positives above the axis and the rest below. The bars are for the eye, and feed no count."""
    edges, words = _edges(analysis), analysis.words
    classes = (
        (analysis.tally.positive, analysis.sweep.scale[0], words.positive.many, 1),
        (analysis.tally.negative, analysis.sweep.scale[1], words.negatives, -1),
    )
    traces, names = [], []
    for one_class, scale, name, side in classes:
        heights = _histogram(one_class, edges) * scale
        traces.append(
            {
                "type": "bar",
                "x": edges[:-1],
                "offset": 0,
                "width": np.diff(edges) * 0.92,
                "y": side * heights / (heights.max() or 1),
                "name": literal(name),
                "customdata": [numerals.count(each) for each in heights],
                "hovertemplate": "%{customdata}",
                "marker": {"color": color("bar")},
            }
        )
        place = {"xref": "paper", "xanchor": "right", "textangle": -90}
        short = name if len(name) <= 20 else name[:19] + "…"
        names.append(label(0, side * 0.65, sentence_case(short), **place))
    y = axis("", range=[-1.3, 1.3], visible=False, fixedrange=True)
    margin = {"l": 26, "r": 14, "t": 8, "b": 44}
    x = score_axis(analysis) | {"showgrid": False}
    return figure(traces, x, y, barmode="overlay", annotations=names, margin=margin)


def _is_logarithmic(analysis: Analysis) -> bool:
    (low, high), stops = analysis.tally.range, analysis.plain_stops
    return low > 0 and high > 1 and high > 12 * stops[len(stops) // 2]


def _edges(analysis: Analysis) -> Floats:
    low, high = analysis.tally.range
    if _is_logarithmic(analysis):
        return np.geomspace(low, high, _BARS + 1)
    if low == high:
        return analysis.plain_stops[[0, -1]]
    bars = _BARS if analysis.tally.total >= 500 else _BARS // 2
    along = np.linspace(0, 1, bars + 1)
    return np.sort(low * (1 - along) + high * along)


def _histogram(one_class: ClassTally, edges: Floats) -> Floats:
    places = np.searchsorted(one_class.scores, edges)
    places[0], places[-1] = 0, len(one_class.scores)
    return -np.diff(one_class.above[places])
