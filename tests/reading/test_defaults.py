"""What a file shows is acted on, can be undone, and is not seen in a file that only looks alike."""

from datetime import datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.metrics import roc_auc_score

import cutline
from cutline.data.refusal import Refusal
from cutline.features.new_cases.job import job_alone
from cutline.reading.dates import read_dates
from cutline.settings import Settings
from tests.reading.support import notes_of, read, refusal, scores_of, table

RANDOM = np.random.default_rng(4)
TRUTH = (RANDOM.random(120) < 0.4).astype(int)
SCORE = (1 / (1 + np.exp(0.9 - 2 * TRUTH - RANDOM.normal(size=120)))).round(4)
AUC = roc_auc_score(TRUTH, SCORE)


def frame(**columns):
    return pd.DataFrame({"label": TRUTH, "score": SCORE} | columns)


def text(**columns):
    return frame(**columns).to_csv(index=False)


def judged(data, **options):
    return cutline.evaluate(data, **options).to_dict()


PATIENTS = [f"p{each // 3}" for each in range(120)]


def test_a_repeated_id_gives_the_intervals_of_a_cluster():
    data = frame(patient_id=PATIENTS)
    found, off = judged(data), judged(data, cluster="none")
    assert found["intervals"] == judged(data, cluster="patient_id")["intervals"]
    assert off["intervals"] == judged(frame())["intervals"] != found["intervals"]
    assert sum("--cluster none" in each for each in found["input"]["notes"]) == 1
    assert not any("patient_id" in each for each in off["input"]["notes"])


@pytest.mark.parametrize(
    "columns",
    [
        {"patient_id": PATIENTS, "scan_id": range(120)},
        {"shop_id": np.arange(120) % 19},
        {"body_mass_index": np.arange(120) % 25 + 18},
        {"doc_id": np.arange(120) // 3, "task": ["a", "b", "c"] * 40},
    ],
)
def test_other_repeats_are_no_cluster(columns):
    assert read(text(**columns)).about.roles == {}


def test_an_id_that_repeats_from_model_to_model_is_no_cluster():
    both = pd.concat([frame(id=range(120), model=each) for each in ("old", "new")])
    assert judged(both)["input"]["cluster"] is None
    assert judged(both, group="model")["input"]["cluster"] is None


def test_repeats_are_found_where_the_sample_has_none():
    rows = np.arange(60_000)
    data = pd.DataFrame({"case_id": rows // 2, "label": rows % 3 == 0, "score": rows % 97 / 97})
    assert read(data.to_csv(index=False)).about.roles == {"cluster": "case_id"}


def test_a_gap_in_a_detected_cluster_keeps_its_row():
    found = read(text(patient_id=["", "NA", "NA", *PATIENTS[3:]]))
    assert (found.about.rows, len(set(found.labels["cluster"]))) == (120, 42)


@pytest.mark.parametrize(
    ("content", "total"),
    [
        ("actual,predicted,n\nyes,yes,7\nyes,no,2\nno,yes,4\nno,no,50\n", 63),
        ('"","truth","prediction","Freq"\n1,no,no,7\n2,yes,no,2\n3,no,yes,4\n4,yes,yes,8\n', 21),
        ("label,score,count,percent\n1,0.8,6,30\n0,0.8,2,10\n1,0.3,1,5\n0,0.3,11,55\n", 20),
    ],
)
def test_a_table_of_counts_is_counted(content, total):
    found = read(content)
    assert found.sums["count"].sum() == total
    assert "--count none" in notes_of(found)
    assert read(content, count="none").sums == {}


def test_a_count_of_something_else_is_not_counted():
    sizes = np.arange(120) % 7
    assert read(text(count=sizes)).sums == {}
    assert read(text(score=SCORE.round(1), n=sizes)).sums == {}


def test_only_sample_weight_is_taken_for_the_weight():
    weights = np.where(SCORE < 0.5, 9.0, 1.0)
    weighted = judged(frame(sample_weight=weights))["metrics"]["roc_auc"]
    assert weighted == pytest.approx(roc_auc_score(TRUTH, SCORE, sample_weight=weights))
    for plain in (
        judged(frame(sample_weight=weights), weight="none"),
        judged(frame(weight=weights, sample_weight_kg=weights)),
    ):
        assert plain["metrics"]["roc_auc"] == pytest.approx(AUC)


def test_each_of_several_labels_finds_the_weight_and_the_cluster():
    data = {"spam": TRUTH, "spam_score": SCORE, "rude": TRUTH[::-1], "rude_score": SCORE[::-1]}
    content = pd.DataFrame(data | {"sample_weight": 2, "user_id": PATIENTS}).to_csv(index=False)
    assert read(content).each["rude"].about.roles == {
        "weight": "sample_weight",
        "cluster": "user_id",
    }
    assert read(content, weight="none", cluster="none").each["rude"].about.roles == {}


def test_infinite_scores_rank_past_the_others():
    data = frame(score=[-np.inf, np.inf, np.inf, *(SCORE[3:] * 9 - 4)])
    found = judged(data)
    assert found["input"]["rows_skipped"] == 0
    assert found["metrics"]["roc_auc"] == pytest.approx(roc_auc_score(TRUTH, data.score.rank()))
    assert judged(data, where="score!=-inf")["input"]["rows"] == 119
    with pytest.raises(Refusal, match="inf"):
        judged(data, threshold=500)


def flagged(content, **options):
    return job_alone(table(content), Settings(**options), None).applied.flagged


def test_an_infinite_new_score_is_flagged_at_any_threshold():
    assert flagged("score\n0.1\ninf\n3\n-inf\n", threshold=50) == 1


def test_a_code_is_no_score_in_a_short_list_either():
    with pytest.warns(UserWarning, match="Skipped 1 row"):
        listed = cutline.evaluate(frame()).apply(pd.DataFrame({"score": [0.9, 999]}))
    assert listed.decision.tolist() == ["Flagged", "Skipped"]


@pytest.mark.parametrize(("name", "scale"), [("score", 1), ("p", 1), ("probability", 100)])
def test_a_code_among_probabilities_is_no_score(name, scale):
    data = pd.DataFrame({"label": TRUTH, name: [-999, -1, *(SCORE[2:] * scale)]})
    found = read(content := data.to_csv(index=False))
    assert (found.about.rows_skipped, "--score-means raw" in notes_of(found)) == (2, True)
    assert scores_of(read(content, score_means="raw"))[:2] == [-999, -1]


def test_a_code_does_not_turn_probabilities_into_logits():
    data = pd.DataFrame({"label": TRUTH, "prob_0": 1 - SCORE, "prob_1": SCORE})
    data.iloc[0, 1:] = -999
    assert scores_of(read(data.to_csv(index=False))) == SCORE[1:].tolist()


@pytest.mark.parametrize("score", [[-1, *(SCORE[1:] * 2 - 1)], [99, *(SCORE[1:] * 90)]])
def test_the_end_of_another_scale_is_no_code(score):
    assert read(text(score=score)).about.rows_skipped == 0


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"is_churn": TRUTH, "prob_no_churn": 1 - SCORE}, {}),
        ({"label": TRUTH, "p_not_fraud": 1 - SCORE}, {}),
        ({"label": np.where(TRUTH, "cat", "dog"), "prob_dog": 1 - SCORE}, {"positive": "cat"}),
        ({"label": TRUTH, "score": 700 - 300 * SCORE, "predicted": (SCORE > 0.4) * 1}, {}),
    ],
)
def test_a_score_for_the_other_class_is_read_from_below(columns, options):
    data = pd.DataFrame(columns)
    found = judged(data, **options)
    assert found["metrics"]["roc_auc"] == pytest.approx(AUC)
    assert sum("--score-means positive" in each for each in found["input"]["notes"]) == 1
    assert judged(data, lower_is_positive=True, **options)["counts"] == found["counts"]
    undone = judged(data, score_means="positive", **options)
    assert undone["metrics"]["roc_auc"] == pytest.approx(1 - AUC)


@pytest.mark.parametrize(
    ("columns", "auc"),
    [
        ({"no_show": TRUTH, "p_no_show": SCORE}, AUC),
        ({"label": TRUTH, "p_non_payment": SCORE}, AUC),
        ({"label": TRUTH, "score_without_age": 1 - SCORE}, 1 - AUC),
        ({"label": TRUTH, "score": 1 - SCORE, "predicted": (SCORE < 0.4) * 1}, 1 - AUC),
    ],
)
def test_a_negative_word_or_a_low_auc_alone_turns_nothing(columns, auc):
    assert judged(pd.DataFrame(columns))["metrics"]["roc_auc"] == pytest.approx(auc)


def test_new_cases_follow_a_score_for_the_other_class():
    assert flagged("p_not_fraud\n0.1\n0.8\n0.9\n", threshold=0.3) == 1


def test_a_minus_one_that_is_never_predicted_is_a_question():
    content = pd.DataFrame({"label": [-1, -1, *TRUTH[2:]], "predicted": TRUTH}).to_csv(index=False)
    assert "never predicted" in refusal(content).message
    assert read(content, where="label!=-1").about.classes == ("0", "1")
    assert read(content, score_order="-1,0,1").about.classes == ("-1", "0", "1")


def amounts(*cells, **columns):
    return text(**{"amount": [*cells, *[cells[-1]] * (120 - len(cells))]} | columns)


@pytest.mark.parametrize("cells", [("£5", "€7"), ("5 USD", "7 THB"), ("US$5", "A$7")])
def test_two_currencies_are_refused(cells):
    assert "cannot be added up" in refusal(amounts(*cells), amount="amount").message
    assert read(amounts(*cells)).about.rows == 120


def test_a_column_of_currencies_is_refused_until_they_are_one():
    content = amounts(5, currency=["EUR", "SEK"] * 60, amount_eur=3)
    assert "“currency”" in refusal(content, amount="amount").message
    assert read(content, amount="amount", where="currency=SEK").about.rows == 60
    assert read(content, amount="amount_eur").about.rows == 120


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (("2.450 €", "70 €"), 2450),
        (("2.450 EUR", "70 EUR"), 2450),
        (("$2,450", "$70"), 2450),
        (("2.450 €", "0.5 EUR"), 2.45),
        (("2.450", "70"), 2.45),
    ],
)
def test_money_has_thousands_and_seldom_three_decimals(cells, first):
    assert read(amounts(*cells), amount="amount").sums["amount"][0] == first


def test_money_that_all_has_three_digits_after_the_mark_is_a_question():
    content = amounts("1.859 €", score=["1.000", *SCORE[1:]])
    assert refusal(content, amount="amount").setting == "decimal"
    found = read(content, amount="amount", decimal="comma")
    assert (found.sums["amount"][0], scores_of(found)[0]) == (1859, 1)


def test_minus_one_beside_zero_is_yes():
    assert read(text(label=-TRUTH, predicted=-TRUTH[::-1])).is_positive.sum() == TRUTH.sum()
    assert read(text(label=1 - 2 * TRUTH)).about.positive == "1"


@pytest.mark.parametrize("form", ["%y-%m-%d", "%d-%m-%y", "%m/%d/%y", "%y.%m.%d"])
def test_a_short_year_is_found_at_either_end(form):
    days = pd.date_range("2025-03-01", periods=70)
    assert (read_dates("day", pa.array(days.strftime(form))).values == days.values).all()


def test_a_few_days_with_a_short_year_are_a_question():
    cells = pa.array(["25-03-14", "25-03-15", "25-03-16"])
    with pytest.raises(Refusal, match="year first or last"):
        read_dates("day", cells)
    assert str(read_dates("day", cells, "ymd").values[0]) == "2025-03-14"


def test_times_in_several_zones_fall_on_their_days_as_written():
    zones = [timezone(timedelta(hours=each)) for each in (9, -8)]
    times = [datetime(2025, 1 + at % 2 * 2, 31, 23, tzinfo=zones[at % 2]) for at in range(120)]
    periods = judged(frame(time=times), date="time", period="month")["periods"]
    assert "2025-03" in periods
    assert "2025-04" not in periods


def test_an_unknown_zone_matters_only_when_its_days_are_needed():
    times = pa.array(np.arange(120) * 86_400, pa.timestamp("s", "Moon/Tycho"))
    data = pa.table({"label": TRUTH, "score": SCORE, "time": times})
    assert judged(data)["input"]["rows"] == 120
    with pytest.raises(Refusal, match="Moon/Tycho"):
        judged(data, date="time")


@pytest.mark.parametrize(("cell", "cause"), [("", "it is empty"), ("#VALUE!", "only “#VALUE!”")])
@pytest.mark.parametrize("name", ["score", "churn_probability"])
@pytest.mark.parametrize("is_named", [False, True])
def test_a_score_column_without_numbers_is_named_as_the_cause(cell, cause, name, is_named):
    data = pd.DataFrame({"id": range(120), "label": TRUTH, name: cell, "usage": SCORE})
    message = refusal(data.to_csv(index=False), score=name if is_named else None).message
    assert f"“{name}”" in message
    assert cause in message
