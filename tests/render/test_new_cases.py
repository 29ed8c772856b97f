"""A rule on new cases flags what the matrix counts, in the list and in each line of code."""

import warnings

import duckdb
import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.features.new_cases.ranking import Ranking, applied_as
from cutline.reading import table_from_frame
from cutline.reading.new_cases import read_new_cases, recipe_of
from cutline.wording.one_line import one_liners

ODD = """it's a "risk" [%]"""
WORDS = np.array(["low", "Medium", "high", "very high"])


def _logits(p, reach):
    return {"logit_0": -reach * (p - 0.5), "logit_1": reach * (p - 0.5)}


KINDS = {
    "plain": lambda p: ({ODD: p}, {"score": ODD}),
    "lower": lambda p: ({"score": 7 - 10 * p}, {"lower_is_positive": True}),
    "percent": lambda p: ({"score": np.round(100 * p)}, {"score_means": "percent"}),
    "ratings": lambda p: (
        {"risk": np.where(np.isnan(p), None, WORDS[(np.nan_to_num(p) * 3.9).astype(int)])},
        {},
    ),
    "spelled ratings": lambda p: (
        {"risk": np.where(np.isnan(p), None, np.where(p > 0.5, " Very_High", "LOW"))},
        {"score_order": ["low", "very high"]},
    ),
    "pair": lambda p: ({"prob_0": 1 - p, "prob_1": p}, {}),
    "logits": lambda p: (_logits(p, 5), {}),
    "log-odds": lambda p: (_logits(p, 90), {}),
    "confidence": lambda p: (
        {"predicted": (p >= 0.5) * 1, "confidence": np.round(np.maximum(p, 1 - p), 2)},
        {"score_means": "confidence"},
    ),
    "vector": lambda p: ({"probability": [None if np.isnan(x) else [1 - x, x] for x in p]}, {}),
}


def labelled(kind, seed, size=300):
    random = np.random.default_rng(seed)
    p = np.round(random.random(size), 2)
    truth = (random.random(size) < p) * 1
    p[random.random(size) < 0.05] = np.nan
    columns, options = KINDS[kind](p)
    return pd.DataFrame({"truth": truth, **columns}), options


def listed(result, table, **more):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        return result.apply(table, **more)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.sweep
def test_the_labelled_file_itself_gives_the_matrix_flagged_count(kind, seed):
    df, options = labelled(kind, seed)
    scores = cutline.evaluate(df, **options)._dataset.predictions.scores
    tied = np.random.default_rng(seed).choice(next(iter(scores.values())))
    for rule in ({"best": "f1"}, {"threshold": float(tied)}):
        result = cutline.evaluate(df, **options, **rule)
        whole, analysis = result.to_dict(), result._analysis
        frame = listed(result, df.drop(columns="truth").assign(id=df.index))
        flagged = frame.index[frame.decision == "Flagged"]
        assert df.truth[flagged].sum() == whole["counts"]["tp"]
        assert len(flagged) == whole["counts"]["tp"] + whole["counts"]["fp"]
        assert (frame.decision == "Skipped").sum() == whole["input"]["rows_skipped"] > 0

        recipe = recipe_of(analysis.about, analysis.model)
        lines = one_liners(recipe, analysis.rule, analysis.slice.lower_is_positive)
        assert bool(lines) == (kind != "vector")
        # Another way to write softmax may differ in the last bit, which only a tie would show.
        if lines and (kind != "logits" or "best" in rule):
            counted = duckdb.sql(f"SELECT count(*) FROM df WHERE {lines['SQL']}").fetchall()
            assert counted == [(len(flagged),)]
            exec(lines["Python"], {"np": np, "df": (own := df.copy())})
            assert set(own.index[own.flagged]) == set(flagged)


def test_logits_keep_the_labelled_scale_whatever_their_size_among_new_cases():
    result = cutline.evaluate(labelled("log-odds", 0)[0], threshold=2)
    frame = listed(result, {"logit_0": [0, 0], "logit_1": [3.0, 1.0]})
    assert list(frame.decision) == ["Flagged", "Not flagged"]


def test_a_review_band_is_in_the_list_and_in_the_lines():
    df, options = labelled("lower", 1)
    result = cutline.evaluate(df, **options, threshold=0, review_threshold=3)
    bands = {n: sum(each.values()) for n, each in result.to_dict()["bands"].items()}
    wanted = {"Flagged": bands["flag"], "Review": bands["review"], "Not flagged": bands["clear"]}
    df = df.dropna()
    assert listed(result, df).decision.value_counts().to_dict() == wanted
    analysis = result._analysis
    lines = one_liners(recipe_of(analysis.about, "score"), analysis.rule, True)
    assert (
        dict(duckdb.sql(f"SELECT {lines['SQL']}, count(*) FROM df GROUP BY 1").fetchall()) == wanted
    )


def test_the_excel_line_escapes_the_column_and_never_flags_an_empty_cell():
    df, options = labelled("plain", 0)
    analysis = cutline.evaluate(df, **options, threshold=0.3)._analysis
    cell = """[@[it''s a "risk" '[%']]]"""
    line = one_liners(recipe_of(analysis.about, ODD), analysis.rule, True)["Excel"]
    assert line == f"=IF(COUNT({cell})=1, {cell} <= 0.3, FALSE)"


@pytest.mark.parametrize("top", [0, 1, 2, 3, 4, 5, 9])
@pytest.mark.parametrize("lower", [False, True])
def test_the_top_never_splits_a_tie_and_tied_scores_share_a_rank(top, lower):
    sign = -1 if lower else 1
    result = cutline.evaluate([0, 1, 0, 1], sign * np.arange(4), lower_is_positive=lower)
    frame = listed(result, sign * np.array([1, 2, 3, 2, np.nan, 0]), top=top)
    assert list(frame["rank"]) == [1, 2, 2, 4, 5]
    assert (frame.decision == "Flagged").sum() == {2: 1, 9: 5}.get(top, top)


@pytest.mark.sweep
def test_the_expected_range_covers_the_truth_and_the_warning_is_rare():
    random, covered, warned = np.random.default_rng(0), 0, 0
    for _ in range(200):
        p = random.beta(1, 3, 1500)
        truth = random.random(1500) < p
        analysis = cutline.evaluate(truth[:900], p[:900], threshold=0.4)._analysis
        table = table_from_frame({"y_score": p[900:]})
        cases = read_new_cases(table, analysis.settings, analysis.about, "y_score")
        applied = applied_as(analysis, Ranking(cases, False))
        _, low, high = applied.expected([0.4])
        covered += low[0] <= truth[900:][p[900:] >= 0.4].sum() <= high[0]
        warned += applied.shares([0.4])[2][0]
    assert 184 <= covered < 200
    assert warned <= 5


def test_scores_unlike_the_labelled_ones_are_warned_of():
    df = labelled("pair", 0, 1000)[0].dropna()
    with pytest.warns(UserWarning, match="Chance cannot explain"):
        cutline.evaluate(df).apply({"prob_1": np.sqrt(df.prob_1)})


def test_counted_rows_count_as_many_cases():
    df = pd.DataFrame({"truth": [1, 0, 1, 0], "score": [0.9, 0.9, 0.1, 0.1], "n": [30, 10, 5, 55]})
    frame = cutline.evaluate(df, count="n").apply(df)
    assert frame.attrs["applied"]["flagged"] == 40
    assert frame.attrs["applied"]["expected_right"] == 30


def test_a_filter_narrows_new_cases_only_where_some_meet_it():
    df = labelled("pair", 0)[0].dropna()
    df = df.assign(region=np.resize(["north", "south"], len(df)), month="March")
    result = cutline.evaluate(df, where=["region=north", "month=March"])
    frame = listed(result, df.assign(month="April"))
    assert list(frame.sort_index().index) == list(df.index[df.region == "north"])
    assert any("month=March" in each for each in frame.attrs["notes"])


def test_stacked_models_list_the_first_models_rows():
    df = labelled("pair", 0)[0].dropna().drop(columns="prob_0")
    both = pd.concat([df.assign(model="a"), df.assign(model="b", prob_1=df.prob_1 / 2)])
    assert list(listed(cutline.evaluate(both), both).model.unique()) == ["a"]
