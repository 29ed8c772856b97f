"""Whole columns as labels and numbers, once their roles are known."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from cutline.data.notes import Note, Private
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.data.roles import Role
from cutline.reading import arrays
from cutline.reading.arrays import Cells, Floats, Mask
from cutline.reading.counted import CountedTable
from cutline.reading.detect.class_names import Classes, is_fraction, key_of, spelling, too_many
from cutline.reading.detect.confidence import doubtful_meaning, looks_like_confidence
from cutline.reading.detect.score_columns import Model
from cutline.reading.limits import MAX_CLASSES
from cutline.reading.numbers import Numbers, read_numbers, read_vectors
from cutline.reading.skipping import Fault
from cutline.reading.table import Table
from cutline.reading.vocabulary import may_be_gap

SATURATED = 30
"""Logits further apart than this give probabilities that a double cannot tell from 1."""


class Values:
    """Parses each column of one reading once."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._cells: dict[str, Cells] = {}
        self._numbers: dict[str, Numbers] = {}
        self._labels: dict[str, tuple[NDArray[np.int32], list[str]]] = {}

    def load(self, texts: Sequence[str], numbers: Sequence[str]) -> None:
        wanted = [[n for n in names if n not in self._cells] for names in (texts, numbers)]
        if any(wanted):
            self._cells |= self.table.fetch(*wanted)

    def labels(self, name: str, setting: str) -> tuple[NDArray[np.int32], list[str]]:
        if name in self._labels:
            return self._labels[name]
        cells = self._cells[name]
        plain = arrays.is_text(cells) or arrays.is_number(cells)
        if plain and len(pc.unique(cells[:20_000])) > 20 * MAX_CLASSES:
            raise too_many(name, len(pc.unique(cells)), setting)
        codes, texts = arrays.encode(cells)
        if len(texts) > 20 * MAX_CLASSES:
            raise too_many(name, len(texts) - 1, setting)
        if len(fractions := [text for text in texts if is_fraction(key_of(text))]) > 2:
            raise Refusal(
                f"{quoted(name)} holds numbers such as {listed(fractions[:3])}, not class labels, "
                "so it is probably the wrong column. Choose the one with each case's class.",
                setting,
                [each for each in self.table.names if each != name],
            )
        return self._labels.setdefault(name, (codes, texts))

    def predicted(self, name: str, classes: Classes) -> tuple[Classes, NDArray[np.int16]]:
        """The predicted labels, and the classes with any that only they hold."""
        codes, texts = self.labels(name, "predicted")
        places = [classes.meant_by(text) for text in texts]
        known = [name for name, count in zip(classes.names, classes.counts, strict=True) if count]
        shared = any(place >= 0 and classes.counts[place] for place in places)
        for code, text in enumerate(texts):
            if places[code] < 0 and not may_be_gap(key_of(text)):
                classes = classes if classes.index(text) >= 0 else classes.adding(spelling(text))
                places[code] = classes.index(text)
        if len(classes.names) > MAX_CLASSES:
            raise too_many(name, len(classes.names), "predicted")
        if not shared and len(known) > 1:
            raise Refusal(
                f"The predicted labels in {quoted(name)} ({listed(texts[:-1], 4)}) match none of "
                f"the true classes ({listed(known, 4)}). Spell both the same way, or choose "
                "another column.",
                "predicted",
            )
        return classes, np.array(places, np.int16)[codes]

    def _read(self, name: str) -> Numbers:
        if name not in self._numbers:
            cells = self._cells[name]
            matrix = read_vectors(cells)
            self._numbers[name] = (
                read_numbers(name, cells, self.table.marks) if matrix is None else Numbers(matrix)
            )
        return self._numbers[name]

    def is_scored(self, name: str) -> Mask:
        values = self._read(name).values
        return np.isfinite(values if values.ndim == 1 else values[:, 0])

    def numbers(self, name: str, setting: str, *, vector: bool = False) -> Floats:
        numbers = self._read(name)
        if not numbers.is_numeric or (numbers.values.ndim == 2) != vector:
            examples = list(dict.fromkeys(list(numbers.unreadable.values())[:50]))[:3]
            held = f"text such as {listed(examples)}" if examples else "no usable values"
            raise Refusal(
                f"The {setting} column {quoted(name)} needs a number for each case, but holds "
                f"{held}. Choose another column.",
                setting,
                [each for each in self.table.names if each != name],
            )
        return numbers.values

    def in_role(self, name: str, role: Role) -> Floats:
        """Numbers, or a code for each label. A row with neither has NaN."""
        if role.holds == "labels":
            codes, texts = arrays.encode(self._cells[name])
            known: dict[str, float] = {"": np.nan}
            return np.array([known.setdefault(each.strip(), len(known)) for each in texts])[codes]
        values = self.numbers(name, role.id)
        for check in role.checks:
            with np.errstate(invalid="ignore"):
                row = np.flatnonzero(check.is_wrong(values))[:1]
            if len(row):
                where = ""
                if not isinstance(self.table, CountedTable):
                    where = f" on line {self.table.lines(row)[0]:,}: {values[row[0]]:g}"
                raise Refusal(
                    f"{quoted(name)} has a {check.fault} {role.id}{where}. "
                    f"A {role.id} must {check.must}.",
                    role.id,
                )
        return values

    def _matrix(self, model: Model) -> Floats:
        if model.vector:
            return self.numbers(model.columns[0], "score", vector=True)
        return np.column_stack([self.numbers(name, "score") for name in model.columns])

    def class_scores(self, model: Model, classes: Classes) -> Floats:
        """One column for each class. A class that was only ever predicted gets zeros."""
        matrix = self._matrix(model)
        matrix = _softmax(matrix) if model.logits else matrix
        result = np.zeros((len(matrix), len(classes.names)))
        result[:, [classes.names.index(name) for name in model.classes]] = matrix
        return result

    def score(
        self,
        model: Model,
        classes: Classes,
        positive: str,
        predicted: NDArray[np.int16] | None,
        meaning: str | None,
    ) -> Floats:
        if model.vector or model.logits:
            matrix = self._matrix(model)
            place = model.classes.index(positive) if positive in model.classes else 1
            if not model.logits:
                return np.ascontiguousarray(matrix[:, place])
            with np.errstate(invalid="ignore", over="ignore"):
                odds = matrix[:, place] - np.logaddexp.reduce(np.delete(matrix, place, 1), axis=1)
            saturated = (np.abs(odds[np.isfinite(odds)]) > SATURATED).any()
            return odds if saturated else _softmax(matrix)[:, place].copy()
        name = model.name(positive)
        score = self.numbers(name, "score")
        if not model.confidence or predicted is None:
            return score
        finite = score[np.isfinite(score)]
        if meaning is None and not looks_like_confidence(finite):
            raise doubtful_meaning(name, "is nearly always a half or more")
        if finite.min(initial=0) < 0 or finite.max(initial=0) > 100:
            message = f"{quoted(name)} cannot be a confidence, which lies between 0 and 1."
            raise Refusal(message, "score_means", ["positive"])
        # Rounding makes 1 − 0.7 the 0.3 that a user would type as a threshold.
        rest = np.round(1 - score, 15) if finite.max(initial=0) <= 1 else np.round(100 - score, 13)
        return np.where(predicted == classes.names.index(positive), score, rest)

    def fault(self, name: str, values: Floats, summary: str | None = None) -> Fault:
        column = quoted(name)
        unreadable = self._read(name).unreadable

        def detail(row: int) -> Note | None:
            if row in unreadable:
                cell = Private(unreadable[row])
                return Note(
                    "{cell} in {column} is not a number", "warning", cell=cell, column=column
                )
            return Note("{column} is infinite", column=column) if np.isinf(values[row]) else None

        return Fault(~np.isfinite(values), summary or f"no number in {column}", detail)

    def notes(self, names: Sequence[str]) -> list[Note]:
        notes = [note for name in names[:5] for note in self._read(name).notes]
        if isinstance(self.table, CountedTable):
            # How many values a repair touched is not known, only how many distinct rows.
            return [n.with_arguments(values="values") if n.arguments else n for n in notes]
        return notes


def _softmax(logits: Floats) -> Floats:
    with np.errstate(invalid="ignore", over="ignore"):
        powers = np.exp(logits - logits.max(axis=1, keepdims=True))
        shares: Floats = powers / powers.sum(axis=1, keepdims=True)
    return shares
