"""The calculator: every metric from four counts, or from three rates."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from cutline.board import Board, el
from cutline.board.matrix import matrix
from cutline.board.still import still_board
from cutline.board.tiles import Tiles
from cutline.board.views import Child
from cutline.data import numerals
from cutline.data.refusal import Refusal
from cutline.data.words import OUTCOMES
from cutline.lessons.lesson import Display
from cutline.lessons.parts import Names
from cutline.lessons.people import CROWD, crowd
from cutline.metrics import METRICS, Counts, Floats, Params, from_rates
from cutline.settings import values as parsing
from cutline.wording import sentences

_MOST = 1e15
_NEED_A_FILE = ("profit", "amount_recall")
_FOLLOW_PARAMS = ("fbeta", "cost")
FROM_COUNTS = (*(m for m in METRICS if m not in _NEED_A_FILE + _FOLLOW_PARAMS), *_FOLLOW_PARAMS)
_WORDS = Names(others="negatives")
_PEOPLE_ORDER = ("tp", "fn", "fp", "tn")


@dataclass(frozen=True)
class Box:
    """Something to type. `parse` raises ValueError with words that follow "must be"."""

    label: str
    example: str
    parse: Callable[[str], float]
    help: str | None = None

    def read(self, typed: str) -> float:
        if not typed.strip():
            raise Refusal(f"“{self.label}” is empty. Type a number, such as {self.example}.")
        try:
            return self.parse(typed) + 0.0
        except ValueError as error:
            raise Refusal(f"“{self.label}” must be {error}, not “{typed[:60]}”.") from None


def _amount(typed: str) -> float:
    if "%" in typed:
        raise ValueError("a plain number")
    amount = parsing.not_negative(typed)
    if amount > _MOST:
        raise ValueError("at most a million billion")
    if 0 < amount < 1 / _MOST:
        raise ValueError("0, or at least a millionth of a billionth")
    return amount


def _count(typed: str) -> float:
    # Spaces may part the thousands, as in 10 000.
    typed = re.sub(r"(?<=\d)\s(?=\d{3}(?!\d))", "", typed)
    # Much of the world writes a thousand as 1.000.
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits := typed.strip()):
        raise ValueError(f"{digits.replace('.', '')} for thousands, or {digits}0 for a decimal")
    return _amount(typed)


def _share(typed: str) -> float:
    part, *whole = re.split(r"(?i)[/:]| in | out of | of ", typed, maxsplit=1)
    if not whole:
        return parsing.share(typed)
    return parsing.share(parsing.number(part) / parsing.above_zero(whole[0]))


COUNTS = {
    cell: Box(f"{OUTCOMES[cell].name} ({OUTCOMES[cell].technical})", example, _count)
    for cell, example in zip(_PEOPLE_ORDER, ("80", "20", "90", "810"), strict=True)
}
RATES = {
    "recall": Box("Sensitivity (recall)", "90%", _share, METRICS["recall"].question),
    "specificity": Box("Specificity", "91%", _share, METRICS["specificity"].question),
    "prevalence": Box("Prevalence", "1 in 100", _share, METRICS["prevalence"].question),
    "total": Box("Number of cases", "10,000", _count),
}
PARAMS = {
    "beta": Box("β, for F-beta", "2", parsing.above_zero, METRICS["fbeta"].use_when),
    "cost_fn": Box("Cost of a miss", "10", _amount),
    "cost_fp": Box("Cost of a false alarm", "1", _amount),
}


def read_counts(typed: Mapping[str, str]) -> Counts:
    return Counts.of(**_read(COUNTS, typed))


def read_rates(typed: Mapping[str, str]) -> Counts:
    return from_rates(**_read(RATES, typed))


def read_params(typed: Mapping[str, str]) -> Params:
    return Params(**_read(PARAMS, typed))


def _read(boxes: Mapping[str, Box], typed: Mapping[str, str]) -> dict[str, float]:
    return {name: box.read(typed[name]) for name, box in boxes.items()}


def whole_people(shares: Floats) -> Floats:
    """Shares of the crowd as whole people who add up to it: the largest remainders round up."""
    people = np.floor(shares * CROWD)
    people[np.argsort(people - shares * CROWD, kind="stable")[: CROWD - int(people.sum())]] += 1
    return people


def calculator_board(one: Counts, params: Params, display: Display) -> Board:
    counts = one[np.newaxis]
    tiles = Tiles(counts, params, _WORDS, display.undefined_as_zero)
    flatters = counts.total.all() and sentences.accuracy_flatters(counts).all()
    digits = max(len(numerals.count(float(getattr(one, cell)))) for cell in _PEOPLE_ORDER)
    return still_board(
        el("p.cl-answer", sentences.headline(counts, _WORDS)),
        el("p.cl-warning", sentences.flattery(counts, _WORDS)) if flatters else None,
        el(
            "div.cl-calculated",
            el(
                "section",
                el("h2", "Where did the cases go?"),
                matrix(counts, _WORDS, display.transpose),
                attrs={"style": f"--digits: {digits}"},
            ),
            el("section", el("h2", f"What if they were {CROWD:,} people?"), _picture(counts)),
        ),
        el("h2", "What does each metric say?"),
        el(
            "div.cl-calculated-tiles",
            [tiles.tile(each) for each in FROM_COUNTS],
        ),
    )


def _picture(counts: Counts) -> Child:
    if not counts.total.all():
        return el("p.cl-aside", "There is no one to draw. Type a number above 0.")
    shares = np.array([getattr(counts, cell) / counts.total for cell in _PEOPLE_ORDER]).ravel()
    people = dict(zip(_PEOPLE_ORDER, whole_people(shares)[:, np.newaxis], strict=True))
    captions = {
        cell: f"{OUTCOMES[cell].name}: "
        + ("under 1" if share and not people[cell][0] else numerals.count(people[cell][0]))
        for cell, share in zip(_PEOPLE_ORDER, shares, strict=True)
    }
    return crowd(people, captions, scattered=False)
