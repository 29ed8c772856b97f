"""The four charts of one model, each with the marks that follow the threshold."""

from typing import Literal

import numpy as np

from cutline.board.columns import Column
from cutline.board.views import Child, View, chart, el, following, point, region, rule
from cutline.charts import curves, scores
from cutline.core import Analysis
from cutline.data import numerals
from cutline.data.words import OUTCOMES
from cutline.metrics import METRICS, Counts, Floats


def roc(analysis: Analysis, counts: Counts) -> View:
    title = "What does catching more cost?"
    if analysis.value("roc_auc") is None:
        return _missing(title, ["ROC curve. ", _overall(analysis, "roc_auc", "AUC")])
    x, y = (METRICS[each].formula(counts, analysis.params) for each in ("fpr", "recall"))
    figure = curves.roc_figure(x, y, analysis.stops, analysis.words)
    curves.mark_named_points(figure, analysis, "fpr", "recall")
    caption = ["ROC curve. ", _overall(analysis, "roc_auc", "AUC"), "."]
    return chart(title, figure, *_marks(analysis, x, y, "roc"), caption=caption, pick=(x, y))


def precision_recall(analysis: Analysis, counts: Counts) -> View:
    title = "Do the flags stay right as we catch more?"
    caption = [
        "Precision-recall curve. ",
        _overall(analysis, "average_precision", "Average precision"),
    ]
    if analysis.value("average_precision") is None:
        return _missing(title, caption)
    x, y = (METRICS[each].formula(counts, analysis.params) for each in ("recall", "precision"))
    baseline = float(counts.positives[0] / counts.total[0])
    figure = curves.precision_recall_figure(x, y, analysis.stops, baseline, analysis.words)
    curves.mark_named_points(figure, analysis, "recall", "precision")
    marks = _marks(analysis, x, y, "precision-recall")
    return chart(title, figure, *marks, caption=[caption, "."], pick=(x, y))


def distributions(analysis: Analysis, counts: Counts) -> View:
    stops = analysis.stops
    sides: tuple[Literal["left", "right"], ...] = ("right", "left")
    flagged, spared = sides[::-1] if analysis.slice.lower_is_positive else sides
    quarters = {
        "tp": (flagged, (0.5, 1.0)),
        "fn": (spared, (0.5, 1.0)),
        "fp": (flagged, (0.0, 0.5)),
        "tn": (spared, (0.0, 0.5)),
    }
    regions = []
    for cell, (side, band) in quarters.items():
        amounts = Column.of(getattr(counts, cell), analysis.words.count).texts
        label = Column(np.add(f"{OUTCOMES[cell].name}: ", amounts))
        regions.append(region(stops, side, cell, band, label))
    return chart(
        "Where do the scores fall?",
        scores.distributions_figure(analysis),
        *regions,
        rule(stops),
        caption="Drag the line. Each half is scaled to its own tallest bar.",
        pick=(stops, None),
    )


def by_threshold(analysis: Analysis, counts: Counts) -> View:
    stops, params = analysis.stops, analysis.params
    names = ("recall", "precision", "fbeta")
    lines = {each: METRICS[each].formula(counts, params) for each in names}
    return chart(
        "What does moving the threshold trade?",
        scores.by_threshold_figure(analysis, lines),
        rule(stops),
        *(point(stops, values, scores.LINE_COLORS[name]) for name, values in lines.items()),
        caption="Recall, precision and the F-score at every threshold.",
        pick=(stops, None),
    )


def _marks(analysis: Analysis, x: Floats, y: Floats, name: str) -> list[View]:
    marks = [point(x, y, name=name)]
    if analysis.review_point:
        marks.append(following(1, point(x, y, "review", Column.words(["review"] * len(x)))))
    return marks


def _overall(analysis: Analysis, metric: str, name: str) -> Child:
    value = analysis.value(metric)
    attrs = {"data-field": metric, "data-value": "" if value is None else repr(value)}
    shown = el("b", f"{name} ", el("span", numerals.of_kind("index", value), attrs=attrs))
    return shown if value is not None else [shown, f", because {analysis.reason(metric)}."]


def _missing(title: str, caption: Child) -> View:
    return el("section.cl-chart", el("h2", title), el("p.cl-aside", caption))
