"""Weak spots, changes against a baseline, and the gate."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, hypergeom
from sklearn.metrics import roc_auc_score

import cutline
from metrics.spots import log_tail  # noqa: TID251


def cases(seed, weak=None, size=8000):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "ref": [f"r{n}" for n in range(size)],
            "channel": random.choice(["web", "App ", "app", "shop"], size),
            "country": random.choice(["DE", "FR", "IT", ""], size),
            "age": random.integers(18, 90, size),
            "day": (np.datetime64("2026-01-01") + random.integers(0, 365, size)).astype(str),
        }
    )
    truth = random.random(size) < np.where(table.channel == "shop", 0.5, 0.15)
    apart = np.where(weak(table), 0.3, 2.0) if weak else 2.0
    table["label"], table["score"] = truth.astype(int), random.normal(truth * apart)
    table["decile"] = pd.qcut(table.score, 10, labels=False)
    table["alert"] = np.where(table.score > 0.4, "high", "low")
    return table


def run(table, **options):
    return cutline.evaluate(
        table, **{"label": "label", "score": "score", "threshold": 1} | options
    ).to_dict()


@pytest.mark.parametrize(
    ("weak", "columns"),
    [
        (lambda t: t.channel.isin(["app", "App "]) & (t.country == "DE"), ["channel", "country"]),
        (lambda t: t.country == "", ["country"]),
        (lambda t: t.age >= 75, ["age"]),
        (lambda t: (t.day >= "2026-08") & (t.channel == "web"), ["channel", "day"]),
    ],
)
def test_a_planted_spot_comes_first_and_its_filter_gives_its_counts(weak, columns):
    table = cases(0, weak)
    spots = run(table, weak_spots=True)["weak_spots"]
    assert [each.split("=")[0].rstrip("<>") for each in spots[0]["where"]] == columns
    assert len(spots) == 1 and spots[0]["value"] < spots[0]["elsewhere"]
    assert run(table, where=spots[0]["where"])["counts"] == spots[0]["counts"]


@pytest.mark.sweep
def test_more_positives_ids_and_copies_of_the_score_make_no_weak_spot():
    assert (
        sum(bool(run(cases(seed, size=3000), weak_spots=True)["weak_spots"]) for seed in range(10))
        <= 1
    )


@pytest.mark.parametrize(
    "numbers", [(5, 5, 10, 100), (30, 80, 200, 5000), (900, 4000, 2000, 10_000)]
)
def test_the_tail_is_hypergeometric(numbers):
    wrong, size, all_wrong, total = numbers
    assert log_tail(*numbers) == pytest.approx(hypergeom.logsf(wrong - 1, total, all_wrong, size))


def test_copies_of_a_case_make_no_weak_spot_once_they_are_a_cluster():
    copies = cases(1, size=1500).loc[np.arange(1500).repeat(8)]
    assert run(copies, weak_spots=True)["weak_spots"]
    assert not run(copies, weak_spots=True, cluster="ref")["weak_spots"]


@pytest.fixture(scope="module")
def models():
    table = cases(2, size=1500)
    noise = np.random.default_rng(9).normal(size=1500)
    return table.assign(new=100 * (table.score + noise * np.where(table.country == "FR", 3, 0.1)))


def test_changes_are_counted_at_each_models_own_threshold(models):
    options = {"score": ["score", "new"], "baseline": "score", "model_threshold": "new=120"}
    found = run(models, **options)["changes"]
    old, new = (models.score >= 1) == models.label, (models.new >= 120) == models.label
    fixed, broken = int((new & ~old).sum()), int((old & ~new).sum())
    assert list(found) == ["new"]
    assert (found["new"]["fixed"], found["new"]["broken"]) == (fixed, broken)
    assert found["new"]["p"] == pytest.approx(binomtest(fixed, fixed + broken).pvalue)


@pytest.mark.parametrize("order", [["score", "new"], ["new", "score"]])
def test_the_gate_checks_the_other_model_in_every_group(models, order):
    options = {"baseline": "score", "max_auc_drop": 0.05, "group": "country", "each_group": True}
    checks = run(models, score=order, **options)["checks"]
    assert {each["model"] for each in checks} == {"new"}
    assert [each["group"] for each in checks if each["group"] and not each["met"]] == ["FR"]
    drop = roc_auc_score(models.label, models.score) - roc_auc_score(models.label, models.new)
    assert checks[0]["value"] == pytest.approx(drop)


def test_without_a_baseline_a_note_says_which_model_was_checked(models):
    found = run(models, score=["score", "new"], min_auc=0.8)
    assert "Only “score” was checked" in " ".join(found["input"]["notes"])
