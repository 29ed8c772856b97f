import json

import numpy as np
import pytest

from cutline.reading.detect.roles import Detector
from cutline.settings import ReadingSettings
from tests.reading.support import (
    SCORES,
    TRUTH,
    assert_the_seven,
    notes_of,
    read,
    refusal,
    scores_of,
    table,
    written,
)

TOOLS = {
    "scikit-learn": (",y_test,y_pred,y_proba", "{i},{y},{d},{p}"),
    "tidymodels": (".pred_no,.pred_yes,.row,.pred_class,left", "{q},{p},{i},{said},{yes}"),
    "caret": ("pred,obs,no,yes,rowIndex,Resample", "{said},{yes},{q},{p},{i},Fold1"),
    "mlr3": ("row_ids,truth,response,prob.no,prob.yes", "{i},{yes},{said},{q},{p}"),
    "broom": ("am,.fitted,.resid,.hat", "{y},{p},{q},0.0{i}"),
    "H2O": ("predict,p0,p1,response", "{d},{q},{p},{true}"),
    "SAS": ("BAD,LOAN,I_BAD,P_BAD1,P_BAD0,JOB", "{y},{age},{d},{p},{q},{odd}"),
    "SPSS": ("default;age;PRE_1;PGR_1", "{y};{age};{comma};{d}"),
    "SPSS Modeler": ("churn,$L-churn,$LC-churn", "{yes},{said},{top}"),
    "KNIME": ("row ID,Foo,P (Foo=0),P (Foo=1),Prediction (Foo)", "Row{i},{y},{q},{p},{d}"),
    "RapidMiner": ("Foo;confidence(no);confidence(yes);prediction(Foo)", "{yes};{q};{p};{said}"),
    "Orange": ("y,Tree,Tree (0),Tree (1),Fold", "{y},{d},{q},{p},1"),
    "Weka": ("inst#,actual,predicted,error,prediction", "{i},{y1}:{yes},{d1}:{said},{wrong},{top}"),
    "Weka text": (
        "inst#  actual  predicted error prediction",
        " {i} {y1}:{y} {d1}:{d} {wrong} {top}",
    ),
    "PyCaret": ("sex,Foo,prediction_label,prediction_score", "{odd},{y},{d},{top}"),
    "PyCaret 2": ("age,Purchase,Label,Score", "{age},{y},{d},{top}"),
    "Spark": ("label,rawPrediction,probability,prediction", '{y}.0,"[-{i},{i}]","[{q},{p}]",{d}.0'),
    "ML.NET": ("Label,PredictedLabel,Score,Probability", "{true},{d},{logit},{p}"),
    "AutoGluon": ("class,pred,0,1", "{y},{d},{q},{p}"),
    "Hugging Face": ("text,true_label,label,score", "t{i},{y},LABEL_{d},{top}"),
    "JMP": ("Foo,Prob[No],Prob[Yes],Most Likely Foo", "{yes},{q},{p},{said}"),
    "numpy": ("label,proba", "np.int64({y}),[{q} {p} ]"),
    "torch": ("label,score", 'tensor({y}.),"tensor([{p}], grad_fn=<SigmoidBackward0>)"'),
    "logit columns": ("label,logit_0,logit_1", "{y},1.5,{logit}"),
    "logit vectors": ("label,logits", '{y},"tensor([[1.5, {logit}]])"'),
    "a complement": ("label,p_not_fraud,p_fraud", "{y},{q},{p}"),
    "a feature called score": ("default,credit_score,pd", "{y},{age},{p}"),
    "a copy": ("label,prob,probability", "{y},{p},{p}"),
}


@pytest.mark.parametrize("tool", TOOLS)
def test_a_tools_columns_need_no_settings(tool):
    assert_the_seven(read(written(*TOOLS[tool])))


@pytest.mark.parametrize(
    "record",
    [
        lambda p: {"probs": [{"label": "1", "prob": p}, {"label": "0", "prob": 1 - p}]},
        lambda p: {
            "labels": ["1", "0"][:: 1 if p > 0.5 else -1],
            "scores": sorted([p, 1 - p])[::-1],
        },
        lambda p: {"probability": {"type": 1, "values": [1 - p, p]}},
        lambda p: {"model": {"score": p}},
    ],
)
def test_nested_scores_are_matched_to_their_classes(record):
    rows = [{"actual": y} | record(p) for y, p in zip(TRUTH, SCORES, strict=True)]
    assert_the_seven(read(json.dumps(rows)))


@pytest.mark.parametrize(
    ("header", "row", "setting", "choices"),
    [
        ("label,xgb,lr", "{y},{p},0.{i}", "score", ("xgb", "lr")),
        ("label,score_1,score_2", "{y},{p},0.{i}", "score", ("score_1", "score_2")),
        ("label,age", "{y},{age}", "score", ("age",)),
        (",label", "{i},{y}", "score", None),
        ("label,prob_true_class", "{y},{p}", "score", None),
        ("id,prediction,probability", "{i},{d},{p}", "label", None),
        ("id,sent,probability", "{i},{d},{p}", "label", None),
        ("text,label,score", "t{i},LABEL_{d},{top}", "label", None),
        ("Purchase,Label,Score_0,Score_1", "{y},{d},{q},{p}", "label", ("Purchase", "Label")),
        ("smoker,left,score", "{odd},{y},{p}", "label", ("smoker", "left")),
        ("actual,confidence", "{y},{top}", "score_means", ("positive", "confidence")),
        ("actual,predicted,confidence", "{y},{odd},{p}", "score_means", None),
        ("actual,predicted,probability", "{y},0,{top}", "score_means", None),
    ],
)
def test_doubt_is_a_question(header, row, setting, choices):
    asked = refusal(written(header, row))
    assert asked.setting == setting
    assert choices in (None, asked.choices)
    assert "--" not in asked.message


def test_a_confidence_is_converted_unless_the_user_objects():
    text = written("actual,predicted,probability", "{y},{d},{top}")
    assert scores_of(read(text)) == SCORES
    assert "confidence" in notes_of(read(text))
    assert min(scores_of(read(text, score_means="positive"))) == 0.55


def test_high_scores_cut_at_a_high_threshold_are_no_confidence():
    text = "actual,predicted,probability\n1,1,0.9\n0,0,0.6\n1,0,0.7\n0,1,0.85\n"
    assert scores_of(read(text)) == [0.9, 0.6, 0.7, 0.85]


def test_a_feature_does_not_displace_predicted_labels():
    found = read(written("label,ratio,prediction", "{y},0.{i},{d}"))
    assert not found.scores
    assert found.predicted.tolist() == [int(p >= 0.5) for p in SCORES]


@pytest.mark.parametrize(
    ("labels", "score", "positive", "why"),
    [
        ("cat cat dog", "prob_cat", "cat", "names it"),
        ("1 1 0", "model_0", "1", "usual"),
        ("fraud fraud ok", "p_not_fraud", "fraud", "usual"),
        ("oui oui non", "score", "oui", "usual"),
        ("+1 +1 -1", "score", "1", "usual"),
        ("Y Y N", "y_prob", "Y", "usual"),
        ("M M F", "score", "F", "rarer"),
        ("2 1 2", "score", "1", "rarer"),
        ("1 0 0", "prob_0", "0", "names it"),
    ],
)
def test_the_positive_class_and_its_reason(labels, score, positive, why):
    found = read(f"label,{score}\n" + "".join(f"{c},0.{i}\n" for i, c in enumerate(labels.split())))
    assert found.about.positive == positive
    assert why in notes_of(found)


def test_equally_common_classes_are_asked_about_and_counts_break_the_tie():
    text = "label,score,n\ncat,0.1,9\ndog,0.7,2\n"
    assert refusal(text).choices == ("cat", "dog")
    assert read(text, count="n").about.positive == "dog"


def test_the_chosen_positive_class_takes_its_own_column():
    found = read(written("label,p_cat,p_dog", "{pet},{q},{p}"), positive="CAT")
    assert found.about.scores == ("p_cat",)
    assert scores_of(found) == pytest.approx([1 - p for p in SCORES])


MANY = "kind,c,a,b\na,0.1,0.6,0.3\nb,0.5,0.2,0.3\nc,0.7,0.2,0.1\nb,0.1,0.1,0.8\na,0.2,0.5,0.3\n"


def test_many_classes_keep_their_probabilities_in_class_order():
    found = read(MANY)
    assert (found.about.positive, found.about.classes) == (None, ("a", "b", "c"))
    assert found.predicted.tolist() == [0, 2, 2, 1, 0]
    assert found.class_scores[0].tolist() == [0.6, 0.3, 0.1]


def test_one_of_many_classes_stands_against_the_rest():
    found = read(MANY, positive="b")
    assert found.is_positive.tolist() == [False, True, False, True, False]
    assert scores_of(found) == [0.3, 0.3, 0.1, 0.8, 0.3]


def test_a_class_that_never_occurs_can_still_be_predicted():
    found = read("label,p_a,p_b,p_c,p_d\na,.1,.1,.1,.7\nb,.1,.7,.1,.1\nc,.1,.1,.7,.1\n")
    assert [found.about.classes[i] for i in found.predicted] == ["d", "b", "c"]


def test_a_label_of_many_values_is_the_wrong_column():
    text = "label,score\n" + "".join(f"n{i},0.5\n" for i in range(5001))
    assert "wrong column" in refusal(text).message


def test_a_rare_truth_is_not_passed_over_for_a_feature():
    rows = "".join(f"{i % 2},{int(i == 31_007)},0.{i}\n" for i in range(60_000))
    found = read("weekend,fraud_flag,score\n" + rows)
    assert np.flatnonzero(found.is_positive).tolist() == [31_007]


def test_a_sample_and_the_labels_counts_are_enough():
    detector = Detector(table("label,p_cat,p_dog\ncat,0.9,0.1\ncat,0.6,0.4\n"), ReadingSettings())
    roles = detector.detect({"cat": 10**9, "dog": 5, "Dog ": 2, "": 3})
    assert (roles.positive, roles.classes.counts) == ("dog", (10**9, 7))
    assert roles.models[0].name(roles.positive) == "p_dog"


def test_na_is_a_class_when_the_model_predicts_it():
    about = read("region,predicted_region\nNA,NA\nEU,NA\nAS,EU\nEU,AS\n").about
    assert (about.classes, about.rows) == (("AS", "EU", "NA"), 4)
