"""Whole columns as labels and numbers, once their roles are known."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from cutline.data.notes import Note, Private
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.data.roles import Role
from cutline.reading import arrays
from cutline.reading.arrays import Cells, Floats, Mask
from cutline.reading.counted import CountedTable, rows_in
from cutline.reading.detect.class_names import (
    Classes,
    are_replies,
    is_fraction,
    key_of,
    spelling,
    too_many,
)
from cutline.reading.detect.confidence import doubtful_meaning
from cutline.reading.detect.model import Model
from cutline.reading.detect.profile import lie_within, looks_like_confidence
from cutline.reading.limits import MAX_CLASSES, MAX_SPELLINGS
from cutline.reading.numbers import Numbers, has_false_ties, read_numbers, read_vectors
from cutline.reading.skipping import Fault
from cutline.reading.special_scores import Codes, missing_codes, note_on_codes
from cutline.reading.table import Table
from cutline.reading.vocabulary import ABSTENTIONS, IGNORE, may_be_gap

NO_CLASS = "(no class)"
_TINY_PERCENT = 1e-4
SATURATED = 30
"""Logits further apart than this give probabilities that a double cannot tell from 1."""


class Values:
    """Parses each column of one reading once."""

    def __init__(self, table: Table, codes: Codes = "likely") -> None:
        self.table, self.codes = table, codes
        self.coded: dict[str, Note] = {}
        """The score columns in which a code stands for no score."""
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
        if plain and len(pc.unique(cells[:20_000])) > MAX_SPELLINGS:
            raise too_many(name, len(pc.unique(cells)), setting)
        codes, texts = arrays.encode(cells)
        if len(texts) > MAX_SPELLINGS:
            raise too_many(name, len(texts) - 1, setting)
        if len(fractions := [text for text in texts if is_fraction(key_of(text))]) > 2:
            raise Refusal(
                f"{quoted(name)} holds numbers such as {listed(fractions[:3])}, not class labels, "
                "so it is probably the wrong column. Choose the one with each case's class.",
                setting,
                [each for each in self.table.names if each != name],
            )
        return self._labels.setdefault(name, (codes, texts))

    def predicted(
        self, name: str, classes: Classes, meanings: Mapping[str, str]
    ) -> tuple[Classes, NDArray[np.int16]]:
        """The predicted labels, and the classes with any that only they hold."""
        codes, texts = self.labels(name, "predicted")
        keys = [key_of(text) for text in texts]
        places = [classes.meant_by(meanings.get(k, t)) for k, t in zip(keys, texts, strict=True)]
        known = [name for name, count in zip(classes.names, classes.counts, strict=True) if count]
        shared = any(place >= 0 and classes.counts[place] for place in places)
        strange = {
            code: key
            for code, key in enumerate(keys)
            if places[code] < 0 and key != IGNORE and (key in ABSTENTIONS or not may_be_gap(key))
        }
        is_pooled = are_replies(set(strange.values()), classes)
        for code in strange:
            text = NO_CLASS if is_pooled else spelling(texts[code])
            classes = classes if classes.index(text) >= 0 else classes.adding(text)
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

    def places(self, name: str, classes: Classes, meanings: Mapping[str, str]) -> NDArray[np.int_]:
        """Each row's class in a column that is only consulted, so that nothing in it is refused."""
        codes, texts = arrays.encode(self._cells[name])
        return np.array([classes.meant_by(meanings.get(key_of(t), t)) for t in texts])[codes]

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
        return ~np.isnan(values if values.ndim == 1 else values[:, 0])

    def numbers(self, name: str, setting: str, *, vector: bool = False) -> Floats:
        numbers = self._read(name)
        if not numbers.is_numeric or (numbers.values.ndim == 2) != vector:
            examples = list(dict.fromkeys(list(numbers.unreadable.values())[:50]))[:3]
            errors = [each for each in arrays.encode(self._cells[name][:50])[1] if each.strip()]
            held = f"only {listed(errors[:3])}" if errors else "nothing: it is empty"
            held = f"text such as {listed(examples)}" if examples else held
            raise Refusal(
                f"The {setting} column {quoted(name)} needs a number for each case, but holds "
                f"{held}. Choose another column.",
                setting,
                [each for each in self.table.names if each != name],
            )
        values = numbers.values
        if setting == "score" and has_false_ties(self._cells[name], values):
            raise Refusal(
                f"{quoted(name)} has whole numbers of 16 digits or more, too long to keep exactly, "
                "so some that differ would count as tied. Subtract the smallest from all of them."
            )
        if setting != "score" or (is_code := missing_codes(name, values, self.codes)) is None:
            return values
        self.coded[name] = note_on_codes(name, values[is_code], rows_in(self.table, is_code))
        return np.where(is_code, np.nan, values)

    def in_role(self, name: str, role: Role, is_detected: bool = False) -> Floats:
        """Numbers, or a code for each label. A row with neither has NaN."""
        if role.holds == "labels":
            self.load([name], ())
            codes, texts = arrays.encode(self._cells[name])
            if is_detected:
                texts = [t if t[-1:].isdigit() or not may_be_gap(t) else "" for t in texts]
            known: dict[str, float] = {"": np.nan}
            labels = np.array([known.setdefault(each.strip(), len(known)) for each in texts])[codes]
            if is_detected:
                # Nobody asked for this column, so a gap in it must not cost the row.
                gaps = np.isnan(labels)
                labels[gaps] = len(known) + np.arange(np.count_nonzero(gaps))
            return labels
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
                    f"A {role.id} must {check.must}. If the column is no {role.id}, choose “none”.",
                    role.id,
                )
        return values

    def _matrix(self, model: Model, classes: Classes) -> Floats:
        """A column for each of the model's classes."""
        if model.vector:
            return self.numbers(model.columns[0], "score", vector=True)
        matrix = np.column_stack([self.numbers(name, "score") for name in model.columns])
        if not model.ranked:
            return matrix
        own = {classes.names.index(name): place for place, name in enumerate(model.classes)}
        # The spare last column takes the scores of cells that name no class.
        by_class = np.full((len(matrix), len(own) + 1), np.nan)
        for name, scores in zip(model.ranked, matrix.T, strict=True):
            codes, texts = self.labels(name, "score")
            places = np.array([own.get(classes.meant_by(text), -1) for text in texts])[codes]
            by_class[np.arange(len(matrix)), places] = scores
        return by_class[:, :-1]

    def class_scores(self, model: Model, classes: Classes) -> Floats:
        """One column for each class. A class that was only ever predicted gets zeros."""
        matrix = self._matrix(model, classes)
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
        as_odds: bool | None = None,
    ) -> Floats:
        """`as_odds` fixes the scale of a score from logits, which otherwise follows their size."""
        if model.vector or model.logits or model.ranked:
            matrix = self._matrix(model, classes)
            place = model.classes.index(positive) if positive in model.classes else 1
            if not model.logits:
                return np.ascontiguousarray(matrix[:, place])
            with np.errstate(invalid="ignore", over="ignore"):
                odds = matrix[:, place] - np.logaddexp.reduce(np.delete(matrix, place, 1), axis=1)
            if as_odds is None:
                as_odds = bool((np.abs(odds[np.isfinite(odds)]) > SATURATED).any())
            return odds if as_odds else _softmax(matrix)[:, place].copy()
        name = model.name(positive)
        score = self.numbers(name, "score")
        if not model.confidence or predicted is None:
            return score
        finite = score[np.isfinite(score)]
        if meaning != "confidence" and not looks_like_confidence(finite):
            raise doubtful_meaning(name, "is nearly always a half or more")
        is_share = lie_within(finite, 0, 1) or not len(finite)
        if not is_share and not lie_within(finite, 0, 100):
            message = f"{quoted(name)} cannot be a confidence, which lies between 0 and 1."
            raise Refusal(message, "score_means", ["positive"])
        # Rounding makes 1 − 0.7 the 0.3 that a user would type as a threshold.
        rest = np.round(1 - score, 15) if is_share else np.round(100 - score, 13)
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
            notes = [n.with_arguments(values="values") if n.arguments else n for n in notes]
        return [*notes, *(self.coded[name] for name in names[:5] if name in self.coded)]


def from_percent(name: str, score: Floats) -> Floats:
    if not lie_within(score[np.isfinite(score)], 0, 100):
        message = f"{quoted(name)} cannot be in percent, as it does not lie between 0 and 100."
        raise Refusal(message, "score_means", ["positive"])
    # Rounding makes 33.3 / 100 the 0.333 that a user would type. It would wipe out a tiny value.
    return np.where(np.abs(score) < _TINY_PERCENT, score / 100, np.round(score / 100, 15))


def _softmax(logits: Floats) -> Floats:
    with np.errstate(invalid="ignore", over="ignore"):
        powers = np.exp(logits - logits.max(axis=1, keepdims=True))
        shares: Floats = powers / powers.sum(axis=1, keepdims=True)
    return shares
