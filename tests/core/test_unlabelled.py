"""Labels that depend on the score, and labels that only look as if they did."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import cutline
from cutline.data.refusal import Refusal


def population(seed=0, size=6000):
    random = np.random.default_rng(seed)
    truth = random.random(size) < 0.15
    score = 1 / (1 + np.exp(-(random.normal(size=size) + 1.6 * truth - 1.5)))
    days = np.datetime64("2026-01-01") + np.sort(random.integers(0, 181, size))
    return pd.DataFrame(
        {
            "day": days.astype(str),
            "shop": random.choice(["east", "west"], size),
            "label": truth.astype(float),
            "score": score.round(5),
        }
    )


def checked(table, audit=0.0, seed=1, cut=0.5):
    is_checked = (table.score >= cut) | (np.random.default_rng(seed).random(len(table)) < audit)
    return table.assign(label=table.label.where(is_checked))


def result(table, **options):
    return cutline.evaluate(table, **options).to_dict()


def plain_counts(table, cut=0.5):
    flagged = table.score >= cut
    cells = {"tp": (1, True), "fp": (0, True), "fn": (1, False), "tn": (0, False)}
    return {n: int(((table.label == y) & (flagged == f)).sum()) for n, (y, f) in cells.items()}


def test_with_only_the_flags_checked_precision_is_known_and_recall_is_not():
    whole = population()
    found = result(checked(whole), threshold=0.5, min_recall=0.8, cost_fn=10, cost_fp=1)
    true = plain_counts(whole)
    assert found["counts"] == true | {"fn": None, "tn": None}
    assert found["metrics"]["precision"] == pytest.approx(true["tp"] / (true["tp"] + true["fp"]))
    for metric in ("recall", "roc_auc", "cost", "f1", "accuracy", "brier"):
        assert found["metrics"][metric] is None
        assert "labelled" in found["undefined"][metric]
    assert [(c["verdict"], c["met"]) for c in found["checks"]] == [("not_shown", False)]


def test_a_threshold_that_flags_unchecked_cases_has_no_precision():
    found = result(checked(population()), threshold=0.3)
    assert found["metrics"]["precision"] is None
    assert found["counts"]["tp"] is None


def test_lower_scores_can_be_the_checked_ones():
    whole = population()
    table = checked(whole).assign(score=lambda each: -each.score)
    found = result(table, threshold=-0.5, lower_is_positive=True)
    assert found["counts"] == plain_counts(whole) | {"fn": None, "tn": None}


def test_a_few_flags_that_nobody_checked_do_not_hide_precision():
    table = checked(population())
    table.loc[table[table.score >= 0.5].sample(frac=0.1, random_state=0).index, "label"] = np.nan
    table.loc[table[table.score >= 0.5].nsmallest(2, "score").index, "label"] = np.nan
    found = result(table, threshold=0.5)
    assert found["metrics"]["precision"] == pytest.approx(table.label.mean(), abs=0.01)
    assert found["metrics"]["recall"] is None


def test_a_limit_on_precision_alone_chooses_the_most_catches():
    table = checked(population())
    found = result(table, min_precision=0.75)
    ranked = table.dropna().sort_values("score", ascending=False).label.cumsum().to_numpy()
    allowed = ranked / np.arange(1, len(ranked) + 1) >= 0.75
    assert found["counts"]["tp"] == ranked[allowed].max()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"best": "f1"}, "--best"),
        ({"prevalence": 0.01}, "--prevalence"),
        ({"min_recall": 0.9}, "Nobody has checked"),
    ],
)
def test_what_needs_the_misses_is_refused_by_name(options, words):
    with pytest.raises(Refusal, match=words):
        result(checked(population()), **options)


def test_an_audit_is_scaled_up_as_begg_and_greenes_do():
    table = checked(population(), audit=0.1)
    low = table[table.score < 0.5]
    misses = low.label.mean() * len(low)
    caught = table[table.score >= 0.5].label.sum()
    found = result(table, threshold=0.5)
    assert found["counts"]["fn"] == pytest.approx(misses, rel=0.02)
    assert found["metrics"]["recall"] == pytest.approx(caught / (caught + misses), abs=0.005)
    assert sum(found["counts"].values()) == pytest.approx(len(table))
    assert result(table, threshold=0.5, weight="none")["counts"] == plain_counts(table)


def test_an_audit_that_finds_no_miss_does_not_make_recall_sure():
    table = checked(population(), audit=0.01)
    table.loc[(table.score < 0.5) & (table.label == 1), "label"] = 0
    found = result(table, threshold=0.5, min_recall=0.9, confidence=0.95)
    assert found["metrics"]["recall"] == 1
    assert found["intervals"]["recall"][0] < 0.7
    assert found["checks"][0]["verdict"] == "not_shown"


def test_a_group_that_the_audit_left_out_has_no_recall():
    table = checked(population(), audit=0.2)
    table.loc[(table.shop == "west") & (table.score < 0.5), "label"] = np.nan
    groups = result(table, threshold=0.5, group="shop")["groups"]
    assert groups["west"]["metrics"]["recall"] is None
    assert sum(groups["east"]["counts"].values()) == pytest.approx((table.shop == "east").sum())


@pytest.mark.parametrize("seed", range(8))
def test_labels_missing_at_random_change_nothing(seed):
    table = population(seed, 1500)
    table.loc[table.sample(frac=0.1 * (seed + 1), random_state=seed).index, "label"] = np.nan
    assert result(table)["counts"] == plain_counts(table)


def test_late_labels_stay_pending_even_when_the_newest_scores_are_lower():
    table = population()
    is_new = table.day >= "2026-05-01"
    table.loc[is_new, "score"] /= 4
    table.loc[is_new, "label"] = np.nan
    found = result(table, period="month")
    assert found["counts"] == plain_counts(table)
    assert found["periods"]["2026-06"]["pending"] == (table.day >= "2026-06").sum()


def test_reviews_of_the_newest_flags_do_not_lift_recall():
    whole = population(size=20_000)
    table = whole.copy()
    table.loc[(table.day >= "2026-05-01") & (table.score < 0.5), "label"] = np.nan
    true, found = plain_counts(whole), result(table, period="month")
    assert found["metrics"]["recall"] == pytest.approx(true["tp"] / whole.label.sum(), abs=0.015)
    assert found["periods"]["2026-06"]["metrics"]["recall"] is None
    assert found["periods"]["2026-02"]["counts"] == plain_counts(whole[whole.day.str[6] == "2"])


def test_a_sample_weight_is_spread_over_the_rows_of_its_stratum_that_have_a_label():
    table = pd.DataFrame(
        {
            "label": [1, 1, 0, None, 1, 0, 0, None, None, None],
            "score": [0.9, 0.8, 0.7, 0.6, 0.4, 0.3, 0.2, 0.15, 0.1, 0.35],
            "sample_weight": [3] * 4 + [50] * 6,
        }
    )
    found = result(table, weight="sample_weight", threshold=0.5)
    assert found["counts"] == {"tp": 8, "fp": 4, "fn": 100, "tn": 200}


def test_only_positive_labels_beside_gaps_ask_what_the_gaps_mean():
    table = population(size=300)
    marked = table.assign(label=table.label.where(table.label == 1))
    with pytest.raises(Refusal, match="missing_as_negative"):
        result(marked, label="label")
    assert result(marked, label="label", missing_as_negative=True)["counts"] == plain_counts(table)


def test_the_flagged_rows_of_a_list_show_no_recall_alone_or_as_a_second_file():
    old, new = population(0), population(1)
    listed = cutline.evaluate(old, threshold=0.5).apply(new)
    back = listed[listed.decision == "Flagged"]
    for found in (result(back, threshold=0.5), result(old, threshold=0.5, confirm_file=back)):
        assert found["counts"] == plain_counts(new) | {"fn": None, "tn": None}
    assert result(listed, threshold=0.5)["counts"] == plain_counts(new)


@pytest.mark.parametrize("audit", [0, 0.1])
def test_an_engine_gives_the_readers_answer(audit):
    table = checked(population(), audit)
    counted = result(pl.from_pandas(table).lazy(), threshold=0.5)
    assert counted["counts"] == pytest.approx(result(table, threshold=0.5)["counts"])


@pytest.mark.parametrize("options", [{}, {"group": "shop", "date": "day", "min_precision": 0.6}])
def test_the_summary_and_the_brief_say_what_would_reveal_the_misses(tmp_path, options):
    found = cutline.evaluate(checked(population()), threshold=0.5, **options)
    found.save_brief(tmp_path / "brief.html")
    for text in (" ".join(str(found).split()), (tmp_path / "brief.html").read_text()):
        assert "picked at random" in text
        assert "negative instead" not in text
        assert " nan " not in text


def as_predictions(table):
    return table.assign(predicted=(table.score >= 0.5).astype(int)).drop(columns="score")


def test_predicted_labels_checked_only_where_flagged_show_precision_alone():
    table = population()
    found = cutline.evaluate(as_predictions(checked(table)), min_recall=0.9)
    data, true = found.to_dict(), plain_counts(table)
    assert data["metrics"]["precision"] == pytest.approx(true["tp"] / (true["tp"] + true["fp"]))
    assert data["metrics"]["recall"] is None
    assert data["checks"][0]["verdict"] == "not_shown"
    assert "that were not flagged" in " ".join(str(found).split())


def test_an_audit_of_predicted_labels_is_scaled_up():
    table = population()
    audited, true = checked(table, 0.2), plain_counts(table)
    found = result(as_predictions(audited))
    rest = audited[audited.score < 0.5]
    assert found["counts"]["fn"] == pytest.approx(rest.label.mean() * len(rest))
    low, high = found["intervals"]["recall"]
    assert low < true["tp"] / (true["tp"] + true["fn"]) < high


def animals(shares, classes=3, size=3000):
    random = np.random.default_rng(3)
    truth = random.integers(0, classes, size)
    said = np.where(random.random(size) < 0.6, truth, random.integers(0, classes, size))
    table = pd.DataFrame({"label": [f"c{n}" for n in truth], "predicted": [f"c{n}" for n in said]})
    return table.assign(label=table.label.where(random.random(size) < np.take(shares, said)))


def test_each_predicted_class_is_scaled_by_its_own_share_of_labels():
    table = animals([1, 0.2, 0.2])
    rest = table[table.predicted != "c0"]
    missed = (rest.label.dropna() == "c0").mean() * len(rest)
    assert result(table)["classes"]["c0"]["counts"]["fn"] == pytest.approx(missed)


def test_a_predicted_class_with_no_labels_is_refused_by_name():
    with pytest.raises(Refusal, match="predicted as “c1” and “c2”"):
        result(animals([1, 0, 0]))
    assert result(animals([1, 0, 0]), positive="c0")["metrics"]["recall"] is None


def test_labels_missing_at_random_among_many_small_classes_are_not_scaled():
    table = animals([0.4] * 150, classes=150, size=1500)
    counts = [each["counts"]["tp"] for each in result(table)["classes"].values()]
    assert sum(counts) == (table.label == table.predicted).sum()


def test_a_threshold_among_the_unlabelled_scores_is_not_called_outside_them():
    notes = result(checked(population()), threshold=0.3)["input"]["notes"]
    assert not [each for each in notes if "outside the scores" in each]


def test_a_list_that_came_back_can_be_joined_either_way():
    table = population().assign(id=lambda t: t.index + 1000, label=lambda t: t.label.astype(int))
    back, true = table[table.score >= 0.5].assign(decision="Flagged"), plain_counts(table)
    as_scores = result(back, labels_file=back[["id", "label"]], id="id", threshold=0.5)
    as_labels = result(table.drop(columns="label"), labels_file=back, id="id", threshold=0.5)
    for found in (as_scores, as_labels):
        assert [found["counts"][each] for each in ("tp", "fp", "fn")] == [
            true["tp"],
            true["fp"],
            None,
        ]
