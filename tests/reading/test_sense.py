"""Readings that names alone would get wrong, each beside an innocent file that looks like it."""

import numpy as np
import pytest

from tests.reading.simulated_files import (
    BEST,
    IDS,
    KIND,
    NOISE,
    NOISE_P,
    OTHER,
    ROWS,
    SHARES,
    D,
    P,
    Q,
    Y,
    columns,
    named,
)
from tests.reading.support import (
    assert_the_seven,
    notes_of,
    read,
    refusal,
    scores_of,
    table,
    written,
)
from tests.reading.test_evidence import evaluated

LOGIT = np.log(P / Q)
TREES = ("ash", "elm", "fir", "oak")


def is_turned(found):
    return next(iter(found.about.recipes.values())).model.lower_is_positive


def test_a_standardised_feature_does_not_displace_the_predictions():
    found = read(columns(z_score=NOISE_P * 4 - 2, actual=Y, predicted=D))
    assert (found.about.scores, found.about.predicted) == ((), "predicted")
    assert read(columns(y_score=LOGIT, actual=Y, predicted=D)).about.scores == ("y_score",)


def test_a_feature_that_the_predictions_do_not_follow_is_no_truth():
    assert refusal(columns(garden=NOISE, rent=KIND * 310, predicted=D)).choices[0] == "garden"
    assert read(columns(sold=Y, rent=KIND * 310, predicted=D)).about.label == "sold"


@pytest.mark.parametrize("scale", [1, 3])
def test_a_match_cut_from_a_distance_is_the_decision(scale):
    found = read(columns(accepted=Q < 0.4, twins=Y == 1, distance=Q * scale))
    assert (found.about.label, is_turned(found)) == ("twins", True)
    assert "“accepted” was not taken as the true labels, since it is exactly a cut" in notes_of(
        found
    )


def test_a_column_for_each_model_is_a_comparison():
    assert read(columns(y=Y, p_tree=OTHER, p_net=P, pred=D)).about.scores == ("p_net", "p_tree")
    hard = evaluated(columns({"actual": Y, "SVM": D, "Random Forest": (OTHER > 0.5) * 1}))
    assert hard["models"]["Random Forest"]["counts"]["tp"] == ((OTHER > 0.5) & (Y == 1)).sum()
    assert refusal(columns(y=Y, p_rain=NOISE_P, p_snow=NOISE_P**2)).setting == "score"


def test_a_tuning_grid_is_a_comparison():
    grid = {".row": np.tile(np.arange(ROWS), 2), "left": np.tile(Y, 2), ".pred": np.r_[P, OTHER]}
    found = read(columns(grid | {".config": np.repeat(["m1", "m2"], ROWS)}))
    assert (found.about.scores, scores_of(found)) == (("m1", "m2"), P.tolist())


def test_probabilities_named_after_classes_fit_labels_that_number_them():
    assert scores_of(read(columns(y=Y, p_calm=Q, p_storm=P, confidence=np.fmax(P, Q)))) == [*P]
    assert refusal(columns(y=Y, p_storm=P, p_calm=Q)).setting == "score"


def test_a_score_at_chance_gets_a_note_and_its_result():
    assert "no better than chance" in notes_of(read(columns(y=Y, prob=NOISE_P)))
    assert "chance" not in notes_of(read(columns(y=Y, prob=P)))


def test_logits_between_0_and_1_are_no_probabilities():
    text = columns(y=Y, logit=0.3 + P / 2)
    assert evaluated(text)["metrics"]["brier"] is None
    assert evaluated(text, score_means="positive")["metrics"]["brier"]
    assert evaluated(columns(y=Y, logit=P))["metrics"]["brier"]


def test_class_columns_in_the_order_of_text_are_read_so():
    truth = np.arange(ROWS) % 11
    shares = np.eye(11)[truth] * 0.78 + 0.02
    text = columns(
        {f"p_{k}": shares[:, c] for k, c in enumerate(sorted(range(11), key=str))}, y=truth
    )
    assert read(text).predicted.tolist() == truth.tolist()
    assert read(text, score_means="positive").predicted.tolist() != truth.tolist()


def test_class_columns_that_fit_another_order_are_a_question():
    def text(order):
        return columns({f"p_{k}": SHARES[:, c] for k, c in enumerate(order)}, y=KIND)

    assert "another order" in refusal(text([2, 0, 3, 1])).message
    assert read(text(range(4))).predicted.tolist() == BEST.tolist()


@pytest.mark.parametrize(("truth", "score"), [("true_{}", "pred_{}"), ("{}", "{}_prob")])
def test_a_one_hot_truth_is_one_column_of_classes(truth, score):
    cells = {truth.format(name): (k == KIND) * 1 for k, name in enumerate(TREES)}
    found = read(columns(cells | {score.format(n): SHARES[:, k] for k, n in enumerate(TREES)}))
    assert (found.about.classes, found.truth.tolist()) == (TREES, KIND.tolist())
    assert found.class_scores.tolist() == SHARES.tolist()


def test_a_one_hot_truth_may_be_in_a_second_file():
    scores = columns({n: SHARES[:, k] for k, n in enumerate(TREES)}, id=IDS)
    found = read(scores, columns({n: (k == KIND) * 1 for k, n in enumerate(TREES)}, id=IDS))
    assert (found.truth.tolist(), found.predicted.tolist()) == (KIND.tolist(), BEST.tolist())


def test_a_count_beside_yes_or_no_predictions_says_whether_there_was_any():
    claims = Y * (1 + KIND)
    assert read(columns(actual=claims, predicted=D == 1)).is_positive.tolist() == Y.tolist()
    assert len(read(columns(actual=claims, predicted=D)).about.classes) == 5


def test_a_mark_and_a_blank_are_yes_and_no():
    marks = [named(each, "", "X") for each in (Y, D, NOISE)]
    found = read(columns(id=IDS, label=marks[0], predicted=marks[1]))
    assert (found.truth.tolist(), found.predicted.tolist()) == (Y.tolist(), D.tolist())
    several = read(columns(spam=marks[0], p_spam=P, rude=marks[2], p_rude=NOISE_P))
    assert several.each["rude"].is_positive.tolist() == NOISE.tolist()


@pytest.mark.parametrize(
    "write",
    [str, lambda each: str(np.array(each)), "\n".join, lambda each: str([*map(np.str_, each)])],
)
def test_lists_of_labels_are_read_however_they_were_printed(write):
    truth, said = (
        [write(["art", "law"][: 1 + n][k:]) for n, k in zip(each, each * NOISE, strict=True)]
        for each in (Y, D)
    )
    found = read(columns(true_topics=truth, predicted_topics=said))
    assert found.each["law"].is_positive.tolist() == Y.tolist()
    assert found.each["law"].predicted.tolist() == D.tolist()


def test_minus_one_is_an_outlier_only_beside_an_outlier_detector():
    codes = np.where(Y & NOISE, -1, 1)
    found = read(columns(y=codes, anomaly_score=codes + 2 * OTHER))
    assert (found.about.positive, is_turned(found)) == ("-1", True)
    assert read(columns(y=codes, score=codes + 2 * OTHER)).about.positive == "1"


def test_a_probability_that_runs_against_the_rarer_class_is_not_given_to_it():
    common = Y | NOISE
    share = (common + P) / 2
    assert read(columns(y=named(common, "cat", "dog"), prob=share)).about.positive == "dog"
    assert refusal(columns(y=named(common, "dog", "cat"), prob=share)).setting == "positive"


def test_the_label_settles_which_unfamiliar_column_is_the_score():
    text = columns(left=Y, ratio=NOISE_P, wert=P)
    assert read(text, label="left").about.scores == ("wert",)


def test_a_feature_called_a_score_does_not_beat_a_column_that_predicts_the_truth():
    assert refusal(columns(y=Y, credit_score=300 + 99 * NOISE_P, wert=P)).setting == "score"


def test_the_true_classs_probability_is_no_score():
    found = read(columns(y=Y, pred=D, true_conf=np.where(Y, P, Q), pred_conf=np.fmax(P, Q)))
    assert scores_of(found) == pytest.approx(P)


def test_predictions_may_space_and_punctuate_the_classes_another_way():
    found = read(columns(y=named(Y, "not_spam", "spam"), pred=named(D, "Not spam.", "**Spam**")))
    assert found.predicted.tolist() == D.tolist()
    signed = read(columns(y=named(KIND, *"ABCD"), pred=named(BEST, "A-", *"BCD")))
    assert "A-" in signed.about.classes


def test_two_numbered_outputs_are_classes_only_if_they_run_against_each_other():
    assert scores_of(read(columns(y=Y, output_0=-LOGIT / 2, output_1=LOGIT / 2))) == pytest.approx(
        P
    )
    assert len(read(columns(y=Y, output_0=OTHER * 9, output_1=LOGIT)).scores) == 2


@pytest.mark.parametrize("names", [("真实类别", "预测类别"), ("true_gender", "pred_gender")])
def test_a_truth_is_known_by_a_part_of_its_name(names):
    assert read(columns(dict(zip(names, (KIND, BEST), strict=True)))).about.label == names[0]


def test_a_list_inside_a_cell_does_not_decide_the_separator():
    assert_the_seven(read(written("label,score,history", "{y},{p},0.{age}1;0.{age}2;0.{age}3;1")))


def test_too_many_labels_are_refused_before_any_is_read():
    labels = [f"l{each}" for each in range(1001)]
    assert "at most 1,000" in refusal(columns(y=Y, p=P), each_label=labels).message


@pytest.mark.parametrize("given", ["comma", ","])
def test_the_separator_can_be_given(given):
    text = written("a;b;c;d,label,score", "1;2;{age}000;{age}000,{y},{p}")
    assert_the_seven(read(text, separator=given))
    assert table(text, separator="semicolon").names[-1] == "d,label,score"
    assert "--separator was not used" in notes_of(read(written("y,p", "{y},{p}"), separator="tab"))


def test_files_can_be_paired_by_position_whatever_their_ids():
    files = written("id,score", "{i},{p}"), written("id,label", "{odd},{y}")
    assert refusal(*files).choices == ("position",)
    assert_the_seven(read(*files, join="position"))
    assert refusal(*files, join="position", id="id").setting == "id"


@pytest.mark.parametrize("option", [{"join": "position"}, {"separator": "tab"}])
def test_a_way_of_reading_files_is_noted_as_unused_on_a_frame(option):
    assert f"--{next(iter(option))}" in str(
        evaluated(columns(y=Y, p=P), **option)["input"]["notes"]
    )
