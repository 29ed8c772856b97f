"""Lesson 6: a threshold moves along a ROC curve, a model moves it, and rarity leaves it alone."""

from statistics import NormalDist

import numpy as np

from cutline.board import Column, Control, chart, el
from cutline.board.slider import slider
from cutline.board.views import Child, curve, path, point
from cutline.charts.style import Figure, Part, axis, figure, guide, label, line, share_axis
from cutline.data import numerals
from cutline.lessons.lesson import Display, Lesson, OwnData, Slide, Step
from cutline.lessons.parts import PATIENTS, Meters, beside, guess, handle, meter, says, screen
from cutline.lessons.people import CLINIC, on_the_queue, threshold_control
from cutline.lessons.trials import log_positions
from cutline.metrics import METRICS, Counts, Floats, Params, Sweep, bell_counts, two_bells

GAPS = np.arange(69) / 20
GOOD_GAP, GOOD_RECALL = 2.0, 0.8
ONE_IN = np.unique([float(f"{each:.2g}") for each in np.geomspace(2, 1000, 80)] + [10, 100])
_CUTS = np.linspace(-6, 6, 101)
_AUC: Child = [el("b", "AUC"), " ", el("span", "area under the ROC curve")]


def roc_axes(*traces: Part) -> Figure:
    return figure(
        [guide([0, 1], [0, 1], "Chance"), *traces],
        share_axis("False positive rate"),
        share_axis("Recall"),
        annotations=[label(0.6, 0.6, "chance", xanchor="left", yanchor="top")],
    )


def roc_points(counts: Counts) -> tuple[Floats, Floats]:
    return _value("fpr", counts), _value("recall", counts)


def _value(metric_id: str, counts: Counts) -> Floats:
    return METRICS[metric_id].formula(counts, Params())


def _tracing(display: Display) -> Slide:
    x, y = roc_points(CLINIC.counts)
    picture = chart(
        "What does catching more cost?",
        roc_axes(line(x, y, "The whole curve", "line", hoverinfo="skip")),
        path(x, y, from_end=True),
        point(x, y, name="roc"),
        pick=(x, y),
    )
    return screen(
        threshold_control(),
        0.85,
        prose=[
            "Start with a high threshold and lower it. Each ill person you pass lifts *recall*, "
            "the share of the ill who are caught. Each healthy person adds to the *false positive "
            "rate*, the share of the healthy who are flagged.",
            "Plot one against the other, and the trail is the *ROC curve*. The name is left over "
            "from radar. Precision is not on it.",
        ],
        guess=guess(
            "Lower the threshold all the way to 0. Where does the dot end up?",
            ["Top left", "Top right", "Bottom right"],
            "Top right",
            "Everyone is flagged, so both shares are 100%. Every ROC curve runs from (0, 0) to "
            "(1, 1).",
            0,
        ),
        stage=[
            on_the_queue(CLINIC),
            says("An ill person is a step up. A healthy person is a step to the right."),
            beside(picture, Meters(CLINIC.counts, PATIENTS, display).each("recall", "fpr")),
        ],
        remember="A threshold moves you along the curve. It never moves the curve.",
    )


def _quality(_: Display) -> Slide:
    sweeps = [Sweep(two_bells(each)) for each in GAPS]
    auc = Column.of([each.roc_auc or 0.0 for each in sweeps], numerals.index, "roc_auc")
    x, y = roc_points(bell_counts(GAPS[:, None], _CUTS))
    halves, height = GAPS[:, None] / 2, np.exp(-(_CUTS**2) / 2)
    blank = {"showticklabels": False, "showgrid": False}
    nothing = np.full(1, np.nan)
    kinds = [line(nothing, nothing, "Healthy", "tn", dash="dash"), line(nothing, nothing, "Ill")]
    bells = chart(
        "How far apart are the scores?",
        figure(
            kinds,
            axis("Score", range=[-5, 5], **blank),
            axis("People", range=[-0.03, 1.1], **blank),
            legend=True,
        ),
        curve(_CUTS - halves, height, "tn", "area"),
        curve(_CUTS + halves, height, "tp", "area"),
        curve(_CUTS - halves, height, "tn", "dashed"),
        curve(_CUTS + halves, height),
    )
    under = curve(np.insert(x, 0, 1, axis=1), np.insert(y, 0, 0, axis=1), look="area")
    roc = chart("What does its ROC curve do?", roc_axes(), under, curve(x, y))
    names = {0.0: "none", 1.0: "fair", 2.0: "good", 3.0: "very good"}
    chance = auc.texts[0]
    return screen(
        Control("Model quality", GAPS, Column(np.add("AUC ", auc.texts))),
        1,
        prose=[
            "A better model gives the ill higher scores than the healthy, so the two simulated "
            "heaps overlap less. Its curve bends towards the top left.",
            "*AUC* is the area under the curve. It is also how often a random ill person outscores "
            "a random healthy one. A perfect model has an AUC of 1.",
        ],
        guess=guess(
            "A model hands out its scores at random. What is its AUC?",
            ["0.000", chance, "1.000"],
            chance,
            "The heaps are the same, so it flags the ill and the healthy at the same rate. That is "
            "the diagonal, and half the square lies under it.",
            0,
        ),
        stage=[
            handle("Model quality", None),
            slider(GAPS, ticks=list(names), show=names.__getitem__),
            says(
                "An ill person outscores a healthy one ",
                Column.of(np.asarray(auc.values), numerals.percent),
                " of the time.",
            ),
            el("div.cl-two-charts", bells, roc),
            el("div.cl-gauges.cl-abreast", meter(_AUC, auc)),
        ],
        remember="Only a better model moves the curve. The diagonal is chance.",
    )


def _rarity(_: Display) -> Slide:
    tally = two_bells(GOOD_GAP)
    sweeps = [Sweep(tally, prevalence=1 / each) for each in ONE_IN]
    cut = NormalDist(GOOD_GAP / 2).inv_cdf(1 - GOOD_RECALL)
    whole = bell_counts(GOOD_GAP, _CUTS, 1 / ONE_IN[:, None])
    fixed = bell_counts(GOOD_GAP, cut, 1 / ONE_IN)
    recall, precision = _value("recall", fixed), _value("precision", fixed)
    roc = chart(
        "Does the ROC curve notice?",
        roc_axes(),
        curve(*roc_points(whole)),
        point(*roc_points(fixed)),
    )
    precision_recall = chart(
        "Does precision notice?",
        figure([], share_axis("Recall"), share_axis("Precision")),
        curve(_value("recall", whole), _value("precision", whole), "fn"),
        point(recall, precision),
    )
    auc = Column.of([each.roc_auc or 0.0 for each in sweeps], numerals.index, "roc_auc")
    right = Column.of(precision, numerals.percent, "precision")
    rarity = Column.of(ONE_IN, lambda each: f"1 in {each:,g}")
    track = slider(
        ONE_IN,
        positions=log_positions(ONE_IN),
        ticks=(3, 10, 100, 500),
        show=lambda each: f"1 in {each}",
    )
    return screen(
        Control("How rare the illness is", ONE_IN, rarity),
        ONE_IN[0],
        prose=[
            "Keep one good, simulated model, and make the illness rarer. The dots mark one fixed "
            "threshold.",
            "The second chart is the *precision-recall curve*. At each level of recall, it shows "
            "the share of flags that are right.",
        ],
        guess=guess(
            f"The illness goes from {rarity.texts[0]} to {rarity.texts[-1]}. Which curve falls?",
            ["ROC", "Precision-recall", "Both"],
            "Precision-recall",
            f"Precision drops from {right.texts[0]} to {right.texts[-1]}. The same share of the "
            "healthy is flagged, but now they are nearly everyone.",
            ONE_IN[-1],
        ),
        stage=[
            handle("Ill people:", rarity),
            track,
            says(
                f"It still catches {numerals.percent(recall[0])} of the ill, and ",
                Column(right.texts),
                " of its flags are right.",
            ),
            el("div.cl-two-charts", roc, precision_recall),
            el(
                "div.cl-gauges.cl-abreast",
                meter(el("b", "AUC"), auc),
                meter(el("b", "Precision"), right, classes=".cl-in-fn"),
            ),
        ],
        remember="When cases are rare, a fine ROC curve can hide a flood of false alarms.",
    )


LESSON = Lesson(
    "roc-curve",
    "Building a ROC curve",
    "Trace it by hand, then see what moves it and what does not.",
    (
        Step("trace", "Trace it", "Can one picture show every threshold?", _tracing),
        Step("better-model", "A better model", "What does a better model look like?", _quality),
        Step("rarer-illness", "A rarer illness", "What does the ROC curve hide?", _rarity),
    ),
    OwnData("results", "See your own ROC curve"),
)
