"""Files on disk, through an embedded DuckDB."""

import contextlib
import glob
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import duckdb

from cutline.data.refusal import Refusal
from cutline.engines.backends import DuckDB
from cutline.engines.progress import showing
from cutline.reading.table import Origin

_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    # An empty name turns spilling off, so nothing is written to disk.
    "temp_directory": "",
    "enable_external_file_cache": False,
}


class Files(DuckDB):
    def __init__(self, origin: Origin, progress: bool) -> None:
        self.origin, self._progress = origin, progress
        self.connection = duckdb.connect(config=_CONFIG)
        self.connection.execute("SET enable_progress_bar_print = false")
        self.connection.execute("SET enable_progress_bar = true")

    def open(self, names: Sequence[str], queries: Iterable[str]) -> None:
        """Each query reads the files that are written alike, and gives the columns in order."""
        with super().step("Opening the files"):
            super().__init__(self.connection.sql(union(queries)), self.origin, names)

    @contextlib.contextmanager
    def step(self, doing: str) -> Iterator[None]:
        share = self.connection.query_progress
        shown = showing(doing, share) if self._progress else contextlib.nullcontext()
        try:
            with shown, super().step(doing):
                yield
        except RuntimeError as error:
            if "interrupted" in str(error):
                raise KeyboardInterrupt from None
            raise


def unlike(first: Path, other: Path) -> Refusal:
    return Refusal(
        f"{other.name} does not have the same columns as {first.name}. Name only the parts of one "
        'table, with a pattern such as "part-*".'
    )


def union(queries: Iterable[str]) -> str:
    return " UNION ALL ".join(f"({each})" for each in queries)


def sql_text(text: str | None) -> str:
    return "NULL" if text is None else "'" + text.replace("'", "''") + "'"


def sql_paths(paths: Iterable[Path]) -> str:
    # DuckDB would expand a name with brackets or a star once more.
    return f"[{', '.join(sql_text(glob.escape(str(path.absolute()))) for path in paths)}]"
