"""Lesson 1: a model that finds no one can be almost always right."""

import numpy as np

from cutline.board import Column, Control, cell_columns, el
from cutline.board.slider import slider
from cutline.board.views import Child
from cutline.data import numerals
from cutline.data.words import Noun
from cutline.lessons.lesson import Display, Lesson, OwnData, Slide, Step
from cutline.lessons.parts import (
    PATIENTS,
    Meters,
    Names,
    beside,
    counted,
    guess,
    handle,
    says,
    screen,
    stated,
)
from cutline.lessons.people import CROWD, crowd
from cutline.metrics import Counts, Floats

ILL = 2
ATTACKERS, PASSENGERS_A_YEAR, YEARS = 19, 800_000_000, range(2000, 2018)
PASSENGERS = PASSENGERS_A_YEAR * len(YEARS)
_TRAVELLERS = Names(Noun("passenger", "passengers"), Noun("attacker", "attackers"))


def flagging_nobody(positives: float | Floats, total: float | Floats) -> Counts:
    return Counts.of(0, 0, positives, total - positives)


_ACCURACY = stated("accuracy", flagging_nobody(ILL, CROWD))


def _illness(display: Display) -> Slide:
    ill = np.arange(1.0, CROWD // 2 + 1)
    counts = flagging_nobody(ill, CROWD)
    cells, meters = cell_columns(counts), Meters(counts, PATIENTS, display, formulas=False)
    rarity = Column.of(ill, lambda each: f"{each:.0f} in {CROWD:,}")
    track = slider(
        ill,
        positions=(np.sqrt(ill) - 1) / (np.sqrt(ill[-1]) - 1),
        ticks=(ILL, 25, 100, 250),
        show=lambda each: f"1 in {CROWD / each:.0f}",
    )
    captions: dict[str, Child] = {
        "fn": [cells["fn"], " ill", el("span.cl-spoiler", ", and missed")],
        "tn": [cells["tn"], " healthy"],
    }
    return screen(
        Control("How rare the illness is", ill, rarity),
        ILL,
        prose=[
            f"An illness affects 1 person in {CROWD // ILL}. A test, or *model*, is meant to "
            "*flag* the ill: to pick them out for a doctor.",
            "Its *accuracy* is the share of all its answers that are right. Its *recall* is the "
            "share of the ill that it flags. Its *precision* is the share of its flags that are "
            "right.",
        ],
        guess=guess(
            f"This test is {_ACCURACY} accurate. How many of the {ILL} ill people does it find?",
            ["Both", "One", "Neither"],
            "Neither",
            "It tells everyone “you are healthy”, and nearly everyone is. Now make the illness "
            "common, and watch the same test lose its shine.",
            ILL,
        ),
        stage=[
            handle("Ill people:", rarity),
            track,
            says(
                el("span.cl-teaser", "Make your guess, or move the slider, to see what it finds."),
                el(
                    "span.cl-spoiler",
                    ["“Nobody is ill” is right ", Column.of(counts.tn, numerals.count), " times "],
                    [f"in {CROWD:,}, and finds ", cells["tp"], " of "],
                    [counted(ill, "ill person", "ill people"), "."],
                ),
            ),
            crowd({"fn": counts.fn, "tn": counts.tn}, captions, scattered=True),
            el(
                "div.cl-gauges.cl-abreast",
                meters.of("accuracy"),
                [meters.of(each, ".cl-veiled") for each in ("recall", "precision")],
            ),
        ],
        remember="When what you seek is rare, finding nothing is almost always “right”.",
    )


def _airport(display: Display) -> Slide:
    rounded = [float(f"{each:.2g}") for each in np.geomspace(200, PASSENGERS, 160)[:-1]]
    passengers = np.union1d(rounded, [CROWD, PASSENGERS])
    counts = flagging_nobody(ATTACKERS, passengers)
    shown = Column.of(passengers, numerals.count)
    names = {1e3: "a thousand", 1e6: "a million", 1e9: "a billion"}
    track = slider(
        passengers,
        positions=np.log(passengers / passengers[0]) / np.log(PASSENGERS / passengers[0]),
        ticks=list(names),
        show=names.__getitem__,
    )
    field = el(
        "div.cl-field",
        [el("i"), el("i")],
        el(
            "b", f"The {ATTACKERS} attackers", el("span", ": too few to see", when=passengers > 5e6)
        ),
        el("span", "Everyone else, to scale"),
        attrs={"role": "img", "aria-label": "The attackers' share of all passengers, by area"},
        variables={"across": np.sqrt(passengers).round(2)},
    )
    meters = Meters(counts, _TRAVELLERS, display, formulas=False)
    in_full = stated("accuracy", counts[-1])
    return screen(
        Control("Passengers", passengers, shown),
        CROWD,
        prose=[
            f"About {PASSENGERS_A_YEAR // 10**6} million passengers a year took US flights "
            f"between {YEARS[0]} and {YEARS[-1]}. In all those years, {ATTACKERS} were attackers.",
            "Here is a detector that costs nothing: it says “nobody is a threat”. Add passengers, "
            "and count the nines.",
            "The example is from Will Koehrsen's essay on precision and recall.",
        ],
        guess=guess(
            f"Over all {len(YEARS)} years, how accurate is “nobody is a threat”?",
            ["99%", "99.99%", in_full],
            in_full,
            f"It is wrong {ATTACKERS} times in {PASSENGERS / 1e9:g} billion, and those are the "
            "only times that matter.",
            PASSENGERS,
        ),
        stage=[
            handle("Passengers:", shown),
            track,
            says(f"It stops 0 of {ATTACKERS} attackers, however accurate it gets."),
            beside(field, meters.of("accuracy", ".cl-large"), meters.of("recall")),
        ],
        remember="Ask how many were found before you ask how accurate it is.",
    )


LESSON = Lesson(
    "accuracy-paradox",
    f"The {_ACCURACY} model that finds no one",
    "Why a useless test can be almost always right.",
    (
        Step(
            "illness", "The illness", f"Is a test that is {_ACCURACY} accurate any good?", _illness
        ),
        Step("airport", "The airport", "How accurate can doing nothing be?", _airport),
    ),
    OwnData("results", "See what your own model finds"),
)
