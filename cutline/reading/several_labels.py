"""Several labels for each case: each is read as a two-class table of its own."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cutline.data.notes import Note
from cutline.data.phrases import listed, quoted
from cutline.data.predictions import Predictions, SkippedRow
from cutline.reading import arrays
from cutline.reading.arrays import Cells, Mask, Rows
from cutline.reading.detect.class_names import key_of
from cutline.reading.detect.labels import Label, left_out, spelled
from cutline.reading.detect.profile import profiles_of
from cutline.reading.detect.remarks import case_ids
from cutline.reading.detect.roles import chosen_roles
from cutline.reading.detect.row_meaning import weight_column
from cutline.reading.table import ArrowTable, Table
from cutline.reading.vocabulary import yes_or_no
from cutline.settings import ReadingSettings

Read = Callable[[Table, ReadingSettings], Predictions]


class _OneLabel(ArrowTable):
    """A few columns that were made from `base`, row for row."""

    def __init__(self, base: Table, columns: dict[str, Cells]) -> None:
        super().__init__(base.origin, pa.table(columns))
        self._base, self.marks = base, base.marks

    def lines(self, rows: Rows) -> Rows:
        return self._base.lines(rows)

    def blank(self, rows: Rows) -> Mask:
        return self._base.blank(rows)

    def ragged(self) -> tuple[int, tuple[SkippedRow, ...]]:
        return self._base.ragged()


def label_columns(y_true: Any, y_score: Any) -> tuple[dict[str, Any], dict[str, Any]] | None:
    """scikit-learn's two matrices, as a truth and a score for each label.

    None for other arrays, and for ordinary classes, which have exactly one 1 in every row.
    """
    shape: tuple[int, ...] = getattr(y_true, "shape", ())
    if len(shape) != 2 or shape[1] < 2 or getattr(y_score, "shape", None) != shape:
        return None
    truth, scores = np.asarray(y_true), np.asarray(y_score)
    if not np.isin(truth, (0, 1)).all() or (truth.sum(axis=1) == 1).all():
        return None
    names = [str(each) for each in getattr(y_true, "columns", range(shape[1]))]
    own = [str(each) for each in getattr(y_score, "columns", names)]
    if sorted(own) == sorted(names):
        scores = scores[:, [own.index(each) for each in names]]
    names = [f"label {each}" if each.isdecimal() else each for each in names]
    return (
        dict(zip(names, truth.T.astype(np.int8), strict=True)),
        {f"{name} score": each for name, each in zip(names, scores.T, strict=True)},
    )


def read_labels(
    table: Table, how: ReadingSettings, labels: Sequence[Label], read: Read
) -> Predictions:
    """All the labels, or the one that `positive` names."""
    names = tuple(each.name for each in labels)
    chosen = [x for x in labels if how.positive and x.name.casefold() == how.positive.casefold()]
    if chosen and how.score:
        chosen = [replace(chosen[0], output=table.find(how.score[0], "score"), is_scored=True)]
    wanted = chosen or labels
    # Each label finds the weight and the cluster for itself, so it needs the likely columns.
    free = list(profiles_of(table).values())
    likely = filter(None, [weight_column(free), *case_ids(free)])
    shared = dict.fromkeys([*chosen_roles(table, how).values(), *(each.name for each in likely)])
    texts = {x.truth for x in wanted} | {x.output for x in wanted if not x.is_scored}
    scores = {x.output for x in wanted if x.is_scored}
    cells = table.fetch([*texts, *(shared.keys() - texts - scores)], list(scores - texts))
    lists = cache(lambda column: spelled(cells[column]))

    def answers(label: Label, column: str, is_listed: bool) -> pa.Array:
        said: list[bool | None]
        codes: NDArray[np.integer]
        if is_listed:
            codes, held = lists(column)
            said = [label.name.casefold() in map(str.casefold, each) for each in held]
        else:
            codes, spellings = arrays.encode(arrays.as_text(cells[column]))
            keys = list(map(key_of, spellings))
            said = [yes_or_no(each, keys) for each in keys]
        classes = {True: "1", False: "0", None: None}
        return pa.array([classes[each] for each in said], pa.string()).take(codes)

    def one(label: Label) -> Predictions:
        columns = {name: cells[name] for name in shared}
        columns[label.truth] = answers(label, label.truth, label.is_listed)
        own = replace(how, label=label.truth, positive="1", each_label=(), score=(), predicted=None)
        if label.is_scored:
            columns[label.output], own = cells[label.output], replace(own, score=(label.output,))
        else:
            is_listed = label.is_listed and len({x.output for x in labels}) == 1
            columns[label.output] = answers(label, label.output, is_listed)
            own = replace(own, predicted=label.output)
        rows = read(_OneLabel(table, columns), own)
        classes = tuple(label.name if c == "1" else f"not {label.name}" for c in rows.about.classes)
        truth = label.truth if label.is_listed else label.name
        about = replace(rows.about, label=truth, classes=classes, positive=label.name, labels=names)
        notes = tuple(
            each.with_arguments(name=quoted(classes[rows.truth[0]]))
            if _is_one_class(each)
            else each
            for each in about.notes
        )
        return replace(rows, about=replace(about, notes=notes), columns=table)

    each = {label.name: one(label) for label in wanted}
    if chosen:
        return each[chosen[0].name]
    notes = []
    if not how.each_label and (lacking := left_out(table, labels)):
        text = (
            "{names} was left out, as no scores are named for it like the other labels'. "
            "If it is a label too, rename its scores, or name every label with --each-label."
        )
        notes.append(Note(text, "warning", names=listed(lacking)))
    return _together(each, notes)


def _is_one_class(note: Note) -> bool:
    return note.template.startswith("Every case is")


def _together(each: dict[str, Predictions], notes: list[Note]) -> Predictions:
    """It stands on the rows of the label that lost most of them."""
    rows = min(each.values(), key=lambda own: own.about.rows)
    most = max(own.about.rows for own in each.values())
    if fewer := [name for name, own in each.items() if own.about.rows < most]:
        text = (
            "Rows were skipped only for {names}. Each label is judged on all the rows that have "
            "its truth and score, up to {most:,}, and whole cases on those that have every label's."
        )
        notes = [*notes, Note(text, "warning", names=listed(fewer), most=most)]
    truths = list(dict.fromkeys(own.about.label for own in each.values()))
    about = replace(
        rows.about,
        label=", ".join(truths[:3]) + ", …" * bool(truths[3:]),
        classes=tuple(each),
        positive=None,
        scores=(),
        notes=(*(note for note in rows.about.notes if not _is_one_class(note)), *notes),
    )
    return replace(rows, about=about, scores={}, predicted=np.zeros_like(rows.truth), each=each)
