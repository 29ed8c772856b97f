"""Lesson 5: β says how much more recall matters, and the best threshold follows it."""

from string import Formatter

import numpy as np

from cutline.board import Column, Control, cell_columns, chart, el
from cutline.board.slider import slider
from cutline.board.views import curve, point, rule
from cutline.charts.style import axis, figure
from cutline.data import numerals
from cutline.lessons.lesson import Display, Lesson, OwnData, Slide, Step
from cutline.lessons.parts import PATIENTS, Meters, beside, guess, handle, meter, says, screen
from cutline.lessons.people import CLINIC, key, queue
from cutline.metrics import METRICS, Params

BETAS = np.unique([float(f"{each:.2g}") for each in np.geomspace(0.25, 4, 81)])


def _meaning(beta: float) -> str:
    if beta == 1:
        return "Both matter equally"
    more, times = ("Recall", beta) if beta > 1 else ("Precision", 1 / beta)
    return f"{more} matters {times:.3g} times as much"


def _beta(display: Display) -> Slide:
    sweep, fbeta = CLINIC.sweep, METRICS["fbeta"]
    best = np.array([sweep.best("fbeta", beta=each).threshold for each in BETAS])
    counts = sweep.counts(best)
    # The value is level between one score and the next, so the curve is drawn as stairs.
    edges = np.concatenate([[0], CLINIC.scores, [1]])
    levels = np.array([fbeta.formula(sweep.counts(edges[1:]), Params(each)) for each in BETAS])
    peaks = np.array([fbeta.formula(counts[at], Params(each)) for at, each in enumerate(BETAS)])
    beta = Column.of(BETAS, numerals.exact, "beta")
    picture = chart(
        "Where is F-beta highest?",
        figure([], axis("Threshold", range=[0, 1]), axis("F-beta", range=[0, 1.03])),
        rule(best, "line"),
        curve(edges.repeat(2)[1:-1], levels.repeat(2, axis=1)),
        point(best, peaks),
    )
    meters = Meters(counts, PATIENTS, display)
    blanks = cell_columns(counts) | {"beta": Column(beta.texts)}
    formula = [
        [text, blanks.get(name or "")] for text, name, _, _ in Formatter().parse(fbeta.written)
    ]
    even, keen = (sweep.best("fbeta", beta=each) for each in (1, 2))
    return screen(
        Control("β", BETAS, Column.of(BETAS, lambda each: f"β = {each:g}. {_meaning(each)}")),
        1,
        prose=[
            "F1 treats catching the ill (*recall*) and being right when you flag (*precision*) as "
            "equals. Often they are not.",
            "*F-beta* adds a dial, *β* (“beta”): recall matters β times as much as precision. With "
            "β = 1 it is F1.",
            "For each β, the line goes to the threshold with the highest F-beta.",
        ],
        guess=guess(
            "A clinic sets β = 2. Where does its best threshold go?",
            ["Lower", "Nowhere", "Higher"],
            "Lower",
            f"It falls from {even.threshold} to {keen.threshold}. Misses go from {even.fn:.0f} to "
            f"{keen.fn:.0f}, and false alarms from {even.fp:.0f} to {keen.fp:.0f}.",
            2,
        ),
        stage=[
            handle("β =", beta, key(PATIENTS)),
            slider(BETAS, positions=np.log(BETAS * 4) / np.log(16), ticks=(0.25, 0.5, 1, 2, 4)),
            says(
                [Column.of(BETAS, _meaning), ", so the best threshold is "],
                [Column.of(best, numerals.exact, "threshold"), "."],
            ),
            el("div.cl-follows", queue(CLINIC, best)),
            beside(
                picture,
                [meters.of(each, asks=False) for each in ("recall", "precision")],
                meter(
                    el("b", fbeta.name),
                    Column.of(peaks, numerals.index, "fbeta"),
                    el("p.cl-gauge-formula", formula),
                ),
            ),
        ],
        remember="Choose β above 1 when misses are worse, and below 1 when false alarms are.",
    )


LESSON = Lesson(
    "f-beta",
    "F-beta",
    "Say what matters more, and the best threshold moves.",
    (Step("dial", "The dial", "What if recall matters more than precision?", _beta),),
    OwnData("choose", "Choose by F-beta on your own data", {"best": "fbeta", "beta": 2}),
)
