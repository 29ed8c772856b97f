"""Parquet files as one table."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import duckdb
import narwhals as nw
import numpy as np
import pyarrow as pa

from cutline.data.refusal import Refusal
from cutline.engines.files import Files, sql_paths, sql_text, union, unlike
from cutline.engines.paths import Parts, parquet_footer
from cutline.reading.arrays import Cells
from cutline.reading.formats.frames import is_known_zone, named_columns
from cutline.reading.limits import check_width
from cutline.reading.table import SAMPLE_ROWS, Origin, Table, column_names
from cutline.reading.vocabulary import UNKNOWN_ZONE

_PIECES = 16
_CAP = "512MiB"

Schema = tuple[tuple[str, pa.DataType], ...]


def _local_time(column: str, zone: str) -> str:
    """As a clock in the column's zone shows it. DuckDB would use the machine's zone."""
    in_utc = f"make_timestamp(epoch_us({column}))"
    if not is_known_zone(zone):
        return f"{in_utc}::VARCHAR || {sql_text(UNKNOWN_ZONE + zone)}"
    if offset := re.fullmatch(r"([-+])(\d\d):?(\d\d)?", zone):
        minutes = int(offset[2]) * 60 + int(offset[3] or 0)
        return f"{in_utc} {offset[1]} INTERVAL {minutes} MINUTE"
    return in_utc if zone == "UTC" else f"timezone({sql_text(zone)}, {column})"


class ParquetFiles(Files):
    """Columns are matched here and read by place, since DuckDB takes `Score` for `score`."""

    def __init__(self, origin: Origin, parts: Parts, progress: bool) -> None:
        super().__init__(origin, progress)
        self._parts, self._sizes = parts, list[int]()
        alike: dict[Schema, list[Path]] = defaultdict(list)
        for path in parts.files:
            footer = parquet_footer(path)
            check_width(path.name, footer.num_columns)
            schema = footer.schema.to_arrow_schema()
            alike[tuple(zip(column_names(schema.names), schema.types, strict=True))].append(path)
            self._sizes.append(footer.num_rows)
        self.stored_rows = sum(self._sizes)
        self._fields = dict(zip(column_names(schema.names), schema, strict=True))
        self._schemas = {path: schema for schema, paths in alike.items() for path in paths}
        self._types = {name: set[pa.DataType]() for name, _ in next(iter(alike))}
        for schema, paths in alike.items():
            if dict(schema).keys() != self._types.keys():
                raise unlike(parts.files[0], paths[0])
            for name, kind in schema:
                self._types[name].add(kind)
        stored = {name.casefold() for name in self._types}
        keys = dict.fromkeys(key for path in parts.files for key in parts.partitions(path))
        self._partitions = [key for key in keys if key.casefold() not in stored]
        self.open([*self._types, *self._partitions], map(self._query, alike.values()))

    def _query(self, paths: Sequence[Path]) -> str:
        """For files that have one schema."""
        own = {name: (f"c{at}", kind) for at, (name, kind) in enumerate(self._schemas[paths[0]])}
        columns = []
        for name, kinds in self._types.items():
            column, kind = own[name]
            # Beside other types, a float32 of 0.7 would become 0.699999988, or round the others.
            widen = len(kinds) > 1 and pa.types.is_float32(kind)
            if pa.types.is_timestamp(kind) and kind.tz:
                column = _local_time(column, kind.tz)
            columns.append(f"{column}::VARCHAR::DOUBLE" if widen else column)
        for key in self._partitions:
            values = ", ".join(sql_text(self._parts.partitions(path).get(key)) for path in paths)
            columns.append(f"([{values}]::VARCHAR[])[file_index::BIGINT + 1]")
        named = ", ".join(f"{each} AS d{at}" for at, each in enumerate(columns))
        return (
            f"SELECT {named} FROM read_parquet({sql_paths(paths)}, hive_partitioning = false) "
            f"AS part({', '.join(column for column, _ in own.values())})"
        )

    def for_reader(self, columns: Mapping[str, Cells]) -> pa.Table:
        """DuckDB drops the mark that makes 600 pandas' month 2020-01, so it is put back."""
        named = dict(columns)
        for name, cells in columns.items():
            field = self._fields.get(name)
            if field and pa.types.is_int64(cells.type) and len(self._types[name]) == 1:
                marked = pa.Table.from_arrays([cells], schema=pa.schema([field]))
                [(_, named[name])] = named_columns(marked)
        return super().for_reader(named)

    @contextlib.contextmanager
    def capped(self) -> Iterator[None]:
        [(usual,)] = self.connection.execute("SELECT current_setting('memory_limit')").fetchall()
        self.connection.execute(f"SET memory_limit = '{_CAP}'")
        try:
            yield
        except Refusal as refusal:
            if not isinstance(refusal.__cause__, duckdb.OutOfMemoryException):
                raise
        self.connection.execute(f"SET memory_limit = '{usual}'")

    def sample(self) -> Table:
        if (total := self.stored_rows) <= 50 * SAMPLE_ROWS:
            return super().sample()
        # DuckDB skips to a row in one file, but would read its way through many.
        size, ends, pieces = SAMPLE_ROWS // _PIECES, np.cumsum(self._sizes), []
        for row in np.linspace(0, total - size, _PIECES).astype(int).tolist():
            at = int(np.searchsorted(ends, row, "right"))
            start = row - int(ends[at]) + self._sizes[at]
            part = self._query(self._parts.files[at : at + 1])
            pieces.append(f"{part} WHERE file_row_number BETWEEN {start} AND {start + size - 1}")
        kinds = enumerate(self.frame.to_native().types)
        casts = ", ".join(f"CAST(d{at} AS {kind}) AS c{at}" for at, kind in kinds)
        query = self.connection.sql(union(pieces)).project(casts)
        return self._table(self.origin, self.collect(nw.from_native(query)))
