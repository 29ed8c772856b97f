"""The curve that justifies a threshold: what each amount of flagging costs, earns or catches."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cutline.board.views import View
from cutline.core import Analysis
from cutline.core.choosing import search_limits
from cutline.data import numerals
from cutline.data.words import sentence_case
from cutline.metrics import Counts, Floats, within
from cutline.render.drawing import paint, picture, shape, text
from cutline.render.lettering import fitted, width_of
from cutline.wording.pitch import options, pin_numbers

WIDTH, HEIGHT = 420, 250
_RIGHT, _TOP, _BOTTOM = 404, 14, 206
_FONT, _LINE = 13, 16


@dataclass(frozen=True)
class _Measure:
    title: str
    of: Callable[[Counts], Floats]
    show: Callable[[float], str]


@dataclass(frozen=True)
class _Place:
    """The ends and the baseline of a label."""

    left: float
    right: float
    level: float

    def is_clear_of(self, others: list["_Place"]) -> bool:
        beside = (each for each in others if each.left < self.right and self.left < each.right)
        return all(abs(each.level - self.level) >= _LINE for each in beside)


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
        if name not in ("Flag nobody", "Flag everybody")
    }
    marks = {name: at for name, at in marks.items() if np.isfinite(at[1])}
    # Far past the choice the curve only flattens the part that matters.
    reach = 2.5 * max([float(counts.positives[0]), *(at for at, _ in marks.values())])
    shown = np.isfinite(y) & (np.arange(len(x)) <= np.searchsorted(x, reach))
    if shown.sum() < 2:
        return None
    x, y, allowed = x[shown], y[shown], _allowed(analysis, counts)[shown]
    heights = _ticks(np.array([0, *y, *(up for _, up in marks.values())]))
    left = 8 + _FONT * max(width_of(measure.show(each)) for each in heights)

    # The threshold rises to the right, as on the slider.
    is_mirrored = analysis.sweep.sign > 0

    def across(value: float) -> float:
        share = 1 - value / x[-1] if is_mirrored else value / x[-1]
        return float(left + share * (_RIGHT - left))

    def up(value: float) -> float:
        return float(np.interp(value, (heights[0], heights[-1]), (_BOTTOM, _TOP)))

    parts, labels, numbers = [], list[list[View]](), pin_numbers(analysis)
    taken = [_Place(across(a) - 5, across(a) + 5, up(b) + 4) for a, b in marks.values()]
    for name in sorted(marks, key=lambda each: each not in numbers)[::-1]:
        at, value = marks[name]
        spot = across(at), up(value)
        # A label goes on the side that the curve leaves free.
        rises = np.interp(at + x[-1] / 5, x, y) > value + (heights[-1] - heights[0]) / 50
        if name in numbers:
            taken.append(_clear(spot[0] - 8, 16, spot[1], not rises, taken))
            # Beneath those before it, so that its line crosses no number or name.
            labels.insert(0, _numbered(numbers[name], *spot, taken[-1]))
        else:
            width = _FONT * width_of(name, is_bold=True)
            before, beyond = spot[0] - 10 - width, spot[0] + 10
            is_before = before >= left if is_mirrored else beyond + width > WIDTH
            start = max(left, before) if is_before else beyond
            taken.append(_clear(start, width, spot[1], bool(rises), taken))
            labels.append(_marked(name, *spot, taken[-1]))
    for first, after in np.flatnonzero(np.diff(~allowed, prepend=False, append=False)).reshape(
        -1, 2
    ):
        start, end = sorted((across(x[max(first - 1, 0)]), across(x[after - 1])))
        box = {"x": start, "y": _TOP, "width": end - start, "height": _BOTTOM - _TOP}
        parts.append(shape("rect", style=paint("tn-wash"), **box))
        if end - start > 100 and _Place(end - 100, end, _BOTTOM - 8).is_clear_of(taken):
            parts.append(text("breaks a limit", end - 6, _BOTTOM - 8, "soft", text_anchor="end"))
    for each in heights:
        ends = {"x1": left, "x2": _RIGHT, "y1": up(each), "y2": up(each)}
        parts.append(shape("line", style=paint(None, "line"), **ends))
        parts.append(text(measure.show(each), left - 6, up(each) + 4, "soft", text_anchor="end"))
    for each in _ticks(x):
        half, at = _FONT * width_of(said := numerals.count(each)) / 2 + 3, across(each)
        place = _Place(at - half, at + half, _BOTTOM + 17)
        if each <= x[-1] and place.right <= WIDTH and place.is_clear_of(taken):
            taken.append(place)
            parts.append(text(said, at, place.level, "soft", text_anchor="middle"))
    acted = "flagged or reviewed" if analysis.review_point else "flagged"
    axis = sentence_case(f"{words.case.many} {acted}{words.per}")
    if _FONT * width_of(axis) > WIDTH:
        axis = sentence_case(f"{acted}{words.per}")
    size, (axis,) = fitted(axis, WIDTH, 0, _FONT)
    middle = min((left + _RIGHT) / 2, WIDTH - size * width_of(axis) / 2)
    parts.append(text(axis, middle, HEIGHT - 6, "soft", text_anchor="middle", font_size=size))
    points = " ".join(f"{across(a):.1f},{up(b):.1f}" for a, b in zip(x, y, strict=True))
    parts.append(shape("polyline", points=points, style=paint(None, "ink"), stroke_width=2))
    whole = picture(WIDTH, HEIGHT, measure.title, parts, labels, font_size=_FONT, **attrs)
    return measure.title, whole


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


def _clear(start: float, width: float, y: float, below: bool, taken: list[_Place]) -> _Place:
    """The nearest place above or below a point that is inside the axes and not taken."""
    pairs = ((22 + 18 * n, -13 - 18 * n) for n in range(12))
    steps = (each for pair in pairs for each in (pair if below else pair[::-1]))
    places = (_Place(start, start + width, y + each) for each in steps)
    inside = [each for each in places if _TOP <= each.level <= _BOTTOM]
    return next((each for each in inside if each.is_clear_of(taken)), inside[0])


def _leader(x: float, y: float, to_x: float, place: _Place, color: str) -> View:
    return shape("line", x1=x, y1=y, x2=to_x, y2=place.level - 4, style=paint(None, color))


def _numbered(number: str, x: float, y: float, place: _Place) -> list[View]:
    look = {"text_anchor": "middle", "font_weight": 700, "font_size": 11}
    return [
        _leader(x, y, x, place, "pin"),
        shape("circle", cx=x, cy=y, r=3.5, style=paint("pin")),
        shape("circle", cx=x, cy=place.level - 4, r=8, style=paint("pin")),
        text(number, x, place.level, "paper", **look),
    ]


def _marked(name: str, x: float, y: float, place: _Place) -> list[View]:
    is_other = name not in ("Proposed", "This threshold")
    style = paint("paper", "ink") if is_other else paint("tp", "paper")
    edge, anchor = (place.left, "start") if place.left > x else (place.right, "end")
    halo = f"{paint('ink' if is_other else 'tp', 'paper')};paint-order:stroke"
    label = {"text_anchor": anchor, "font_weight": 700, "stroke_width": 4}
    return [
        _leader(x, y, edge, place, "ink" if is_other else "tp"),
        shape("circle", cx=x, cy=y, r=5 if is_other else 7, style=style, stroke_width=2),
        shape("text", name, x=edge, y=place.level, style=halo, **label),
    ]
