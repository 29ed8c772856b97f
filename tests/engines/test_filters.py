"""A filter gives what pandas' own selection gives, in memory and in every engine."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import cutline

random, N = np.random.default_rng(3), 400
WHEN = pd.Series(pd.Timestamp("2026-01-01") + pd.to_timedelta(np.arange(N) * 7, "h"))
FRAME = pd.DataFrame(
    {
        "label": random.integers(0, 2, N),
        "score": random.random(N).round(1).astype(np.float32),
        "region": random.choice(["North", " north", "New  York", "east", None], N),
        "age": np.where(random.random(N) < 0.1, np.nan, random.integers(5, 80, N)),
        "paid": random.random(N) < 0.5,
        "when": WHEN,
        "zoned": WHEN.dt.tz_localize("UTC"),
        "day": WHEN.dt.date,
        "written": WHEN.dt.strftime("%d/%m/%Y"),
        "iso": WHEN.dt.strftime("%Y-%m-%dT%H:%M:%SZ"),
        "unix": (WHEN - pd.Timestamp(0)) // pd.Timedelta("1s"),
    }
)
REGION = FRAME.region.str.strip().str.lower()
MARCH = WHEN.dt.month == 3
FILTERS = [
    (["Region = NORTH", "region='new york'", "age>=35"], REGION.str[0].eq("n") & (FRAME.age >= 35)),
    (
        ["region!=east", "score<=0.7", "paid=true"],
        ~REGION.eq("east") & (FRAME.score < 0.75) & FRAME.paid,
    ),
    (["region=", "age!=", "age!=9.0"], REGION.isna() & FRAME.age.notna() & (FRAME.age != 9)),
    (["when>2026-02-28", "day<=31 March 2026", "zoned!=2026-03-09"], MARCH & (WHEN.dt.day != 9)),
    (["unix=2026-03", "iso>=2026-03-02 14:00"], MARCH & (WHEN >= "2026-03-02 14:00")),
    (["written<02/03/2026"], WHEN < "2026-03-02"),
]


def check(data, filters):
    for where, kept in filters:
        found = cutline.evaluate(data, where=where, label="label", score="score").to_dict()
        wanted = cutline.evaluate(FRAME.label[kept], FRAME.score[kept]).to_dict()
        assert found["counts"] == wanted["counts"], where
        assert (found["input"]["rows_filtered"], found["input"]["rows_skipped"]) == (
            N - kept.sum(),
            0,
        )


def test_in_memory(tmp_path):
    FRAME.to_csv(path := tmp_path / "rows.csv", index=False)
    check(FRAME, FILTERS)
    check(path, FILTERS)


def test_in_an_engine(held, monkeypatch):
    data, _ = held(pa.Table.from_pandas(FRAME))
    # Only files and Polars keep a column's zone.
    has_zones = not hasattr(data, "sparkSession") and not hasattr(data, "sql_query")
    filters = [
        ([each if has_zones else each.replace("zoned", "when") for each in where], kept)
        for where, kept in FILTERS
    ]
    if hasattr(data, "sparkSession"):
        # Each of Spark's queries takes seconds, so it gets only words, numbers and typed dates.
        check(data, [filters[0], filters[3]])
        return
    check(data, filters)
    with pytest.raises(ValueError, match=r"west.*“east”"):
        cutline.evaluate(data, where="region=west")
    monkeypatch.setattr("cutline.engines.narrowing.MOST_LISTED", 3)
    check(data, filters[:-1])
    with pytest.raises(ValueError, match="dates written as"):
        cutline.evaluate(data, where=FILTERS[-1][0])


def test_blank_rows_are_not_counted_as_filtered(held):
    rows = {"label": [1, 0, None, 1, 0], "p": [0.9, 0.1, None, 0.2, 0.3]}
    for data in held(pa.table(rows | {"site": ["a", "a", None, None, "b"]})):
        found = cutline.evaluate(data, where="site=a").to_dict()["input"]
        assert (found["rows"], found["rows_filtered"], found["rows_skipped"]) == (2, 2, 0)


def test_ratings_are_ranked_and_stacked_models_are_refused_by_name(held):
    risk = np.take(["low", "medium", "high"], FRAME.label + FRAME.paid)
    data, loaded = held(pa.table({"label": FRAME.label, "risk": risk}))
    found, wanted = (cutline.evaluate(each, threshold="high").to_dict() for each in (data, loaded))
    assert (found["counts"], found["threshold"]) == (wanted["counts"], 3)
    models = pd.concat([FRAME[["label", "score"]].assign(model=each) for each in "ab"])
    data, _ = held(pa.Table.from_pandas(models, preserve_index=False))
    with pytest.raises(ValueError, match="model_column="):
        cutline.evaluate(data)
    assert cutline.evaluate(data, where="model=a").to_dict()["input"]["rows"] == N
