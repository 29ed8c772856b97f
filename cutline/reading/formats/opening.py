"""Telling a file's format by its content."""

import re
import threading

from cutline.data.refusal import Refusal
from cutline.reading.formats.delimited import DelimitedTable
from cutline.reading.formats.encoding import as_utf8
from cutline.reading.formats.json_text import is_json, json_table
from cutline.reading.formats.numpy_file import SIGNATURE, numpy_table
from cutline.reading.formats.parquet import ParquetTable
from cutline.reading.formats.printed import with_cells_opened
from cutline.reading.formats.repairs import repaired
from cutline.reading.formats.source import Source, is_zip, unpack
from cutline.reading.formats.workbook import workbook_table
from cutline.reading.table import Origin, Table
from cutline.settings import ReadingSettings
from cutline.settings.reading import SEPARATORS

OLD_EXCEL = b"\xd0\xcf\x11\xe0"
OTHER_FORMATS = {
    rb"\x80[\x02-\x05]": "a Python pickle, which could run code and is never opened",
    rb"ARROW1|FEA1": "a Feather file",
    rb"%PDF": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"RD[XA]\d\n|X\n\x00": "an R data file",
    rb"\$FL[23]@": "an SPSS data file",
    rb"<stata_dta>": "a Stata data file",
    rb"SQLite format": "a database",
    rb"version https://git-lfs": "a Git LFS pointer, not the file that it points to",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb"(?s).{257}ustar": "a tar archive",
}


def open_table(source: Source, settings: ReadingSettings) -> Table:
    """The table in a file. Only the settings `sheet`, `separator` and `decimal` matter here."""
    origin = Origin(name=source.name, source=source, decimal=settings.decimal)
    data = unpack(source)
    # Hashing frees the interpreter, so it runs while the layout and the columns are found.
    threading.Thread(target=lambda: source.sha256, daemon=True).start()
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\x00" in data[:200]):
        return ParquetTable(origin, data, source.limit)
    if data.startswith(SIGNATURE):
        return numpy_table(origin, data)
    if is_zip(data) or data.startswith(OLD_EXCEL):
        return with_cells_opened(workbook_table(origin, data, settings.sheet, source.limit))
    for signature, kind in OTHER_FORMATS.items():
        if re.match(signature, data[:300]):
            raise Refusal(
                f"{source.name} is not a table that can be read: it is {kind}. "
                "Save the predictions as CSV, Excel, Parquet or JSON."
            )
    text, notes = as_utf8(source.name, data)
    origin = origin.noting(*notes)
    if is_json(text):
        return json_table(origin, text, source.limit)
    text, notes = repaired(text)
    separator = SEPARATORS.get(settings.separator or "")
    return with_cells_opened(DelimitedTable(origin.noting(*notes), text, separator))
