"""CSV files as one table.

DuckDB passes over some faults in silence: a wrong gzip checksum, rows swallowed between two
stray quotation marks, a header that it splits in another way. So we also count each file's rows
ourselves, and the two counts must agree.
"""

import contextlib
import csv
import gzip
import io
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import IO, cast

import numpy as np

from cutline.data.refusal import Refusal
from cutline.engines.files import Files, sql_paths, sql_text, unlike
from cutline.engines.paths import Parts
from cutline.reading import Table
from cutline.reading.formats.delimited import DelimitedTable, numbered_rows
from cutline.reading.formats.dialect import LONGEST_ROW, NO_SEPARATOR, Dialect, find_dialect
from cutline.reading.formats.encoding import as_utf8
from cutline.reading.formats.repairs import BACKSLASH_NOTE, has_escaped_quotes, with_doubled_quotes
from cutline.reading.table import Origin

_PIECES = 16
_HEAD_BYTES = 2**18
_PIECE_BYTES = 2**13
_BOM = b"\xef\xbb\xbf"


@dataclass(frozen=True)
class _Part:
    path: Path
    packed: bool
    top: bytes
    """All that is above the rows, with any byte-order mark."""


@dataclass
class _Contents:
    lines: int = 0
    """Those that are not empty."""
    has_open_quotes: bool = False
    has_backslash_quotes: bool = False
    has_escaped_quotes: bool = False
    """Whether some backslash before a quotation mark can only be an escape."""


class CsvFiles(Files):
    """Every column is read as text, as in memory, so that no guess at a type changes a value."""

    def __init__(self, origin: Origin, parts: Parts, progress: bool) -> None:
        super().__init__(origin, progress)
        # The first part may be only a header, which shows too little of how the rows are written.
        first = max(parts.files, key=lambda path: min(len(_lines(path, 0, _PIECE_BYTES)), 2**12))
        head = _lines(first, 0, _HEAD_BYTES).removeprefix(_BOM)
        if as_utf8(first.name, head)[0] != head or head.lstrip()[:1] in (b"{", b"["):
            raise _irregular(first, "is neither Parquet nor CSV in UTF-8")
        head = with_doubled_quotes(head) if has_escaped_quotes(head) else head
        text, dialect = find_dialect(first.name, head, origin.separator)
        top = head[: dialect.start]
        if dialect.separator in (" ", NO_SEPARATOR) or not text.startswith(top):
            raise _irregular(first, "has no commas, semicolons, tabs or bars between its columns")
        found = [_part(path, first, top, dialect.separator) for path in parts.files]
        with self.step("Checking the files"), ThreadPoolExecutor() as pool:
            contents = list(pool.map(_contents, found))
            escaped = any(each.has_escaped_quotes for each in contents)
            self._rows, alike = 0, defaultdict[str, list[Path]](list)
            for part, own in zip(found, contents, strict=True):
                escapes = escaped and own.has_backslash_quotes
                self._rows += _rows(part, dialect, escapes) if own.has_open_quotes else own.lines
                if own.lines:
                    alike[_rest_of_query(part, dialect, escapes, own.has_open_quotes)].append(
                        part.path
                    )
        body = text[dialect.start : dialect.end][: _HEAD_BYTES // 2].rpartition(b"\n")[0] + b"\n"
        for part in found:
            _refuse_totals(part, top, body, dialect.separator)
        sample = top + (b"".join(_pieces(found)) or body)
        if escaped:
            origin, sample = origin.noting(BACKSLASH_NOTE), with_doubled_quotes(sample)
        self._sample = DelimitedTable(origin, sample, origin.separator or dialect.separator)
        queries = (f"FROM read_csv({sql_paths(paths)}, {rest}" for rest, paths in alike.items())
        self.open(self._sample.names, queries)

    def sample(self) -> Table:
        return self._sample

    def check_rows(self, rows: int) -> None:
        if rows != self._rows:
            raise Refusal(
                f"{self.origin.name} has {self._rows:,} rows, but DuckDB reads {rows:,}. Look for "
                "a stray quotation mark or mixed line endings, or save the table as Parquet."
            )


def _is_packed(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with gzip.open(path) if _is_packed(path) else path.open("rb") as file:
            yield cast("IO[bytes]", file)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        message = f"{path.name} is a damaged or incomplete archive. Save or download it again."
        raise Refusal(message) from None
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}. Save it again.") from None


def _lines(path: Path, start: int, size: int) -> bytes:
    """The whole lines in a span."""
    with _opened(path) as file:
        file.seek(max(0, start - 1))
        data = file.read(size + 2)
    whole = data[: data.rfind(b"\n") + 1 or None] if len(data) > size + 1 else data + b"\n"
    return whole.partition(b"\n")[2] if start else whole


def _records(text: bytes, separator: str, most: int | None = None) -> tuple[list[list[str]], int]:
    """The first records, and how many lines they take."""
    text = with_doubled_quotes(text) if has_escaped_quotes(text) else text
    lines = (line.decode(errors="replace") for line in text.splitlines(keepends=True))
    reader = csv.reader(lines, delimiter=separator)
    return list(islice(reader, most)), reader.line_num


def _words(records: list[list[str]]) -> list[list[list[str]]]:
    return [[cell.split() for cell in row] for row in records]


def _part(path: Path, first: Path, top: bytes, separator: str) -> _Part:
    wanted, _ = _records(top, separator)
    head = _lines(path, 0, 2 * len(top) + _PIECE_BYTES)
    records, lines = _records(head.removeprefix(_BOM), separator, len(wanted))
    if _words(records) != _words(wanted):
        if list(map(sorted, _words(records))) == list(map(sorted, _words(wanted))):
            raise Refusal(
                f"{path.name} has the columns of {first.name} in another order. "
                "Write every part in one order, or save them as Parquet."
            )
        raise unlike(first, path)
    return _Part(path, _is_packed(path), b"".join(head.splitlines(keepends=True)[:lines]))


def _contents(part: _Part) -> _Contents:
    """One quick pass over the bytes. Reading to the end also checks a gzip's checksum."""
    found, last = _Contents(has_escaped_quotes=has_escaped_quotes(part.top)), b"\n"
    found.has_backslash_quotes = b'\\"' in part.top
    with _opened(part.path) as file:
        file.read(len(part.top))
        while block := file.read(_HEAD_BYTES) + file.readline(LONGEST_ROW):
            codes, last = np.frombuffer(last + block, np.uint8), block[-1:]
            is_break = (codes == ord("\n")) | (codes == ord("\r"))
            found.lines += int(np.count_nonzero(is_break[:-1] > is_break[1:]))
            if b'"' not in block:
                continue
            is_quote = codes == ord('"')
            if b"\\" in block and b'\\"' in block:
                found.has_backslash_quotes = True
                found.has_escaped_quotes |= has_escaped_quotes(block)
            before = np.searchsorted(np.flatnonzero(is_quote), np.flatnonzero(is_break))
            found.has_open_quotes |= bool((before % 2).any() or np.count_nonzero(is_quote) % 2)
    return found


def _rows(part: _Part, dialect: Dialect, escapes: bool) -> int:
    """The slow count, for a file in which a cell may run over several lines."""
    dialect = replace(dialect, first_line=len(part.top.splitlines()) + 1)
    with _opened(part.path) as file:
        file.read(len(part.top))
        text = io.TextIOWrapper(file, "utf-8", "replace", newline="")
        lines = (with_doubled_quotes(each.encode()).decode() for each in text) if escapes else text
        return sum(bool(row) for _, row in numbered_rows(part.path.name, lines, dialect))


def _rest_of_query(part: _Part, dialect: Dialect, escapes: bool, multiline: bool) -> str:
    """All that follows the paths in a call of `read_csv`."""
    # DuckDB skips records, not lines.
    records = _records(part.top.removeprefix(_BOM), dialect.separator)[0]
    skip, where = len(records), ""
    if part.top.startswith(_BOM + b'"') and sum(map(bool, records)) == 1:
        # While skipping, it misses a quotation mark that follows a byte-order mark.
        heading = records[0][0]
        if re.search('["\r\n]', heading):
            skip, where = 0, f"WHERE c0 IS DISTINCT FROM {sql_text(heading)}"
    options = {
        "delim": dialect.separator,
        "quote": '"',
        "escape": "\\" if escapes else '"',
        "compression": "gzip" if part.packed else "none",
        # Its threads cannot always find where a row begins among cells with line breaks.
        "parallel": "false" if multiline else "true",
    }
    if part.top.endswith(b"\n"):
        # It would go by the first line break, which may be inside a heading.
        options["new_line"] = r"\r\n" if part.top.endswith(b"\r\n") else r"\n"
    texts = ", ".join(f"{name} = {sql_text(value)}" for name, value in options.items())
    columns = ", ".join(f"'c{place}': 'VARCHAR'" for place in range(len(dialect.header)))
    return (
        f"auto_detect = false, header = false, hive_partitioning = false, skip = {skip}, {texts}, "
        f"columns = {{{columns}}}) {where}"
    )


def _refuse_totals(part: _Part, top: bytes, body: bytes, separator: str) -> None:
    if part.packed:
        return
    start = max(len(part.top), part.path.stat().st_size - _PIECE_BYTES)
    tail = _lines(part.path, start, _PIECE_BYTES).removeprefix(_BOM)
    some = body[:_PIECE_BYTES].rpartition(b"\n")[0] + b"\n"
    probe, found = find_dialect(part.path.name, top + some + tail, separator)
    if tail.strip() and re.search(rb"\w", probe[found.end :]):
        raise _irregular(part.path, "has totals or notes below its rows")


def _pieces(parts: Sequence[_Part]) -> list[bytes]:
    """Rows from all through the files, since a sorted file's first rows are not typical."""
    sizes = [part.path.stat().st_size for part in parts]
    small = sum(sizes) <= _HEAD_BYTES
    if small or any(part.packed for part in parts):
        some = parts[:: 1 if small else len(parts) // _PIECES + 1]
        pieces = [
            _lines(part.path, 0, _HEAD_BYTES)[len(part.top) :].removeprefix(_BOM) for part in some
        ]
        if all(len(piece) < _HEAD_BYTES // 2 for piece in pieces):
            return pieces
    else:
        ends, pieces = np.cumsum(sizes), []
        for place in np.linspace(0, ends[-1] - _PIECE_BYTES, _PIECES).astype(int).tolist():
            at = int(np.searchsorted(ends, place, "right"))
            start = max(place - int(ends[at]) + sizes[at], len(parts[at].top), len(_BOM))
            pieces.append(_lines(parts[at].path, start, _PIECE_BYTES))
    # A cell that runs over several lines could be entered or left in its middle.
    broken = any(line.count(b'"') % 2 for piece in pieces for line in piece.splitlines())
    return [] if broken else pieces


def _irregular(path: Path, fault: str) -> Refusal:
    return Refusal(
        f"{path.name} {fault}, so it cannot be counted without loading it. "
        "Save it as Parquet, or as plain CSV in UTF-8."
    )
