"""Periods, changes, estimates and daily limits, against pandas and brute force."""

from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
import pytest
from sklearn.isotonic import IsotonicRegression

import cutline
from cutline.metrics import isotonic


def year(seed, size=6000, days=365, fall=0.0, waiting=0):
    random = np.random.default_rng(seed)
    day = np.sort(random.integers(0, days, size))
    truth = random.random(size) < 0.2
    score = 1 / (1 + np.exp(2.2 - 2 * random.normal(truth * (2 - fall * (day >= 212)))))
    date = (np.datetime64("2026-01-01") + day).astype(str)
    label = np.where(day >= days - waiting, np.nan, truth)
    return pd.DataFrame({"date": date, "label": label, "score": score.round(3)}), truth


def run(table, **options):
    return cutline.evaluate(table, label="label", score="score", **options).to_dict()


@pytest.mark.parametrize(
    ("period", "name"),
    [
        ("week", lambda d: f"{d.isocalendar().year}-W{d.isocalendar().week:02}"),
        ("month", lambda d: f"{d.year}-{d.month:02}"),
        ("quarter", lambda d: f"{d.year}-Q{d.quarter}"),
        ("year", lambda d: str(d.year)),
    ],
)
def test_each_period_counts_its_own_rows_and_its_work_needs_no_labels(period, name):
    table, _ = year(0, 1500, 380, waiting=20)
    found = run(table, date="date", period=period)["periods"]
    parts = dict(list(table.groupby(pd.to_datetime(table.date).map(name))))
    assert list(found) == list(parts)
    for key, rows in parts.items():
        flagged = rows.score >= 0.5
        assert (found[key]["flagged"], found[key]["pending"]) == (
            flagged.sum(),
            rows.label.isna().sum(),
        )
        assert (found[key]["counts"] or {"tp": 0})["tp"] == (flagged & (rows.label == 1)).sum()


def test_a_lone_column_of_dates_adds_periods_and_changes_nothing_else():
    table, _ = year(1, 1500, waiting=30)
    found, without = run(table, max_flagged=200), run(table.drop(columns="date"), max_flagged=200)
    assert len(found["periods"]) == 12
    assert [found[key] for key in ("threshold", "counts", "checks")] == [
        without[key] for key in ("threshold", "counts", "checks")
    ]


def test_ambiguous_dates_are_left_out_with_a_note_or_refused_when_asked_for():
    table = pd.DataFrame(
        {"day": ["01/02/2026", "03/04/2026"] * 9, "label": [0, 1] * 9, "score": np.arange(18) / 18}
    )
    found = run(table)
    assert found["periods"] == {} and "--date-order" in " ".join(found["input"]["notes"])
    with pytest.raises(ValueError, match="date_order"):
        run(table, date="day")
    assert list(run(table, date_order="mdy", period="month")["periods"]) == ["2026-01", "2026-03"]


def test_a_fall_is_dated_and_every_expectation_follows_it():
    table, _ = year(2, 12_000, fall=0.8, waiting=31)
    result = cutline.evaluate(table)
    change, recent = result.to_dict()["change"], table[table.date >= "2026-08"]
    caught = (recent.score[recent.label == 1] >= 0.5).mean()
    assert (change["since"], change["metric"]) == ("2026-08", "recall")
    assert change["after"] == pytest.approx(caught)
    low, high = run(recent)["intervals"]["recall"]
    said = " ".join(str(result).split())
    assert "in August 2026" in said
    assert f"between {low:.1%} and {high:.1%}" in said


def test_waiting_rows_are_estimated_from_the_complete_periods():
    table, truth = year(3, 30_000, waiting=31)
    found, last = run(table)["periods"], table.date >= "2026-12"
    flagged = table.score >= 0.5
    wanted = {"recall": flagged[last & truth].mean(), "precision": truth[last & flagged].mean()}
    assert found["2026-12"]["estimated"] == pytest.approx(wanted, abs=0.04)
    assert found["2026-11"]["estimated"] is None


def test_labels_for_the_flagged_alone_get_a_warning_and_are_no_change():
    table, _ = year(4)
    table.loc[(table.date >= "2026-12") & (table.score < 0.5), "label"] = np.nan
    found = run(table)
    assert found["change"] is None
    assert "mostly the flagged cases have labels" in " ".join(found["input"]["notes"])


def test_the_isotonic_fit_is_scikit_learns():
    cases = np.random.default_rng(0).integers(1, 9, 200).astype(float)
    hits = (
        np.random.default_rng(1).binomial(cases.astype(int), np.linspace(0, 1, 200)).astype(float)
    )
    wanted = IsotonicRegression().fit_transform(np.arange(200), hits / cases, sample_weight=cases)
    assert isotonic(hits, cases) == pytest.approx(wanted)


def days_over(table, inside, most):
    return (inside.groupby(table.date).sum() > most).sum()


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.sweep
def test_limits_on_work_count_days_and_waiting_rows(seed):
    table, _ = year(seed, 400, 40, waiting=5 * (seed % 2))
    sign = -1 if seed % 3 == 0 else 1
    options = {"date": "date", "best": "recall", "lower_is_positive": sign < 0}
    limits = {
        "max_per_day": (3, lambda flagged: days_over(table, flagged, 3) <= 2),
        "max_flagged": (50, lambda flagged: flagged.sum() <= 50),
    }
    for name, (most, holds) in limits.items():
        found = run(table.assign(score=sign * table.score), **options, **{name: most})
        best = max(
            table.label[table.score >= t].sum() for t in table.score if holds(table.score >= t)
        )
        assert found["counts"]["tp"] == best
        assert holds(table.score >= sign * found["threshold"]) and found["checks"][0]["met"]


@pytest.mark.parametrize("seed", range(4))
def test_with_a_review_band_the_daily_limit_is_on_reviews(seed):
    table, _ = year(seed, 120, 20, waiting=3 * (seed % 2))
    table["score"] = table.score.round(1)
    found = run(
        table, date="date", best="cost", cost_fn=50, cost_fp=9, cost_review=1, max_per_day=2
    )

    def cost(flag, review):
        band = (table.score >= review) & (table.score < flag)
        missed, alarms = (
            (table.label == 1) & (table.score < review),
            (table.label == 0) & (table.score >= flag),
        )
        total = 50 * missed.sum() + 9 * alarms.sum() + (band & table.label.notna()).sum()
        return total if days_over(table, band, 2) <= 1 else np.inf

    cuts = [9, *sorted(set(table.score[table.label.notna()]), reverse=True)]
    best = min(cost(*pair) for pair in combinations_with_replacement(cuts, 2))
    assert cost(found["threshold"], found["review_threshold"]) == found["metrics"]["cost"] == best


def test_a_date_column_groups_by_period():
    table, _ = year(5, 600)
    assert list(run(table, group="date", period="quarter")["groups"]) == [
        f"2026-Q{n}" for n in range(1, 5)
    ]
