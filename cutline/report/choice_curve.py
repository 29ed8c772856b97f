"""The curve that justifies a threshold: what each amount of flagging costs, earns or catches."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cutline.analysis import Analysis
from cutline.analysis.choosing import search_limits
from cutline.board.views import View
from cutline.data import numerals
from cutline.data.words import sentence_case
from cutline.metrics import Counts, Floats, within
from cutline.report.drawing import paint, picture, shape, text
from cutline.wording.pitch import options

WIDTH, HEIGHT = 420, 250
_RIGHT, _TOP, _BOTTOM = 404, 14, 206
_CHARACTER = 7.2


@dataclass(frozen=True)
class _Measure:
    title: str
    of: Callable[[Counts], Floats]
    show: Callable[[float], str]


def choice_curve(analysis: Analysis, **attrs: object) -> tuple[str, View] | None:
    """Its title and its picture. With a review band, the band's lower end is what moves."""
    if not analysis.has_scores or not analysis.tally.has_both_classes:
        return None
    measure, words = _measure(analysis), analysis.words
    counts = analysis.sweep.counts(analysis.stops[:: -int(analysis.sweep.sign)])
    x, y = counts.flagged, measure.of(_ended(analysis, counts))
    marks = {
        name: (
            float((each.review_point or each.point).counts.flagged),
            float(measure.of(each.ended)),
        )
        for name, each in options(analysis).items()
        if not name.startswith("Flag ")
    }
    marks = {name: at for name, at in marks.items() if np.isfinite(at[1])}
    # Far past the choice the curve only flattens the part that matters.
    reach = 2.5 * max([float(counts.positives[0]), *(at for at, _ in marks.values())])
    shown = np.isfinite(y) & (np.arange(len(x)) <= np.searchsorted(x, reach))
    if shown.sum() < 2:
        return None
    x, y, allowed = x[shown], y[shown], _allowed(analysis, counts)[shown]
    heights = _ticks(np.array([0, *y, *(up for _, up in marks.values())]))
    left = 12 + _CHARACTER * max(len(measure.show(each)) for each in heights)

    def across(value: float) -> float:
        return float(left + value / x[-1] * (_RIGHT - left))

    def up(value: float) -> float:
        return float(np.interp(value, (heights[0], heights[-1]), (_BOTTOM, _TOP)))

    parts = []
    for first, after in np.flatnonzero(np.diff(~allowed, prepend=False, append=False)).reshape(
        -1, 2
    ):
        start, end = across(x[max(first - 1, 0)]), across(x[after - 1])
        box = {"x": start, "y": _TOP, "width": end - start, "height": _BOTTOM - _TOP}
        parts.append(shape("rect", style=paint("tn-wash"), **box))
        if end - start > 90:
            parts.append(text("breaks a limit", end - 6, _BOTTOM - 8, "soft", text_anchor="end"))
    for each in heights:
        ends = {"x1": left, "x2": _RIGHT, "y1": up(each), "y2": up(each)}
        parts.append(shape("line", style=paint(None, "line"), **ends))
        parts.append(text(measure.show(each), left - 6, up(each) + 4, "soft", text_anchor="end"))
    for each in (tick for tick in _ticks(x) if across(tick) <= _RIGHT - 14):
        parts.append(
            text(numerals.count(each), across(each), _BOTTOM + 17, "soft", text_anchor="middle")
        )
    acted = "flagged or reviewed" if analysis.review_point else "flagged"
    axis = sentence_case(f"{words.case.many} {acted}{words.per}")
    parts.append(text(axis, (left + _RIGHT) / 2, HEIGHT - 6, "soft", text_anchor="middle"))
    points = " ".join(f"{across(a):.1f},{up(b):.1f}" for a, b in zip(x, y, strict=True))
    parts.append(shape("polyline", points=points, style=paint(None, "ink"), stroke_width=2))
    for name, (at, value) in marks.items():
        # A label goes on the side that the curve leaves free.
        rises = np.interp(at + x[-1] / 5, x, y) > value + (heights[-1] - heights[0]) / 50
        is_crowded = name == "Today" and _are_close(marks, across, up)
        parts += _marked(name, across(at), up(value), below=bool(rises) != is_crowded)
    return measure.title, picture(WIDTH, HEIGHT, measure.title, parts, font_size=13, **attrs)


def _measure(analysis: Analysis) -> _Measure:
    words, goal, params = analysis.words, analysis.goal, analysis.params
    if goal and goal.metric.kind != "money" and goal.metric.id not in ("recall", "specificity"):
        title = f"{goal.metric.plain}, as more is flagged"
        return _Measure(title, lambda c: goal.metric.formula(c, params), lambda v: f"{v:g}")
    if (money := analysis.money_metric) and (not goal or goal.metric.kind == "money"):
        title = "What does flagging more earn?" if money.id == "profit" else "Where is it cheapest?"
        return _Measure(title, lambda c: money.formula(c, params), words.money)
    return _Measure(f"How many {words.positive.many} are caught?", lambda c: c.tp, numerals.count)


def _ended(measured: Analysis, wider: Counts) -> Counts:
    if not measured.review_point:
        return wider
    flag = measured.point.threshold
    stops = measured.stops[:: -int(measured.sweep.sign)]
    strictest = np.maximum(stops, flag) if measured.sweep.sign > 0 else np.minimum(stops, flag)
    return measured.sweep.counts(strictest).after_review(wider)


def _allowed(analysis: Analysis, counts: Counts) -> np.typing.NDArray[np.bool_]:
    limits = search_limits(analysis.slice, analysis.goal) if analysis.goal else analysis.limits
    if not analysis.review_point:
        return within(counts, limits)
    of = {role: [each for each in limits if each.judges == role] for role in ("review", "band")}
    return within(counts, of["review"]) & within(_ended(analysis, counts), of["band"])


def _ticks(values: Floats) -> list[float]:
    """Three to six round numbers that span the values."""
    low, high = float(values.min()), float(values.max())
    size = (high - low) / 4 or 1
    power = 10 ** np.floor(np.log10(size))
    step = float(next(each * power for each in (1, 2, 5, 10) if each * power >= size))
    places = range(int(np.floor(low / step)), int(np.ceil(high / step)) + 1 + (high == low))
    return [float(f"{each * step:.12g}") for each in places]


def _are_close(
    marks: dict[str, tuple[float, float]],
    across: Callable[[float], float],
    up: Callable[[float], float],
) -> bool:
    xs, ys = zip(*((across(x), up(y)) for x, y in marks.values()), strict=True)
    return bool(np.ptp(xs) < 90 and np.ptp(ys) < 20)


def _marked(name: str, x: float, y: float, below: bool) -> list[View]:
    is_today = name == "Today"
    style = paint("paper", "ink") if is_today else paint("tp", "paper")
    side, anchor = (-10, "end") if x > _RIGHT - 110 else (10, "start")
    level = y + 20 if below or y < _TOP + 14 else y - 10
    halo = f"{paint('ink' if is_today else 'tp', 'paper')};paint-order:stroke"
    label = {"text_anchor": anchor, "font_weight": 700, "stroke_width": 4}
    return [
        shape("circle", cx=x, cy=y, r=5 if is_today else 7, style=style, stroke_width=2),
        shape("text", name, x=x + side, y=level, style=halo, **label),
    ]
