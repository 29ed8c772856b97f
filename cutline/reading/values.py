"""Whole columns as labels, scores and amounts, once their roles are known."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from cutline.data.notes import Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.reading import arrays
from cutline.reading.arrays import Cells, Floats, Mask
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
        self._table = table
        self._cells: dict[str, Cells] = {}
        self._numbers: dict[str, Numbers] = {}

    def load(self, texts: Sequence[str], numbers: Sequence[str]) -> None:
        wanted = [[n for n in names if n not in self._cells] for names in (texts, numbers)]
        if any(wanted):
            self._cells |= self._table.fetch(*wanted)

    def labels(self, name: str, setting: str) -> tuple[NDArray[np.int32], list[str]]:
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
                [each for each in self._table.names if each != name],
            )
        return codes, texts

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
                read_numbers(name, cells, self._table.marks) if matrix is None else Numbers(matrix)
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
                [each for each in self._table.names if each != name],
            )
        return numbers.values

    def amounts(self, name: str, role: str) -> Floats:
        values = self.numbers(name, role)
        checks = {"negative": values < 0}
        if role == "count":
            checks["fractional"] = np.isfinite(values) & (values != np.floor(values))
        for fault, wrong in checks.items():
            if wrong.any():
                row = np.flatnonzero(wrong)[:1]
                rule = (
                    "be zero or more"
                    if fault == "negative"
                    else "be whole, though a weight need not"
                )
                raise Refusal(
                    f"{quoted(name)} has a {fault} {role} on line {self._table.lines(row)[0]:,}: "
                    f"{values[row[0]]:g}. A {role} must {rule}.",
                    role,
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
        unreadable = self._read(name).unreadable

        def detail(row: int) -> str | None:
            if row in unreadable:
                return f"{quoted(unreadable[row])} in {quoted(name)} is not a number"
            return f"{quoted(name)} is infinite" if np.isinf(values[row]) else None

        return Fault(~np.isfinite(values), summary or f"no number in {quoted(name)}", detail)

    def notes(self, names: Sequence[str]) -> list[Note]:
        return [note for name in names[:5] for note in self._read(name).notes]


def _softmax(logits: Floats) -> Floats:
    with np.errstate(invalid="ignore", over="ignore"):
        powers = np.exp(logits - logits.max(axis=1, keepdims=True))
        shares: Floats = powers / powers.sum(axis=1, keepdims=True)
    return shares
