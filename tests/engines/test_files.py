"""Folders, patterns and large files, from the command line."""

import gzip
import json

import duckdb
import pyarrow as pa
import pytest
from pyarrow import parquet

import cutline
from cutline.cli import main
from cutline.core import Analysis
from cutline.loading import load
from cutline.render.case_list import rows_in
from cutline.settings import Settings

ROWS = "1,0.9\n0,0.6\n1,0.3\n0,0.2\n0,0.1\n"
CSV = f"label,score\n{ROWS}"
TWICE = {"tp": 2, "fp": 2, "fn": 2, "tn": 4}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    (parts := tmp_path / "it's [here]").mkdir()
    return parts


def run(capsys, *words):
    status = main(["evaluate", *map(str, words), "--json"])
    out, err = capsys.readouterr()
    return (json.loads(out) if status == 0 else status), err


def test_a_folder_is_one_table_with_progress_and_nothing_left_behind(folder, capsys):
    (folder / "a.csv").write_text("\ufeff" + CSV, encoding="utf-8")
    (folder / "b.csv").write_text(CSV.rstrip())
    (folder / "_SUCCESS").write_text("")
    (folder / ".c.csv").write_text(CSV)
    before = set(folder.parent.rglob("*"))
    result, err = run(capsys, folder)
    assert result["counts"] == TWICE
    assert "Counting the rows" in err
    assert set(folder.parent.rglob("*")) == before


def test_a_pattern_reads_packed_parts_and_the_library_is_silent(folder, capsys):
    for name in ("p1.csv.gz", "p2.csv.gz", "other.csv.gz"):
        (folder.parent / name).write_bytes(gzip.compress(CSV.replace("\n", "\r\n").encode()))
    assert cutline.evaluate("p*.gz").to_dict()["counts"] == TWICE
    assert capsys.readouterr().err == ""


def test_partitions_and_parts_of_unlike_types_keep_their_values(folder, capsys):
    for label, scores in (("0", [0, 1]), ("1", [0.4, 0.6, 0.7])):
        (folder / f"label={label}").mkdir()
        parquet.write_table(pa.table({"score": scores}), folder / f"label={label}" / "0.parquet")
    result, _ = run(capsys, folder, "--threshold", 0.65)
    assert result["counts"] == {"tp": 1, "fp": 1, "fn": 2, "tn": 1}


@pytest.mark.parametrize("kind", ["parquet", "csv"])
def test_columns_are_found_in_sorted_parts(folder, capsys, kind):
    """The first part alone would show a score that is only ever 0."""
    for part, (label, score) in enumerate([(0, "0"), (1, "(range % 7 + 1) / 8")]):
        rows = duckdb.sql(f"SELECT {label} AS y, {score} AS p FROM range(70000)")
        getattr(rows, f"write_{kind}")(f"{part}.{kind}")
    result, _ = run(capsys, f"*.{kind}")
    assert result["counts"] == {"tp": 40_000, "fp": 0, "fn": 30_000, "tn": 70_000}


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (f"score,label\n{ROWS}", "has the columns of a.csv in another order"),
        (f"label,risk\n{ROWS}", "does not have the same columns as a.csv"),
        (f"{CSV}Total,2.1\n", "totals or notes below"),
        (f"{CSV}1,0,5\n{ROWS}", "b.csv. Invalid Input Error: CSV Error on Line: 7"),
    ],
)
def test_parts_that_would_mislead_are_refused(folder, capsys, second, message):
    (folder / "a.csv").write_text(CSV)
    (folder / "b.csv").write_text(second)
    status, err = run(capsys, folder)
    assert status == 2
    assert message in err
    assert "strict_mode" not in err


def test_parts_named_one_by_one_are_refused_with_the_way_to_name_them(folder, capsys):
    (folder / "a.csv").write_text(CSV)
    (folder / "b.csv").write_text(CSV + ROWS)
    assert "a pattern in quotes" in run(capsys, folder / "a.csv", folder / "b.csv")[1]


def test_nothing_to_read_is_refused(folder, capsys):
    assert "holds no Parquet or CSV" in run(capsys, folder)[1]
    assert "No file matches" in run(capsys, "*.parquet")[1]


def test_a_file_past_the_upload_limit_is_counted_or_else_loaded(folder, capsys, monkeypatch):
    monkeypatch.setattr("cutline.loading.UPLOAD_BYTES", 10)
    (plain := folder / "a.csv").write_text(CSV + ROWS)
    (wide := folder / "b.csv").write_text(CSV + ROWS, encoding="utf-16")
    (counted, progress), (loaded, silence) = run(capsys, plain), run(capsys, wide)
    assert counted["counts"] == loaded["counts"] == TWICE
    assert (bool(progress), silence) == (True, "")
    assert "loaded into memory" in " ".join(loaded["input"]["notes"])


def test_a_large_file_with_too_many_classes_is_refused_unloaded(folder, capsys, monkeypatch):
    monkeypatch.setattr("cutline.loading.UPLOAD_BYTES", 10)
    monkeypatch.setattr("cutline.loading._table", lambda *_: pytest.fail("It was loaded."))
    (file := folder / "a.csv").write_text(CSV + "".join(f"c{n},0.5\n" for n in range(30_000)))
    assert "different values" in run(capsys, file)[1]


def test_without_duckdb_the_refusal_names_the_extra(folder, capsys, monkeypatch):
    monkeypatch.setattr("cutline.loading.find_spec", lambda _: None)
    (file := folder / "a.csv").write_text(CSV)
    assert "pip install duckdb" in run(capsys, folder)[1]
    monkeypatch.setattr("cutline.loading.UPLOAD_BYTES", 10)
    assert run(capsys, file)[0]["input"]["rows"] == 5
    monkeypatch.setattr("cutline.loading.COMMAND_BYTES", 20)
    assert "pip install duckdb" in run(capsys, file)[1]


def test_counts_are_never_listed_as_cases(folder):
    (folder / "a.csv").write_text(CSV)
    with pytest.raises(ValueError, match="needs the rows themselves"):
        rows_in(Analysis(load(folder, Settings()), Settings()), "tp")
