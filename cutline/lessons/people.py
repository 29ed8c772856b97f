"""The pictures of people: in a queue by score, seated in the matrix, and in a crowd."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cutline.board import Column, Control, View, el
from cutline.board.matrix import matrix
from cutline.board.slider import slider
from cutline.board.views import Child, view
from cutline.data import numerals
from cutline.data.words import sentence_case
from cutline.lessons.lesson import Display
from cutline.lessons.parts import PATIENTS, Names, handle
from cutline.metrics import Counts, Floats, Sweep, sweep

CROWD = 1000
THRESHOLDS = np.arange(101) / 100
TICKS = (0, 0.25, 0.5, 0.75, 1)


@dataclass(frozen=True, eq=False)
class Cast:
    """Invented cases from the lowest score to the highest, evenly spaced. A # is a positive."""

    queue: str
    names: Names = PATIENTS

    @cached_property
    def truth(self) -> NDArray[np.bool_]:
        return np.array([each == "#" for each in self.queue])

    @cached_property
    def scores(self) -> Floats:
        return (np.arange(len(self.queue), dtype=np.float64) + 0.5) / len(self.queue)

    @cached_property
    def sweep(self) -> Sweep:
        return sweep(self.truth, self.scores)

    @cached_property
    def counts(self) -> Counts:
        return self.sweep.counts(THRESHOLDS)


CLINIC = Cast(".......#......#...#..#..#.#.##.###.#####")


def threshold_control(thresholds: Floats = THRESHOLDS) -> Control:
    return Control("Threshold", thresholds, Column.of(thresholds, PATIENTS.rule))


def threshold_handle(*beside: Child, thresholds: Floats = THRESHOLDS, places: int = 2) -> View:
    shown = Column.of(thresholds, lambda each: f"{each:.{places}f}", "threshold")
    return handle("Threshold", shown, *beside)


def on_the_queue(cast: Cast, *beside: Child) -> View:
    """The threshold's slider, under the people whom it divides."""
    return el(
        "div",
        threshold_handle(*(beside or [key(cast.names)])),
        view("surface", child=queue(cast, THRESHOLDS)),
        slider(THRESHOLDS, ticks=TICKS),
    )


def queue(cast: Cast, thresholds: Floats, name: str | None = None) -> View:
    people = []
    for score, is_positive in zip(cast.scores, cast.truth, strict=True):
        outcomes = np.where(score >= thresholds, *(("tp", "fn") if is_positive else ("fp", "tn")))
        person = view("person", icon=cast.names.icon, outcomes=outcomes)
        people.append(el("span", person, attrs={"style": f"--at: {score}"}))
    label = f"{name or cast.names.case.counted(len(people))}, from the lowest score to the highest"
    return el(
        "div.cl-queue",
        el(
            "div.cl-queue-cut",
            None if name else el("span.cl-queue-left", "← Not flagged"),
            el("span", "Flagged →"),
            variables={"cut": thresholds},
        ),
        el("p.cl-queue-name", name),
        el("div.cl-queue-people", people),
        attrs={"role": "img", "aria-label": label},
    )


def key(names: Names) -> View:
    kinds = ((("fn", "tp"), names.positive.many), (("tn", "fp"), names.negatives))
    return el(
        "p.cl-people-key",
        [
            el("span", [portrait(each, names.icon) for each in outcomes], sentence_case(name))
            for outcomes, name in kinds
        ],
    )


def portrait(outcome: str, icon: str = "person") -> View:
    return view("person", icon=icon, outcome=outcome)


def seated(counts: Counts, names: Names, display: Display) -> View:
    """The matrix with everyone in their cell. Each class must keep its size at every stop."""
    teams = [
        {"cells": ("tp", "fn"), "size": counts.positives[0], "count": counts.tp},
        {"cells": ("fp", "tn"), "size": counts.negatives[0], "count": counts.fp},
    ]
    table = matrix(counts, names, display.transpose)
    return view("seats", matrix=table, teams=teams, icon=names.icon)


def crowd(people: Mapping[str, Floats], captions: Mapping[str, Child], scattered: bool) -> View:
    """A thousand people, with the whole number in each cell at each stop."""
    places = np.random.default_rng(3).permutation(CROWD) if scattered else np.arange(CROWD)
    words = {"tp": "caught", "fn": "missed", "fp": "wrongly flagged", "tn": "cleared"}
    label = [
        f"{CROWD:,} people: "
        + ", ".join(f"{numerals.count(n)} {words[c]}" for c, n in zip(people, row, strict=True))
        for row in zip(*people.values(), strict=True)
    ]
    runs = [{"outcome": name, "count": count} for name, count in people.items()]
    ringed = "fn" if scattered else None
    return el(
        "div.cl-crowd-figure",
        view("crowd", runs=runs, places=places, label=label, ringed=ringed),
        el("p.cl-people-key", [el("span", portrait(c), el("span", captions[c])) for c in people]),
    )
