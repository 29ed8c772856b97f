"""A path or a data frame, to a `Dataset`."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cutline import reading
from cutline.analysis import Dataset
from cutline.refusal import Refusal
from cutline.settings import ReadingSettings, Settings

_MOST_PIPED_BYTES = 2**30


def load(data: Any, settings: Settings, labels: Any = None, others: Sequence[Any] = ()) -> Dataset:
    """`labels` holds the truth, and `others` more models. Each is a path, `Source` or frame."""
    how = settings.reading
    return Dataset.of(
        reading.read_predictions(
            _table(data, how, "the table"),
            how,
            labels=None if labels is None else _table(labels, how, "the labels"),
            others=[_table(each, how, "another table") for each in others],
        )
    )


def standard_input() -> "reading.Source":
    if sys.stdin is None or sys.stdin.isatty():
        raise Refusal("Nothing is piped to standard input. Pipe a file in, or give its name.")
    data = sys.stdin.buffer.read(_MOST_PIPED_BYTES + 1)
    if len(data) > _MOST_PIPED_BYTES:
        raise Refusal("Standard input is over 1 GB. Save it to a file, and give the file's name.")
    return reading.Source("standard input", data)


def _table(data: Any, how: ReadingSettings, name: str) -> Any:
    if isinstance(data, str | os.PathLike):
        data = _source(Path(data))
    if isinstance(data, reading.Source):
        return reading.open_table(data, how)
    return reading.table_from_frame(data, name)


def _source(path: Path) -> "reading.Source":
    try:
        if path.is_dir():
            raise Refusal(f"“{path}” is a folder. Name a file of predictions inside it.")
        return reading.Source.from_path(path)
    except FileNotFoundError:
        raise Refusal(f"There is no file at “{path}”. Check its name and folder.") from None
    except OSError as error:
        raise Refusal(f"“{path}” could not be read: {error.strerror}. Check the file.") from None
