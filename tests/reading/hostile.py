"""Small files that take far more memory or time than their size suggests."""

import io
import json
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
from pyarrow import parquet

ROWS = "label,score\n" + "1,0.9\n0,0.2\n" * 10


def saved(book):
    book.save(sink := io.BytesIO())
    return sink.getvalue()


def shared_string():
    """One text of 30 KB in 200,000 cells."""
    source = zipfile.ZipFile(io.BytesIO(saved(openpyxl.Workbook())))
    rows = '<row><c t="s"><v>0</v></c></row>' * 200_000
    parts = {name: source.read(name) for name in source.namelist()} | {
        "xl/sharedStrings.xml": f"<sst><si><t>{'x' * 30_000}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(sink := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return sink.getvalue()


def stray_cell(place):
    book = openpyxl.Workbook()
    for row in [("label", "score"), *[(1, 0.9), (0, 0.2)] * 10]:
        book.active.append(row)
    book.active[place] = "x"
    return saved(book)


def long_dictionary(nested=False, **options):
    """One text of 30 KB in 100,000 rows."""
    codes = np.zeros(100_000, np.int32)
    essay = pa.DictionaryArray.from_arrays(codes, ["x" * 30_000])
    essay = pa.StructArray.from_arrays([essay], ["text"]) if nested else essay
    data = pa.table({"label": np.arange(len(codes)) % 2, "score": codes + 0.5, "essay": essay})
    parquet.write_table(data, sink := io.BytesIO(), **options)
    return sink.getvalue()


def own_keys():
    """Every record has a key of its own."""
    return json.dumps([{"label": 1, "score": {f"k{i}": 0.5}} for i in range(30_000)]).encode()


def own_keys_in_lines():
    return b"".join(b'{"label": 1, "k%d": 0.5}\n' % i for i in range(60_000))


def printed_keys():
    return ("label,score\n" + "".join(f"1,{{'k{i}': 0.5}}\n" for i in range(30_000))).encode()


def uneven_classes():
    scores = [[{"label": f"c{i}", "score": 0.5} for i in range(200)]] + [[]] * 400_000
    parquet.write_table(pa.table({"label": [1] * len(scores), "p": scores}), sink := io.BytesIO())
    return sink.getvalue()


def long_digits(times=60_000):
    return f"{ROWS}1,{'1' * times}x\n".encode()


def cut_off_json(times=30_000):
    return b'[{"label": 1, "note": "' + b'\\"' * times
