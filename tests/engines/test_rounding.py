"""Rounded scores against counts taken from the rows themselves, on simulated data."""

import re

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from sklearn.metrics import roc_auc_score

import cutline
from cutline.core import Analysis
from cutline.loading import load
from cutline.session import Data, Session
from cutline.settings import Settings

pytestmark = pytest.mark.usefixtures("as_if_large")
random = np.random.default_rng(1)
ROWS = 3000
TYPED = random.integers(0, 100_001, ROWS // 3) / 100_000
TINY = np.array([float(f"{d}e-{p}") for d, p in random.integers((1000, 5), (9999, 16), (900, 2))])


def beside(values):
    return np.concatenate([values, np.nextafter(values, -np.inf), np.nextafter(values, np.inf)])


SCORES = {
    "on and beside edges": beside(TYPED).clip(0, 1),
    "crowded": np.concatenate([[0.0, 1.0], np.zeros(300), 0.3 + random.random(ROWS) / 500]),
    "small probabilities": np.concatenate([beside(TINY), 10 ** -random.uniform(0, 40, ROWS), [0]]),
    "both signs": np.concatenate([beside(np.arange(-500.0, 500) * 1e4), [-0.0, 5e-324]]),
    "an outlier": np.concatenate([random.normal(size=ROWS), [1e12]]),
    "huge": random.uniform(-1, 1, ROWS) * 1.7e308,
}


def labelled(score):
    rank = score.argsort().argsort() / len(score)
    return np.random.default_rng(2).random(len(score)) < rank**2


def counts(truth, score, threshold, lower=False):
    flagged = score <= threshold if lower else score >= threshold
    return (flagged & truth).sum(), (flagged & ~truth).sum()


@pytest.mark.parametrize("kind", SCORES)
def test_every_threshold_shown_has_exact_counts(held, kind):
    score = SCORES[kind]
    truth = labelled(score)
    given = float(np.sort(score)[len(score) // 2])
    source, _ = held(pa.table({"label": truth, "score": score}))
    dataset = load(source, Settings(score="score", threshold=given))
    [bound] = re.findall(r"out by at most ([\d.]+)\. ", dataset.about.notes[-1].text)
    for lower in (False, True):
        analysis = Analysis(dataset, Settings(lower_is_positive=lower, best="f1"))
        sweep, stops = analysis.sweep, analysis.stops
        found = sweep.counts(stops)
        assert list(zip(found.tp, found.fp, strict=True)) == [
            counts(truth, score, each, lower) for each in stops
        ]
        typed = [sweep.at(each) for each in score[::7]]
        for point in (analysis.point, sweep.nobody, sweep.everybody, sweep.at(given), *typed):
            assert (point.tp, point.fp) == counts(truth, score, point.threshold, lower)
        assert sweep.at(given).threshold == given
        rank = np.unique(-score if lower else score, return_inverse=True)[1]
        assert abs(sweep.roc_auc - roc_auc_score(truth, rank)) <= float(bound) + 1e-12
    assert float(bound) < 0.01


@pytest.mark.parametrize("held", ["duckdb"], indirect=True)
def test_the_recommendation_is_the_best_of_the_thresholds_kept(held):
    score = SCORES["crowded"]
    truth = labelled(score)
    result = cutline.evaluate(held(pa.table({"label": truth, "score": score}))[0], best="f1")
    tried = (counts(truth, score, each / 100_000) for each in range(29_990, 30_210))
    best = max(2 * tp / (tp + fp + truth.sum()) for tp, fp in tried)
    assert result.to_dict()["metrics"]["f1"] == pytest.approx(best, abs=1e-12)
    assert "rounded to 5 decimal places" in str(result)


@pytest.mark.parametrize("held", ["duckdb"], indirect=True)
def test_a_typed_threshold_is_saved_as_the_one_that_was_used(held):
    score = SCORES["crowded"]
    truth = labelled(score)
    dataset = load(held(pa.table({"label": truth, "score": score}))[0], Settings())
    session = Session(Data("served", dataset, Settings()))
    assert session.change(threshold="0.301234567", today="0.3005001")
    assert (session.settings.threshold, session.settings.today) == (0.30124, 0.30051)
    point = session.analysis.point
    assert (point.tp, point.fp) == counts(truth, score, 0.30124)


def test_groups_and_weights_are_exact_at_a_threshold_between_edges(held):
    score = SCORES["crowded"]
    columns = {"label": labelled(score), "score": score, "w": random.random(len(score))}
    counted, loaded = held(pa.table(columns | {"shop": random.choice(["a", "b"], len(score))}))
    options = {"threshold": 0.301234567, "weight": "w", "group": "shop"}
    found, wanted = (cutline.evaluate(each, **options).to_dict() for each in (counted, loaded))
    assert found["threshold"] == 0.301234567
    for name, group in wanted["groups"].items():
        assert found["groups"][name]["counts"] == pytest.approx(group["counts"])
        assert found["groups"][name]["intervals"]["recall"] == pytest.approx(
            group["intervals"]["recall"]
        )


@pytest.mark.parametrize("held", ["duckdb", "polars", "spark"], indirect=True)
def test_vectors_and_decimal_commas_are_rounded_too(held):
    score = SCORES["crowded"]
    truth = labelled(score)
    for column in ([[1 - x, x] for x in score], [f"{x}".replace(".", ",") for x in score]):
        source, _ = held(pa.table({"label": truth * 1, "probability": column}))
        found = cutline.evaluate(source, threshold=0.301).to_dict()["counts"]
        assert (found["tp"], found["fp"]) == counts(truth, score, 0.301)


@pytest.mark.parametrize("kind", ["crowded", "small probabilities"])
def test_infinite_and_missing_scores_outlast_rounding(held, kind):
    score = np.concatenate([SCORES[kind], [np.inf, np.inf, -np.inf, np.nan]])
    counted, loaded = held(pa.table({"label": labelled(score), "score": score}))
    found, wanted = (cutline.evaluate(x, threshold=0.301).to_dict() for x in (counted, loaded))
    assert found["counts"] == wanted["counts"]


MANY = random.random(8000)
FIRST_AND_LATER = {
    "few throughout": MANY.round(2),
    "few, then many": np.concatenate([MANY[:2000].round(1), MANY]),
    "many, then a wider range": np.concatenate([MANY, [-40, np.nan, 70, np.inf]]),
    "many, with both ends first": np.concatenate([[0, 1], MANY]),
}


@pytest.mark.parametrize("held", ["parquet"], indirect=True)
@pytest.mark.parametrize("kind", FIRST_AND_LATER)
def test_the_first_rows_of_parquet_do_not_decide_the_result(held, kind):
    score = FIRST_AND_LATER[kind]
    table = pa.table({"label": labelled(score), "score": score})
    found, wanted = (load(each, Settings()) for each in (held(table)[0], duckdb.from_arrow(table)))
    found, wanted = found.tally("score"), wanted.tally("score")
    np.testing.assert_array_equal(found.edges, wanted.edges)
    np.testing.assert_array_equal(found.negative.scores, wanted.negative.scores)
    np.testing.assert_array_equal(found.negative.count, wanted.negative.count)


@pytest.mark.parametrize("held", ["parquet"], indirect=True)
def test_a_trial_that_runs_out_of_memory_is_counted_again(held, monkeypatch):
    monkeypatch.setattr("cutline.engines.parquet_files._CAP", "1MiB")
    score = np.concatenate([MANY[:2000].round(1), random.random(200_000)])
    folder, _ = held(pa.table({"label": labelled(score), "score": score, "file_row_number": score}))
    assert cutline.evaluate(folder, score="score").to_dict()["input"]["rows"] == len(score)
