"""Which column is the truth, when another has a better name or a perfect score."""

import numpy as np
import pytest

from cutline.cli import main
from cutline.data.refusal import NoTruth
from tests.reading.simulated_files import (
    BEST,
    IDS,
    KIND,
    NOISE,
    NOISE_P,
    OTHER,
    ROWS,
    SHARES,
    TOP,
    D,
    P,
    Q,
    Y,
    columns,
    named,
    warnings_of,
)
from tests.reading.support import notes_of, read, refusal, scores_of

TOPIC = named(KIND, "chat", "math", "code", "law")
VERDICT, JUDGED = (named(each, "pass", "fail") for each in (Y, D))
BANDS = named(np.digitize(P, [0.3, 0.7]), "benign", "unsure", "harmful")
STARS = np.where(Y, 4 + NOISE, 1 + NOISE)
YES, SAID = (named(each, "no", "yes") for each in (Y, D))

# The first column is the truth.
TRUTHS = {
    "a human beside a judge": {"human_label": VERDICT, "category": TOPIC, "judge_label": JUDGED},
    "a reference beside a model": {"gold_answer": VERDICT, "class": TOPIC, "llm_answer": JUDGED},
    "a final label": {"final_label": Y, "gpt_label": D, "gpt_label_confidence": TOP},
    "a final label and a score": {"final_label": Y, "gpt_label": D, "gpt_score": P},
    "a correct label": {"correct_doc_label": YES, "query_label": NOISE, "pred_doc_label": SAID},
    "a named target": {"target_dropout": Y, "status": NOISE, "dropout_proba": P},
    "a target beside a feature": {"target_subscribed": Y, "default": NOISE, "prob": P},
    "a hint beside a feature": {"fraud_flag": Y, "default": NOISE, "score": P},
    "a liking beside its rating": {"liked": Y, "class": STARS, "prob": P},
    "a liking beside a label of stars": {"sentiment": Y, "label": STARS, "prob": P},
    "the model's classes": {"left": Y, "category": TOPIC, "pred": D},
    "the model's words": {"verdict": VERDICT, "status": NOISE, "prediction": JUDGED},
    "named by the scores": {"pet": named(Y, "cat", "dog"), "class": NOISE, "cat": Q, "dog": P},
    "names beside their codes": {"pet": named(Y, "cat", "dog"), "label": Y, "p_cat": Q, "p_dog": P},
    "a tuned flag": {"died": Y, "flag": P > 0.31, "score": P},
    "a flag with a better name": {"target": Y, "label": P > 0.8, "logit": np.log(P / Q)},
    "bands": {"left": Y, "class": BANDS, "score": P},
    "a person's classification": {"classification": YES, "tool_class": BANDS, "tool_score": P},
    "a constant label": {"churn": Y, "label": "run 7", "score": P},
    "a constant status": {"left": Y, "status": 1, "score": P},
    "a constant target": {"outcome": Y, "target": 0, "score": P},
    "OpenML": {"correct": YES, "prediction": SAID, "confidence.no": Q, "confidence.yes": P},
    "being correct": {"left": Y, "correct": (Y == D) * 1, "prediction": D, "score": P},
    "an empty spare": {"y_true": Y, "label": "", "notes": "", "score": P},
}  # fmt: skip


@pytest.mark.parametrize("layout", TRUTHS)
@pytest.mark.parametrize("step", [1, -1])
def test_the_truth_is_the_column_that_the_model_is_about(layout, step):
    cells = TRUTHS[layout]
    positive = {"fail": "fail", "dog": "dog"}.get(str(max(next(iter(cells.values()))[Y == 1])))
    found = read(columns(dict(list(cells.items())[::step])), positive=positive)
    assert found.about.label == next(iter(cells))
    assert found.is_positive.tolist() == Y.tolist()


@pytest.mark.parametrize(
    "cells",
    [
        {"winner": named(Y, "h", "a"), "label": named(P > 0.37, "h", "a"), "prob_a": P},
        {"left": Y, "label": P > 0.62, "margin_score": np.log(P / Q)},
        {"left": Y, "result": P > 0.2, "old_score": NOISE_P, "new_score": P},
        {"kind": KIND, "label": BEST} | {f"prob_{k}": SHARES[:, k] for k in range(4)},
        {"left": Y, "label": 0, "score": P},
        {"class_id": KIND, "target": named(KIND + 4 * NOISE, *"ABCDEFGH"), "prediction": BEST},
    ],
)
def test_a_doubtful_truth_is_asked_about_with_its_rival(cells):
    asked = refusal(columns(cells))
    assert (asked.setting, asked.choices) == ("label", tuple(cells)[:2])


def test_a_perfect_model_keeps_its_only_truth():
    found = read(columns(label=P > 0.3, score=P, age=np.arange(ROWS) % 50))
    assert (found.about.label, warnings_of(found)) == ("label", "")


def test_a_mark_for_being_right_is_no_truth():
    assert refusal(columns(correct=(Y == D) * 1, prediction=D, score=P)).setting == "label"


def test_a_column_that_is_constant_in_a_large_file_is_asked_about():
    many = {name: np.tile(each, 5) for name, each in {"left": Y, "score": P}.items()}
    asked = refusal(columns(many, status=np.zeros(5 * ROWS, int)))
    assert asked.choices == ("left", "status")


@pytest.mark.parametrize(
    "names",
    [
        ("prob1", "prob1_outcome", "prob2", "prob2_outcome"),
        ("prob0", "prob0_outcome", "prob1", "prob1_outcome"),
        ("churn_score", "churn", "upsell_prob", "upsell"),
        ("pred_edema", "true_edema", "pred_effusion", "true_effusion"),
    ],
)
def test_each_target_takes_its_own_score(names):
    text = columns(dict(zip(names, (P, Y, NOISE_P, NOISE), strict=True)))
    for score, label, other in ((P, names[1], names[2]), (NOISE_P, names[3], names[0])):
        found = read(text, label=label)
        assert (scores_of(found), found.about.positive) == (score.tolist(), "1")
        assert other in notes_of(found)
    if names[0] == "pred_edema":
        # Only pairs that are named alike are taken for several labels.
        assert read(text).about.labels == (names[1], names[3])
    else:
        assert set(refusal(text).choices) == {names[1], names[3]}


def test_another_truth_does_not_keep_the_first_ones_score():
    text = columns(churn=Y, upsell=NOISE, churn_prob=P)
    assert refusal(text, label="upsell").setting == "score"
    assert "the score for “churn”" in warnings_of(read(text, label="upsell", score=["churn_prob"]))


def test_other_targets_get_a_mention():
    assert "to “toxic_label”" in notes_of(read(columns(label=Y, toxic_label=NOISE, score=P)))


@pytest.mark.parametrize(
    ("scores", "labels"),
    [
        ({"low": Q, "high": P}, {"income": named(Y, "low", "high"), "status": NOISE}),
        ({"id": IDS, "Edema": P}, {"Edema": Y, "id": IDS, "outcome": NOISE}),
        ({"id": IDS, "smoker": NOISE, "left": P}, {"left": Y, "id": IDS, "smoker": NOISE}),
    ],
)
def test_the_scores_file_shows_which_of_the_other_files_columns_is_the_truth(scores, labels):
    found = read(columns(scores), columns(labels), positive="high" if "high" in scores else None)
    assert found.about.label == next(iter(labels))
    assert (found.is_positive.tolist(), scores_of(found)) == (Y.tolist(), P.tolist())


@pytest.mark.parametrize(
    "cells",
    [
        {"churned": "", "score": P, "has_partner": NOISE},
        {"label": "NA", "score": P, "default": Y},
        {"actual": "pending", "score": P, "prediction": D, "status": NOISE},
        {"cancelled": "", "p_cancelled": P, "outcome": Y},
        {"cancelled": "", "score": P, "has_partner": Y},
    ],
)
def test_an_empty_truth_means_that_the_labels_have_not_come(cells):
    asked = refusal(columns(cells))
    assert isinstance(asked, NoTruth)
    assert f"“{next(iter(cells))}”" in asked.message
    assert "cutline apply" in asked.message


def test_scores_with_no_truth_can_still_be_applied():
    assert isinstance(refusal(columns(id=IDS, score=P)), NoTruth)
    assert not isinstance(refusal(columns(id=IDS, name=IDS)), NoTruth)


def test_a_refusal_names_the_truth_that_it_assumed_and_both_flags(tmp_path, capsys):
    (path := tmp_path / "a.csv").write_text(columns(category=TOPIC, score=P))
    assert main(["evaluate", str(path)]) == 2
    said = capsys.readouterr().err
    assert all(each in said for each in ("“category” was taken as", "--positive", "--label"))
    assert main(["evaluate", str(path), "--label", "category"]) == 2
    assert "--label" not in capsys.readouterr().err


def test_a_truth_that_is_named_like_a_score_is_offered_first():
    asked = refusal(columns(id=IDS, hurt_in_risk_window=Y, proba_hurt=P))
    assert "“hurt_in_risk_window” has two classes" in asked.message
    assert asked.choices[0] == "hurt_in_risk_window"


def test_models_of_unknown_name_are_compared_with_their_siblings():
    found = read(columns(y_true=Y, cv_histgb=NOISE_P, cv_rf=P, cv_logreg=OTHER, share=NOISE_P**2))
    assert found.about.scores == ("cv_rf", "cv_logreg", "cv_histgb")


def test_a_score_that_has_a_truth_of_its_own_is_no_rival():
    found = read(
        columns(call_1_true=Y, call_1_prob=P, call_b1_true=NOISE, call_b1_prob=NOISE_P),
        label="call_1_true",
    )
    assert list(found.scores) == ["call_1_prob"]


def test_a_lone_model_of_unknown_name_is_named_beside_its_sibling():
    assert "“cv_histgb”" in notes_of(read(columns(y_true=Y, cv_logreg=P, cv_histgb=OTHER)))
