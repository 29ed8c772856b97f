"""Lesson 4: F1 stays near the weaker of precision and recall, and is not accuracy."""

import numpy as np

from cutline.board import Column, Control, View, chart, el
from cutline.board.slider import slider
from cutline.board.views import point, rule
from cutline.charts.style import axis, figure, label, line
from cutline.data import numerals
from cutline.lessons.lesson import Display, Lesson, OwnData, Slide, Step
from cutline.lessons.parts import (
    PATIENTS,
    Meters,
    beside,
    guess,
    handle,
    meter,
    says,
    screen,
    stated,
)
from cutline.lessons.people import key, seated
from cutline.metrics import (
    METRICS,
    Counts,
    Floats,
    Params,
    f1_contour,
    from_precision,
    plain_average,
)

LOPSIDED_RECALL, WEAK_RECALL = 0.01, 0.3
BALANCED = Counts.of(tp=40, fp=30, fn=10, tn=20)
_SHARES = np.concatenate([[0.001], np.arange(1, 101) / 100])
_TICKS = (0.01, 0.25, 0.5, 0.75, 1)
_UNIT = {"range": [-0.03, 1.03], "dtick": 0.25}
# Each mean's name, its formula, and its line's colour and dash.
_MEANS = {
    "average": ("Average", "arithmetic mean", "(P + R) / 2", "tn", "dot"),
    "fowlkes_mallows": ("Geometric", "mean", "√(P × R)", "recommended", "dash"),
    "f1": ("F1", "harmonic mean", "2 × P × R / (P + R)", "tp", "solid"),
}


def means(counts: Counts) -> dict[str, Floats]:
    blends = {each: METRICS[each].formula(counts, Params()) for each in ("fowlkes_mallows", "f1")}
    return {"average": plain_average(counts)} | blends


def _mean_meters(counts: Counts) -> list[View]:
    values = means(counts)
    precision, recall = (
        Column.of(METRICS[each].formula(counts, Params()).round(9), numerals.exact)
        for each in ("precision", "recall")
    )
    return [
        meter(
            [el("b", name), " ", el("span", kind)],
            Column.of(values[mean], numerals.index, mean),
            el("p.cl-gauge-formula", [{"P": precision, "R": recall}.get(c, c) for c in written]),
            classes=f".cl-in-{shade}",
        )
        for mean, (name, kind, written, shade, _) in _MEANS.items()
    ]


def _three_means(_: Display) -> Slide:
    counts = from_precision(1, _SHARES)
    values, recall = means(counts), Column.of(_SHARES, numerals.exact, "recall")
    lines = [
        line(_SHARES, values[mean], name, shade, dash=dash, hoverinfo="skip")
        for mean, (name, _, _, shade, dash) in _MEANS.items()
    ]
    picture = chart(
        "What does each mean say as recall falls?",
        figure(lines, axis("Recall", **_UNIT), axis("Mean of the two", **_UNIT), legend=True),
        rule(_SHARES, "line"),
        *(point(_SHARES, values[mean], each[3]) for mean, each in _MEANS.items()),
        pick=(_SHARES, None),
    )
    lopsided = means(from_precision(1, LOPSIDED_RECALL))
    average, f1 = (numerals.index(float(lopsided[each])) for each in ("average", "f1"))
    return screen(
        Control("Recall", _SHARES, recall),
        0.6,
        prose=[
            "It is handy to have one number for both *precision* (the share of flags that are "
            "right) and *recall* (the share of real cases caught). Here 1 means 100%.",
            "There are three ways to take a middle value, or *mean*. The *arithmetic* mean is the "
            "usual average. The *geometric* mean leans to the smaller number. The *harmonic* mean "
            "leans hardest, and is called *F1*.",
        ],
        guess=guess(
            f"Precision is 1, but recall is {LOPSIDED_RECALL}. They average {average}. What is F1?",
            [f1, "0.250", average],
            f1,
            "The average gives half marks to a model that finds almost no one. F1 does not.",
            LOPSIDED_RECALL,
        ),
        stage=[
            handle("Recall", recall, el("p", "Precision stays at 1")),
            slider(_SHARES, positions=_SHARES, ticks=_TICKS),
            says(
                ["The average says ", Column.of(values["average"], numerals.index)],
                [". F1 says ", Column.of(values["f1"], numerals.index), "."],
            ),
            beside(picture, _mean_meters(counts)),
        ],
        remember="As recall goes to 0, the average stays near 0.5 and F1 goes to 0.",
    )


def _contours(_: Display) -> Slide:
    counts = from_precision(_SHARES, WEAK_RECALL)
    f1, precision = means(counts)["f1"], Column.of(_SHARES, numerals.exact, "precision")
    levels = (0.2, 0.4, 0.6, 0.8)
    lines = [line(*f1_contour(each), f"F1 {each}", width=1.5, hoverinfo="skip") for each in levels]
    names = [label(each, each, f"F1 {each}", xanchor="left", yanchor="bottom") for each in levels]
    path = line(_SHARES, np.full_like(_SHARES, WEAK_RECALL), "", "soft", dash="dot", width=1)
    picture = chart(
        "Which pairs have the same F1?",
        figure(
            [*lines, path | {"hoverinfo": "skip"}],
            axis("Precision", **_UNIT),
            axis("Recall", **_UNIT),
            annotations=names,
        ),
        point(_SHARES, np.full_like(_SHARES, WEAK_RECALL)),
        pick=(_SHARES, None),
    )
    return screen(
        Control("Precision", _SHARES, precision),
        WEAK_RECALL,
        prose=[
            "Read this like a map of a hill. Each line is a *contour*: it joins the pairs of "
            "precision and recall that have the same F1. The summit is at the top right.",
            "A model that catches no one has a recall of 0, and a precision of 0 or none at all. "
            "The harmonic formula then has no answer. Worked out from the counts of people, F1 is "
            "simply 0.",
        ],
        guess=guess(
            f"Recall is stuck at {WEAK_RECALL}. Can perfect precision lift F1 to 0.6?",
            ["It can", "It cannot"],
            "It cannot",
            f"F1 stops at {numerals.index(f1[-1])}. The contours flatten out, so only more recall "
            "climbs higher.",
            1,
        ),
        stage=[
            handle("Precision", precision, el("p", f"Recall stays at {WEAK_RECALL}")),
            slider(_SHARES, positions=_SHARES, ticks=_TICKS),
            says("F1 is ", Column.of(f1, numerals.index), ", and never above the other two means."),
            beside(picture, _mean_meters(counts)),
        ],
        remember="To raise F1, work on the weaker of the two.",
    )


def _not_accuracy(display: Display) -> Slide:
    cleared = np.arange(float(BALANCED.negatives) + 1)
    counts = Counts.of(BALANCED.tp, BALANCED.negatives - cleared, BALANCED.fn, cleared)
    shown = Column.of(cleared, numerals.count)
    meters = Meters(counts, PATIENTS, display, decimals=True)
    accuracy, f1 = (stated(each, BALANCED, numerals.index) for each in ("accuracy", "f1"))
    verdicts = np.where(counts.tp == counts.tn, "the two agree.", "the two differ.")
    return screen(
        Control("Healthy people cleared", cleared, shown),
        float(BALANCED.tn),
        prose=[
            "It is often said that F1 equals accuracy when the data is *balanced*, with as many "
            f"ill people as healthy. Here are {BALANCED.positives:.0f} of each.",
            f"With {BALANCED.tn:.0f} healthy people cleared, accuracy is {accuracy} and F1 is "
            f"{f1}, so the saying is wrong. Accuracy gives credit "
            "for clearing a healthy person; F1 does not count that cell.",
        ],
        guess=guess(
            f"{BALANCED.tp:.0f} ill people are caught. How many healthy people must be cleared "
            "for the two to agree?",
            [f"{each:.0f}" for each in (BALANCED.fn, BALANCED.tp, BALANCED.negatives)],
            f"{BALANCED.tp:.0f}",
            "They agree only when as many are cleared as caught, or when there is no mistake at "
            "all.",
            float(BALANCED.tp),
        ),
        stage=[
            handle("Healthy people cleared:", shown, key(PATIENTS)),
            slider(cleared),
            says(
                f"With {BALANCED.tp:.0f} caught and ", shown, " cleared, ", Column.words(verdicts)
            ),
            beside(seated(counts, PATIENTS, display), meters.each("accuracy", "f1")),
        ],
        remember="F1 ignores the cleared, so it is not accuracy, even on balanced data.",
    )


LESSON = Lesson(
    "harmonic-mean",
    "Why the harmonic mean",
    "One number for both, and why it is not the average.",
    (
        Step("means", "Three means", "Why not just average precision and recall?", _three_means),
        Step("map", "The F1 map", "Can precision make up for poor recall?", _contours),
        Step("not-accuracy", "Not accuracy", "Is F1 just accuracy by another name?", _not_accuracy),
    ),
    OwnData("choose", "Find your own best F1", {"best": "f1"}),
)
