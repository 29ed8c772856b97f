"""Amounts as people save them, and tuning on some dates to confirm on others."""

import pandas as pd
import polars as pl
import pytest

import cutline
from cutline.data.refusal import Refusal
from cutline.features.groups.controls import group_by
from cutline.features.groups.measure import by_group
from cutline.features.over_time import actions as periods
from cutline.session import Session
from cutline.session.data import sample_data
from cutline.session.samples import SAMPLES

ROWS = {"label": [1, 1, 1, 1, 0, 0], "score": [0.9, 0.8, 0.7, 0.2, 0.6, 0.1]}


def notes(result):
    return " ".join(result["input"]["notes"])


def test_amounts_are_read_as_a_spreadsheet_shows_them_and_change_no_count():
    amount = ["$1,200.50", "($40.00)", None, "-$7", "$ 3", "5-"]
    result = cutline.evaluate(pd.DataFrame(ROWS | {"sum": amount}), amount="sum").to_dict()
    assert result["counts"] == {"tp": 3, "fp": 1, "fn": 1, "tn": 1}
    assert result["amounts"] == {"tp": 1240.5, "fp": 3, "fn": 7, "tn": 5}
    assert "no readable amount in 1 row" in notes(result)
    assert "negative in 3 rows" in notes(result)


@pytest.mark.parametrize("written", ["EUR {}", "{}EUR", "US${}", "{} kr", "R$ {}", "CHF {}.00"])
def test_a_currency_is_read_in_any_usual_spelling_and_a_second_one_is_refused(written):
    amount = [written.format(each) for each in (1, 2, 4, 8, 16, 32)]
    result = cutline.evaluate(pd.DataFrame(ROWS | {"sum": amount}), amount="sum").to_dict()
    assert result["amounts"] == {"tp": 7, "fp": 16, "fn": 8, "tn": 32}
    with pytest.raises(ValueError, match="cannot be added up"):
        cutline.evaluate(pd.DataFrame(ROWS | {"sum": [*amount[:-1], "¥32"]}), amount="sum")


def test_the_amounts_own_sign_is_used_unless_another_is_given():
    table = pd.DataFrame(ROWS | {"sum": [f"£{each}" for each in (1, 2, 4, 8, 16, 32)]})
    assert "catches £7 of" in str(cutline.evaluate(table, amount="sum"))
    assert "catches €7 of" in str(cutline.evaluate(table, amount="sum", currency="€"))


def test_a_daily_limit_counts_a_weight_as_so_many_cases():
    rows = pd.read_csv(SAMPLES["payments"].path)[::5]
    rows["w"] = 1 + rows.index % 4
    found = cutline.evaluate(rows, weight="w", date="date", best="recall", max_per_day=10).to_dict()
    flagged = rows.w * (rows.fraud_probability >= found["threshold"])
    assert 0.02 < (flagged.groupby(rows.date.str[:10]).sum() > 10).mean() <= 0.05


@pytest.mark.parametrize("most_rows", [2, 100])
def test_an_engine_treats_missing_and_negative_amounts_alike(most_rows, monkeypatch):
    monkeypatch.setattr("cutline.engines.counting.MOST_DISTINCT_ROWS", most_rows)
    frame = pl.LazyFrame(ROWS | {"sum": [10.0, -40.0, None, -7.0, float("nan"), 0.0]})
    result = cutline.evaluate(frame, amount="sum").to_dict()
    assert result["amounts"] == {"tp": 50, "fp": 0, "fn": 7, "tn": 0}
    assert "no readable amount in 2 rows" in notes(result)
    assert "negative in 2 rows" in notes(result)


@pytest.mark.parametrize(("name", "is_money"), [("order_amount", True), ("weight", False)])
def test_a_weight_that_looks_like_money_gets_a_note(name, is_money):
    result = cutline.evaluate(pd.DataFrame(ROWS | {name: [5, 1, 2, 9, 3, 4]}), weight=name)
    assert (f"--amount {name}" in notes(result.to_dict())) == is_money


def test_a_split_by_date_is_the_split_by_a_column_that_says_the_same():
    rows = pd.read_csv(SAMPLES["payments"].path)[::10]
    rows["half"] = (rows.date < "2025-07-01").map({True: "first", False: "second"})
    dated, named = (
        cutline.evaluate(rows, best="f1", split=column, tune_on=value).to_dict()
        for column, value in (("date", "before 2025-07-01"), ("half", "first"))
    )
    assert (dated["threshold"], dated["counts"]) == (named["threshold"], named["counts"])
    with pytest.raises(Refusal, match="no labelled row before 2024-01-01"):
        cutline.evaluate(rows, best="f1", split="date", tune_on="before 2024-01-01")


def test_a_column_without_dates_is_refused_before_the_session_changes():
    session = Session(sample_data(SAMPLES["payments"]))
    assert not session.change(date="channel")
    assert "does not hold dates" in session.message
    assert session.settings.date == "date"


def test_grouping_by_dates_in_the_app_gives_periods():
    session = Session(sample_data(SAMPLES["payments"]))
    group_by(session, "date")
    assert list(by_group(session.analysis)) == [f"2025-{month:02}" for month in range(1, 13)]


def test_tuning_on_recent_rows_starts_at_the_change():
    session = Session(sample_data(SAMPLES["payments"]))
    periods.tune_on_recent(session)
    assert session.settings.where == ("date>=2025-08-01",)
    assert session.analysis.rule.goal.metric.id == "cost"


def test_a_second_period_replaces_the_first_and_a_tuned_threshold_stays():
    session = Session(sample_data(SAMPLES["payments"]))
    session.change(best="f1")
    tuned = session.analysis.threshold
    for name in ("2025-Q1", "2025-02"):
        periods.show_period(session, name)
    assert (session.settings.where, session.message) == (("date=2025-02",), None)
    assert session.analysis.threshold == tuned
