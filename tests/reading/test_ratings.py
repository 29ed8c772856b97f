import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score, f1_score, roc_auc_score

import cutline
from cutline.core import analyse
from cutline.data.words import Words
from cutline.loading import load
from cutline.settings import Settings
from cutline.settings.saved import from_query

random, N = np.random.default_rng(2), 300
TRUTH = random.integers(0, 2, N)
RANK = np.minimum(random.integers(0, 3, N) + TRUTH, 2)


def rated(words=("low", "medium", "high"), **more):
    return pd.DataFrame({"label": TRUTH, "risk": np.take(words, RANK), **more})


def result(*data, **options):
    return cutline.evaluate(*data, **options).to_dict()


@pytest.mark.parametrize(
    "words",
    [
        ("Low", "Moderate", "HIGH"),
        ("low_risk", "medium risk", "High-Risk"),
        ("mild", "moderate", "severe"),
        ("green", "amber", "red"),
        ("unlikely", "possible", "likely"),
        ("niedrig", "mittel", "hoch"),
    ],
)
def test_usual_scales_are_detected(words):
    found = result(rated(words, age=random.integers(20, 80, N)), threshold=words[1])
    assert (found["input"]["score_order"], found["threshold"]) == (list(words), 2)
    assert found["metrics"]["roc_auc"] == pytest.approx(roc_auc_score(TRUTH, RANK))
    assert found["counts"]["tp"] == ((RANK >= 1) & (TRUTH == 1)).sum()


def test_any_scale_can_be_given_with_a_table_or_arrays():
    words, options = ("fine", "odd", "awful"), {"score_order": "fine, odd, awful", "today": "ODD"}
    table = result(rated(words), **options)
    assert table["today"]["threshold"] == 2
    assert result(TRUTH, np.take(words, RANK), **options)["metrics"] == table["metrics"]


def test_a_probability_is_preferred_to_ratings():
    found = result(rated(prob=random.random(N)))["input"]
    assert (found["score"], found["score_order"]) == ("prob", None)


def test_a_rank_is_no_probability_and_a_filter_does_not_change_it():
    found = result(rated(), score="risk", where="risk=low")
    assert (found["metrics"]["brier"], found["threshold_origin"] == "default") == (None, False)
    assert result(rated(), where="risk!=low", threshold="high")["threshold"] == 3


def test_a_word_off_the_scale_is_named_and_skipped():
    rows = rated()
    rows.loc[0, "risk"] = "hihg"
    found = result(rows)["input"]
    assert found["rows_skipped"] == 1
    assert "“hihg” is not on the scale" in " ".join(found["notes"])


def test_a_threshold_in_words_must_be_on_the_scale():
    with pytest.raises(ValueError, match="one of “low”, “medium” or “high”"):
        result(rated(), threshold="severe")
    with pytest.raises(ValueError, match="must be a number"):
        result(TRUTH, RANK, threshold="high")
    linked, faults = from_query({"threshold": ["b"], "score_order": ["a", "b"]}, Settings())
    assert (linked.threshold, faults) == (2, [])


def test_the_rule_is_said_in_the_scales_words():
    assert "Flag when risk is medium or higher" in str(cutline.evaluate(rated(), threshold=1.5))
    down = Words(sign="≤", ratings=("low", "medium", "high"))
    said = [down.flagged(each) for each in (0, 1, 2.5, 9)]
    assert said == ["below low", "low", "medium or lower", "high or lower"]


@pytest.mark.parametrize("order", [None, "high,low,medium"])
def test_ordered_classes_keep_their_order_and_get_a_weighted_kappa(order):
    words = order.split(",") if order else ["low", "medium", "high"]
    truth, weight = np.take(words, RANK), random.random(N)
    said = np.take(words, np.clip(RANK + random.integers(-1, 2, N), 0, 2))
    rows = pd.DataFrame({"y_true": truth, "y_pred": said, "w": weight})
    found = result(rows, weight="w", score_order=order)
    wanted = cohen_kappa_score(truth, said, labels=words, weights="quadratic", sample_weight=weight)
    assert list(found["classes"]) == words
    assert found["metrics"]["quadratic_kappa"] == pytest.approx(wanted)
    assert result(rows.replace("low", "cat"))["metrics"]["quadratic_kappa"] is None


def test_thousands_of_classes_are_analysed_without_their_matrix(monkeypatch):
    monkeypatch.setattr("cutline.core.many_classes.class_matrix", None)
    truth = np.r_[np.arange(3000), [7] * 5]
    said = np.r_[np.where(random.random(3000) < 0.8, truth[:3000], truth[2999::-1]), [9] * 5]
    rows = pd.DataFrame({"label": truth, "pred": said}).sample(frac=1, random_state=0)
    analysis = analyse(load(rows, Settings()), Settings())
    assert analysis.confused[0] == (7, 9, 5)
    assert analysis.figures["macro_f1"] == pytest.approx(f1_score(truth, said, average="macro"))
