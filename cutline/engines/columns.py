"""An engine's columns as expressions, read as the in-memory reader would read them."""

import math
import re
from collections.abc import Sequence
from functools import cached_property

import narwhals as nw
import numpy as np

from cutline.data.phrases import quoted
from cutline.data.refusal import Refusal
from cutline.engines.backends import Engine
from cutline.metrics import Floats
from cutline.reading import Table, arrays
from cutline.reading.numbers import SIGNS, read_numbers, read_vectors
from cutline.reading.precision import widened

_DIGIT = "[0-9０-９]"


class Column:
    def __init__(self, engine: Engine, sample: Table, name: str) -> None:
        if name not in engine.aliases:
            raise Refusal(
                f"{quoted(name)} lies inside a nested column, where it cannot be counted. "
                "Select it as a column of its own first."
            )
        self.name, self._sample = name, sample
        self.raw = nw.col(engine.aliases[name])
        kind = engine.schema[engine.aliases[name]]
        self.is_list = kind in (nw.List, nw.Array)
        self._is_float = kind.is_float()
        self._is_float32 = getattr(kind, "inner", kind) == nw.Float32
        self._is_typed = kind.is_float() or kind.is_integer() or kind == nw.Boolean
        self._text = self.raw.cast(nw.String())

    @property
    def is_blank(self) -> nw.Expr:
        if self._is_typed or self.is_list:
            return self.raw.is_null() | self.raw.is_nan() if self._is_float else self.raw.is_null()
        return self.raw.is_null() | ~self._text.str.contains("[^\\s\xa0]")

    @property
    def has_number(self) -> nw.Expr:
        """Roughly. It tells a heading among the rows from a class."""
        if self._is_typed:
            return self.raw.cast(nw.Float64()).is_finite()
        return ~self.raw.is_null() if self.is_list else self._text.str.contains(_DIGIT)

    def number(self, place: int | None = None) -> nw.Expr:
        """A double, or null. `place` picks one from a list."""
        if place is not None:
            width = self._matrix.shape[1]
            lists = self.raw.cast(nw.List(nw.Float64()))
            return nw.when(lists.list.len() == width).then(lists).list.get(place)
        if self._is_typed:
            return self.raw.cast(nw.Float64())
        plain = nw.when(self._text.str.contains(self._plain)).then(self._text)
        return (plain.str.replace_all(",", ".") if self._sign == "," else plain).cast(nw.Float64())

    def infinity(self, place: int | None = None) -> nw.Expr:
        """−inf or inf where a cell holds that, and null elsewhere."""
        if self._is_typed or self.is_list:
            number = self.number(place)
            return nw.when(number.abs() == math.inf).then(number)
        is_infinite = self._text.str.contains(r"(?i)^\s*[-+]?(inf|infinity|∞)\s*$")
        signed = nw.when(self._text.str.contains("-")).then(-math.inf).otherwise(math.inf)
        return nw.when(is_infinite).then(signed.cast(nw.Float64()))

    def as_read(self, numbers: Floats) -> Floats:
        """What the reader makes of some values of `number`: a float32 of 0.7 is 0.7.

        This is done after the GROUP BY, since an engine would have to print every row's score.
        """
        return widened(numbers.astype(np.float32)) if self._is_float32 else numbers

    def as_stored(self, threshold: float) -> float:
        """The value that splits `number` as the threshold splits what the reader makes of it."""
        if not self._is_float32 or abs(threshold) > float(np.finfo(np.float32).max):
            return threshold
        stored, read = float(np.float32(threshold)), self.as_read(np.array([threshold]))[0]
        return (
            stored if read == threshold else math.nextafter(stored, (threshold - read) * math.inf)
        )

    @property
    def precision(self) -> float:
        """A little above the relative error of `number`, and of an engine's arithmetic on it."""
        return 2.5e-7 if self._is_float32 else 1e-12

    @property
    def unreadable(self) -> nw.Expr | None:
        """Text that may be a number and that `number` does not read. None if there can be none."""
        if self._is_typed or self.is_list:
            return None
        unread = nw.when(~self._text.str.contains(self._plain)).then(self._text)
        return nw.when(unread.str.contains(_DIGIT)).then(self._text)

    def seen(self, place: int | None = None) -> Floats:
        """The sample's finite numbers."""
        values = self._numbers if place is None else self._matrix[:, place]
        return values[np.isfinite(values)]

    @cached_property
    def _matrix(self) -> Floats:
        matrix = read_vectors(self._sample.sample[self.name])
        assert matrix is not None
        return matrix

    @cached_property
    def _numbers(self) -> Floats:
        return read_numbers(self.name, self._sample.sample[self.name], self._sample.marks).values

    @cached_property
    def _sign(self) -> str:
        """The decimal sign under which plain numbers in the sample mean what the reader says."""
        texts = arrays.as_text(self._sample.sample[self.name]).to_pylist()
        pairs = list(zip(texts, self._numbers.tolist(), strict=True))
        for sign, _ in SIGNS.values():
            plain = [(t, n) for t, n in pairs if t and sign in t and re.match(_plain(sign), t)]
            if plain and all(float(t.replace(",", ".")) == n for t, n in plain):
                return sign
        marks = self._sample.marks
        # With no example, 1.234 is left unread wherever it could be a thousand and more.
        doubt = marks.semicolons or "comma" in (marks.chosen, marks.elsewhere)
        return "" if doubt else "."

    @property
    def _plain(self) -> str:
        return _plain(self._sign)


def _plain(sign: str) -> str:
    digits = f"([0-9]+([{sign}][0-9]*)?|[{sign}][0-9]+)" if sign else "[0-9]+"
    return f"^[-+]?{digits}([eE][-+]?[0-9]{{1,3}})?$"


def finite(number: nw.Expr) -> nw.Expr:
    return nw.when(number.is_finite()).then(number)


def every(tests: Sequence[nw.Expr]) -> nw.Expr:
    """Halving keeps the expression shallow: a chain of a thousand would overflow the stack."""
    half = len(tests) // 2
    return every(tests[:half]) & every(tests[half:]) if half else tests[0]
