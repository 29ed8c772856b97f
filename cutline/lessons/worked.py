"""Lesson 7: every formula by hand, and then who bears the mistakes."""

import numpy as np

from cutline.board import Column, View, chart, el, metric_column
from cutline.board.matrix import matrix
from cutline.board.slider import slider
from cutline.board.views import point, view
from cutline.charts.style import color, line
from cutline.data import numerals
from cutline.data.words import OUTCOMES
from cutline.lessons.lesson import Display, Lesson, OwnData, Slide, Step
from cutline.lessons.parts import PATIENTS, Meters, beside, guess, meter, says, screen, stated
from cutline.lessons.people import (
    THRESHOLDS,
    TICKS,
    Cast,
    key,
    queue,
    threshold_control,
    threshold_handle,
)
from cutline.lessons.roc import roc_axes, roc_points
from cutline.metrics import CELLS, METRICS, Counts, Params, sweep

ELEVEN = np.arange(11) / 10
# From Will Koehrsen's essay on precision and recall. The number of ill patients differs from row
# to row, so these are eleven matrices and no list of patients gives them.
KOEHRSEN = Counts.of(
    tp=[50, 48, 47, 45, 44, 42, 36, 30, 20, 12, 0],
    fp=[50, 47, 40, 31, 23, 16, 12, 11, 4, 3, 0],
    fn=[0, 2, 4, 8, 11, 13, 18, 21, 33, 40, 50],
    tn=[0, 3, 9, 16, 22, 29, 34, 38, 43, 45, 50],
)
TOWNS = {
    "Town A": Cast("..........................#..#.##.######"),
    "Town B": Cast("........#..#..#..#....#..#..#..#..#..#.."),
}


def _eleven_stops() -> list[View]:
    name = threshold_handle("Will Koehrsen's separate matrices", thresholds=ELEVEN, places=1)
    return [name, slider(ELEVEN, ticks=ELEVEN.tolist())]


def _eleven_as_table() -> View:
    rows = {"Threshold": [f"{each:.1f}" for each in ELEVEN]}
    rows |= {OUTCOMES[c].name: [f"{n:.0f}" for n in getattr(KOEHRSEN, c)] for c in CELLS}
    lines = [el("tr", el("th", name), [el("td", x) for x in own]) for name, own in rows.items()]
    return el("table", el("tbody", lines))


def _formulas(display: Display) -> Slide:
    f1 = METRICS["f1"].formula(KOEHRSEN, Params())
    best = int(np.argmax(f1))
    precision, recall, score = (
        stated(each, KOEHRSEN[best], numerals.index) for each in ("precision", "recall", "f1")
    )
    meters = Meters(KOEHRSEN, PATIENTS, display, decimals=True)
    verdicts = [
        f"beaten by {better} of the eleven." if better else "the best of the eleven."
        for better in (f1[:, None] < f1).sum(axis=1)
    ]
    return screen(
        threshold_control(ELEVEN),
        0.2,
        prose=[
            "Will Koehrsen's essay on precision and recall imagines 100 patients at eleven "
            "thresholds. Here are his counts, with each formula filled in.",
            f"His number of ill patients drifts between {KOEHRSEN.positives.min():.0f} and "
            f"{KOEHRSEN.positives.max():.0f}, so no one group of patients gives all eleven. Read "
            "them as eleven separate matrices.",
        ],
        guess=guess(
            "F1 is high only when precision and recall both are. Which threshold has the best F1?",
            [f"{each:.1f}" for each in ELEVEN[[best - 2, best, best + 3]]],
            f"{ELEVEN[best]:.1f}",
            f"Precision is {precision} and recall is {recall}, so F1 is {score}.",
            ELEVEN[best],
        ),
        stage=[
            _eleven_stops(),
            says("F1 is ", Column.of(f1, numerals.index), ": ", Column.words(verdicts)),
            beside(
                el("div.cl-matrix-room", matrix(KOEHRSEN, PATIENTS, display.transpose)),
                meters.each("precision", "recall", "f1"),
            ),
        ],
        remember="Every one of these measures is arithmetic on the same four counts.",
        on_paper=_eleven_as_table(),
    )


def _curve(display: Display) -> Slide:
    x, y = roc_points(KOEHRSEN)
    labelled = line(
        x,
        y,
        "ROC curve",
        mode="lines+markers+text",
        text=[f"  {each:.1f}  " for each in ELEVEN],
        textposition=["middle left", "bottom center"] + ["top left"] * 5 + ["middle right"] * 4,
        textfont={"color": color("ink")},
        marker={"size": 7, "color": color("tp")},
        cliponaxis=False,
        hoverinfo="skip",
    )
    picture = chart(
        "Where does each threshold land?", roc_axes(labelled), point(x, y, name="roc"), pick=(x, y)
    )
    meters = Meters(KOEHRSEN, PATIENTS, display, decimals=True)
    before, after = (stated("precision", KOEHRSEN[each], numerals.index) for each in (6, 7))
    caught, alarms = (Column.of(getattr(KOEHRSEN, c), numerals.count, c) for c in ("tp", "fp"))
    return screen(
        threshold_control(ELEVEN),
        ELEVEN[6],
        prose=[
            "Each of Will Koehrsen's eleven matrices gives one point: its false positive rate "
            "across, and its recall up. Join the points and you have the ROC curve.",
            "The number beside each point is its threshold.",
        ],
        guess=guess(
            f"Raise the threshold from {ELEVEN[6]} to {ELEVEN[7]}. Recall falls. What does "
            "precision do?",
            ["It rises", "It falls"],
            "It falls",
            f"It goes from {before} to {after}. That step gives up "
            f"{KOEHRSEN.tp[6] - KOEHRSEN.tp[7]:.0f} catches to lose "
            f"{KOEHRSEN.fp[6] - KOEHRSEN.fp[7]:.0f} false alarm.",
            ELEVEN[7],
        ),
        stage=[
            _eleven_stops(),
            says("It catches ", caught, " ill people and flags ", alarms, " healthy ones."),
            beside(picture, meters.each("recall", "fpr", "precision")),
        ],
        remember="Precision tends to rise as recall falls, but it does not have to.",
    )


def _who_bears_it(_: Display) -> Slide:
    everyone = sweep(
        np.concatenate([each.truth for each in TOWNS.values()]),
        np.concatenate([each.scores for each in TOWNS.values()]),
    )
    recall, start = METRICS["recall"], 0.6
    overall = metric_column(recall, everyone.counts(THRESHOLDS), Params())
    by_town = {
        name: metric_column(recall, cast.counts, Params(), prefix=f"{name}.")
        for name, cast in TOWNS.items()
    }
    a, b = (each.sweep.counts(start) for each in TOWNS.values())
    missed = [Column.of(each.counts.fn, numerals.count) for each in TOWNS.values()]
    queues = el("div", [queue(cast, THRESHOLDS, name) for name, cast in TOWNS.items()])
    return screen(
        threshold_control(),
        start,
        prose=[
            "Models help decide who gets a scan, a loan or an interview. Every miss and every "
            "false alarm happens to someone.",
            f"These two imaginary towns each have {a.positives:.0f} ill people, and share one "
            "model and one threshold. But the model learned mostly from Town A.",
            "Before a model decides anything about people, check it group by group.",
        ],
        guess=guess(
            f"At {start} it catches {stated('recall', everyone.counts(start))} of the ill. Is that "
            "your chance of being caught if you are ill in Town B?",
            ["It is", "Mine is higher", "Mine is lower"],
            "Mine is lower",
            f"It is {stated('recall', b)} in Town B and {stated('recall', a)} in Town A. The "
            "overall figure is true of neither.",
            start,
        ),
        stage=[
            threshold_handle(key(PATIENTS)),
            view("surface", child=queues),
            slider(THRESHOLDS, ticks=TICKS),
            says(
                el("span.cl-teaser", "Make your guess, or move the threshold."),
                el(
                    "span.cl-spoiler",
                    "It misses ",
                    missed[0],
                    " in Town A and ",
                    missed[1],
                    " in Town B.",
                ),
            ),
            el(
                "div.cl-gauges.cl-roomy",
                meter([el("b", "Recall"), " overall"], overall),
                [
                    meter([el("b", "Recall"), f" in {name}"], each, classes=".cl-veiled")
                    for name, each in by_town.items()
                ],
            ),
        ],
        remember="One overall figure can hide who bears the mistakes. Check by group.",
    )


LESSON = Lesson(
    "worked-example",
    "A worked example",
    "Every formula by hand, then who bears the mistakes.",
    (
        Step("by-hand", "By hand", "Which of eleven thresholds is best?", _formulas),
        Step("curve", "The curve", "How do eleven matrices make a curve?", _curve),
        Step("why-it-matters", "Why it matters", "Who bears the mistakes?", _who_bears_it),
    ),
    OwnData("groups", "Check your own model by group"),
)
