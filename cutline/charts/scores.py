"""Figures with the score along the bottom."""

import math
from typing import Any

import numpy as np

from cutline.charts.style import Figure, Part, axis, color, figure, label, line, literal, share_axis
from cutline.core import Analysis
from cutline.data import numerals
from cutline.data.words import sentence_case
from cutline.metrics import ClassTally, Floats, Sweep, within

LINE_COLORS = {"recall": "tp", "precision": "fp", "fbeta": "ink"}
_BARS = 50
_FEW_SCORES = 150
_SQUASHED = 40


def score_axis(analysis: Analysis, title: str = "") -> Part:
    """Logarithmic when a few high scores would squash the rest, as when positives are rare."""
    words, stops = analysis.words, analysis.plain_stops
    title = (title or words.score) + (f" ({words.unit})" if words.unit else "")
    low, high = analysis.tally.range
    if floor := _log_floor(analysis):
        span = [math.log10(floor) - 0.05, math.log10(high) + 0.05]
        return axis(f"{title}, log scale", type="log", range=span, dtick=1, tickformat=",~g")
    low, high = (0.0, 1.0) if analysis.tally.in_unit_range and high - low > 0.5 else stops[[0, -1]]
    margin = high / 50 - low / 50
    return axis(title, range=[low - margin, high + margin])


def threshold_shapes(analysis: Analysis, x: Part) -> list[Part]:
    """Shade the thresholds that break a limit, and rule the recommended one and today's."""
    stops, whole_height = analysis.stops, {"yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    if floor := _log_floor(analysis):
        stops = np.maximum(stops, floor / 2)
    broken = ~within(analysis.sweep.counts(stops), analysis.limits)
    edges = np.flatnonzero(np.diff(broken, prepend=False, append=False))
    shapes: list[Part] = [
        {"type": "rect", "x0": stops[start], "x1": stops[min(end, len(stops) - 1)]}
        | {"fillcolor": color("shade"), "line": {"width": 0}}
        for start, end in zip(edges[::2], edges[1::2], strict=True)
    ]
    named = {"recommended": analysis.recommended, "today": analysis.today}
    ruled = [each.threshold for each in named.values() if each]
    for name, point in named.items():
        if point:
            style = {"color": color(name), "width": 2, "dash": "dot"}
            # Far enough apart in height that two close lines keep their names readable.
            place = {"textposition": "end" if name == "today" else "start", "textangle": 0}
            side = "right" if _is_named_leftward(point.threshold, ruled, x) else "left"
            tag = {"text": f" {name} ", "xanchor": side, "font": {"color": color(name)}} | place
            tag["yanchor"] = "top" if name == "today" else "bottom"
            ends = {"x0": point.threshold, "x1": point.threshold}
            shapes.append({"type": "line", "line": style, "label": tag} | ends)
    return [each | whole_height for each in shapes]


def _is_named_leftward(threshold: float, ruled: list[float], x: Part) -> bool:
    """A name points away from the other line if there is room, and otherwise inwards."""
    if min(ruled) < max(ruled) and _along(x, 0.3) < threshold < _along(x, 0.7):
        return threshold == min(ruled)
    return threshold > _along(x, 0.5)


def _along(x: Part, share: float) -> float:
    low, high = x["range"]
    place = (1 - share) * low + share * high
    return float(10**place if x.get("type") == "log" else place)


def steps(analysis: Analysis, values: Floats, *name_and_color: str, **style: Any) -> Part:
    """A line of the value at each stop, which holds until the threshold passes the next score."""
    sign, classes = analysis.sweep.sign, analysis.sweep.oriented
    order = slice(None, None, int(sign))
    stops, values = sign * analysis.stops[order], values[order]
    beyond = (np.append(each.scores, np.inf) for each in (classes.positive, classes.negative))
    ends = np.min([each[np.searchsorted(each, stops)] for each in beyond], axis=0)
    x = sign * np.concatenate([stops[:1], np.where(np.isfinite(ends), ends, stops)])
    return line(x, np.concatenate([values[:1], values]), *name_and_color, shape="vh", **style)


def by_threshold_figure(analysis: Analysis, lines: dict[str, Floats]) -> Figure:
    names = {"recall": "Recall", "precision": "Precision"}
    names["fbeta"] = f"F{numerals.exact(analysis.params.beta)}"
    dashes = {"recall": "solid", "precision": "dash", "fbeta": "dot"}
    hover = "Threshold %{x}: %{y:.4~%}"
    traces = [
        steps(analysis, values, names[each], LINE_COLORS[each], dash=dashes[each], width=2)
        | {"hovertemplate": hover}
        for each, values in lines.items()
    ]
    x = score_axis(analysis, "Threshold")
    return figure(traces, x, share_axis(""), legend=True, shapes=threshold_shapes(analysis, x))


def distributions_figure(analysis: Analysis) -> Figure:
    """Positives above the axis and the rest below. The bars are for the eye, and feed no count."""
    edges, words = _edges(analysis), analysis.words
    classes = (
        (analysis.tally.positive, analysis.sweep.scale[0], words.positive.many, 1),
        (analysis.tally.negative, analysis.sweep.scale[1], words.negatives, -1),
    )
    traces, names = [], []
    for one_class, scale, name, side in classes:
        if len(analysis.plain_stops) <= _FEW_SCORES:
            # A line at each score, since a wider bar could lie on both sides of the threshold.
            heights = -np.diff(one_class.above(np.arange(len(one_class.scores) + 1))) * scale
            edge = {"color": color("bar"), "width": 3}
            bars = {"x": one_class.scores, "width": 0, "marker": {"line": edge}}
        else:
            heights = _histogram(one_class, edges) * scale
            bars = {"x": edges[:-1], "offset": 0, "width": np.diff(edges) * 0.92}
            bars["marker"] = {"color": color("bar")}
        traces.append(
            {
                "type": "bar",
                **bars,
                "y": side * heights / (heights.max(initial=0) or 1),
                "name": literal(name),
                "customdata": [numerals.count(each) for each in heights],
                "hovertemplate": "%{customdata}",
            }
        )
        place = {"xref": "paper", "xanchor": "right", "textangle": -90}
        short = name if len(name) <= 20 else name[:19] + "…"
        names.append(label(0, side * 0.65, sentence_case(short), **place))
    y = axis("", range=[-1.3, 1.3], visible=False, fixedrange=True)
    margin = {"l": 26, "r": 14, "t": 8, "b": 44}
    x = score_axis(analysis) | {"showgrid": False}
    return figure(traces, x, y, barmode="overlay", annotations=names, margin=margin)


def _log_floor(analysis: Analysis) -> float | None:
    """Where a logarithmic axis starts, or None when a plain one will do."""
    (low, high), stops = analysis.tally.range, analysis.plain_stops
    counts = Sweep(analysis.tally).counts(stops)
    median = float(stops[np.argmax(counts.unflagged >= counts.total / 2)])
    floor = max(low, high / 1e5)
    is_squashed = high > _SQUASHED * median and median > 2 * floor
    return floor if low >= 0 and is_squashed and len(stops) > _BARS else None


def _edges(analysis: Analysis) -> Floats:
    low, high = analysis.tally.range
    if floor := _log_floor(analysis):
        return np.geomspace(floor, high, _BARS + 1)
    if low == high:
        return analysis.plain_stops[[0, -1]]
    bars = _BARS if analysis.tally.total >= 500 else _BARS // 2
    along = np.linspace(0, 1, bars + 1)
    return np.sort(low * (1 - along) + high * along)


def _histogram(one_class: ClassTally, edges: Floats) -> Floats:
    places = np.searchsorted(one_class.scores, edges)
    places[0], places[-1] = 0, len(one_class.scores)
    return -np.diff(one_class.above(places))
