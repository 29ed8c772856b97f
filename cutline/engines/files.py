"""Parquet and CSV files on disk, through an embedded DuckDB."""

import contextlib
import glob
import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import duckdb
import narwhals as nw
import numpy as np
import pyarrow as pa

from cutline.data.refusal import Refusal
from cutline.engines.backends import DuckDB
from cutline.engines.paths import parquet_footer
from cutline.engines.progress import showing
from cutline.reading import Table
from cutline.reading.formats.delimited import DelimitedTable
from cutline.reading.formats.dialect import NO_SEPARATOR, find_dialect
from cutline.reading.formats.encoding import as_utf8
from cutline.reading.table import SAMPLE_ROWS, Origin

_PIECES = 16
_HEAD_BYTES = 2**18
_PIECE_BYTES = 2**13
_BOM = b"\xef\xbb\xbf"
_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    # An empty name turns spilling off, so nothing is written to disk.
    "temp_directory": "",
    "enable_external_file_cache": False,
}


class _Files(DuckDB):
    def __init__(self, origin: Origin, names: Sequence[str], source: str, progress: bool) -> None:
        self.origin, self._progress = origin, False
        self.connection = duckdb.connect(config=_CONFIG)
        self.connection.execute("SET enable_progress_bar_print = false")
        self.connection.execute("SET enable_progress_bar = true")
        with self.step("Opening the files"):
            relation = self.connection.sql(f"FROM {source}")
            super().__init__(relation, origin, names or relation.columns)
        self._progress = progress

    @contextlib.contextmanager
    def step(self, doing: str) -> Iterator[None]:
        # Older versions cannot say how far a query has got.
        share = getattr(self.connection, "query_progress", lambda: -1)
        shown = showing(doing, share) if self._progress else contextlib.nullcontext()
        try:
            with shown, super().step(doing):
                yield
        except RuntimeError as error:
            if "interrupted" in str(error):
                raise KeyboardInterrupt from None
            raise


class ParquetFiles(_Files):
    def __init__(self, origin: Origin, paths: Sequence[Path], progress: bool) -> None:
        footers = [parquet_footer(path) for path in paths]
        names = [set(each.schema.to_arrow_schema().names) for each in footers]
        for path, own in zip(paths, names, strict=True):
            if own != names[0]:
                raise _unlike(paths[0], path)
        self._sizes = [each.num_rows for each in footers]
        self._paths = paths
        super().__init__(origin, (), _parquet(paths), progress)

    def _spread(self) -> pa.Table:
        total, native = sum(self._sizes), self.frame.to_native()
        if total <= 50 * SAMPLE_ROWS:
            return super()._spread()
        # DuckDB skips to an offset in one file, but would read its way through many.
        size, ends, pieces = SAMPLE_ROWS // _PIECES, np.cumsum(self._sizes), []
        names = self.connection.sql(f"FROM {_parquet(self._paths)}").columns
        for row in np.linspace(0, total - size, _PIECES).astype(int).tolist():
            at = int(np.searchsorted(ends, row, "right"))
            start = row - int(ends[at]) + self._sizes[at]
            own = _parquet(self._paths[at : at + 1])
            pieces.append(f"(FROM {own} LIMIT {size} OFFSET {start})")
        casts = (
            f"CAST({_name(name)} AS {kind})" for name, kind in zip(names, native.types, strict=True)
        )
        union = self.connection.sql(" UNION ALL BY NAME ".join(pieces)).project(", ".join(casts))
        return self.collect(nw.from_native(self._renamed(union, list(self.aliases.values()))))


class CsvFiles(_Files):
    """Every column is read as text, as in memory, so that no guess at a type changes a value."""

    def __init__(self, origin: Origin, paths: Sequence[Path], progress: bool) -> None:
        first = paths[0]
        head = _lines(first, 0, _HEAD_BYTES)
        if as_utf8(first.name, head)[0] != head or head.lstrip()[:1] in (b"{", b"["):
            raise _irregular(first, "is neither Parquet nor CSV in UTF-8")
        text, dialect = find_dialect(first.name, head)
        top = head[: dialect.start]
        if dialect.separator in (" ", NO_SEPARATOR) or not text.startswith(top):
            raise _irregular(first, "has no commas, semicolons, tabs or bars between its columns")
        # Without a header, the files have nothing above their rows to compare.
        for path in paths[1:]:
            if _lines(path, 0, _HEAD_BYTES)[: len(top)].split() != top.split():
                raise _unlike(first, path)
        body = [text[dialect.start :][: _HEAD_BYTES // 2].rpartition(b"\n")[0] + b"\n"]
        for path in paths:
            tail = _lines(path, max(len(top), path.stat().st_size - _PIECE_BYTES), _PIECE_BYTES)
            probe, found = find_dialect(
                path.name, top + body[0][-_PIECE_BYTES:].partition(b"\n")[2] + tail
            )
            if tail.strip() and re.search(rb"\w", probe[found.end :]):
                raise _irregular(path, "has totals or notes below its rows")
        body += _pieces(paths, len(top))
        self._sample = DelimitedTable(origin, top + b"".join(body[len(body) > 1 :]))
        columns = ", ".join(f"'c{place}': 'VARCHAR'" for place in range(len(dialect.header)))
        source = (
            f"read_csv({_list(paths)}, auto_detect = false, header = false, quote = '\"', "
            f"escape = '\"', delim = {_text(dialect.separator)}, skip = {dialect.first_line - 1}, "
            f"hive_partitioning = false, columns = {{{columns}}})"
        )
        super().__init__(self._sample.origin, self._sample.names, source, progress)

    def sample(self) -> Table:
        return self._sample


def _lines(path: Path, start: int, size: int) -> bytes:
    """The whole lines in a span. A packed file gives only its first."""
    packed = path.suffix == ".gz"
    if packed and start:
        return b""
    try:
        with gzip.open(path) if packed else path.open("rb") as file:
            file.seek(max(0, start - 1))
            data = file.read(size + 2)
    except (OSError, EOFError, zlib.error) as error:
        raise Refusal(f"{path} cannot be read: {error}. Save it again.") from None
    whole = data[: data.rfind(b"\n") + 1 or None] if len(data) > size + 1 else data + b"\n"
    return whole.partition(b"\n")[2] if start else whole.removeprefix(_BOM)


def _pieces(paths: Sequence[Path], top: int) -> list[bytes]:
    """Rows from all through the files, since a sorted file's first rows are not typical."""
    sizes = [path.stat().st_size for path in paths]
    if paths[0].suffix == ".gz" or sum(sizes) <= _HEAD_BYTES:
        some = paths[:: 1 if sum(sizes) <= _HEAD_BYTES else len(paths) // _PIECES + 1]
        return [_lines(path, 0, _HEAD_BYTES)[top:] for path in some]
    ends, pieces = np.cumsum(sizes), []
    for place in np.linspace(0, ends[-1] - _PIECE_BYTES, _PIECES).astype(int).tolist():
        at = int(np.searchsorted(ends, place, "right"))
        start = max(place - int(ends[at]) + sizes[at], top + len(_BOM))
        pieces.append(_lines(paths[at], start, _PIECE_BYTES))
    # A cell that runs over several lines could be entered in its middle.
    broken = any(line.count(b'"') % 2 for piece in pieces for line in piece.splitlines())
    return [] if broken else pieces


def _irregular(path: Path, fault: str) -> Refusal:
    return Refusal(
        f"{path.name} {fault}, so it cannot be counted without loading it. "
        "Save it as Parquet, or as plain CSV in UTF-8."
    )


def _unlike(first: Path, other: Path) -> Refusal:
    return Refusal(
        f"{other.name} does not have the same columns as {first.name}. Name only the parts of one "
        'table, with a pattern such as "part-*".'
    )


def _text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _list(paths: Sequence[Path]) -> str:
    # DuckDB would expand a name with brackets or a star once more.
    return f"[{', '.join(_text(glob.escape(str(path.absolute()))) for path in paths)}]"


def _parquet(paths: Sequence[Path]) -> str:
    # Otherwise every file is cast to the first one's types, which can round a score.
    return f"read_parquet({_list(paths)}, union_by_name = true)"
