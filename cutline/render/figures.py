"""A board's charts as Plotly figures, with their marks drawn at the threshold in force."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from cutline.board import Board, assets
from cutline.board.screens.images import images_board
from cutline.board.views import View
from cutline.charts.style import Figure, color, literal
from cutline.core import Analysis, Targets
from cutline.core.measuring import NO_SCORES
from cutline.data.refusal import Refusal
from cutline.metrics import UNLABELLED
from cutline.registry import Hook

Charts = Mapping[tuple[str, ...], Callable[[Analysis], Board]]
"""Boards, each under the names of its charts in order."""
_OF_FEATURES = Hook[Charts]("figures", "CHARTS")
_OWN = ("matrix", "roc", "cost", "gains", "distributions", "precision_recall", "thresholds")


def figure_of(targets: Targets, name: str) -> Figure:
    boards = {_OWN: images_board} | {k: v for own in _OF_FEATURES.each() for k, v in own.items()}
    if (names := next((each for each in boards if name in each), None)) is None:
        raise Refusal(f"There is no chart “{name}”. Choose from {', '.join(sum(boards, ()))}.")
    if (analysis := targets.only) is None:
        raise Refusal(f"A chart shows one {targets.noun}. Choose one with positive=.")
    if analysis.slice.unknown or not (analysis.has_scores or name == "matrix"):
        why = UNLABELLED.reason if analysis.slice.unknown else NO_SCORES
        raise Refusal(f"There is no chart “{name}”, because {why}.")
    board = boards[names](analysis)
    chart = list(_charts(board.root))[names.index(name)]
    figure = _in_light_colors(chart["figure"])
    stop = int(np.abs(board.control.values - board.start).argmin())
    for mark in chart["marks"]:
        _draw(figure, mark, stop)
    layout = figure["layout"]
    title = literal(f"{chart['title']} {board.control.spoken.texts[stop] * analysis.has_scores}")
    filter = f"<br><sup>{literal(board.control.caption)}</sup>" * bool(board.control.caption)
    layout |= {"title": {"text": title + filter}, "margin": {"t": 100}, "dragmode": "zoom"}
    return dict(_in_light_colors(figure))


def _charts(view: View) -> Iterator[View]:
    if view["view"] == "chart":
        yield view
    for child in view.get("children", ()):
        yield from _charts(child) if isinstance(child, dict) else ()


def _draw(figure: Figure, mark: View, stop: int) -> None:
    layout, shade = figure["layout"], color(mark.get("color", "ink"))
    if mark["kind"] == "point":
        at = {axis: [mark[axis][stop]] for axis in "xy"}
        dot = {"mode": "markers", "marker": {"size": 13, "color": shade}, "showlegend": False}
        figure["data"].append({"type": "scatter", "name": "Threshold", **at, **dot})
    elif mark["kind"] == "rule":
        at = dict.fromkeys(("x0", "x1"), mark["x"][stop])
        line = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": shade}}
        layout["shapes"].append(at | line)
    elif mark["kind"] == "text":
        text = {"text": mark["texts"][stop], "font": {"size": 32}, "showarrow": False}
        layout["annotations"].append({"x": mark["x"], "y": mark["y"], **text})


def _in_light_colors(part: Any) -> Any:
    """A copy. A figure names the stylesheet's colours, and only a browser can look those up."""
    if isinstance(part, dict):
        return {key: _in_light_colors(each) for key, each in part.items()}
    if isinstance(part, list | tuple):
        return [_in_light_colors(each) for each in part]
    if not (isinstance(part, str) and (name := re.fullmatch(r"var\((--cl-[\w-]+)\)", part))):
        return part
    found = re.search(rf"{name[1]}: (?:light-dark\()?(#\w+|var\(.*?\))", assets.stylesheet())
    if not (found and found[1].startswith("#")):
        return _in_light_colors(found[1]) if found else part
    digits = found[1][1:] if len(found[1]) > 5 else "".join(each * 2 for each in found[1][1:])
    red, green, blue, alpha = bytes.fromhex(digits.ljust(8, "f"))
    return f"rgba({red}, {green}, {blue}, {alpha / 255:.3f})"
