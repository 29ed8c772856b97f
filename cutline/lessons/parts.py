"""What every lesson's screen is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.board import Column, Control, View, el
from cutline.board.tiles import Tiles
from cutline.board.views import Child, view
from cutline.data import numerals
from cutline.data.words import Noun, Words
from cutline.lessons.lesson import Display, Slide
from cutline.metrics import METRICS, Counts, Floats, Params


@dataclass(frozen=True)
class Names(Words):
    """A story's words, which also name its negatives. `icon` is one of those in `person.js`."""

    others: str = "others"
    icon: str = "person"

    @property
    def negatives(self) -> str:
        return self.others


PATIENTS = Names(
    Noun("person", "people"), Noun("ill person", "ill people"), others="healthy people"
)


def screen(
    control: Control,
    start: float,
    *,
    prose: Sequence[str],
    guess: View,
    stage: Sequence[Child],
    remember: str,
    on_paper: View | None = None,
) -> Slide:
    """In `prose`, a term between asterisks is bold: that is where it is explained."""
    paragraphs = [
        el("p", [el("b", part) if odd % 2 else part for odd, part in enumerate(each.split("*"))])
        for each in prose
    ]
    skip = view("skip", label="Go to the picture")
    root = el(
        "div.cl-lesson",
        el("div.cl-lesson-words", skip, el("div.cl-prose", paragraphs), guess),
        el(
            "div.cl-lesson-main",
            el("div.cl-stage", stage),
            el("p.cl-remember", el("b", "Remember "), remember),
        ),
    )
    return Slide(
        control, root, start, prose=paragraphs, guess=guess, remember=remember, on_paper=on_paper
    )


def guess(question: str, choices: Sequence[str], right: str, why: str, shown_at: float) -> View:
    """Any answer moves the control to `shown_at`, where the picture settles the question."""
    options = {"question": question, "choices": choices, "why": why, "shownAt": shown_at}
    return view("guess", right=choices.index(right), **options)


def handle(name: str, shown: Child, *beside: Child) -> View:
    """The line above a slider, which names it and says where it stands."""
    return el("div.cl-handle", el("p", f"{name} ", el("b", shown)), el("div", beside))


def says(*sentence: Child) -> View:
    return el("p.cl-says", sentence)


def counted(amounts: Floats, one: str, many: str) -> Column:
    return Column.of(amounts, Noun(one, many).counted)


def whole_percent(share: float) -> str:
    return f"{share:.0%}"


def stated(metric_id: str, counts: Counts, show: Callable[[float], str] | None = None) -> str:
    """One metric of one matrix, for a sentence."""
    metric = METRICS[metric_id]
    value = metric.value(counts, Params())
    return show(value) if show and value is not None else numerals.of_kind(metric.kind, value)


def meter(
    name: Child,
    column: Column,
    *lines: Child,
    lights: Sequence[str] = (),
    classes: str = "",
) -> View:
    """A value from 0 to 1, as a number and a bar."""
    assert column.values is not None
    return el(
        f"div.cl-gauge{classes}",
        el("p.cl-gauge-name", name),
        el("p.cl-gauge-value", column),
        el("div.cl-gauge-bar", el("i", variables={"share": column.values.round(4)})),
        lines,
        lights=lights,
    )


@dataclass(frozen=True, eq=False)
class Meters:
    """Makes meters for the counts at every stop. `decimals` writes 0.724 for 72.4%.

    Without `formulas` they need no knowledge of the four cells.
    """

    counts: Counts
    words: Words
    display: Display
    decimals: bool = False
    formulas: bool = True

    def of(self, metric_id: str, classes: str = "", asks: bool = True) -> View:
        metric = METRICS[metric_id]
        tiles = Tiles(self.counts, Params(), self.words, self.display.undefined_as_zero)
        column = tiles.column(metric_id)
        if self.decimals and column.values is not None:
            column = replace(column, texts=Column.of(column.values, numerals.index).texts)
        reason = None
        if column.reasons is not None:
            why = Column.words(f" ({self.words.adapt(each)})" for each in column.reasons)
            reason = el("i", why, when=np.not_equal(column.reasons, ""))
        return meter(
            [el("b", metric.name), " ", el("span", metric.plain.lower())],
            column,
            el("p.cl-gauge-question", self.words.adapt(metric.question)) if asks else None,
            el("p.cl-gauge-formula", tiles.formula(metric_id) if self.formulas else None, reason),
            lights=metric.cells,
            classes=classes,
        )

    def each(self, *metric_ids: str) -> list[View]:
        return [self.of(each) for each in metric_ids]


def beside(picture: Child, *meters: Child) -> View:
    return el("div.cl-beside", picture, el("div.cl-gauges", meters))
