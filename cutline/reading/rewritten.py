"""Truths that are written in a way of their own, turned into ordinary columns before detection."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa

from cutline.data.notes import Note
from cutline.data.phrases import listed
from cutline.reading import arrays
from cutline.reading import vocabulary as words
from cutline.reading.arrays import Cells, Rows
from cutline.reading.detect.class_names import key_of
from cutline.reading.detect.labels import is_one_hot
from cutline.reading.detect.names import SCORING, Name, name_of, says_output
from cutline.reading.detect.profile import Profile, profiles_of
from cutline.reading.selected import SelectedTable
from cutline.reading.table import Table
from cutline.settings import ReadingSettings

_TICKS = frozenset("x×✓✔✗☑")
_TRUTH = words.SURELY_TRUTH | words.TRUTH


@dataclass(frozen=True)
class Rewrite:
    sources: tuple[str, ...]
    make: Callable[[Sequence[Cells]], pa.Array]


class RewrittenTable(SelectedTable):
    """Each column in `rewrites` is made from its sources, and takes their place."""

    def __init__(self, base: Table, rewrites: Mapping[str, Rewrite], *notes: Note) -> None:
        super().__init__(base, np.arange(len(base)), notes)
        self._rewrites = rewrites
        made = {source: name for name, each in rewrites.items() for source in each.sources}
        self.names = tuple(dict.fromkeys(made.get(name, name) for name in base.names))

    def _column(self, name: str, cells: Mapping[str, Cells] | pa.Table) -> Cells:
        how = self._rewrites.get(name)
        return how.make([cells[each] for each in how.sources]) if how else cells[name]

    def fetch(self, texts: Sequence[str] = (), numbers: Sequence[str] = ()) -> dict[str, Cells]:
        wanted, made = (*texts, *numbers), self._rewrites
        sources = [source for name in wanted if name in made for source in made[name].sources]
        texts, numbers = ([n for n in each if n not in made] for each in (texts, numbers))
        cells = self.base.fetch([*texts, *sources], numbers)
        return {name: self._column(name, cells) for name in wanted}

    def take(self, rows: Rows) -> pa.Table:
        return self._rewritten(self.base.take(rows))

    def _spread_rows(self) -> pa.Table:
        return self._rewritten(self.base.sample)

    def _rewritten(self, rows: pa.Table) -> pa.Table:
        return pa.table({name: self._column(name, rows) for name in self.names})


def with_ticks_read(table: Table, how: ReadingSettings) -> Table:
    """A truth or a prediction of x and blank says yes and no."""
    columns = profiles_of(table).values()
    subjects = {each.subject for each in columns if each.says(SCORING)} - {frozenset()}
    given = {each.casefold() for each in (how.label, how.predicted, *how.each_label) if each}
    ticked = [
        each.name
        for each in columns
        if (each.name.casefold() in given or each.subject in subjects or _has_a_role(each))
        and each.distinct < 3
        and {*each.keys} - _TICKS == {""} != {*each.keys}
    ]
    # In a sample for labelling, a blank may be a case that nobody has reached yet.
    is_sample = {"label", "sample_weight"} <= {*table.names} and "label" in ticked
    is_settled = (how.positive or "").casefold() in _TICKS or how.missing_as_negative
    if not ticked or is_sample or is_settled:
        return table
    note = Note("In {names}, a mark was read as yes and a blank as no.", names=listed(ticked))
    return RewrittenTable(table, {name: Rewrite((name,), _answers) for name in ticked}, note)


def _has_a_role(column: Profile) -> bool:
    return says_output(column) or name_of(column) >= Name.HINT


def _answers(sources: Sequence[Cells]) -> pa.Array:
    codes, texts = arrays.encode(sources[0])
    said = ["yes" if key_of(each) in _TICKS else each.strip() or "no" for each in texts]
    return pa.array(said).take(codes)


def with_one_truth(
    table: Table, how: ReadingSettings, truths: Mapping[str, str]
) -> tuple[Table, ReadingSettings]:
    """A column of 0 and 1 for each class becomes one column of classes."""
    if how.each_label or how.label in table.names:
        return table, how
    for classes in _one_hot_sets(profiles_of(table), truths):
        columns = [each.name for each in classes.values()]
        name = f"{columns[0]} … {columns[-1]}"
        if how.label not in (None, name):
            continue
        text = "Each row has one yes among {names}, so together they were read as its true class."
        rewrite = Rewrite(tuple(columns), partial(_class_marked, list(classes)))
        note = Note(text, names=listed(columns, 4))
        return RewrittenTable(table, {name: rewrite}, note), replace(how, label=name)
    return table, how


def _one_hot_sets(
    columns: Mapping[str, Profile], truths: Mapping[str, str]
) -> Iterator[dict[str, Profile]]:
    """Columns such as `true_cat`, or such as `cat` beside `p_cat`, by their classes."""
    if any(name_of(c) >= Name.CHECKED and c.is_categorical for c in columns.values()):
        return
    scored = {each.subject for each in columns.values() if each.says(SCORING)}
    sets = defaultdict[frozenset[str], dict[str, Profile]](dict)
    for each in (c for c in columns.values() if c.subject and not c.says(SCORING)):
        is_in_both = truths.get(each.name, each.name) != each.name
        if each.says(_TRUTH) or each.subject in scored or is_in_both:
            name = " ".join(
                word for word in each.words if word not in _TRUTH | {"y", "is", "class"}
            )
            kind = frozenset(each.words) - set(name.split())
            sets[kind][name if kind else each.title] = each
    for found in sets.values():
        found = {name: each for name, each in found.items() if each.is_yes_or_no}
        if len(found) > 1 and is_one_hot(found.values()):
            yield found


def _class_marked(classes: list[str], sources: Sequence[Cells]) -> pa.Array:
    """A row with no yes, or with several, has no label."""
    marks = []
    for codes, texts in map(arrays.encode, sources):
        marks.append(np.array([words.polarity(key_of(each)) is True for each in texts])[codes])
    places = np.where(np.sum(marks, axis=0) == 1, np.argmax(marks, axis=0), len(classes))
    return pa.array([*classes, ""]).take(places)
