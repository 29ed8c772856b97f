"""A typed column gives the numbers and names that its CSV export gives."""

import datetime
import io
import subprocess
import sys
import warnings
from contextlib import nullcontext

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import cutline
from cutline.data.refusal import Refusal
from cutline.reading import arrays, from_arrays, read_predictions, table_from_frame
from cutline.reading.precision import widened
from cutline.settings import ReadingSettings
from tests.reading.support import (
    SCORES,
    TRUTH,
    assert_the_seven,
    read,
    scores_of,
    table,
    written,
)

FRAME = pd.DataFrame({"label": TRUTH, "score": SCORES})
DEFAULTS = ReadingSettings()


def as_workbook(frame):
    frame.to_excel(sink := io.BytesIO(), index=False)
    return sink.getvalue()


SOURCES = {
    "pandas": table_from_frame,
    "arrow": lambda frame: table_from_frame(pa.Table.from_pandas(frame)),
    "parquet": lambda frame: table(frame.to_parquet()),
    "polars": lambda frame: table_from_frame(pl.from_pandas(frame)),
    "csv": lambda frame: table(frame.to_csv(index=False)),
    "workbook": lambda frame: table(as_workbook(frame)),
}


def test_narrow_floats_become_the_numbers_that_numpy_prints():
    pick = np.random.default_rng(0)
    edges = np.r_[2.0 ** np.arange(-149, 128), 10.0 ** np.arange(-20, 20)].astype("f4")
    for values in (
        pick.integers(0, 2**32, 30_000, np.uint32).view("f4"),
        pick.random(30_000, "f4"),
        pick.normal(0, 30, (5000, 2)).round(3).astype("f4"),
        np.r_[edges, np.nextafter(edges, 0), np.nextafter(edges, np.inf), 0, -np.inf].astype("f4"),
        np.arange(2**16, dtype="u2").view("f2"),
    ):
        np.testing.assert_array_equal(widened(values), values.astype(str).astype(float))


@pytest.mark.parametrize("kind", ["float32", "float16"])
@pytest.mark.parametrize("source", ["pandas", "arrow", "parquet", "polars", "csv"])
def test_a_narrow_score_equals_the_threshold_that_it_is_printed_as(kind, source):
    if (kind, source) == ("float16", "polars") and not hasattr(pl, "Float16"):
        pytest.skip("This Polars turns them into float32 before Cutline sees them.")
    found = read_predictions(SOURCES[source](FRAME.astype(kind)), DEFAULTS)
    assert scores_of(found) == SCORES and found.about.classes == ("0", "1")


@pytest.mark.parametrize("kind", ["float32", "float16"])
def test_narrow_arrays_and_matrices_are_flagged_at_their_own_score(kind):
    scores = np.array(SCORES, kind)
    for given in (scores, list(scores), np.c_[1 - scores, scores]):
        assert cutline.evaluate(TRUTH, given, threshold=0.7).to_dict()["counts"]["tp"] == 2


def test_polars_types_that_arrow_lacks_are_read():
    long = pl.Series([2**100 + each for each in range(7)], dtype=pl.Int128)
    label = pl.Series(TRUTH, dtype=pl.Int128)
    frame = pl.DataFrame({"label": label, "score": SCORES, "id": long})
    source = table_from_frame(frame.with_columns(ids=pl.concat_list("id", "id")))
    assert_the_seven(read_predictions(source, DEFAULTS))
    assert source.text("id")[1].as_py() == str(2**100 + 1)
    assert_the_seven(from_arrays(label, SCORES, DEFAULTS))


@pytest.mark.parametrize("source", ["pandas", "parquet", "csv"])
@pytest.mark.parametrize(("step", "tied"), [(1, True), (4096, False)])
def test_long_integers_that_become_ties_are_refused(source, step, tied):
    frame = FRAME.assign(score=2**60 + step * np.arange(7))
    with pytest.raises(Refusal, match="count as tied") if tied else nullcontext():
        read_predictions(SOURCES[source](frame), ReadingSettings(score=("score",)))


DAYS = pd.to_datetime(["2020-01-01", "2020-02-01"])
NAMED = {
    "booleans": ([False, True], ["False", "True"]),
    "days": (DAYS, ["2020-01-01", "2020-02-01"]),
    "dates": (DAYS.date, ["2020-01-01", "2020-02-01"]),
    "times": (
        DAYS + datetime.timedelta(hours=9),
        ["2020-01-01 09:00:00", "2020-02-01 09:00:00"],
    ),
    "zoned": (
        DAYS.tz_localize("UTC"),
        ["2020-01-01 00:00:00+00:00", "2020-02-01 00:00:00+00:00"],
    ),
    "months": (DAYS.to_period("M"), ["2020-01", "2020-02"]),
}
NOT_HELD = {("months", "polars"), ("months", "workbook"), ("zoned", "workbook")}


@pytest.mark.parametrize(
    ("kind", "source"), [(k, s) for k in NAMED for s in SOURCES if (k, s) not in NOT_HELD]
)
def test_names_do_not_depend_on_the_source(kind, source):
    values, names = NAMED[kind]
    found = SOURCES[source](FRAME.assign(label=pd.Series(values)[TRUTH].reset_index(drop=True)))
    assert found.text("label").to_pylist() == [names[each] for each in TRUTH]
    about = read_predictions(found, ReadingSettings(label="label", positive=names[1])).about
    assert (about.classes, about.positive) == (tuple(names), names[1])


def test_months_in_parquet_are_named_where_pandas_was_never_loaded(tmp_path):
    FRAME.assign(month=pd.Period("2020-01")).to_parquet(path := tmp_path / "a.parquet")
    command = [sys.executable, "-m", "cutline", "evaluate", path, "--group", "month", "--json"]
    assert '"2020-01"' in subprocess.run(command, capture_output=True, text=True).stdout


@pytest.mark.parametrize("last", ["0", "?", "", "10", "é", None])
def test_labels_of_one_character_are_numbered_like_any_others(last):
    labels = ["1", "0", "y", "1", last]
    column = pa.chunked_array([pa.array(["skipped", *labels[:3]])[1:], [], labels[3:]])
    codes, texts = arrays.encode(column)
    assert [texts[each] for each in codes] == [each or "" for each in labels]
    assert texts[:3] == ["1", "0", "y"] and texts[-1] == ""


def test_a_prime_is_part_of_a_columns_name():
    assert_the_seven(read(written("label,score,score'", "{y},{q},{p}"), score=("score'",)))
    assert_the_seven(read(written("'label',score'", "{y},{p}"), label="label", score=("score",)))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("cells", ["inf,-inf,0", "inf,inf,inf", "-inf,-inf,-inf", "1e308,1e308,0"])
def test_infinite_logits_raise_no_numpy_warning(classes, cells):
    logits = np.random.default_rng(0).normal(0, 3, (30, classes))
    logits[0] = [float(each) for each in cells.split(",")[:classes]]
    truth = np.arange(30) % classes
    frame = pd.DataFrame(logits).add_prefix("logit_").assign(label=truth)
    with warnings.catch_warnings(action="error"):
        for data in ((frame,), (frame.assign(pred=truth),), (truth, logits)):
            assert cutline.evaluate(*data).to_dict()["input"]["rows"] >= 29
