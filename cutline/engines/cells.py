"""From a GROUP BY's rows to `Predictions`, through the reader that reads any other rows.

A cell is one distinct combination of values, with the number of rows that have it.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.data.notes import Note
from cutline.data.phrases import counted, quoted
from cutline.data.predictions import About, Predictions
from cutline.data.refusal import Refusal
from cutline.metrics import Floats
from cutline.reading import Table, remarks
from cutline.reading.arrays import Cells, Mask, Rows
from cutline.reading.detect.class_names import key_of
from cutline.reading.detect.roles import Detector, Roles
from cutline.reading.formats.frames import flat_table
from cutline.reading.skipping import missing_truth, stand_ins
from cutline.reading.table import ArrowTable
from cutline.reading.values import Values
from cutline.reading.vocabulary import may_be_gap

_ENOUGH_TO_JUDGE = 100_000


@dataclass(frozen=True, eq=False)
class Sums:
    """Over each cell's rows: counts, weights × counts, and squared weights × counts."""

    cases: Floats
    mass: Floats | None = None
    squares: Floats | None = None


@dataclass(frozen=True, eq=False)
class Grouped:
    """With `sums`, the weight and count columns show only whether they were usable."""

    columns: Mapping[str, Cells]
    rows: Floats
    groups: tuple[str, ...]
    """The column to group by, if there is one."""
    sums: Sums | None = None


class _GroupColumn:
    """What grouping reads. It is no `Table`, so nothing takes cells for a file's rows."""

    def __init__(self, table: Table, names: tuple[str, ...]) -> None:
        self.names, self.text, self._table = names, table.text, table

    def numbers(self, name: str) -> Floats | None:
        return self._table.numbers(name)

    def lines(self, rows: Rows) -> Rows:
        raise Refusal("Only counts were loaded, so there are no lines to show.")


def read_cells(
    grouped: Grouped, sample: Table, detector: Detector, roles: Roles, blanks: Callable[[], int]
) -> Predictions:
    """`blanks` counts the rows with nothing in any column, which takes another pass."""
    settings, sizes = detector.settings, grouped.rows
    table = ArrowTable(sample.origin, flat_table(sample.name, list(grouped.columns.items())))
    table.marks = sample.marks
    values = Values(table)
    values.load(table.names, ())
    classes, positive, notes = roles.classes, roles.positive, [*sample.origin.notes, *roles.notes]
    codes, texts = values.labels(roles.label, "label")
    truth = np.array([classes.index(text) for text in texts], np.int16)[codes]

    faults: dict[str, Mask] = {}
    predicted, matrix, scores = None, None, dict[str, Floats]()
    if roles.predicted:
        classes, predicted = values.predicted(roles.predicted, classes)
        faults["no predicted label"] = predicted < 0
    if len(classes.names) > len(roles.classes.names) and settings.positive is None:
        text = f"{quoted(roles.predicted)} has classes that are never the truth."
        notes.append(Note(text, "warning" if positive else "info"))
    for model in roles.models:
        if positive is None:
            matrix = values.class_scores(model, classes)
            faults["a missing score"] = ~np.isfinite(matrix.sum(axis=1))
            continue
        name = model.name(positive)
        scores[name] = values.score(model, classes, positive, predicted, settings.score_means)
        for note in stand_ins(name, scores[name]):
            # It counted cells, not rows.
            notes.append(Note(re.sub(r" in [\d,]+ rows?\.", ".", note.text), note.level))
        summary = "no score" if len(roles.models) == 1 else f"no number in {quoted(name)}"
        faults[summary] = ~np.isfinite(scores[name])
    weight, count = (
        _amounts(values, name, role, faults) if name else None
        for role, name in (("weight", detector.weight), ("count", detector.count))
    )
    if len(scores) > 1 and len({each.tobytes() for each in faults.values()}) > 1:
        notes.append(remarks.COMMON_ROWS)

    unusable, unlabelled = np.logical_or.reduce(list(faults.values())), truth < 0
    # A heading or a total among the rows has no class either, but is no missing label.
    unlabelled &= np.array([may_be_gap(key_of(text)) for text in texts])[codes]
    if settings.missing_as_negative and unlabelled.any():
        unlabelled &= ~unusable
        rows = int(sizes[unlabelled].sum())
        classes, note = remarks.count_as_negative(truth, unlabelled, rows, classes, positive)
        notes.append(note)
    elif scores and unlabelled.any():
        one_class = sum(map(bool, classes.counts)) == 1
        notes += _missing_truth(next(iter(scores.values())), unlabelled, sizes, one_class)
    faults["no true label"] = truth < 0

    kept = np.flatnonzero(~unusable & (truth >= 0))
    used = int(sizes[kept].sum())
    empty = blanks() if np.logical_and.reduce(list(faults.values())).any() else 0
    skipped = int(sizes.sum()) - used - empty
    account = _account(faults, sizes, empty)
    if not used:
        raise Refusal(
            f"In {sample.name}, no rows can be used: {account} Mend them, or choose other columns."
        )
    notes += remarks.one_class_only(truth[kept], classes)
    if predicted is None and matrix is not None:
        predicted, note = remarks.highest_scoring(matrix)
        notes.append(note)
    # The reader counted cells where it says how many values a repair touched.
    repairs = values.notes([*scores, *filter(None, (detector.weight, detector.count))])
    notes += [Note(re.sub(r"has [\d,]+ values? ", "has values ", n.text), n.level) for n in repairs]
    if skipped:
        serious = skipped > used / 20
        notes.append(
            Note(f"Skipped {counted(skipped)}: {account}", "warning" if serious else "info")
        )

    kept, weight, count = _weighed(grouped, kept, weight, count)
    about = About(
        name=sample.name,
        rows=used,
        rows_skipped=skipped,
        label=roles.label,
        scores=tuple(scores),
        predicted=None if scores else roles.predicted,
        classes=classes.names,
        positive=positive,
        weight=detector.weight,
        count=detector.count,
        notes=tuple(dict.fromkeys(notes)),
    )

    def own(column: Any) -> Any:
        return None if column is None else column[kept]

    return Predictions(
        about=about,
        truth=truth[kept],
        scores={name: score[kept] for name, score in scores.items()},
        predicted=None if scores else own(predicted),
        class_scores=own(matrix),
        weight=weight,
        count=count,
        columns=_GroupColumn(table, grouped.groups),
        kept=kept,
    )


def _amounts(values: Values, name: str, role: str, faults: dict[str, Mask]) -> Floats:
    try:
        amounts = values.amounts(name, role)
    except Refusal as refusal:
        # A cell's place is no line of the user's, and its amount may be a stand-in.
        message = re.sub(r" on line [\d,]+: \S+(?=\. )", "", refusal.message)
        raise Refusal(message, refusal.setting, refusal.choices) from None
    faults[f"no number in {quoted(name)}"] = ~np.isfinite(amounts)
    return amounts


def _account(faults: Mapping[str, Mask], sizes: Floats, empty: int) -> str:
    """Each row is counted under its first fault, which for a blank row is the first of all."""
    left, reasons = sizes.copy(), []
    for summary, cells in faults.items():
        if rows := int(left[cells].sum()) - empty:
            reasons.append(f"{rows:,} with {summary}")
        left[cells], empty = 0, 0
    return f"{', '.join(reasons) or 'all are blank'}."


def _missing_truth(score: Floats, unlabelled: Mask, sizes: Floats, one_class: bool) -> list[Note]:
    """The reader's warning, judged on evenly ranked rows of each kind."""
    drawn, totals = [], []
    for kind in (unlabelled, ~unlabelled):
        cells = np.flatnonzero(kind & np.isfinite(score))
        cells = cells[np.argsort(score[cells])]
        totals.append(total := int(sizes[cells].sum()))
        ranks = np.linspace(1, total, min(total, _ENOUGH_TO_JUDGE))
        drawn.append(score[cells[np.searchsorted(np.cumsum(sizes[cells]), ranks)]])
    every = np.concatenate(drawn)
    notes = missing_truth(every, np.arange(len(every)) < len(drawn[0]), one_class)
    judged, true = counted(len(drawn[0])), counted(totals[0])
    return [Note(note.text.replace(judged, true), note.level, note.offer) for note in notes]


def _weighed(
    grouped: Grouped, kept: Rows, weight: Floats | None, count: Floats | None
) -> tuple[Rows, Floats | None, Floats]:
    """The cells to use, with a weight and a count for each."""
    sums = grouped.sums
    if sums is None:
        count = grouped.rows[kept] * (1 if count is None else count[kept])
        weight = None if weight is None else weight[kept]
    elif sums.mass is None or sums.squares is None:
        count = sums.cases[kept]
        weight = None if weight is None else weight[kept]
    else:
        # One heavy case and the rest alike have the cell's count, weight and squared weight,
        # which is all that the estimates and their intervals ask of the rows.
        cases = sums.cases[kept]
        mean, rest = sums.mass[kept] / cases.clip(1), (cases - 1).clip(0)
        spread = np.sqrt((sums.squares[kept] / cases.clip(1) - mean**2).clip(0) / rest.clip(1))
        light = (mean - spread).clip(mean * 1e-16)
        weight = np.concatenate([sums.mass[kept] - light * rest, light])
        kept, count = np.tile(kept, 2), np.concatenate([cases - rest, rest])
    with np.errstate(over="ignore", invalid="ignore"):
        total = count.sum() if weight is None else weight @ count
    if not 0 < total < 1e100:
        size = "zero, so there is nothing to measure" if total == 0 else "too much to work with"
        role = "count" if weight is None else "weight"
        raise Refusal(f"The {role}s add up to {size}. Choose another column.", role)
    return kept, weight, count
