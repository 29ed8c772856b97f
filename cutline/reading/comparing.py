"""What one condition of a filter asks of a column's cells: text, a number or a span of time."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.reading import arrays
from cutline.reading.arrays import Cells, Mask
from cutline.reading.dates import Dates, read_dates, read_span
from cutline.reading.numbers import Marks, Numbers, read_cell, read_numbers, try_numbers
from cutline.reading.vocabulary import is_gap, normalized
from cutline.settings import values
from cutline.settings.conditions import Condition

_SWITCHES = {"true": "1", "false": "0"}


def text_key(cell: str) -> str:
    """Equal for cells that differ only in case and spacing, and for all ways to write nothing."""
    key = " ".join(normalized(cell).casefold().split())
    return "" if is_gap(key) else key


@dataclass(frozen=True)
class Bounds:
    """One number, which is both ends, or a span of time from `low` up to just before `high`."""

    low: Any
    high: Any
    is_span: bool

    def met_by(self, operator: str, cells: Any) -> Any:
        """On a numpy array or an engine's expression. For "!=" it gives the cells to leave out."""
        if operator in ("<", ">="):
            return cells < self.low if operator == "<" else cells >= self.low
        if operator == ">":
            return cells >= self.high if self.is_span else cells > self.high
        within = cells < self.high if self.is_span else cells <= self.high
        return within if operator == "<=" else within & (cells >= self.low)


class Compared:
    """A column, read in each way at most once however many conditions it has."""

    def __init__(self, name: str, cells: Cells, marks: Marks, order: str | None) -> None:
        self.name, self.cells, self._marks, self._order = name, cells, marks, order
        self.unreadable = np.zeros(len(cells), np.bool_)
        """The rows that a condition needed as a number or a date, and could not read."""
        self.has_dates = False

    @cached_property
    def _keys(self) -> tuple[Any, list[str], list[str]]:
        codes, texts = arrays.encode(self.cells)
        return codes, [text_key(each) for each in texts], texts

    @cached_property
    def _few(self) -> Cells:
        filled = self.cells.drop_null()
        return filled.take(arrays.from_numpy(np.arange(0, len(filled), len(filled) // 500 + 1)))

    @cached_property
    def numbers(self) -> Numbers | None:
        if pa.types.is_temporal(self.cells.type) or pa.types.is_nested(self.cells.type):
            return None
        if try_numbers(self.name, self._few, self._marks) is None:
            return None
        return read_numbers(self.name, self.cells, self._marks)

    @cached_property
    def days(self) -> Dates:
        return read_dates(self.name, self.cells, self._order)

    def bounds(self, condition: Condition) -> Bounds | None:
        """None when the value is compared as text."""
        value, is_equality = condition.value, condition.operator in ("=", "!=")
        if is_equality and not text_key(value):
            return None
        if (number := self._number(value)) is not None and self.numbers:
            # Long ids differ in digits that a double does not hold.
            is_long = is_equality and abs(number) >= 2**53
            return None if is_long else Bounds(number, number, False)
        seem_dates = any(read_dates(self.name, self._few, o).are_dates for o in ("dmy", "mdy"))
        if is_equality and seem_dates and self._is_spelled_alike(value):
            return None
        if seem_dates and (span := read_span(value, self._order or self.days.order)):
            self.has_dates = True
            return Bounds(*span, True)
        if is_equality:
            return None
        if self.numbers or seem_dates:
            kind = "a number" if self.numbers else "a date, such as 2026-03-01"
            fault = f"{quoted(value)} is not {kind}"
        else:
            fault = f"{quoted(self.name)} holds neither numbers nor dates ({self.examples(3)})"
        raise Refusal(
            f"The filter {quoted(condition)} cannot be used, because {fault}. "
            "Change it, or compare with = or !=.",
            "where",
        )

    def _number(self, value: str) -> float | None:
        try:
            return values.number(_SWITCHES.get(value.casefold(), value))
        except ValueError:
            found = read_cell(value)
            return found[0] if found and not found[1] and np.isfinite(found[0]) else None

    def _is_spelled_alike(self, value: str) -> bool:
        """Picking 03/04/2026 among such cells needs no answer about the order."""
        try:
            _ = self.days
        except Refusal:
            if text_key(value) in self._keys[1]:
                return True
            raise
        return False

    def meets(self, condition: Condition) -> Mask:
        operator = condition.operator
        if (bounds := self.bounds(condition)) is None:
            codes, keys, _ = self._keys
            wanted = text_key(condition.value)
            found = np.array([each == wanted for each in keys])[codes]
        elif bounds.is_span:
            has_times = any(end != end.astype("M8[D]") for end in (bounds.low, bounds.high))
            dates = read_dates(self.name, self.cells, self._order, "s") if has_times else self.days
            self.unreadable |= dates.unreadable
            found = bounds.met_by(operator, dates.values)
        else:
            assert self.numbers
            if operator not in ("=", "!="):
                self.unreadable[list(self.numbers.unreadable)] = True
            found = bounds.met_by(operator, self.numbers.values)
        return np.asarray(~found if operator == "!=" else found)

    def examples(self, most: int = 12) -> str:
        """The values that exist, for a refusal."""
        seen = pc.unique(arrays.as_text(self.cells))
        if len(seen) > most and self.has_dates:
            days = self.days.values[~np.isnat(self.days.values)]
            return f"dates from {days.min()} to {days.max()}"
        if len(seen) > most and self.numbers:
            low, high = np.nanmin(self.numbers.values), np.nanmax(self.numbers.values)
            return f"numbers from {low:.15g} to {high:.15g}"
        texts = [each for each in seen[:100_000].to_pylist() if each and each.strip()]
        return listed(texts, most) or "no values"

    def has(self, value: str) -> bool:
        return bool(self.meets(Condition(self.name, "=", value)).any())
