"""Every engine against the in-memory reader, on simulated data."""

import re

import numpy as np
import polars as pl
import pyarrow as pa
import pytest

import cutline

ROWS = 1200
random = np.random.default_rng(0)
TRUTH = random.random(ROWS) < 0.3
SCORE = 1 / (1 + np.exp(-(random.normal(size=ROWS) + 1.5 * TRUTH - 1)))
COARSE = SCORE.round(2)
OTHER = (SCORE + random.random(ROWS)).round(1) / 2
WEIGHT = random.exponential(size=ROWS) * (random.random(ROWS) > 0.1)
ANIMALS = np.array(["cat", "dog", "fox"])
KIND = random.integers(3, size=ROWS)
SHARES = random.dirichlet([1, 1, 1], ROWS)


def spoilt(values, *faults, every=37):
    cells = list(values.tolist() if hasattr(values, "tolist") else values)
    for at, row in enumerate(range(5, ROWS, every)):
        cells[row] = faults[at % len(faults)]
    return cells


SPELT = [random.choice(["yes", "Yes ", "Y"] if each else ["no", "NO"]).item() for each in TRUTH]
GAPS = (None, np.nan, np.inf, -np.inf)
CASES = {
    "spellings, gaps and blank rows": (
        {"label": spoilt(SPELT, None, "NA", "", every=53), "score": spoilt(SCORE, *GAPS)},
        {"best": "f1"},
    ),
    "missing as negative": (
        {"label": spoilt(TRUTH * 1.0, None, np.nan, every=11), "score": spoilt(COARSE, None)},
        {"missing_as_negative": True},
    ),
    "the rarer class, by count": (
        {"label": np.where(TRUTH, "a", "b"), "score": COARSE, "n": np.where(TRUTH, 9, 1)},
        {"count": "n", "lower_is_positive": True},
    ),
    "weights, counts and groups": (
        {
            "label": TRUTH,
            "score": COARSE,
            "w": spoilt(WEIGHT, None),
            "n": KIND,
            "region": spoilt(ANIMALS[KIND[::-1]], None),
        },
        {"weight": "w", "count": "n", "group": "region", "threshold": 0.29},
    ),
    "models with awkward names": (
        {"the.truth": TRUTH * 1, "a `b`": spoilt(COARSE, None), "^c.*$": OTHER.astype("f4")},
        {"label": "the.truth", "score": ["a `b`", "^c.*$"]},
    ),
    "predicted labels": (
        {"actual": SPELT, "predicted": spoilt(np.where(SCORE > 0.5, "yes", "no"), None)},
        {},
    ),
    "confidence": (
        {
            "actual": TRUTH * 1,
            "predicted": (SCORE > 0.5) * 1,
            "confidence": 0.5 + abs(COARSE - 0.5),
        },
        {},
    ),
    "a code for no score": ({"label": TRUTH, "score": spoilt(COARSE, -999.0)}, {}),
    "decimal commas and laboratory values": (
        {"label": TRUTH, "score": spoilt([f"{x}".replace(".", ",") for x in COARSE], "<0,01", "?")},
        {},
    ),
    "many classes": (
        {"label": ANIMALS[KIND]} | {f"prob_{a}": SHARES[:, at] for at, a in enumerate(ANIMALS)},
        {},
    ),
    "vectors": (
        {"label": TRUTH * 1, "probability": np.column_stack([1 - COARSE, COARSE]).tolist()},
        {},
    ),
}


def flat(value, path=""):
    if isinstance(value, dict | list):
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        return {k: v for key, each in pairs for k, v in flat(each, f"{path}/{key}").items()}
    return {path: value}


def near(value, rel):
    if isinstance(value, dict):
        return {key: near(each, rel) for key, each in value.items()}
    return pytest.approx(value, rel=rel) if isinstance(value, float) else value


def outcome(data, **options):
    result = cutline.evaluate(data, **options).to_dict()
    # An engine knows no line numbers, nor how many values a repair touched.
    unknown = r" The first is line.*|\d+ (?=values past)"
    result["input"]["notes"] = sorted(re.sub(unknown, "", n) for n in result["input"]["notes"])
    return flat(result)


@pytest.mark.parametrize("case", CASES)
def test_engine_gives_the_in_memory_result(held, case):
    columns, options = CASES[case]
    counted, loaded = held(pa.table(columns))
    assert outcome(counted, **options) == near(outcome(loaded, **options), rel=1e-9)


def test_eager_polars_gives_the_in_memory_result():
    table = pa.table(CASES["spellings, gaps and blank rows"][0])
    assert outcome(pl.from_arrow(table)) == outcome(table)


def test_weights_summed_in_the_engine_give_the_same_intervals(held, as_if_large):
    columns, options = CASES["weights, counts and groups"]
    counted, loaded = held(pa.table(columns | {"score": SCORE.round(1)}))
    assert outcome(counted, **options) == near(outcome(loaded, **options), rel=1e-7)


@pytest.mark.parametrize("weight", [None, "w"])
def test_models_counted_one_by_one_lose_only_the_paired_test(held, as_if_large, weight):
    models = {"a": spoilt(COARSE, None), "b": spoilt(random.random(ROWS).round(2), np.inf, every=9)}
    counted, loaded = held(pa.table({"label": TRUTH, "w": WEIGHT} | models))
    found, wanted = (outcome(each, score=["a", "b"], weight=weight) for each in (counted, loaded))
    assert "needs the rows" in found["/comparisons/0/reason"]
    assert found["/input/weight"] == weight
    same = [key for key in wanted if "comparisons" not in key or "auc_difference" in key]
    assert [found[key] for key in same] == [near(wanted[key], rel=1e-9) for key in same]


def test_spark_ml_vectors_are_read(spark):
    from pyspark.ml.functions import array_to_vector

    table = pa.table(CASES["vectors"][0])
    frame = spark.createDataFrame(table).withColumn("probability", array_to_vector("probability"))
    assert outcome(frame) == near(outcome(table), rel=1e-9)


@pytest.mark.parametrize(
    ("columns", "options", "remedy"),
    [
        ({"score": spoilt(SCORE.astype(str), "<0.01")}, {}, "must hold plain numbers"),
        ({"predicted": KIND % 2, "confidence": 0.5 + SCORE / 2}, {}, "1 minus the confidence"),
        ({"logit_0": -9 * SCORE, "logit_1": 9 * SCORE}, {}, "not logits"),
        ({"score": SCORE, "income": WEIGHT}, {"group": "income"}, "bands first"),
        ({"score": SCORE, "w": spoilt(WEIGHT, -2.0)}, {"weight": "w"}, "negative weight. A"),
        ({"score": SCORE, "n": spoilt(KIND * 1.0, 0.5)}, {"count": "n"}, "fractional count"),
    ],
)
@pytest.mark.parametrize("held", ["duckdb", "polars"], indirect=True)
def test_what_cannot_be_done_the_same_is_refused(held, as_if_large, columns, options, remedy):
    counted, _ = held(pa.table({"actual": TRUTH * 1} | columns))
    with pytest.raises(ValueError, match=remedy):
        cutline.evaluate(counted, **options)


@pytest.mark.parametrize("threshold", [0.7, 0.29, 0.123456, 0.69999999, 0.70000001])
@pytest.mark.parametrize("size", ["kept whole", "one model at a time", "rounded"])
@pytest.mark.parametrize("held", ["duckdb", "polars"], indirect=True)
def test_a_float32_score_is_the_decimal_that_it_prints_as(held, request, size, threshold):
    scores = np.array(spoilt(SCORE if size == "rounded" else COARSE, 0.7, 0.29, 0.123456, every=9))
    printed = np.array([float(str(each)) for each in scores.astype("f4")])
    if size != "kept whole":
        request.getfixturevalue("as_if_large")
    counted, _ = held(pa.table({"label": TRUTH, "score": scores.astype("f4"), "w": 1 + WEIGHT}))
    for lower, flagged in ((False, printed >= threshold), (True, printed <= threshold)):
        found = outcome(counted, threshold=threshold, lower_is_positive=lower, weight="w")
        assert found["/counts/tp"] == pytest.approx((1 + WEIGHT) @ (flagged & TRUTH))
        assert found["/counts/fp"] == pytest.approx((1 + WEIGHT) @ (flagged & ~TRUTH))


@pytest.mark.parametrize("kind", ["bool", "date32", "timestamp[us]"])
@pytest.mark.parametrize("held", ["duckdb", "polars", "parquet"], indirect=True)
def test_typed_values_have_the_same_names_as_in_memory(held, kind):
    days = np.datetime64("2026-03-01") + KIND
    group = pa.array(KIND > 0 if kind == "bool" else days).cast(kind)
    counted, loaded = held(pa.table({"label": TRUTH, "score": COARSE, "day": group}))
    found = outcome(counted, group="day")
    assert found == near(outcome(loaded, group="day"), rel=1e-9)
    assert found["/input/positive"] == "True"
    assert f"/groups/{'True' if kind == 'bool' else '2026-03-01'}/counts/tp" in found


MOMENTS = np.datetime64("2026-01-01T00:00:00") + np.arange(ROWS) * 9001
WRITTEN = {
    "typed": MOMENTS,
    "iso": spoilt([f"{each}+02:00" for each in MOMENTS], None, "soon"),
    "day first": [f"{each:%d/%m/%Y %I:%M %p}" for each in MOMENTS.tolist()],
    "unix": MOMENTS.astype(int),
    "excel": MOMENTS.astype(int) / 86_400 + 25_569,
}


@pytest.mark.parametrize("written", WRITTEN)
def test_periods_and_a_daily_limit_are_as_in_memory(held, written):
    label = [None if row > 1050 else int(each) for row, each in enumerate(TRUTH)]
    table = {"label": label, "score": COARSE, "paid": WRITTEN[written], "sum": WEIGHT.round(2)}
    counted, loaded = held(pa.table(table))
    options = {"date": "paid", "period": "month", "amount": "sum", "max_per_day": 3}
    found = outcome(counted, **options)
    wanted = outcome(loaded, **options)
    # Sums of money added in another order can shift the random draws behind this one interval.
    for key in [each for each in wanted if "/intervals/amount_recall" in each]:
        assert found.pop(key) == pytest.approx(wanted.pop(key), rel=1e-3)
    assert found == near(wanted, rel=1e-9)
    assert found["/periods/2026-04/pending"] > 0


@pytest.mark.parametrize(
    "options",
    [
        {"group": "kind", "cross": "half"},
        {"split": "half", "tune_on": "a", "best": "f1"},
        {"folds": "kind", "best": "f1"},
        {"date": "paid"},
    ],
    ids=lambda options: "-".join(options),
)
@pytest.mark.parametrize("held", ["duckdb", "polars"], indirect=True)
def test_every_way_to_divide_the_rows_is_as_in_memory(held, options, monkeypatch):
    table = {"label": TRUTH, "score": COARSE, "w": WEIGHT, "kind": ANIMALS[KIND]}
    table |= {"half": np.where(np.arange(ROWS) % 2, "a", "b")}
    counted, loaded = held(pa.table(table | ({"paid": MOMENTS} if "date" in options else {})))
    expected = near(outcome(loaded, **options), rel=1e-9)
    assert outcome(counted, **options) == expected
    # The same once the scores have to be rounded, which keeps two decimal places whole.
    monkeypatch.setattr("cutline.engines.counting.MOST_DISTINCT_ROWS", 50)
    found = outcome(counted, **options)
    counts = [key for key in expected if "/counts/" in key]
    assert [found[key] for key in counts] == [expected[key] for key in counts]


def test_a_blank_row_among_many_columns_is_no_row():
    columns = {f"x{at}": [1, 2, 3, None] for at in range(1100)}
    frame = pl.LazyFrame({"label": [1, 0, 1, None], "score": [0.9, 0.2, 0.4, None]} | columns)
    found = outcome(frame)
    assert (found["/input/rows"], found["/input/rows_skipped"]) == (3, 0)
