"""A sample of unlabelled cases, as a table with an empty `label` and a `sample_weight`."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from cutline.data.notes import Note
from cutline.data.phrases import quoted
from cutline.data.refusal import Refusal
from cutline.metrics import Floats, draw_sample
from cutline.reading import Table, arrays
from cutline.reading.arrays import Rows
from cutline.reading.new_cases import NewCases, read_new_cases
from cutline.reading.vocabulary import words_of
from cutline.render.typed_cells import whole_as_integers
from cutline.settings import Settings, flag_of
from cutline.settings.values import whole_number

LABEL, WEIGHT = "label", "sample_weight"
OPTIONS_USED = (
    *("score", "score_means", "score_order", "lower_is_positive", "threshold"),
    *("where", "sheet", "separator", "decimal", "date_order"),
)


@dataclass(frozen=True, eq=False)
class Sample:
    """`rows` are places in the cases' table, in the order in which to label them."""

    cases: NewCases
    rows: Rows
    weights: Floats

    @cached_property
    def own(self) -> pa.Table:
        """The file's own cells."""
        rising, order = np.unique(self.rows, return_inverse=True)
        cells = self.cases.table.take(rising).take(arrays.from_numpy(order))
        if not self.cases.table.sheets:
            return cells
        return pa.table([whole_as_integers(each) for each in cells.columns], cells.column_names)

    @cached_property
    def renamed(self) -> dict[str, str | None]:
        """A column called `label` gives way: it is dropped if it is empty, and else renamed."""
        found: dict[str, str | None] = {}
        for name in (each for each in self.own.column_names if each.casefold() == LABEL):
            new = f"previous_{name}"
            while new in self.own.column_names:
                new = f"previous_{new}"
            found[name] = new if any(arrays.as_text(self.own[name]).to_pylist()) else None
        return found

    def table(self, labels: Collection[str | None] = ()) -> pa.Table:
        """With these labels for the first cases."""
        names = {each: self.renamed.get(each, each) for each in self.own.column_names}
        cells = {new: self.own[old] for old, new in names.items() if new}
        given = [*labels, *[None] * (len(self.rows) - len(labels))]
        return pa.table(cells | {LABEL: pa.array(given, pa.string()), WEIGHT: self.weights})

    @property
    def notes(self) -> list[Note]:
        text = "The file's own {old} is called {new}, to make room for your labels."
        moved = ((old, new) for old, new in self.renamed.items() if new)
        return [*self.cases.notes, *(Note(text, old=quoted(a), new=quoted(b)) for a, b in moved)]


def is_sample(table: Table) -> bool:
    return any("".join(words_of(each)) in ("sampleweight", "sampleweights") for each in table.names)


def draw(cases: NewCases, settings: Settings, size: int, seed: int = 0) -> Sample:
    if cases.counts is not None or is_sample(cases.table):
        raise Refusal(
            f"The rows of {cases.table.name} stand for several cases each, by a count or a "
            f"{WEIGHT}. Draw the sample from a file with one row for each case."
        )
    sign = -1 if cases.is_lower(settings) else 1
    threshold = settings.ranked(cases.recipe.ratings).threshold
    cut = None if threshold is None else sign * threshold
    places, weights = draw_sample(sign * cases.scores, size, cut, seed)
    return Sample(cases, cases.rows[places], weights)


def sample_of(table: Table, settings: Settings, size: object, seed: object) -> Sample:
    """As the command and the library ask for it."""
    count = whole_number(size, "The size of the sample")
    if count < 2:
        raise Refusal("A sample needs at least 2 cases, and about 200 give useful estimates.")
    cuts = [settings.threshold] if isinstance(settings.threshold, float) else []
    cases = read_new_cases(table, settings.reading, cuts=cuts)
    return draw(cases, settings, count, whole_number(seed, "The seed"))


def refuse_unused(given: Collection[str]) -> None:
    if unused := [flag_of(each) for each in given if each not in OPTIONS_USED]:
        raise Refusal(
            f"{', '.join(unused)} cannot change which cases are drawn. Give that later, with the "
            "labelled sample."
        )
