"""Bytes, to a table, to column roles, to `Predictions`."""

from cutline.reading.formats.frames import table_from_frame
from cutline.reading.formats.opening import open_table
from cutline.reading.formats.source import Source
from cutline.reading.pipeline import from_arrays, read_predictions
from cutline.reading.table import Table

__all__ = [
    "Source",
    "Table",
    "from_arrays",
    "open_table",
    "read_predictions",
    "table_from_frame",
]
