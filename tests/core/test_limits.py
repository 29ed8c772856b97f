"""Which cases a limit counts, and its one verdict."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.data.refusal import Refusal


def cases(seed=0, size=400):
    random = np.random.default_rng(seed)
    truth = random.random(size) < 0.3
    return pd.DataFrame(
        {
            "id": [f"c{each}" for each in range(size)],
            "day": (np.datetime64("2026-02-01") + np.arange(size) // 20).astype(str),
            "team": random.choice(["a", "b"], size),
            "cohort": random.choice(["early", "late"], size),
            "label": truth.astype(float),
            "score": (random.random(size) * 0.7 + 0.3 * truth).round(4),
        }
    )


def checks(table, **options):
    return cutline.evaluate(table, **options).to_dict()["checks"]


def recall(table, cut, column="score"):
    return (table[table.label == 1][column] >= cut).mean()


def without_hard_scores(table, column="score"):
    return table.assign(**{column: table[column].mask((table.label == 1) & (table[column] < 0.4))})


def test_a_positive_with_no_score_counts_as_missed_unless_ignored():
    table = without_hard_scores(cases())
    [counted] = checks(table, threshold=0.4, min_recall=0.95)
    assert (counted["value"], counted["verdict"]) == (pytest.approx(recall(table, 0.4)), "broken")
    assert checks(table, threshold=0.4, min_recall=0.95, unscored="ignore")[0]["value"] == 1


@pytest.mark.parametrize("confidence", [None, 0.9])
def test_the_search_allows_for_cases_with_no_score(confidence):
    table = without_hard_scores(cases())
    found = cutline.evaluate(table, best="precision", min_recall=0.7, confidence=confidence)
    assert recall(table, found.to_dict()["threshold"]) >= 0.7
    assert found.to_dict()["checks"][0]["met"]


def test_each_group_counts_its_own_cases_with_no_score():
    table = without_hard_scores(cases())
    found = checks(table, threshold=0.4, min_recall=0.5, group="team", each_group=True)
    wanted = {name: recall(own, 0.4) for name, own in table.groupby("team")}
    assert {each["group"]: each["value"] for each in found[1:]} == pytest.approx(wanted)


def test_a_group_with_no_score_at_all_breaks_the_limit():
    table = cases()
    table.loc[table.team == "b", "score"] = np.nan
    found = checks(table, threshold=0.1, min_recall=0.3, group="team", each_group=True)
    assert [(each["group"], each["verdict"]) for each in found[1:]] == [
        ("a", "met"),
        ("b", "broken"),
    ]


@pytest.mark.parametrize("is_stacked", [False, True])
def test_another_models_gaps_take_no_case_from_the_first(is_stacked):
    table = without_hard_scores(cases().assign(rival=lambda each: each.score), "rival")
    given = {"label": "label", "score": ["score", "rival"]}
    data = table
    if is_stacked:
        data = table.melt(["id", "label"], ["score", "rival"], "model", "p").dropna()
        given = {}
    [found] = checks(data, threshold=0.5, min_recall=0.5, **given)
    assert found["value"] == pytest.approx(recall(table, 0.5))
    tuned = cutline.evaluate(data, best="precision", min_recall=0.8, **given).to_dict()
    assert recall(table, tuned["threshold"]) >= 0.8


def test_a_label_with_no_prediction_in_the_joined_file_is_a_miss():
    table = without_hard_scores(cases())
    scores, labels = table[["id", "score"]].dropna(), table[["id", "label"]]
    found = checks(scores, labels_file=labels, threshold=0.4, min_recall=0.95, max_skipped=0)
    assert [each["value"] for each in found] == pytest.approx(
        [recall(table, 0.4), table.score.isna().sum()]
    )


def test_a_master_list_of_labels_asks_before_a_limit_on_recall():
    table = cases()
    scores, labels = table[["id", "score"]][:200], table[["id", "label"]]
    assert checks(scores, labels_file=labels, threshold=0.5, min_precision=0.1)[0]["met"]
    with pytest.raises(Refusal, match="unscored"):
        checks(scores, labels_file=labels, threshold=0.5, min_recall=0.5)
    [found] = checks(scores, labels_file=labels, threshold=0.5, min_recall=0.5, unscored="ignore")
    assert found["value"] == pytest.approx(recall(table[:200], 0.5))


@pytest.mark.parametrize("split", [{}, {"split": "cohort", "tune_on": "early"}])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.sweep
def test_every_scored_case_is_work(seed, split):
    table = cases(seed)
    table.loc[table.sample(frac=0.3, random_state=seed).index, "label"] = np.nan

    def flags(found):
        return table[table.score >= found["threshold"]]

    found = cutline.evaluate(table, best="recall", max_flagged=60, **split).to_dict()
    assert 40 <= len(flags(found)) == found["checks"][0]["value"] <= 60
    found = cutline.evaluate(table, best="recall", max_per_day=5, date="day", **split).to_dict()
    assert sorted(flags(found).day.value_counts())[-2] == found["checks"][0]["value"] <= 5
    costs = {"cost_fn": 50, "cost_fp": 20, "cost_review": 1}
    found = cutline.evaluate(table, best="cost", max_reviewed="10%", **costs, **split).to_dict()
    band = table.score.between(found["review_threshold"], found["threshold"], "left")
    assert 0.07 < band.mean() == pytest.approx(found["checks"][0]["value"])
    assert found["checks"][0]["met"]


def test_a_limit_that_holds_but_not_surely_is_not_shown_in_every_output(tmp_path):
    table = cases(size=60)
    wanted = round(recall(table, 0.4) - 0.02, 2)
    found = cutline.evaluate(table, threshold=0.4, min_recall=wanted, confidence=0.95)
    found.save_brief(tmp_path / "brief.html")
    assert found.to_dict()["checks"][0]["verdict"] == "not_shown"
    for text in (str(found), (tmp_path / "brief.html").read_text().partition("<script")[0]):
        assert "Not shown: Wanted" in text
        assert "is broken" not in text


def fallen(seed=0, size=4000):
    table = cases(seed, size)
    table["day"] = (np.datetime64("2026-01-01") + np.arange(size) * 240 // size).astype(str)
    table.loc[(table.day >= "2026-07") & (table.label == 1), "score"] -= 0.2
    return table


def test_a_sure_limit_is_chosen_and_judged_on_the_rows_since_a_fall():
    table = fallen()
    found = cutline.evaluate(table, best="precision", min_recall=0.6, confidence=0.95).to_dict()
    since = recall(table[table.day >= "2026-07"], found["threshold"])
    assert 0.6 < since == pytest.approx(found["checks"][0]["value"])
    [given] = checks(table, threshold=0.5, min_recall=0.6, confidence=0.95)
    assert given["verdict"] == "broken"
    assert checks(table, threshold=0.5, min_recall=0.6)[0]["met"]


def labels():
    first, second = cases(1), cases(2)
    both = first.rename(columns={"label": "spam", "score": "spam_score"})
    return both.assign(rude=second.label, rude_score=second.score), second.assign(team=first.team)


@pytest.mark.parametrize(
    "options",
    [
        {"min_recall": 0.7, "group": "team", "each_group": True},
        {"min_precision": 0.4, "prevalence": 0.01},
        {"max_per_day": 5, "date": "day"},
    ],
)
def test_each_label_is_checked_as_it_would_be_alone(options):
    both, alone = labels()
    found = [each for each in checks(both, threshold=0.5, **options) if each["model"] == "rude"]
    assert [each | {"model": None} for each in found] == checks(alone, threshold=0.5, **options)


def test_a_limit_that_cannot_be_checked_is_refused():
    with pytest.raises(Refusal, match="review band is for one label"):
        checks(labels()[0], threshold=0.5, review_threshold=0.2, max_reviewed=3)
    with pytest.raises(Refusal, match="--each-group"):
        checks(cases(), threshold=0.5, min_recall=0.5, each_group=True)
