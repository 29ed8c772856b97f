"""Lesson 2: a threshold sorts everyone into four cells, and each metric reads some of them."""

from cutline.board import Column, View, el
from cutline.data import numerals
from cutline.lessons.lesson import Display, Lesson, OwnData, Slide, Step
from cutline.lessons.parts import PATIENTS, Meters, beside, guess, says, screen, stated
from cutline.lessons.people import CLINIC, on_the_queue, seated, threshold_control

_START, _LOW = 0.5, 0.15


def _cells(display: Display) -> Slide:
    counts, before, after = CLINIC.counts, CLINIC.sweep.at(_START), CLINIC.sweep.at(_LOW)
    flagged, missed, alarms = (
        Column.of(each, numerals.count) for each in (counts.flagged, counts.fn, counts.fp)
    )
    return screen(
        threshold_control(),
        _START,
        prose=[
            f"A *model* is a program that makes a guess. This one gives {len(CLINIC.queue)} "
            "imaginary people a *score* from 0 to 1: the higher, the more it suspects illness.",
            "You choose the *threshold*. Everyone who scores that or more is *flagged*, or called "
            "*positive*. The rest are *negative*. A call is *true* when it is right.",
            "An ill person is *caught* or *missed*. A healthy one is *cleared*, or flagged as a "
            "*false alarm*. The table of these four cells is the *confusion matrix*.",
        ],
        guess=guess(
            "Lower the threshold until no ill person is missed. What happens to the false alarms?",
            ["Fewer", "The same", "More"],
            "More",
            f"From {_START} to {_LOW}, misses fall from {before.fn:.0f} to {after.fn:.0f}, and "
            f"false alarms rise from {before.fp:.0f} to {after.fp:.0f}.",
            _LOW,
        ),
        stage=[
            on_the_queue(CLINIC),
            says(
                "It flags ", flagged, ". Ill but missed: ", missed, ". False alarms: ", alarms, "."
            ),
            el("div.cl-alone", seated(counts, PATIENTS, display)),
        ],
        remember="Moving the threshold trades one kind of mistake for the other.",
    )


def _with_meters(display: Display, *metric_ids: str) -> list[View]:
    meters = Meters(CLINIC.counts, PATIENTS, display).each(*metric_ids)
    return [
        on_the_queue(CLINIC),
        says("Point at a measure, or tap it, to light the cells that it counts."),
        beside(seated(CLINIC.counts, PATIENTS, display), meters),
    ]


def _three_questions(display: Display) -> Slide:
    everyone = CLINIC.sweep.counts(0)
    return screen(
        threshold_control(),
        _START,
        prose=[
            "Each measure asks one question of the same four cells.",
            "*Accuracy* looks at everyone: how many calls were right?",
            "*Precision* looks only at the flagged: how many are really ill?",
            "*Recall* looks only at the ill: how many were caught?",
        ],
        guess=guess(
            "Flag everyone. Which measure reaches 100%?",
            ["Accuracy", "Precision", "Recall"],
            "Recall",
            "No ill person is left to miss. But every healthy person is now a false alarm, so "
            f"precision is only {stated('precision', everyone)}.",
            0,
        ),
        stage=_with_meters(display, "accuracy", "precision", "recall"),
        remember="Precision starts from the flags. Recall starts from the truth.",
    )


def _false_alarms(display: Display) -> Slide:
    at = CLINIC.sweep.counts(0.25)
    return screen(
        threshold_control(),
        _START,
        prose=[
            "*Specificity* is the share of healthy people who are left alone. The rest of them "
            "are flagged by mistake: that share is the *false positive rate*, or *fall-out*.",
            "The *false discovery rate* counts the same false alarms, but as a share of the flags.",
        ],
        guess=guess(
            "Is the share of healthy people flagged the same as the share of flags that are wrong?",
            ["The same", "Different"],
            "Different",
            f"Here {at.fp:.0f} false alarms are {stated('fpr', at)} of the {at.negatives:.0f} "
            f"healthy people, but {stated('fdr', at)} of the {at.flagged:.0f} flags.",
            0.25,
        ),
        stage=_with_meters(display, "specificity", "fpr", "fdr"),
        remember="Whenever you hear a rate, ask “out of whom?”",
    )


LESSON = Lesson(
    "four-outcomes",
    "Four outcomes",
    "Drag a threshold, and watch people change cell.",
    (
        Step("cells", "Four cells", "What can happen when a model says yes or no?", _cells),
        Step(
            "measures", "Three measures", "Which cells does each measure count?", _three_questions
        ),
        Step("more", "Three more", "How often are healthy people troubled?", _false_alarms),
    ),
    OwnData("results", "See your own four outcomes"),
)
