"""A path or a data frame, to a `Dataset`."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pyarrow as pa

from cutline import reading
from cutline.data.dataset import Dataset
from cutline.data.notes import Note, Private
from cutline.data.predictions import DatasetInfo
from cutline.data.refusal import Refusal, TooManyClasses
from cutline.engines.paths import Parts, is_parquet, parts_of, size_of
from cutline.reading.confirming import confirming
from cutline.reading.corrections import Corrections
from cutline.reading.limits import COMMAND_BYTES, UPLOAD_BYTES
from cutline.reading.table import Origin
from cutline.settings import ReadingSettings, Settings
from cutline.settings.reading import SEPARATORS

_LAZY = ("LazyFrame", "DuckDBPyRelation")


class _Reason(Private):
    """An engine's refusal, in full. It may quote a cell."""

    def __str__(self) -> str:
        return str(self.cells[0])


def load(
    data: Any,
    settings: Settings,
    labels: Any = None,
    others: Sequence[Any] = (),
    progress: bool = False,
    confirm: Any = None,
    corrections: Corrections | None = None,
) -> Dataset:
    """`labels` holds the truth, `others` more models, and `confirm` other cases to confirm a
    threshold on. Each is a path, `Source` or frame.

    What may not fit in memory is counted by an engine. `progress` shows that on standard error.
    """
    if confirm is not None:
        tuning = load(data, settings, labels, others, progress, None, corrections)
        return confirming(tuning, settings, lambda how: load(confirm, how, progress=progress))
    alone, notes = labels is None and not others, []
    if _is_lazy(data):
        if not alone:
            raise _no_join("a lazy frame")
        from cutline.engines.backends import engine_of
        from cutline.engines.counting import count

        return count(engine_of(data, Origin(name="the table", decimal=settings.decimal)), settings)
    if isinstance(data, str | os.PathLike):
        path = Path(data)
        if parts := parts_of(path):
            if not alone:
                raise _no_join("a folder or a pattern")
            return _count_files(path, parts, settings, progress)
        if alone and path.is_file() and (size := size_of(path)) > UPLOAD_BYTES:
            try:
                return _count_files(path, Parts(path.parent, [path]), settings, progress)
            except TooManyClasses:
                raise
            except Refusal as refusal:
                if size > COMMAND_BYTES:
                    allowed = f"the limit of {COMMAND_BYTES / 2**30:g} GB for loading"
                    message = f"{path.name} is too large: it is over {allowed}. {refusal.message}"
                    raise refusal.reworded(message) from None
                # The reader can mend more than an engine can, and this file is within its limit.
                text = "{name} was loaded into memory, since it could not be counted on disk. {why}"
                notes.append(Note(text, name=path.name, why=_Reason(refusal.message)))
    how = settings.reading
    table = _table(data, how, "the table")
    if notes:
        table.origin = table.origin.noting(*notes)
    truth = None if labels is None else _table(labels, how, "the labels")
    more = [_table(each, how, "another table") for each in others]
    try:
        found = reading.read_predictions(table, how, truth, more)
        dataset = Dataset.of(corrections.over(found) if corrections else found)
    except Refusal as refusal:
        are_alike = more and all(each.names == table.names for each in more)
        if not (are_alike and table.origin.source and refusal.setting in (None, "id", "join")):
            raise
        hint = "If the files are parts of one table, give their folder, or a pattern in quotes."
        raise refusal.reworded(f"{refusal.message} {hint}") from None
    # Arrow would keep the parser's memory, and the analysis would come on top of it.
    pa.default_memory_pool().release_unused()
    return dataset


def new_table(data: Any, settings: Settings, like: DatasetInfo | None = None) -> reading.Table:
    """Cases to apply a threshold to. A sheet that the settings name may be the labelled data's."""
    if _is_lazy(data) or (isinstance(data, str | os.PathLike) and parts_of(Path(data))):
        raise Refusal(
            "A list needs its rows in memory, so new cases cannot be a folder, a pattern or a "
            "lazy frame. Give one file or data frame, or use the rule's line of SQL."
        )
    try:
        return _table(data, settings.reading, "the new cases")
    except Refusal as refusal:
        if not (like and like.has_sheets and settings.sheet and refusal.setting == "sheet"):
            raise
        return _table(data, settings.changed(sheet=None).reading, "the new cases")


def standard_input() -> reading.Source:
    if sys.stdin is None or sys.stdin.isatty():
        raise Refusal("Nothing is piped to standard input. Pipe a file in, or give its name.")
    # One byte past the limit is enough for the reader to refuse it.
    data = sys.stdin.buffer.read(COMMAND_BYTES + 1)
    return reading.Source("standard input", data, COMMAND_BYTES)


def _is_lazy(data: Any) -> bool:
    kind = type(data)
    return kind.__name__ in _LAZY or kind.__module__.startswith("pyspark.sql")


def _count_files(path: Path, parts: Parts, settings: Settings, progress: bool) -> Dataset:
    if find_spec("duckdb") is None:
        raise Refusal(
            "Folders, patterns and very large files are counted by DuckDB, which is not "
            "installed. Install Cutline with its extra “large”, or run: "
            f"{sys.executable} -m pip install duckdb"
        )
    from cutline.engines.counting import count
    from cutline.engines.csv_files import CsvFiles
    from cutline.engines.parquet_files import ParquetFiles

    origin = Origin(name=path.name or str(path), decimal=settings.decimal, notes=parts.notes)
    if len(kinds := {ParquetFiles if is_parquet(each) else CsvFiles for each in parts.files}) > 1:
        raise Refusal(
            f'{path} holds both Parquet and other files. Choose one kind, as in "*.parquet".'
        )
    if kinds == {CsvFiles}:
        origin = replace(origin, separator=SEPARATORS.get(settings.separator or ""))
    engine = kinds.pop()(origin, parts, progress)
    with engine.connection:
        return count(engine, settings)


def _no_join(kind: str) -> Refusal:
    return Refusal(
        f"Only single files and tables in memory can be joined, and this is {kind}. "
        "Join the labels and scores into one table first."
    )


def _table(data: Any, how: ReadingSettings, name: str) -> reading.Table:
    if _is_lazy(data):
        raise _no_join("a lazy frame")
    if isinstance(data, str | os.PathLike):
        data = reading.Source.from_path(Path(data))
    if isinstance(data, reading.Source):
        return reading.open_table(data, how)
    return reading.table_from_frame(data, name)
