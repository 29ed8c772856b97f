"""A path or a data frame, to a `Dataset`."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cutline import reading
from cutline.analysis import Dataset
from cutline.reading.limits import COMMAND_BYTES
from cutline.refusal import Refusal
from cutline.settings import ReadingSettings, Settings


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


def standard_input() -> reading.Source:
    if sys.stdin is None or sys.stdin.isatty():
        raise Refusal("Nothing is piped to standard input. Pipe a file in, or give its name.")
    # One byte past the limit is enough for the reader to refuse it.
    data = sys.stdin.buffer.read(COMMAND_BYTES + 1)
    return reading.Source("standard input", data, COMMAND_BYTES)


def _table(data: Any, how: ReadingSettings, name: str) -> reading.Table:
    if isinstance(data, str | os.PathLike):
        data = reading.Source.from_path(Path(data))
    if isinstance(data, reading.Source):
        return reading.open_table(data, how)
    return reading.table_from_frame(data, name)
