"""Text with a separator between its cells."""

import contextlib
import csv
import io
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from cutline.data.phrases import counted
from cutline.data.predictions import SkippedRow
from cutline.data.refusal import Refusal
from cutline.reading import arrays
from cutline.reading.arrays import Cells, Rows
from cutline.reading.formats.dialect import LONGEST_ROW, NUMBER, Dialect, find_dialect, too_long
from cutline.reading.formats.layout import is_blank
from cutline.reading.limits import MEGABYTE
from cutline.reading.numbers import EXACT_INTEGERS, marks_shown
from cutline.reading.table import SKIPPED_LISTED, Origin, Table, column_names

SAMPLE_BYTES = 2**16
SAMPLE_PIECES = 16
LABELS = pa.dictionary(pa.int32(), pa.string())
TYPED_GAPS = ["", "NA", "N/A", "#N/A", "NULL", "null", "None", "?", "."]


@dataclass(frozen=True)
class _Scan:
    lines: Rows
    ragged: int
    first_ragged: tuple[SkippedRow, ...]


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether the lines of one quoted cell look like rows, as between two ditto marks."""
    if not lines[0].count(separator) == lines[-1].count(separator) == width - 1:
        return False
    shapes = {
        tuple(bool(NUMBER.fullmatch(cell.strip())) for cell in line.split(separator))
        for line in lines
    }
    return len(shapes) == 1 and len(shape := shapes.pop()) == width and any(shape)


def numbered_rows(
    name: str, body: Iterable[str], dialect: Dialect
) -> Iterator[tuple[int, list[str]]]:
    """Each row below the header, with the line on which it begins. Stray quotes are refused."""
    pending: list[str] = []

    def remembered() -> Iterator[str]:
        for text in body:
            pending.append(text)
            if len(text) > LONGEST_ROW:
                raise too_long(name, line)
            yield text

    line, width = dialect.first_line, len(dialect.header)
    try:
        for row in csv.reader(remembered(), delimiter=dialect.separator):
            if len(pending) > 1:
                # A stray quote would swallow the rows below it without a trace.
                list(csv.reader(pending, delimiter=dialect.separator, strict=True))
                if _are_rows(pending, dialect.separator, width):
                    raise csv.Error
            yield line, row
            line += len(pending)
            pending.clear()
    except csv.Error:
        cut_as_rows = sum(each.count(dialect.separator) >= width - 1 for each in pending)
        if sum(map(len, pending)) > LONGEST_ROW and cut_as_rows * 2 < len(pending):
            raise too_long(name, line) from None
        raise Refusal(
            f"A quotation mark on line {line:,} of {name} is not closed there, so the "
            "rows below it cannot be told apart. Close it or remove it."
        ) from None


def _has_long_integers(cells: Cells) -> bool:
    parts = filter(len, cells.chunks if cells.type == pa.float64() else ())
    # Arrow's parser leaves a zero in each gap, so its buffers can be read as they are.
    numbers = (np.frombuffer(each.buffers()[1], np.float64, len(each)) for each in parts)
    return any(np.fmax.reduce(np.abs(each)) >= EXACT_INTEGERS for each in numbers)


class DelimitedTable(Table):
    def __init__(self, origin: Origin, text: bytes, separator: str | None = None) -> None:
        self._text, self._dialect = text, dialect = find_dialect(origin.name, text, separator)
        origin = replace(origin, separator=dialect.separator).noting(*dialect.notes)
        super().__init__(origin, column_names(dialect.header))
        if dialect.start >= dialect.end:
            across = sum(bool(NUMBER.fullmatch(name)) for name in dialect.header) > 2
            hint = " If the cases run across the page, transpose it." if across else ""
            raise Refusal(f"{self.name} has a header and no rows. Add one row for each case.{hint}")
        self._body = pa.py_buffer(text)[dialect.start : dialect.end]
        self._quoted = text.find(b'"', dialect.start, dialect.end) >= 0
        self._length: int | None = None
        self._regular = False

    def _options(self, types: dict[str, Any], *, lenient: bool = True) -> dict[str, Any]:
        # Arrow can hang at exit when its own threads call back into Python.
        return {
            "read_options": arrow_csv.ReadOptions(
                column_names=self.names,
                block_size=LONGEST_ROW if lenient or len(self.names) > 50 else MEGABYTE,
                use_threads=not lenient,
            ),
            "parse_options": arrow_csv.ParseOptions(
                delimiter=self._dialect.separator,
                newlines_in_values=self._quoted,
                invalid_row_handler=(lambda _: "skip") if lenient else None,
            ),
            "convert_options": arrow_csv.ConvertOptions(
                column_types=types,
                include_columns=list(types),
                null_values=[""] if pa.float64() not in types.values() else TYPED_GAPS,
                strings_can_be_null=pa.float64() not in types.values(),
            ),
        }

    def _parse(self, body: Any, types: dict[str, Any], *, lenient: bool = True) -> pa.Table:
        return arrow_csv.read_csv(pa.BufferReader(body), **self._options(types, lenient=lenient))

    @contextlib.contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except pa.ArrowInvalid:
            _ = self._scan  # This refuses with a line number, when it can find one.
            raise Refusal(
                f"{self.name} cannot be read as rows and columns. Look for a quotation mark that "
                "is never closed, or save the file again as CSV."
            ) from None

    def fetch(self, texts: Sequence[str] = (), numbers: Sequence[str] = ()) -> dict[str, Cells]:
        types = dict.fromkeys((*texts, *numbers), pa.string())
        typed = {name: pa.float64() for name in numbers if name not in texts and self._plain(name)}
        if typed:
            typed |= {name: LABELS for name in texts if self._has_few_words(name)}
        for attempt in (types | typed, types) if typed else (types,):
            with contextlib.suppress(pa.ArrowInvalid):
                parsed = self._parse(self._body, attempt, lenient=False)
                self._regular = True
                break
        else:
            with self._refusing():
                parsed = self._parse(self._body, types)
        self._length = len(parsed)
        columns = {name: parsed[name] for name in types}
        # Only the text can tell whether two long integers differ.
        long = [name for name, cells in columns.items() if _has_long_integers(cells)]
        return columns | (self.fetch(long) if long else {})

    def _has_few_words(self, name: str) -> bool:
        """Labels of one character, such as 0 and 1, are quicker to number afterwards."""
        labels = self.sample[name].unique()
        return len(labels) < 50 and arrays.single_bytes(labels) is None

    def _plain(self, name: str) -> bool:
        """Whether Arrow's own reading of this column's numbers is the right one."""
        if self.origin.decimal:
            return self.origin.decimal == "point"
        shown = marks_shown(self.sample[name][:1000])
        return shown == ["point"] or (not shown and self.marks.points_are_safe)

    def batches(self) -> Iterator[pa.Table]:
        types = dict.fromkeys(self.names, pa.string())
        with self._refusing():
            if not (self._regular or self._fits()):
                yield self._parse(self._body, types)
                return
            options = self._options(types, lenient=False)
            for batch in arrow_csv.open_csv(pa.BufferReader(self._body), **options):
                yield pa.Table.from_batches([batch])

    def _fits(self) -> bool:
        len(self)
        return self._regular

    def __len__(self) -> int:
        if self._length is None:
            return len(self.fetch(self.names[:1])[self.names[0]])
        return self._length

    def rows_roughly(self) -> int:
        return self._text.count(b"\n") or self._text.count(b"\r")

    @cached_property
    def sample(self) -> pa.Table:
        types = dict.fromkeys(self.names, pa.string())
        text, start, end = self._text, self._dialect.start, self._dialect.end
        size = max(SAMPLE_BYTES, min(8000 * len(self.names), 2**21)) // SAMPLE_PIECES
        if end - start <= 2 * size * SAMPLE_PIECES:
            with self._refusing():
                return self._parse(self._body, types)
        lines = []
        for place in np.linspace(start, end - size, SAMPLE_PIECES).astype(int).tolist():
            lines += text[place : place + size].splitlines()[place > start : -1]
        # A cell that runs over several lines could be entered in its middle.
        if len(lines) < 50 or (self._quoted and any(line.count(b'"') % 2 for line in lines)):
            return self._spread_rows()
        with self._refusing():
            return self._parse(b"\n".join(lines) + b"\n", types)

    @property
    def nbytes(self) -> int:
        source = self.origin.source
        own = 0 if source and source.data is self._text else len(self._text)
        scan, sample = self.__dict__.get("_scan"), self.__dict__.get("sample")
        made = (sample.nbytes if sample else 0) + (scan.lines.nbytes if scan else 0)
        return super().nbytes + own + int(made)

    @cached_property
    def _one_line_each(self) -> bool:
        start, end = self._dialect.start, self._dialect.end
        breaks = self._text.count(b"\n", start, end - 1)
        return breaks + 1 == len(self) and self._regular

    def lines(self, rows: Rows) -> Rows:
        if self._one_line_each:
            return np.asarray(rows, np.intp) + self._dialect.first_line
        return np.take(self._scan.lines, rows, mode="clip")

    def ragged(self) -> tuple[int, tuple[SkippedRow, ...]]:
        if self._fits() and (not self._quoted or self._one_line_each):
            return 0, ()
        return self._scan.ragged, self._scan.first_ragged

    def ragged_rows(self) -> dict[int, dict[str, str]]:
        last, found = len(self.names) - 1, {}
        for line, row in self._numbered_rows() if self.ragged()[0] else ():
            if len(row) != len(self.names) and not is_blank(row):
                cells = [*row[:last], self._dialect.separator.join(row[last:])]
                found[line] = dict(zip(self.names, cells, strict=False))
        return found

    def _numbered_rows(self) -> Iterator[tuple[int, list[str]]]:
        stream = io.TextIOWrapper(pa.BufferReader(self._body), "utf-8", "replace", newline="")
        return numbered_rows(self.name, stream, self._dialect)

    @cached_property
    def _scan(self) -> _Scan:
        """Each row's line, which Arrow does not tell. Only an irregular file needs this."""
        width = len(self.names)
        lines, ragged, first = array("q"), 0, list[SkippedRow]()
        for line, row in self._numbered_rows():
            if len(row) == width:
                lines.append(line)
            elif not is_blank(row):
                ragged += 1
                if len(first) < SKIPPED_LISTED:
                    cells = counted(len(row), "cell")
                    first.append(SkippedRow(line, f"it has {cells} in place of {width}"))
        return _Scan(np.array(lines, np.intp), ragged, tuple(first))
