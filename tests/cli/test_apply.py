"""`cutline apply`, and the files that it writes."""

import csv
import json
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest

from cutline.cli.commands import main

NEW = """id,phone,long,note,price,score,churned
007,+447700900123,12345678901234567890,=1+1,1.50,0.2,
008,+44 7700 900124,12345678901234567891,<r>x</r>,2.00,0.9,
,,,,,,
009,0201,123456789012,"a, b",3.25,,
010,0202,5,ok,4.00,0.7,
"""
OWN = [row for row in csv.reader(NEW.splitlines()) if any(row)]


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("new.csv").write_text(NEW)
    Path("old.csv").write_text("churned,score\n1,0.9\n1,0.7\n0,0.6\n1,0.55\n0,0.3\n0,0.1\n")


def run(line):
    return main(["apply", *line.split()])


def test_a_csv_keeps_every_column_and_says_how_many_apostrophes_it_added(capsys):
    assert run("new.csv -o list.csv --threshold 0.7 --json") == 0
    said = json.loads(capsys.readouterr().out)
    assert {"threshold": 0.7, "rows": 3, "flagged": 2, "skipped": 1}.items() <= said[
        "applied"
    ].items()
    assert any("apostrophe before 2 cells" in each for each in said["notes"])
    rows = list(csv.reader(Path("list.csv").read_text().replace("'", "").splitlines()))
    assert rows == [
        [*OWN[0], "decision", "rank"],
        [*OWN[2], "Flagged", "1"],
        [*OWN[4], "Flagged", "2"],
        [*OWN[1], "Not flagged", "3"],
        [*OWN[3], "Skipped", ""],
    ]


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers():
    assert run("new.csv -o list.xlsx --from old.csv") == 0
    rows = list(openpyxl.load_workbook("list.xlsx").active.rows)
    assert [c.value for c in rows[1]] == [*OWN[2][:4], 2, 0.9, None, "Flagged", 1]
    assert [c.value for c in rows[3]] == [*OWN[1][:4], 1.5, 0.2, None, "Not flagged", 3]
    assert (rows[3][3].data_type, rows[3][4].number_format) == ("s", "0.00")


def test_parquet_keeps_leading_zeros():
    assert run("new.csv -o list.parquet --top 1") == 0
    table = pyarrow.parquet.read_table("list.parquet").to_pydict()
    assert table["id"] == ["008", "010", "007", "009"]
    assert table["decision"] == ["Flagged", "Not flagged", "Not flagged", "Skipped"]


def test_a_workbooks_long_id_is_written_out():
    book = openpyxl.Workbook()
    for row in (["id", "score"], [123456789012345, 0.9], [5, 0.1]):
        book.active.append(row)
    book.save("new.xlsx")
    assert run("new.xlsx -o list.csv --threshold 0.5") == 0
    assert "123456789012345," in Path("list.csv").read_text()


def test_a_broken_limit_still_writes_the_list_and_offers_the_top(capsys):
    assert run("new.csv -o list.csv --from old.csv --best recall --max-flagged 34%") == 1
    assert "add --top 1" in capsys.readouterr().err
    assert Path("list.csv").read_text().count('"Flagged"') == 2
    assert run("new.csv -o list.csv --from old.csv --best recall --max-flagged 34% --top 1") == 0
    assert "take the place of the threshold, which would flag 2." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("new.csv -o list.csv", "--threshold"),
        ("new.csv -o list.csv --best f1", "--from"),
        ("new.csv -o list.csv --top many", "whole number"),
        ("new.csv -o list.txt --top 1", ".xlsx"),
        ("new.csv -o new.csv --top 1", "overwrite"),
        ("new.csv -o old.csv --from old.csv", "overwrite"),
        ("list.csv -o other.csv --from old.csv", "no column “score”"),
        ("new.csv -o list.csv --top 1 --score note", "needs a number"),
        ("new.csv -o list.csv --threshold 0.2 --review-threshold 0.8", "review"),
        ("new.csv --top 1", "-o"),
    ],
)
def test_a_refused_run_changes_no_file(line, said, capsys):
    Path("list.csv").write_text("id,decision,rank\n1,Flagged,1\n")
    before = {each: each.read_bytes() for each in Path().iterdir()}
    assert run(line) == 2
    assert said in capsys.readouterr().err
    assert {each: each.read_bytes() for each in Path().iterdir()} == before
