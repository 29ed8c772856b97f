"""A folder gives the rows of the same table in one file, or a refusal that names the cause."""

import csv
import gzip
import io
import os
import random
import re
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyarrow import parquet

import cutline

LABELS, SCORES = [1, 0, 1, 0, 0], [0.9, 0.4, 0.7, 0.2, 0.1]
TABLE = pa.table({"label": LABELS, "score": SCORES})
CSV = b"label,score\n1,0.9\n0,0.4\n1,0.7\n0,0.2\n0,0.1\n"
FOLDERS = ["plain", "score=0.93", "label=1", "it's [a] b", "été 50%", "_kept"]
HEADINGS = ["note", "two\nlines", "a, b; c", 'the "note"', "it's", "Score", "file_index", "é.x"]
TEXTS = ["", "fine", "a,b;c", 'say "hi" now', "one\ntwo", "one\n\ntwo", "it's", "é"]


def put(path, content=TABLE):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        parquet.write_table(content, path)
    return path


def result(data, **options):
    return cutline.evaluate(data, **options).to_dict()


def outcome(data, **options):
    try:
        found = result(data, **options)
    except ValueError as refusal:
        return re.sub(r"line \d+ of \S+", "a line", str(refusal))
    read = {key: found["input"][key] for key in ("rows", "rows_skipped", "positive")}
    return read, found["counts"], found["metrics"], found["groups"]


def as_csv(chance, header, rows, style, stray):
    text, end = io.StringIO(), chance.choice(["\n", "\r\n"])
    writer = csv.writer(text, lineterminator=end, **style)
    writer.writerow(header)
    for at, row in enumerate(rows):
        if stray and at in (2, 4):
            text.write(style["delimiter"].join(['"', row[1], str(row[2])]) + end)
        else:
            writer.writerow(row)
        text.write(end * (not stray and chance.random() < 0.05))
    written = text.getvalue()
    written = written.removesuffix(end) if chance.random() < 0.3 else written
    return written.encode(chance.choice(["utf-8", "utf-8-sig"]))


@pytest.mark.parametrize("seed", range(60))
def test_a_table_as_a_file_and_as_a_folder_gives_the_same(seed, tmp_path):
    chance = random.Random(seed)
    header = [chance.choice(HEADINGS), chance.choice(["label", "true\nlabel"]), "score"]
    rows = [
        [chance.choice(TEXTS), "yes" if at % 3 else "no", chance.randrange(1, 100) / 100]
        for at in range(40)
    ]
    cut = chance.choice([0, 1, 20])
    halves = [rows[:cut], rows[cut:]]
    folder = tmp_path / chance.choice(FOLDERS) / chance.choice(FOLDERS)
    stems = [folder / chance.choice(["", "day=1", "score=2", "x [y]"]) / each for each in "ab"]
    options = {"label": " ".join(header[1].split()), "score": "score"}
    if seed % 3:
        stray = seed % 10 == 1
        style = {"delimiter": chance.choice(",;\t|"), "quoting": chance.choice([0, 0, 1, 2])}
        if stray:
            style["quoting"], halves = csv.QUOTE_MINIMAL, [rows[:20], rows[20:]]
            for row in rows:
                row[0] = "fine"
        elif chance.random() < 0.3:
            style |= {"doublequote": False, "escapechar": "\\", "quoting": csv.QUOTE_ALL}
        whole = put(tmp_path / "whole.csv", as_csv(chance, header, rows, style, stray))
        for stem, half in zip(stems, halves, strict=True):
            data = as_csv(chance, header, half, style, stray)
            ending = chance.choice([".csv", ".CSV", ".csv.gz", ".CSV.GZ"])
            put(stem.with_suffix(ending), gzip.compress(data) if len(ending) > 4 else data)
    else:
        table = pa.table(dict(zip(header, map(list, zip(*rows, strict=True)), strict=True)))
        whole = put(tmp_path / "whole.parquet", table)
        for stem, part in zip(stems, [table[:cut], table[cut:]], strict=True):
            kind = chance.choice([pa.float32(), pa.float64()])
            part = part.set_column(2, "score", part["score"].cast(kind))
            put(stem.with_suffix(".parquet"), part.select(chance.sample(range(3), 3)))
    options |= {"threshold": rows[7][2], "group": " ".join(header[0].strip('"').split())}
    wanted = outcome(whole, **options)
    assert outcome(folder, **options) == wanted
    assert isinstance(wanted, str) == (seed % 3 > 0 and seed % 10 == 1)


def test_folders_above_the_given_one_add_no_column(tmp_path, monkeypatch):
    file = put(tmp_path / "score=0.93" / "run=7" / "day=a%2Fb" / "part.parquet")
    folder = file.parent.parent
    assert list(result(folder, group="day")["groups"]) == ["a/b"]
    assert list(result(folder / "*" / "*.parquet", group="day")["groups"]) == ["a/b"]
    with pytest.raises(ValueError, match="has no column “run”"):
        result(folder, group="run")
    monkeypatch.setattr("cutline.loading.UPLOAD_BYTES", 10)
    assert [result(each)["metrics"]["roc_auc"] for each in (file, folder, tmp_path)] == [1, 1, 1]


@pytest.mark.parametrize(
    ("kind", "log"),
    [
        ("Delta", "_delta_log/0.json"),
        ("Hudi", ".hoodie/hoodie.properties"),
        ("Iceberg", "metadata/v1.metadata.json"),
    ],
)
@pytest.mark.parametrize("given", [".", "data", "data/*.parquet"])
def test_tables_that_keep_old_rows_are_refused_by_name(tmp_path, kind, log, given):
    put(tmp_path / "data" / "a.parquet")
    put(tmp_path / log, b"{}")
    with pytest.raises(ValueError, match=f"{kind} table"):
        result(tmp_path / given)


@pytest.mark.parametrize("pattern", ["", "**/*.parquet"])
def test_links_are_followed_and_each_file_counts_once(tmp_path, pattern):
    folder = put(tmp_path / "table" / "day=1" / "a.parquet").parent.parent
    (folder / "day=2").symlink_to(put(tmp_path / "elsewhere" / "b.parquet").parent)
    (folder / "best").symlink_to(folder / "day=1")
    (folder / "loop").symlink_to(folder)
    found = result(folder / pattern, group="day")
    assert (found["input"]["rows"], set(found["groups"])) == (10, {"1", "2"})
    assert any("counted twice: “best/a.parquet”" in each for each in found["input"]["notes"])
    (folder / "day=3").symlink_to(tmp_path / "unmounted")
    with pytest.raises(ValueError, match="day=3 cannot be read"):
        result(folder / pattern)


@pytest.mark.parametrize("pattern", ["", "*/*.parquet"])
def test_an_unreadable_subfolder_is_refused(tmp_path, pattern):
    put(tmp_path / "open" / "a.parquet")
    (locked := put(tmp_path / "locked" / "b.parquet").parent).chmod(0)
    try:
        if os.access(locked, os.R_OK):
            pytest.skip("This user can read any folder")
        with pytest.raises(ValueError, match="locked cannot be read: Permission denied"):
            result(tmp_path / pattern)
    finally:
        locked.chmod(0o700)


def test_parts_that_are_left_out_are_named(tmp_path):
    for name, data in {"a.csv": CSV, "b.csv": b"", "c.csv.zst": b"x", "_SUCCESS": b""}.items():
        put(tmp_path / name, data)
    notes = " ".join(result(tmp_path)["input"]["notes"])
    assert re.search("1 file of zero bytes.*“b.csv”.*1 file whose ending.*“c.csv.zst”", notes)


@pytest.mark.parametrize("fault", ["checksum", "cut off"])
def test_a_damaged_gzip_is_refused(tmp_path, fault):
    packed = gzip.compress(CSV + CSV[12:] * 20_000)
    damaged = packed[:-8] + bytes(4) + packed[-4:] if fault == "checksum" else packed[:-40]
    put(tmp_path / "a.csv.gz", damaged)
    with pytest.raises(ValueError, match=r"a\.csv\.gz is a damaged"):
        result(tmp_path)


def test_rows_that_only_duckdb_would_swallow_are_missed(tmp_path):
    rows = ["1,0.9,a", '0,0.4, "b', "1,0.7,c", '0,0.2,d"', "0,0.1,e"]
    put(tmp_path / "a.csv", "\n".join(["label,score,note", *rows]).encode())
    with pytest.raises(ValueError, match=r"has 5 rows, but DuckDB reads 3\. Look for a stray"):
        result(tmp_path)


def test_rows_under_a_title_and_blank_lines_are_all_read(tmp_path):
    for name in ("a.csv", "b.csv"):
        put(tmp_path / name, b"Scores for May\n\n\n" + CSV.replace(b"score\n", b"score\n\n"))
    assert result(tmp_path)["counts"] == {"tp": 4, "fp": 0, "fn": 0, "tn": 6}


def test_decimal_scores_are_read(tmp_path):
    scores = pa.array([Decimal(str(each)) for each in SCORES])
    put(tmp_path / "a.parquet", TABLE.set_column(1, "score", scores))
    assert result(tmp_path, threshold=0.7)["counts"] == {"tp": 2, "fp": 0, "fn": 0, "tn": 3}


def test_too_many_columns_are_refused_before_duckdb_opens_them(tmp_path, monkeypatch):
    put(tmp_path / "a.parquet", pa.table({str(at): [1] for at in range(10_001)}))
    monkeypatch.delattr("cutline.engines.files.Files.open")
    with pytest.raises(ValueError, match="limit of 10,000 columns"):
        result(tmp_path)


def test_a_row_of_totals_is_left_out_of_a_lazy_frame_too():
    labels, scores = np.tile(LABELS, 4), np.tile(SCORES, 4)
    frame = pl.DataFrame({"label": [*labels, labels.sum()], "score": [*scores, scores.sum()]})
    assert outcome(frame.lazy()) == outcome(frame)
    assert outcome(frame)[0]["rows_skipped"] == 1


def test_the_months_of_pandas_keep_their_names(tmp_path):
    months = pd.PeriodIndex(["2020-01"] * 2 + ["2020-02"] * 3, freq="M")
    TABLE.to_pandas().assign(month=months).to_parquet(tmp_path / "a.parquet")
    assert set(result(tmp_path, group="month")["groups"]) == {"2020-01", "2020-02"}
