"""The ROC and precision-recall curves."""

import numpy as np

from cutline.charts.style import Figure, color, figure, guide, label, line, share_axis
from cutline.core import Analysis
from cutline.data import numerals
from cutline.data.words import Words, sentence_case
from cutline.metrics import METRICS, Floats


def roc_figure(fpr: Floats, recall: Floats, thresholds: Floats, words: Words) -> Figure:
    hover = (
        "Threshold %{customdata}<br>Caught %{y:.4~%}<br>Wrongly flagged %{x:.4~%}<extra></extra>"
    )
    curve = line(fpr, recall, "ROC curve", customdata=thresholds, hovertemplate=hover)
    return figure(
        [guide([0, 1], [0, 1], "Chance"), curve | {"fill": "tozeroy", "fillcolor": color("wash")}],
        share_axis("Wrongly flagged (false positive rate)"),
        share_axis(_caught(words)),
        annotations=[label(0.6, 0.6, "chance", xanchor="left", yanchor="top")],
    )


def precision_recall_figure(
    recall: Floats, precision: Floats, thresholds: Floats, baseline: float, words: Words
) -> Figure:
    hover = "Threshold %{customdata}<br>Caught %{x:.4~%}<br>Right %{y:.4~%}<extra></extra>"
    # Steps, as in average precision: each gain in recall is made at the precision that follows it.
    shape = "hv" if recall[0] > recall[-1] else "vh"
    curve = line(recall, precision, "Precision", shape=shape, customdata=thresholds)
    guessing = label(0, baseline, f"guessing: {numerals.percent(baseline)}", xanchor="left")
    return figure(
        [guide([0, 1], [baseline] * 2, "Guessing"), curve | {"hovertemplate": hover}],
        share_axis(_caught(words)),
        share_axis("Right when flagged (precision)"),
        annotations=[guessing | {"yanchor": "bottom" if baseline < 0.5 else "top"}],
    )


def mark_named_points(figure: Figure, analysis: Analysis, x: str, y: str) -> None:
    """Add the recommended threshold and today's to a curve of one metric against another."""
    named = (("recommended", analysis.recommended, "diamond"), ("today", analysis.today, "square"))
    places = {
        (name, symbol): [METRICS[each].formula(point.counts, analysis.params) for each in (x, y)]
        for name, point, symbol in named
        if point is not None
    }
    are_close = len(places) == 2 and (np.ptp(list(places.values()), axis=0) < (0.3, 0.1)).all()
    for (name, symbol), (across, up) in places.items():
        side = "right" if across < 0.6 else "center" if up <= 0.25 and across < 0.85 else "left"
        # Precision falls to the right, so its curve would run through a name set below that side.
        is_above = up <= 0.25 or (y == "precision" and side == "right" and up < 0.92)
        level = "top" if is_above else "bottom"
        if are_close and side != "center":  # One name steps aside, to beside its point.
            outer = (min if is_above else max)(places, key=lambda each: places[each][1])
            level = "middle" if (name, symbol) == outer else level
        figure["data"].append(
            {
                "type": "scatter",
                "mode": "markers+text",
                "x": np.atleast_1d(across),
                "y": np.atleast_1d(up),
                "text": [f"  {name}  "],
                "textposition": f"{level} {side}",
                "marker": {"symbol": symbol, "size": 11, "color": color(name)},
                "hoverinfo": "skip",
                "showlegend": False,
            }
        )


def _caught(words: Words) -> str:
    named = f"{sentence_case(words.positive.many)} caught (recall)"
    return named if len(named) <= 36 else "Caught (recall)"
