"""A square, greyscale ROC curve as SVG. Plotly cannot draw one without a browser."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike

from cutline.board.views import View, el
from cutline.core import Analysis
from cutline.core.choosing import slider_stops
from cutline.core.measuring import Measurement
from cutline.data import numerals
from cutline.metrics import METRICS, Floats
from cutline.render.drawing import shape
from cutline.render.lettering import fitted

SIZE = 480
_LEFT, _TOP, _SIDE = 70, 16, 394
_TICKS = (0, 0.2, 0.4, 0.6, 0.8, 1)
TECHNICAL = ("1 − Specificity", "Sensitivity")


def roc_figure(
    analysis: Analysis, axes: Sequence[str] = TECHNICAL, font: int = 15, caption: str = ""
) -> View | None:
    """None when there is no curve: without scores, or with one class."""
    if (auc := analysis.value("roc_auc")) is None:
        return None
    threshold = analysis.point.threshold
    curve, here = _rates(analysis, analysis.stops), _rates(analysis, threshold)
    area, cut = f"AUC {numerals.index(auc)}", f"Threshold {analysis.words.cut(threshold)}"
    area = f"Confirming: {area}" if analysis.split else area
    bounds = analysis.intervals.bounds.get("roc_auc")
    ends = f"95% CI {' to '.join(map(numerals.index, bounds))}" if bounds else ""
    # A curve under the diagonal leaves the opposite corner free.
    x, y = (0.3, 0.2) if auc >= 0.5 else (0.03, 0.94)
    small, lines = fitted(caption, SIZE - 20, 200, 13) if caption else (0, [])
    height = SIZE + 1.25 * small * len(lines)
    attrs = {
        "xmlns": "http://www.w3.org/2000/svg",
        "viewBox": f"0 0 {SIZE} {height:g}",
        "width": "120mm",
        "height": f"{120 * height / SIZE:g}mm",
        "font-family": "Helvetica, Arial, sans-serif",
        "font-size": str(font),
        "role": "img",
        "aria-label": f"ROC curve. {area}. A dot marks {analysis.words.rule(threshold)}.",
    }
    return el(
        "svg",
        shape("rect", width=SIZE, height=height, fill="#fff"),
        _axes(*axes),
        _line([0, 1], [0, 1], stroke="#777", stroke_dasharray="5 5"),
        _tuning(analysis, x, y + 0.075 if auc >= 0.5 else y - 0.21),
        _line(curve[0].tolist(), curve[1].tolist(), stroke_width=2.2, stroke_linejoin="round"),
        _dot(float(here[0]), float(here[1])),
        _line([x, x + 0.05], [y, y], stroke_width=2.2),
        _dot(x + 0.025, y - 0.135),
        shape("text", area, x=_x(x + 0.07), y=_y(y) + 5),
        shape("text", ends, x=_x(x + 0.07), y=_y(y - 0.06) + 5),
        shape("text", cut, x=_x(x + 0.07), y=_y(y - 0.135) + 5),
        [
            shape("text", line, x=10, y=SIZE + small * (0.7 + 1.25 * at), font_size=small)
            for at, line in enumerate(lines)
        ],
        attrs=attrs,
    )


def _rates(part: Measurement, thresholds: ArrayLike) -> list[Floats]:
    counts = part.sweep.counts(thresholds)
    return [METRICS[each].formula(counts, part.params) for each in ("fpr", "recall")]


def _tuning(analysis: Analysis, x: float, y: float) -> list[View]:
    """The curve of the rows that the threshold was chosen on, with its line in the key."""
    part = analysis.on(analysis.tuning)
    if not analysis.split or (auc := part.value("roc_auc")) is None:
        return []
    across, up = _rates(part, slider_stops(analysis.tuning))
    look: dict[str, Any] = {"stroke": "#777", "stroke_width": 2, "stroke_dasharray": "2 3"}
    name = f"{analysis.split.tuned_on[:18]}: AUC {numerals.index(auc)}"
    return [
        _line(across.tolist(), up.tolist(), **look),
        _line([x, x + 0.05], [y, y], **look),
        shape("text", name, x=_x(x + 0.07), y=_y(y) + 5),
    ]


def _axes(across: str, up: str) -> list[View]:
    parts = [_line([0, 1, 1, 0, 0], [0, 0, 1, 1, 0], stroke="#444")]
    for tick in _TICKS:
        parts += [
            _line([tick, tick], [0, -0.015], stroke="#444"),
            _line([0, -0.015], [tick, tick], stroke="#444"),
            shape("text", f"{tick:.1f}", x=_x(tick), y=_y(0) + 26, text_anchor="middle"),
            shape("text", f"{tick:.1f}", x=_LEFT - 11, y=_y(tick) + 5, text_anchor="end"),
        ]
    turned = f"translate(20 {_y(0.5)}) rotate(-90)"
    return [
        *parts,
        shape("text", across, x=_x(0.5), y=SIZE - 14, text_anchor="middle"),
        shape("text", up, transform=turned, text_anchor="middle"),
    ]


def _line(xs: Sequence[float], ys: Sequence[float], stroke: str = "#000", **more: object) -> View:
    points = " ".join(f"{_x(x)},{_y(y)}" for x, y in zip(xs, ys, strict=True))
    return shape("polyline", "", points=points, fill="none", stroke=stroke, **more)


def _dot(x: float, y: float) -> View:
    return shape("circle", cx=_x(x), cy=_y(y), r=6, fill="#fff", stroke="#000", stroke_width=2.5)


def _x(share: float) -> float:
    return round(_LEFT + share * _SIDE, 2)


def _y(share: float) -> float:
    return round(_TOP + (1 - share) * _SIDE, 2)
