"""Parquet files."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from cutline.data.phrases import quoted
from cutline.data.refusal import Refusal
from cutline.reading.arrays import Cells
from cutline.reading.formats.frames import flat_columns, named_columns
from cutline.reading.formats.isolation import isolated, too_large
from cutline.reading.formats.native import measure_parquet
from cutline.reading.limits import MAX_COLUMNS, check_size, check_width
from cutline.reading.table import Origin, Table, column_names


class ParquetTable(Table):
    """Plain columns stay in the file until asked for."""

    def __init__(self, origin: Origin, data: bytes, limit: int) -> None:
        self.name, self._bytes, self._limit = origin.name, data, limit
        self._sizes = self._measured()
        with self._file() as file:
            about, schema = file.metadata, file.schema_arrow
            self._length = int(about.num_rows)
            if not self._length or not schema.names:
                raise Refusal(f"{origin.name} has no rows. Add one row for each case.")
            nested = [each.name for each in schema if pa.types.is_nested(each.type)]
            self._held = self._read(file, nested) if nested else {}
        self._stored = [name for name in schema.names if name not in nested]
        super().__init__(origin, column_names([*self._stored, *self._held]))
        self._keys = dict(zip(self.names, [*self._stored, *self._held], strict=True))

    def _measured(self) -> dict[str, int]:
        """A file's own sizes leave out repeats, and may be false, so a worker decodes it first."""
        with self._refusing():
            width, declared, sizes, longest = isolated(
                measure_parquet,
                self._bytes,
                MAX_COLUMNS,
                self._limit,
                name=self.name,
                size=len(self._bytes),
                limit=self._limit,
                growth="its columns unpack to far more than its size",
            )
        check_width(self.name, width)
        check_size(self.name, declared, self._limit, unpacked=True)
        if longest is not None:
            raise too_large(self.name, f"the column {quoted(longest)} repeats long values")
        return sizes

    def _read(self, file: Any, keys: list[str]) -> dict[str, Cells]:
        # The limit is met by one column of doubles, and a reading needs two.
        size = sum(self._sizes[key] for key in keys) // 2
        check_size(self.name, size, self._limit, unpacked=True)
        return self._flat(file.read(keys))

    @contextlib.contextmanager
    def _file(self) -> Iterator[Any]:
        from pyarrow import parquet

        with self._refusing():
            yield parquet.ParquetFile(pa.BufferReader(self._bytes))

    @contextlib.contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except Refusal:
            raise
        except (pa.ArrowException, OSError, ValueError, KeyError):
            message = f"{self.name} is a damaged or incomplete Parquet file. Save it again."
            raise Refusal(message) from None

    def _flat(self, data: Any) -> dict[str, Cells]:
        data.validate(full=True)
        return dict(flat_columns(named_columns(data)))

    def fetch(self, texts: Sequence[str] = (), numbers: Sequence[str] = ()) -> dict[str, Cells]:
        keys = {name: self._keys[name] for name in (*texts, *numbers)}
        with self._file() as file:
            stored = [key for key in keys.values() if key not in self._held]
            columns = self._held | self._read(file, stored)
            if any(len(columns[key]) != self._length for key in keys.values()):
                raise ValueError
        return {name: columns[key] for name, key in keys.items()}

    def batches(self) -> Iterator[pa.Table]:
        with self._file() as file:
            start = 0
            for batch in file.iter_batches(
                max(100, 2**20 // len(self.names)), columns=self._stored
            ):
                held = {key: cells[start : start + len(batch)] for key, cells in self._held.items()}
                columns = held | self._flat(batch)
                start += len(batch)
                yield pa.Table.from_arrays(
                    [columns[key] for key in self._keys.values()], self.names
                )

    def __len__(self) -> int:
        return self._length

    @property
    def nbytes(self) -> int:
        source = self.origin.source
        own = 0 if source and source.data is self._bytes else len(self._bytes)
        return super().nbytes + own + sum(int(cells.nbytes) for cells in self._held.values())
