"""Lesson 8: one model scores differently on every test set, and an interval says by how much."""

import numpy as np
from numpy.typing import NDArray

from cutline.board import Column, Control, View, chart, el
from cutline.board.slider import slider
from cutline.board.views import curve, view
from cutline.data import numerals
from cutline.lessons.lesson import Display, Lesson, OwnData, Slide, Step
from cutline.lessons.parts import beside, guess, handle, meter, says, screen, whole_percent
from cutline.lessons.trials import NUMBERS, TRIALS, band, dots, log_positions, so_far, trial_axes
from cutline.metrics import Floats, Z, wilson

RECALL, SPECIFICITY, FEW = 0.8, 0.8, 20
SIZES = np.array([20.0, 25, 30, 40, 50, 60, 80, 100, 130, 160, 200, 250, 320, 400, 500, 640, 1280])
# A row for each test set. The seed gives a typical twenty: 60% to 95%, and one interval astray.
_DRAWS = np.random.default_rng(83)
IS_CAUGHT = _DRAWS.random((TRIALS, int(SIZES[-1]))) < RECALL
IS_CLEARED = _DRAWS.random(IS_CAUGHT.shape) < SPECIFICITY
_CAUGHT = IS_CAUGHT[:, :FEW].sum(axis=1).astype(np.float64)
_SEEN = _CAUGHT / FEW
_TRUTH = f"True recall, {whole_percent(RECALL)}"
_AXES = trial_axes("Test set", "Recall", RECALL, _TRUTH)


def _shares(is_right: NDArray[np.bool_]) -> Floats:
    """A row for each size. A larger test set keeps the people of the smaller one."""
    return np.array([is_right[:, : int(size)].mean(axis=1) for size in SIZES])


def _spread(share: float, cases: Floats) -> Floats:
    """About 19 test sets in 20 land this near the true share."""
    return np.asarray(Z * np.sqrt(share * (1 - share) / cases))


def _points(spread: Floats, field: str) -> Column:
    return Column.of(spread, lambda each: f"± {100 * each:.1f} points", field)


def _which_set() -> tuple[Control, list[View]]:
    number = Column.of(NUMBERS, lambda each: f"{each:.0f} of {TRIALS}")
    parts = [handle("Test set", number), slider(NUMBERS, ticks=(1, 5, 10, 15, 20))]
    return Control("Test set", NUMBERS, number), parts


def _how_many(who: str) -> tuple[Control, list[View]]:
    size = Column.of(SIZES, numerals.count)
    track = slider(
        SIZES,
        positions=log_positions(SIZES),
        ticks=(20, 40, 80, 160, 320, 640),
        show=numerals.count,
    )
    return Control(who, SIZES, size), [handle(f"{who} in each test set:", size), track]


def _twenty_sets(_: Display) -> Slide:
    control, track = _which_set()
    people = [
        view("person", icon="person", outcomes=np.where(each, "tp", "fn"))
        for each in IS_CAUGHT[:, :FEW].T
    ]
    lowest, highest = (whole_percent(each) for each in (_SEEN.min(), _SEEN.max()))
    return screen(
        control,
        1,
        prose=[
            f"This simulated model truly catches {whole_percent(RECALL)} of the ill. In real life "
            "nobody knows that number. You try the model on some people, a *test set*, and count.",
            f"Each test set here has {FEW} ill people, picked at random. The share that it catches "
            "is that test set's *recall*. The model never changes; only the people do.",
        ],
        guess=guess(
            f"Try it on {TRIALS} test sets, each of {FEW} ill people. What share will it catch in "
            "the worst one?",
            [lowest, "70%", "80%"],
            lowest,
            f"It runs from {lowest} to {highest}, by luck alone. You usually have one test set, "
            "and cannot tell which of these it is.",
            TRIALS,
        ),
        stage=[
            track,
            el("div.cl-lineup", people, attrs={"aria-hidden": "true"}),
            says(
                ["It catches ", Column.of(_CAUGHT, numerals.count, "tp"), f" of these {FEW} ill "],
                ["people (filled in), so recall is ", Column.of(_SEEN, whole_percent, "recall")],
                ".",
            ),
            beside(
                chart("What does each test set say?", _AXES, *dots(so_far(_SEEN))),
                [
                    meter(el("b", f"{name} so far"), Column.of(of(_SEEN), whole_percent, field))
                    for name, of, field in (
                        ("Highest", np.maximum.accumulate, "highest"),
                        ("Lowest", np.minimum.accumulate, "lowest"),
                    )
                ],
            ),
        ],
        remember="A measured recall is the true recall plus luck.",
    )


def _more_ill(_: Display) -> Slide:
    control, track = _how_many("Ill people")
    spread = _spread(RECALL, SIZES)
    shown = _points(spread, "spread")
    marks = [band(RECALL - spread, RECALL + spread), *dots(_shares(IS_CAUGHT))]
    return screen(
        control,
        FEW,
        prose=[
            "Each dot is the same model's recall on one test set. About 19 dots in 20 land in the "
            "shaded band. How far it reaches on either side is the *margin of error*.",
            "A margin of ± 10 points around 80% means from 70% to 90%. Larger test sets leave less "
            "to luck.",
        ],
        guess=guess(
            f"Each test set has {FEW} ill people. How many would halve the margin of error?",
            [f"{FEW * each}" for each in (2, 4, 10)],
            f"{FEW * 4}",
            f"Four times the people halve it. To halve it again takes {FEW * 16}.",
            FEW * 4,
        ),
        stage=[
            track,
            says(
                ["Margin of error: ", shown, ", or "],
                [Column.of(RECALL - spread, whole_percent), " to "],
                [Column.of(RECALL + spread, whole_percent), "."],
            ),
            el("div.cl-alone", chart("How far do the test sets stray?", _AXES, *marks)),
        ],
        remember="To halve the margin of error, test four times as many ill people.",
    )


def _more_healthy(_: Display) -> Slide:
    control, track = _how_many("Healthy people")
    fixed, spread = _spread(RECALL, np.full_like(SIZES, FEW)), _spread(SPECIFICITY, SIZES)
    recall = chart(
        "How many of the ill are caught?",
        _AXES,
        band(RECALL - fixed, RECALL + fixed),
        *dots(np.tile(_SEEN, (len(SIZES), 1))),
    )
    specificity = chart(
        "How many of the healthy are cleared?",
        trial_axes(
            "Test set",
            "Specificity",
            SPECIFICITY,
            f"True specificity, {whole_percent(SPECIFICITY)}",
        ),
        band(SPECIFICITY - spread, SPECIFICITY + spread),
        *dots(_shares(IS_CLEARED)),
    )
    return screen(
        control,
        FEW,
        prose=[
            f"Ill people are hard to find, so each test set keeps its {FEW}. Healthy volunteers "
            "are easy to find. Add some.",
            "*Recall* is the share of the ill who are caught. *Specificity* is the share of the "
            "healthy who are cleared.",
        ],
        guess=guess(
            f"Go from {FEW} healthy people to {SIZES[-1]:,.0f}. Which measure gets steadier?",
            ["Recall", "Specificity", "Both"],
            "Specificity",
            f"Recall counts only the ill, and there are still {FEW} of them. Its dots do not move.",
            SIZES[-1],
        ),
        stage=[
            track,
            says(
                ["Margin of error: ", _points(fixed, "spread"), " for recall, "],
                [_points(spread, "specificity_spread"), " for specificity."],
            ),
            el("div.cl-two-charts", recall, specificity),
        ],
        remember="To judge a recall, ask how many ill people were tested, not how many people.",
    )


def _intervals(_: Display) -> Slide:
    control, track = _which_set()
    low, high = wilson(_SEEN, np.full(TRIALS, float(FEW)))
    holds = (low <= RECALL) & (high >= RECALL)
    ends = np.stack([so_far(low), so_far(high)], axis=2)
    bars = [
        curve(np.full(2, number), ends[:, at], *(("tp", "line") if held else ("fn", "dashed")))
        for at, (number, held) in enumerate(zip(NUMBERS, holds, strict=True))
    ]
    picture = chart(
        "Which intervals reach the true recall?",
        trial_axes("Test set", "Recall", RECALL, _TRUTH, low=0.35),
        *bars,
        *dots(so_far(_SEEN), np.tile(~holds, (TRIALS, 1))),
    )
    return screen(
        control,
        1,
        prose=[
            "With only one test set, report a range: the true recalls that could well have given "
            "your count. That is a *95% confidence interval*, drawn here as a bar through the dot.",
            f"These are the same {TRIALS} test sets, of {FEW} ill people each. Because they are "
            "simulated, we can check each interval against the truth.",
        ],
        guess=guess(
            f"How many of the {TRIALS} intervals will include the true {whole_percent(RECALL)}?",
            ["About 10", "About 19", "Always all 20"],
            "About 19",
            f"That is what 95% means. Test set {NUMBERS[~holds][0]:.0f} was unlucky, and nothing "
            "in its own count would have told you.",
            TRIALS,
        ),
        stage=[
            track,
            says(
                ["This one says ", Column.of(low, whole_percent, "low"), " to "],
                [Column.of(high, whole_percent, "high"), ". So far "],
                [Column.of(holds.cumsum(), numerals.count, "held"), " of "],
                [Column.of(NUMBERS, numerals.count), " include the truth."],
            ),
            el("div.cl-alone", picture),
        ],
        remember="Report the interval with the number. About 1 interval in 20 will still be wrong.",
    )


LESSON = Lesson(
    "sampling-luck",
    "The luck of the sample",
    "One model, twenty test sets, twenty results.",
    (
        Step("test-sets", "Twenty tests", "Would a second test say the same?", _twenty_sets),
        Step("more-ill", "Larger tests", "How many people make a result steady?", _more_ill),
        Step("more-healthy", "Healthy people", "Is a big test set always enough?", _more_healthy),
        Step("intervals", "Intervals", "What can one test set honestly say?", _intervals),
    ),
    OwnData("choose", "See how sure your own results are", heading="How sure is this?"),
)
