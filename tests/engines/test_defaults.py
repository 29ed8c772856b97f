"""An engine acts on what a table shows, as the reader does."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import cutline
from cutline.data.refusal import Refusal

ROWS = 6000
RANDOM = np.random.default_rng(9)
TRUTH = (RANDOM.random(ROWS) < 0.3).astype(int)
LOGIT = 1.5 * TRUTH - 1 + RANDOM.normal(size=ROWS)
SCORE = 1 / (1 + np.exp(-LOGIT))
EVERY = np.arange(ROWS)


def both(held, columns, **options):
    held = held(pa.table({"label": TRUTH} | columns))
    return (cutline.evaluate(each, **options).to_dict() for each in held)


def test_roles_are_detected(held):
    columns = {"score": SCORE, "sample_weight": 1 + EVERY % 3, "case_id": EVERY // 2}
    counted, loaded = both(held, columns)
    assert (counted["input"]["weight"], counted["input"]["cluster"]) == ("sample_weight", "case_id")
    assert counted["intervals"]["recall"] == pytest.approx(loaded["intervals"]["recall"])


@pytest.mark.parametrize(
    ("columns", "skipped"),
    [
        ({"score": np.select([EVERY % 50 == 0, EVERY % 50 == 1], [-np.inf, np.inf], LOGIT)}, 0),
        ({"p_not_fraud": np.where(EVERY % 50, 1 - SCORE, -999), "id": EVERY}, ROWS / 50),
    ],
)
def test_special_scores_survive_rounding(held, as_if_large, columns, skipped):
    counted, loaded = both(held, columns, threshold=0.4)
    assert (counted["counts"], counted["input"]["rows_skipped"]) == (loaded["counts"], skipped)
    assert counted["metrics"]["roc_auc"] == pytest.approx(loaded["metrics"]["roc_auc"], abs=1e-3)
    assert counted["metrics"]["roc_auc"] > 0.8


@pytest.mark.parametrize("held", ["duckdb", "polars"], indirect=True)
def test_a_code_is_a_gap_beside_another_model_too(held, as_if_large):
    columns = {"old": SCORE, "new": np.where(EVERY % 50, SCORE**2, -999)}
    counted, loaded = both(held, columns, score=["old", "new"], threshold=0.4)
    assert counted["counts"] == loaded["counts"]


def test_one_row_in_another_currency_is_refused(held):
    columns = {"score": SCORE, "amount": EVERY, "currency": np.where(EVERY == 17, "JPY", "USD")}
    for each in held(pa.table({"label": TRUTH} | columns)):
        with pytest.raises(Refusal, match="several currencies"):
            cutline.evaluate(each, amount="amount")


def times(zone):
    moments = pd.date_range("2025-02-20", periods=ROWS, freq="11min", tz="UTC")
    return pa.array(moments).cast(pa.timestamp("us", zone))


@pytest.mark.parametrize("held", ["polars", "parquet"], indirect=True)
@pytest.mark.parametrize("zone", ["America/Los_Angeles", "+09:00", "UTC"])
def test_a_time_falls_on_its_day_in_the_columns_zone(held, zone):
    options = {"date": "time", "period": "month", "where": "time<2025-04-02"}
    counted, _ = both(held, {"score": SCORE, "time": times(zone)}, **options)
    local = times(zone).to_pandas().dt.strftime("%Y-%m-%d")
    expected = local[local < "2025-04-02"].str[:7].value_counts().to_dict()
    assert {n: sum(p["counts"].values()) for n, p in counted["periods"].items()} == expected


@pytest.mark.parametrize("held", ["duckdb", "spark"], indirect=True)
def test_an_engine_that_cannot_see_the_zone_asks_for_dates(held):
    data, _ = held(pa.table({"label": TRUTH, "score": SCORE, "time": times("Asia/Tokyo")}))
    assert cutline.evaluate(data).to_dict()["input"]["rows"] == ROWS
    for options in ({"date": "time"}, {"where": "time>=2025-03-01"}):
        with pytest.raises(Refusal, match="column of dates"):
            cutline.evaluate(data, **options)


def test_an_unknown_zone_does_not_stop_a_folder(tmp_path):
    table = pa.table({"label": TRUTH, "score": SCORE, "time": times("Moon/Tycho")})
    parquet.write_table(table, tmp_path / "a.parquet")
    assert cutline.evaluate(tmp_path).to_dict()["input"]["rows"] == ROWS
    with pytest.raises(Refusal, match="Moon/Tycho"):
        cutline.evaluate(tmp_path, date="time")
