"""A teacher's own few cases, drawn as the ROC lesson draws its people."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.board import Board, Column, chart, el
from cutline.board.matrix import matrix
from cutline.board.slider import slider
from cutline.board.views import View, path, point, view
from cutline.charts.style import line
from cutline.data import numerals
from cutline.data.refusal import Refusal
from cutline.lessons.lesson import Display
from cutline.lessons.parts import PATIENTS, beside, says
from cutline.lessons.people import THRESHOLDS, TICKS, key, threshold_control, threshold_handle
from cutline.lessons.roc import roc_axes, roc_points
from cutline.metrics import Floats, Sweep, sweep
from cutline.reading.vocabulary import ORDINARY, SOUGHT, polarity

MOST_CASES = 100
EXAMPLE = "1 0.9; 1 0.8; 0 0.7; 1 0.6; 0 0.45; 1 0.35; 0 0.3; 0 0.1"
Case = tuple[bool, float]
_MOST_ROWS = 5
_SCORE = r"(\d*[.,]\d+|\d+)\s*(%?)"
_LAYOUTS = (rf"([^\s,]+)[\s,]+{_SCORE}", rf"{_SCORE}[\s,]+([^\s,]+)")


def read_cases(typed: str) -> list[Case]:
    """A truth and a score on each line, or between semicolons. A header line is passed over."""
    lines = [each.strip() for each in re.split(r"[;\n]", typed) if each.strip()]
    if lines and not re.search(r"\d", lines[0]):
        del lines[0]
    if not 0 < len(lines) <= MOST_CASES:
        raise Refusal(f"Type 1 to {MOST_CASES} cases, as in “1 0.9”. For more, upload a file.")
    return [_case(each) for each in lines]


def _case(typed: str) -> Case:
    for layout, order in zip(_LAYOUTS, ((1, 2, 3), (3, 1, 2)), strict=True):
        if found := re.fullmatch(layout, typed[:60]):
            word, digits, percent = (found[at].casefold() for at in order)
            truth = True if word in SOUGHT else False if word in ORDINARY else polarity(word)
            score = float(digits.replace(",", ".") + "e-2" * bool(percent))
            if truth is not None and score <= 1:
                return truth, score
    raise Refusal(
        f"“{typed[:60]}” is not a case. Give 1 or 0 for the truth, then a score from 0 to 1."
    )


def written(cases: Sequence[Case]) -> str:
    return "; ".join(f"{truth:d} {numerals.exact(score)}" for truth, score in cases)


def edited(cases: Sequence[Case], edit: str, detail: str) -> list[Case]:
    """After an edit on the board. One made before the last removal had shown there is ignored."""
    if edit == "add":
        return [*cases, (detail == "1", _widest_gap(cases))][:MOST_CASES]
    place, among, *moved_to = detail.split()
    if int(among) != len(cases):
        return list(cases)
    truth, score = cases[at := int(place)]
    new = {"press": [(not truth, score)], "move": [(truth, float(each)) for each in moved_to]}
    return [*cases[:at], *new.get(edit, []), *cases[at + 1 :]] or list(cases)


def _widest_gap(cases: Sequence[Case]) -> float:
    """The score at which a new person is easiest to see."""
    scores = np.unique([0, 1, *(score for _, score in cases)])
    at = int(np.argmax(np.diff(scores)))
    return round(float(scores[at : at + 2].mean()), 2)


def example_board(cases: Sequence[Case], before: Sequence[Case], display: Display) -> Board:
    """The curve of the cases `before` the last change stays, faintly."""
    own = _sweep(cases)
    stops = np.union1d(THRESHOLDS, [own.nobody.threshold, *(s for _, s in [*cases, *before])])
    x, y = roc_points(counts := own.counts(stops))
    lines = [line(x, y, "The whole curve", "soft", width=1.5, hoverinfo="skip")]
    if before:
        old = roc_points(_sweep(before).counts(stops))
        lines.insert(0, line(*old, "Before the last change", "line", dash="dot", hoverinfo="skip"))
    marks = path(x, y, from_end=True), point(x, y, name="roc")
    picture = chart("What does catching more cost?", roc_axes(*lines), *marks, pick=(x, y))
    area = Column.of(np.full(len(stops), own.roc_auc), numerals.index, "roc_auc")
    why = ". It needs both ill and healthy people." if own.roc_auc is None else "."
    if before and (was := _sweep(before).roc_auc) is not None and own.roc_auc is not None:
        why = f". Before the last change, dotted, it was {numerals.index(was)}."
    adding = [
        el("button.cl-button", f"Add {name}", action=("add", truth))
        for truth, name in (("1", "an ill person"), ("0", "a healthy person"))
        if len(cases) < MOST_CASES
    ]
    words = [
        el("p", el("b", "Press"), " a person to flip their truth."),
        el("p", el("b", "Slide"), " them along to change their score, or away to remove them."),
        el("div.cl-handle", el("div", adding)),
    ]
    stage = [
        threshold_handle(key(PATIENTS), thresholds=stops, places=3),
        _people(cases, stops),
        slider(stops, positions=stops.clip(0, 1), ticks=TICKS),
        says("The AUC is ", el("b", area), why),
        beside(picture, matrix(counts, PATIENTS, display.transpose)),
    ]
    main = el("div.cl-lesson-main", el("div.cl-stage", stage))
    root = el("div.cl-lesson.cl-own-example", el("div.cl-lesson-words", words), main)
    return Board(replace(threshold_control(stops), sends="threshold"), root, 0.5)


def _sweep(cases: Sequence[Case]) -> Sweep:
    return sweep(*map(np.array, zip(*cases, strict=True)))


def _people(cases: Sequence[Case], stops: Floats) -> View:
    share = min(0.04, 2.4 / len(cases))
    people, places = [], _places([score for _, score in cases], share)
    for place, ((truth, score), (row, drawn)) in enumerate(zip(cases, places, strict=True)):
        outcomes = np.where(score >= stops, *(("tp", "fn") if truth else ("fp", "tn")))
        name = f"Flip case {place + 1}: {'ill' if truth else 'healthy'}, {numerals.exact(score)}"
        person = view("person", icon=PATIENTS.icon, outcomes=outcomes)
        id = f"{place} {len(cases)}"
        where = {"at": score, "drawnAt": drawn, "row": row}
        people.append(view("movable", child=person, id=id, label=name, **where))
    sides = el("span.cl-queue-left", "← Not flagged"), el("span", "Flagged →")
    cut = el("div.cl-queue-cut", sides, variables={"cut": stops.clip(0, 1)})
    sizes = {"style": f"--share: {share}; --rows: {max(places)[0] + 1}"}
    line = el("div.cl-queue-people", people)
    return el("div.cl-queue", cut, el("p.cl-queue-name"), line, attrs=sizes)


def _places(scores: Sequence[float], width: float) -> list[tuple[int, float]]:
    """Each person's row, and where they are drawn: at their score, or as near as there is room."""
    rows: list[list[int]] = [[] for _ in range(_MOST_ROWS)]
    drawn, next_free = list(scores), np.zeros(_MOST_ROWS)
    for person in np.argsort(scores, kind="stable").tolist():
        row = int(np.maximum(next_free, scores[person]).argmin())
        drawn[person] = max(scores[person], float(next_free[row]))
        next_free[row] = drawn[person] + width
        rows[row].append(person)
    places = {}
    for row, people in enumerate(rows):
        last_free = 1 - width / 2
        for person in reversed(people):
            places[person] = row, min(drawn[person], last_free)
            last_free = places[person][1] - width
    return [places[each] for each in range(len(scores))]
