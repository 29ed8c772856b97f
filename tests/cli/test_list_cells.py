"""Ids, dates and scores come out of every list and export as they went in."""

import csv
import io
import json
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import cutline
from cutline.cli.commands import main
from cutline.render.case_list import case_frame
from cutline.render.rows import rows_csv

SCORES, TRUTH = [0.9, 0.7, 0.4, 0.2], [1, 0, 1, 0]
DOUBLES = [9007199254740901, 123456789012345, None, 12000000000]
INTEGERS = [2**63 - 1, 2**53 + 1, None, 7]
TEXTS = ["007", "12345678901234567890123", None, "1E5"]


def write(name, ids, kind):
    table = pa.table({"id": pa.array(ids, kind), "score": SCORES, "truth": TRUTH})
    rows = table.to_pylist()
    if name.endswith("parquet"):
        pq.write_table(table, name)
    elif name.endswith("xlsx"):
        book = openpyxl.Workbook()
        for row in (table.column_names, *(list(each.values()) for each in rows)):
            book.active.append(row)
        book.save(name)
    elif name.endswith("csv"):
        lines = [f"{each['id'] or ''},{each['score']},{each['truth']}" for each in rows]
        Path(name).write_text("\n".join(["id,score,truth", *lines]))
    else:
        lines = map(json.dumps, rows if name.endswith("jsonl") else [rows])
        Path(name).write_text("\n".join(lines))


def spelled(values):
    return [None if pd.isna(each) or each == "" else str(each) for each in values]


def csv_ids(data):
    return spelled(row["id"] for row in csv.DictReader(io.StringIO(data.decode())))


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("ending", "ids", "kind"),
    [
        *((each, DOUBLES, pa.float64()) for each in ("parquet", "xlsx", "json", "jsonl")),
        *((each, INTEGERS, pa.int64()) for each in ("parquet", "csv", "json", "jsonl")),
        *((each, TEXTS, pa.string()) for each in ("parquet", "csv", "xlsx", "jsonl")),
        ("parquet", [2**64 - 1, 2**53 + 1, None, 7], pa.uint64()),
        ("parquet", [Decimal(10**22 + 1), Decimal(5), None, Decimal(7)], pa.decimal128(38, 0)),
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.sweep
def test_an_id_keeps_every_digit(ending, ids, kind):
    write(name := f"in.{ending}", ids, kind)
    for each in ("csv", "xlsx", "parquet"):
        assert main(["apply", name, "--score", "score", "--top", "1", "-o", f"list.{each}"]) == 0
    result = cutline.evaluate(name, label="truth", score="score")
    stored = pq.read_table("list.parquet")["id"].to_pylist()
    found = {
        "csv": csv_ids(Path("list.csv").read_bytes()),
        "xlsx": spelled(c.value for c in openpyxl.load_workbook("list.xlsx").active["A"][1:]),
        "parquet": spelled(int(each) if isinstance(each, float) else each for each in stored),
        "frame": spelled(result.apply(name)["id"]),
        "rows": csv_ids(rows_csv(result._analysis)),
        "on screen": spelled(case_frame(result._analysis, np.arange(4))["id"]),
    }
    assert found == dict.fromkeys(found, spelled(ids))


def test_a_data_frames_long_ids_keep_their_digits_beside_a_gap():
    frame = pd.DataFrame({"id": pd.array(INTEGERS, "Int64"), "score": SCORES, "truth": TRUTH})
    assert csv_ids(rows_csv(cutline.evaluate(frame)._analysis)) == spelled(INTEGERS)


def test_an_id_held_as_a_double_joins_to_the_same_id_as_text():
    ids = [123456789012345 + each for each in range(4)]
    scores = pd.DataFrame({"id": np.array(ids, float), "score": SCORES})
    labels = pd.DataFrame({"id": list(map(str, ids)), "truth": TRUTH})
    assert cutline.evaluate(scores, labels_file=labels, id="id").to_dict()["input"]["rows"] == 4


def test_a_workbook_gets_real_dates_and_scores_without_noise():
    noon, day = datetime(2026, 3, 14, 12, 30), datetime(2026, 3, 14)
    columns = {
        "score": (pa.array([0.7, 0.1], pa.float32()), 0.7),
        "iso": (["2026-03-14", None], day),
        "iso time": (["2026-03-14T12:30:00", "2026-03-15"], noon),
        "local": (["14/03/2026", "01/04/2026"], day),
        "stamp": (pa.array([noon, day], pa.timestamp("ns")), noon),
        "zoned": (pa.array([noon, day], pa.timestamp("s", "+02:00")), noon.replace(hour=14)),
        "price": ([Decimal("1.50"), Decimal("2.25")], 1.5),
        "either way": (["03/04/2026", "05/06/2026"], "03/04/2026"),
        "sort code": (["10-11-12", "20-01-02"], "10-11-12"),
        "part": (["2026-03-14", "2026-13-40"], "2026-03-14"),
        "early": (["2026-03-14", "1850-01-01"], "2026-03-14"),
    }
    pq.write_table(pa.table({name: cells for name, (cells, _) in columns.items()}), "in.parquet")
    assert main(["apply", "in.parquet", "--score", "score", "--top", "1", "-o", "list.xlsx"]) == 0
    first = [each.value for each in openpyxl.load_workbook("list.xlsx").active[2]]
    assert first[:-2] == [wanted for _, wanted in columns.values()]
