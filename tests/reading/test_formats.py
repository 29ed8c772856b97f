import bz2
import gzip
import io
import json
import pickle
import random
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from cutline.data.refusal import Refusal
from cutline.reading import Source, from_arrays, open_table, read_predictions, table_from_frame
from cutline.settings import ReadingSettings
from tests.reading.support import CLEAN, SCORES, TRUTH, assert_the_seven, read, refusal, written

FRAME = pd.DataFrame({"label": TRUTH, "score": SCORES})
DEFAULTS = ReadingSettings()


def workbook(sheets, engine="openpyxl", **options):
    sink = io.BytesIO()
    with pd.ExcelWriter(sink, engine=engine) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False, **options)
    return sink.getvalue()


def zipped(files):
    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return sink.getvalue()


def edited(book, part, old, new):
    archive = zipfile.ZipFile(io.BytesIO(book))
    files = {name: archive.read(name) for name in archive.namelist()}
    assert old in files[part]
    return zipped(files | {part: files[part].replace(old, new, 1)})


ORIENTS = ("records", "columns", "index", "split", "table", "values")
FILES = {
    "csv": written("id,label,score,note", '{i},{yes},{p},"a, b"').encode(),
    "xlsx": workbook({"Notes": pd.DataFrame({"Read me": ["Hello"]}), "Data": FRAME}, startrow=3),
    "ods": workbook({"Data": FRAME}, "odf"),
    "parquet": FRAME.astype({"label": "category"}).to_parquet(),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "zip": zipped({"a/b.parquet": FRAME.to_parquet(), "__MACOSX/._b": "x"}),
    "lines": FRAME.to_json(orient="records", lines=True).encode(),
    "lists": json.dumps({"model": "x", "y_true": TRUTH, "y_score": SCORES}).encode(),
    "wrapped": json.dumps({"about": {"a": 1}, "rows": FRAME.to_dict("records")}).encode(),
    "typed": b"// scores\n" + FRAME.to_json(orient="records").encode().replace(b"]", b",]"),
} | {orient: FRAME.to_json(orient=orient).encode() for orient in ORIENTS}


@pytest.mark.parametrize("kind", FILES)
def test_the_format_is_told_by_content(kind):
    assert_the_seven(read(FILES[kind]))


@pytest.mark.slow
@pytest.mark.parametrize("kind", FILES)
def test_damaged_bytes_give_a_result_or_a_refusal(kind):
    pick = random.Random(kind)
    for _ in range(40):
        data = bytearray(FILES[kind])
        for _ in range(pick.randint(1, 4)):
            at = pick.randrange(len(data) + 1)
            junk = pick.choice([b"", b'"', b"\n", b",", b"[", b"\x00", pick.randbytes(2)])
            data[at : at + pick.choice([0, 1, 1, 2, 30, 10_000])] = junk
        try:
            found = read(bytes(data))
        except Refusal as refused:
            assert refused.message.endswith((".", "?"))
        else:
            assert len(found.truth) == found.about.rows > 0
            assert all(np.isfinite(each).all() for each in found.scores.values())


def test_two_likely_sheets_are_asked_about():
    book = workbook({"Train": FRAME[:3], "Test": FRAME})
    assert refusal(book).choices == ("Train", "Test")
    assert_the_seven(read(book, sheet="test"))
    assert refusal(book, sheet="Valid").setting == "sheet"


def test_a_sheets_skipped_rows_have_their_row_numbers():
    frame = pd.DataFrame({"label": [1, 0, 1, 0], "score": [1.234, "oops", "0,5", 0.25]})
    found = read(workbook({"Data": frame}, startrow=2, startcol=1))
    assert found.scores["score"].tolist() == [1.234, 0.5, 0.25]
    assert [each.line for each in found.about.skipped] == [5]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b" \n", "empty"),
        (b"label,score\n", "no rows"),
        (pickle.dumps(FRAME), "pickle"),
        (b"<!DOCTYPE html><p>Sign in</p>", "web page"),
        (zipped({"a.csv": CLEAN, "b.csv": CLEAN}), "2 files"),
        (zipped({"a.csv": CLEAN, "b": ""}).replace(b"a.csv", b"\0.csv"), "2 files"),
        (b'{"a":' * 21 + b"1" + b"}" * 21, "20 levels"),
        (b"[" * 100_000, "20 levels"),
        ((b"1," * 10_000 + b"1\n") * 3, "10,000 columns"),
        (edited(FILES["xlsx"], "xl/worksheets/sheet2.xml", b'r="B5"', b'r="ZZ999999"'), "large"),
        (
            edited(
                FILES["ods"],
                "content.xml",
                b"<table:table-row",
                b'<table:table-row table:number-rows-repeated="900000000"',
            ),
            "large",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_files_are_refused_with_the_cause(content, words):
    assert words in refusal(content).message


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"xl/workbook.xml": data})])
def test_an_archive_past_the_limit_is_refused_in_little_memory(pack):
    source = Source("big", pack(b"1,0.5\n" * 6_000_000), limit=30 * 2**20)
    tracemalloc.start()
    with pytest.raises(Refusal, match="limit of 30 MB"):
        open_table(source, DEFAULTS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 2**20


def test_a_path_is_checked_before_it_is_read(tmp_path):
    (path := tmp_path / "a.csv").write_text(CLEAN)
    assert Source.from_path(path).name == "a.csv"
    for wrong, limit, words in ((path, 10, "large"), (tmp_path / "b", 99, "not found")):
        with pytest.raises(Refusal, match=words):
            Source.from_path(wrong, limit)


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pa.table, dict])
def test_frames_read_like_files(kind):
    frame = kind({"label": [("no", "yes")[y] for y in TRUTH], "score": SCORES})
    assert_the_seven(read_predictions(table_from_frame(frame, "frame"), DEFAULTS))


@pytest.mark.parametrize("truth", [list, np.array, pd.Series, lambda y: np.array(y, bool)])
@pytest.mark.parametrize("score", [list, lambda s: np.c_[s], lambda s: [[1 - p, p] for p in s]])
def test_arrays_of_any_kind(truth, score):
    assert_the_seven(from_arrays(truth(TRUTH), score(SCORES), DEFAULTS))


def test_arrays_skip_gaps_and_keep_their_rows_aligned():
    models = {"a": [0.9, 0.2, np.nan, 0.4], "b": [1, 2, 3, 4]}
    found = from_arrays([1, 0, 1, None], models, DEFAULTS, weight=[5, 6, 7, 8])
    assert (found.scores["b"].tolist(), found.sums["weight"].tolist()) == ([1, 2], [5, 6])
    assert found.about.rows_skipped == 2


def test_a_matrix_follows_the_sorted_classes():
    matrix = [[0.1, 0.2, 0.7], [0.6, 0.3, 0.1], [0.2, 0.5, 0.3]]
    assert from_arrays([10, 2, 2.5], matrix, DEFAULTS).predicted.tolist() == [2, 0, 1]


@pytest.mark.parametrize(
    ("truth", "score", "words"),
    [([1, 0], [0.5], "length"), ([], [], "no rows"), (SCORES, TRUTH, "wrong column")],
)
def test_wrong_arrays_are_refused(truth, score, words):
    with pytest.raises(Refusal, match=words):
        from_arrays(truth, score, DEFAULTS)
