"""Bytes, to a table, to column roles, to `Predictions`."""

from cutline.reading.formats import open_table
from cutline.reading.frames import table_from_frame
from cutline.reading.predictions import About, Note, Predictions, SkippedRow
from cutline.reading.read import from_arrays, read_predictions
from cutline.reading.source import Source
from cutline.reading.table import Table

__all__ = [
    "About",
    "Note",
    "Predictions",
    "SkippedRow",
    "Source",
    "Table",
    "from_arrays",
    "open_table",
    "read_predictions",
    "table_from_frame",
]
