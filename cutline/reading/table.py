"""A file's rows and columns, before any column has a role."""

import difflib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.data.notes import Note
from cutline.data.phrases import listed, opening, quoted
from cutline.data.predictions import SkippedRow
from cutline.data.refusal import Refusal
from cutline.reading import arrays
from cutline.reading.arrays import Cells, Floats, Mask, Rows
from cutline.reading.formats.source import Source
from cutline.reading.limits import check_width
from cutline.reading.numbers import BLANKS, Marks, marks_shown, read_numbers, try_numbers

if TYPE_CHECKING:
    import pandas as pd

SAMPLE_ROWS = 2000
SKIPPED_LISTED = 200
UNNAMED = "column "


@dataclass(frozen=True, kw_only=True)
class Origin:
    """Where a table came from, and what was noticed on the way."""

    name: str
    source: Source | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    decimal: str | None = None
    separator: str | None = None
    """Of separated text: the one that was given, or that was found."""
    notes: tuple[Note, ...] = ()

    def noting(self, *notes: Note) -> "Origin":
        return replace(self, notes=(*self.notes, *notes))


def is_unnamed(name: str) -> bool:
    return name.startswith(UNNAMED) and name.removeprefix(UNNAMED).isdigit()


def column_names(header: Sequence[str]) -> tuple[str, ...]:
    """Names that are tidy, never empty and never repeated."""
    names: dict[str, None] = {}
    copies: dict[str, int] = {}
    for place, cell in enumerate(header, 1):
        name = base = _tidy(cell) or f"{UNNAMED}{place}"
        while name in names:
            copies[base] = copies.get(base, 1) + 1
            name = f"{base} (copy {copies[base]})"
        names[name] = None
    return tuple(names)


def _tidy(name: str) -> str:
    """Without padding or quotation marks around it. The prime in score' is part of the name."""
    name = name.strip(BLANKS).strip('"')
    return " ".join((name.strip("\"'") if name.startswith("'") else name).split())


class Table(ABC):
    """Columns that are parsed when asked for. Reading changes nothing, so threads may share it."""

    def __init__(self, origin: Origin, names: tuple[str, ...]) -> None:
        check_width(origin.name, len(names))
        self.origin = origin
        self.names = names
        self.name, self.sheets, self.sheet = origin.name, origin.sheets, origin.sheet

    @abstractmethod
    def fetch(self, texts: Sequence[str] = (), numbers: Sequence[str] = ()) -> dict[str, Cells]:
        """Whole columns in one pass. Those in `numbers` come typed if that is safe and quick."""

    @abstractmethod
    def batches(self) -> Iterator[pa.Table]:
        """Every column, some rows at a time."""

    @abstractmethod
    def __len__(self) -> int: ...

    def rows_roughly(self) -> int:
        """The length, as far as it can be told without parsing."""
        return len(self)

    @property
    def nbytes(self) -> int:
        """The memory that this table keeps alive."""
        return len(self.origin.source.data) if self.origin.source else 0

    def lines(self, rows: Rows) -> Rows:
        return np.asarray(rows, np.intp) + 1

    def ragged(self) -> tuple[int, tuple[SkippedRow, ...]]:
        """How many lines did not fit the header and are no rows, and the first of them."""
        return 0, ()

    def ragged_rows(self) -> dict[int, dict[str, str]]:
        """The cells of each such line, from the first column on. The last takes any surplus."""
        return {}

    @cached_property
    def sample(self) -> pa.Table:
        """Rows from all through the table, since a sorted file's first rows are not typical."""
        return self._spread_rows()

    def _spread_rows(self) -> pa.Table:
        rows = min(len(self), SAMPLE_ROWS, max(50, 500_000 // len(self.names)))
        return self.take(np.linspace(0, len(self) - 1, rows).round().astype(np.intp))

    @cached_property
    def marks(self) -> Marks:
        texts = [each for each in self.sample[:500].columns[:200] if arrays.is_text(each)]
        digits = (pc.match_substring_regex(each, r"^[-+<>\s]*[\d.,]+\s*%?$") for each in texts)
        shown = {m for t, d in zip(texts, digits, strict=True) for m in marks_shown(t.filter(d))}
        elsewhere = shown.pop() if len(shown) == 1 else None
        return Marks(self.origin.decimal, elsewhere, self.origin.separator == ";")

    def take(self, rows: Rows) -> pa.Table:
        """Every column of some rows, which are given in rising order."""
        parts, start = [], 0
        for batch in self.batches():
            inside = rows[np.searchsorted(rows, start) : np.searchsorted(rows, start + len(batch))]
            parts.append(batch.take(arrays.from_numpy(inside - start)))
            start += len(batch)
            if not len(rows) or start > rows[-1]:
                break
        if not parts:
            return pa.table({name: pa.nulls(0, pa.string()) for name in self.names})
        return pa.concat_tables(parts)

    def blank(self, rows: Rows) -> Mask:
        """Which of some rows, given in rising order, have nothing in any column."""
        blank = np.ones(len(rows), np.bool_)
        for column in self.take(rows).columns if len(rows) else ():
            blank &= ~arrays.to_mask(pc.match_substring_regex(arrays.as_text(column), r"[^\s\xa0]"))
        return blank

    def find(self, name: str, setting: str | None = None) -> str:
        """The column that a user means by a name, whatever its case and padding."""
        if name in self.names:
            return name
        wanted = _tidy(name).casefold()
        # Saved settings may name score' without its prime.
        for ending in ("", "'"):
            if len(alike := [n for n in self.names if n.casefold().rstrip(ending) == wanted]) == 1:
                return alike[0]
        near = difflib.get_close_matches(name, self.names, 1)
        raise Refusal(
            f"{opening(self.name)} has no column {quoted(name)}. "
            + (f"Did you mean {quoted(near[0])}? " if near else "")
            + f"Its columns are {listed(self.names, 20)}.",
            setting,
            self.names,
        )

    def text(self, name: str) -> pa.Array:
        name = self.find(name)
        return arrays.whole(arrays.as_text(self.fetch([name])[name]).cast(pa.string()))

    def holding(self, names: Sequence[str]) -> "Table":
        """Some columns, parsed in one pass, for a caller that will ask for each in turn."""
        held = ArrowTable(self.origin, pa.table(self.fetch(names)))
        held.sample, held.marks = self.sample.select(names), self.marks
        return held

    def numbers(self, name: str) -> Floats | None:
        name = self.find(name)
        seen = self.sample[name]
        if seen.null_count < len(seen) and try_numbers(name, seen, self.marks) is None:
            return None
        numbers = read_numbers(name, self.fetch(numbers=[name])[name], self.marks)
        return numbers.values if numbers.is_numeric else None

    def preview(self, n: int = 20) -> "pd.DataFrame":
        """The first rows, as text."""
        import pandas as pd

        head = self.take(np.arange(n))
        cells = {name: arrays.as_text(head[name]).to_pylist() for name in self.names}
        return pd.DataFrame({name: [c or "" for c in cells[name]] for name in cells}, dtype=str)


class ArrowTable(Table):
    """Columns that are already in memory. `lines` gives each row's place in its file."""

    def __init__(self, origin: Origin, data: pa.Table, lines: Rows | None = None) -> None:
        super().__init__(origin, column_names(data.column_names))
        self._data = data.rename_columns(self.names)
        self._lines = lines

    def fetch(self, texts: Sequence[str] = (), numbers: Sequence[str] = ()) -> dict[str, Cells]:
        return {name: self._data[name] for name in (*texts, *numbers)}

    def batches(self) -> Iterator[pa.Table]:
        yield self._data

    def __len__(self) -> int:
        return len(self._data)

    @property
    def nbytes(self) -> int:
        return super().nbytes + int(self._data.nbytes)

    def lines(self, rows: Rows) -> Rows:
        return super().lines(rows) if self._lines is None else self._lines[rows]
