"""The shape, the place and the cost of a change over time, on simulated payments."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.core import Analysis
from cutline.core.pooling import pooled
from cutline.render.brief import brief_html
from cutline.render.privacy import without_rows
from cutline.wording.over_time import finding

SIZE = 9000


def payments(is_broken, seed=0):
    """A broken row's score is low, so false alarms fall with catches."""
    random = np.random.default_rng(seed)
    day = pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(0, 365, SIZE), "D")
    channels = ["kiosk", "shop", "web", "phone", "post"]
    table = pd.DataFrame(
        {
            "date": day.astype(str),
            "channel": random.choice(channels, SIZE, p=[0.08, 0.4, 0.22, 0.2, 0.1]),
            "country": random.choice(["DE", "FR"], SIZE),
            "amount": random.integers(5, 500, SIZE),
            "label": (random.random(SIZE) < 0.25).astype(int),
        }
    )
    score = 1 / (1 + np.exp(1.2 - random.normal(1.9 * table.label)))
    broken = is_broken(table.assign(month=day.month, luck=random.random(SIZE)))
    return table.assign(score=np.where(broken, score / 4, score).round(3))


def kiosk(t):
    return (t.channel == "kiosk") & (t.month >= 7)


def outage(t):
    return t.month.isin([5, 6])


def change(table, **options):
    return cutline.evaluate(table, label="label", score="score", **options).to_dict()["change"]


@pytest.mark.parametrize(
    ("is_broken", "since", "until", "where"),
    [
        (kiosk, "2025-07", None, ["channel=kiosk"]),
        (lambda t: (t.channel == "shop") & (t.month >= 7), "2025-07", None, ["channel=shop"]),
        (lambda t: (t.month >= 7) & (t.luck < 0.5), "2025-07", None, []),
        (outage, "2025-05", "2025-06", []),
        (lambda t: outage(t) & (t.channel == "web"), "2025-05", "2025-06", ["channel=web"]),
        (lambda t: outage(t) | ((t.month >= 10) & (t.luck < 0.4)), "2025-10", None, []),
        (lambda t: outage(t) | (t.month == 10), "2025-05", "2025-06", []),
        (
            lambda t: t.channel.isin(["web", "post"]) & (t.month >= 7),
            "2025-07",
            None,
            ["channel=web", "channel=post"],
        ),
        (
            lambda t: (t.channel == "shop") & (t.country == "FR") & (t.month >= 7),
            "2025-07",
            None,
            ["channel=shop", "country=FR"],
        ),
    ],
)
@pytest.mark.sweep
def test_a_fall_has_its_dates_and_its_group_and_the_filter_gives_its_rate(
    is_broken, since, until, where
):
    found = change(table := payments(is_broken))
    assert (found["metric"], found["since"], found["until"]) == ("recall", since, until)
    assert sorted(found["where"]) == sorted(where) and not found["gradual"]
    dates = [f"date>={since}", f"date<={until or '2025-12'}"]
    again = cutline.evaluate(table, where=[*found["where"], *dates]).to_dict()
    assert found["after"] == pytest.approx(again["metrics"]["recall"])


def test_a_group_that_was_always_weak_or_that_restates_the_date_is_not_blamed():
    assert change(payments(lambda t: t.channel == "kiosk")) is None
    table = payments(lambda t: (t.month >= 8) & (t.luck < 0.5))
    found = change(table.assign(quarter=pd.to_datetime(table.date).dt.quarter.map("Q{}".format)))
    assert (found["since"], found["where"]) == ("2025-08", [])


def test_a_gradual_decline_is_dated_from_its_start():
    table = payments(lambda t: t.luck < (t.month - 3) / 12)
    found = change(table)
    assert found["gradual"] and found["since"] in ("2025-03", "2025-04", "2025-05")
    assert "fell gradually" in str(cutline.evaluate(table))


@pytest.mark.sweep
def test_days_give_the_cost_that_months_do():
    by_day, by_month = (change(payments(kiosk), period=each) for each in ("day", "month"))
    assert by_day["until"] is None
    assert by_day["extra_mistakes"] == pytest.approx(by_month["extra_mistakes"], rel=0.05)


def test_each_label_has_its_own_fall_and_no_score_is_a_group():
    table = payments(kiosk).rename(columns={"label": "spam", "score": "spam_score"})
    table = table.assign(rude=table.spam, rude_score=payments(outage).score)
    found = {n: each["change"] for n, each in cutline.evaluate(table).to_dict()["labels"].items()}
    assert (found["spam"]["where"], found["spam"]["until"]) == (["channel=kiosk"], None)
    assert (found["rude"]["where"], found["rude"]["until"]) == ([], "2025-06")


def test_a_lasting_rise_is_no_outage():
    table = payments(lambda t: (t.month < 6) & (t.label == 1) & (t.luck < 0.5))
    found = change(table)
    assert (found["since"], found["until"]) == ("2025-06", None)
    assert found["after"] > found["before"]


@pytest.mark.parametrize(("is_broken", "start"), [(outage, None), (kiosk, "2025-07")])
def test_only_a_fall_that_goes_on_narrows_limits_and_the_forecast(is_broken, start):
    table = payments(is_broken)
    analysis = cutline.evaluate(table, threshold=0.5, min_recall=0.5, confidence=0.95)._analysis
    assert (analysis.fall and analysis.fall.period) == start
    assert analysis.outlook.tally.total == (table.date >= (start or "")).sum()


def test_the_cost_is_what_was_missed_beyond_the_earlier_rate():
    table = payments(kiosk)
    assert "use --amount amount" in " ".join(cutline.evaluate(table).to_dict()["input"]["notes"])
    found = change(table, amount="amount")
    own = table[(table.channel == "kiosk") & (table.label == 1)].assign(one=1)
    before, after = (rows for _, rows in own.groupby(own.date >= "2025-07"))
    for key, column in (("extra_mistakes", "one"), ("extra_amount", "amount")):
        rate = before[column][before.score < 0.5].sum() / before[column].sum()
        missed = after[column][after.score < 0.5].sum()
        assert found[key] == pytest.approx(missed - rate * after[column].sum())


@pytest.mark.parametrize("asked", [{}, {"group": "channel"}, {"weak_spots": True}])
@pytest.mark.sweep
def test_hidden_rows_give_the_same_finding_and_name_only_what_the_owner_asked_for(asked):
    result = cutline.evaluate(payments(kiosk), **asked)
    said, dataset, settings = finding(result._analysis).text, result._dataset, result._settings
    assert said.startswith("Where channel is kiosk, catching fell")
    assert said in " ".join(str(result).split()) and said in result.to_dict()["input"]["notes"]
    shown = said if asked else said.replace("kiosk", "one value (hidden here)")
    brief = brief_html(dataset, settings)
    assert shown in brief and ("kiosk" in brief) == bool(asked)
    hidden = pooled(without_rows(dataset, settings), settings)
    assert finding(Analysis(hidden, settings.changed(weak_spots=True))).text == (
        shown if "group" not in asked else said
    )


def test_weights_keep_the_group_and_one_bad_cluster_does_not_blame_it():
    table = payments(kiosk)
    table["w"] = np.random.default_rng(0).uniform(0.5, 2, SIZE) / 1000
    assert change(table, weight="w")["where"] == ["channel=kiosk"]
    is_ring = (table.channel == "kiosk") & (table.date >= "2025-07")
    table["account"] = np.where(is_ring, -1, np.arange(SIZE) // 2)
    assert change(table.drop(columns="w"), cluster="account")["where"] == []


def test_an_engine_searches_the_column_that_it_groups_by():
    table = payments(kiosk).drop(columns="amount")
    options = {"date": "date", "group": "channel"}
    assert change(duckdb.from_df(table), **options) == change(table, **options)


@pytest.mark.parametrize(
    ("day", "rows"), [("1900-01-01", 900), ("2099-12-31", 1), ("2015-03-04", 2)]
)
def test_stray_dates_count_in_no_period(day, rows):
    table = payments(outage)
    table.loc[: rows - 1, "date"] = day
    found = cutline.evaluate(table, date="date").to_dict()
    assert len(found["periods"]) == 12 and found["change"]["until"] == "2025-06"
    assert f"far from all the others in {rows} row" in " ".join(found["input"]["notes"])


def test_a_real_batch_from_years_before_keeps_its_period():
    table = payments(outage)
    table.loc[:900, "date"] = "2020-03-04"
    assert "2020-Q1" in cutline.evaluate(table).to_dict()["periods"]
