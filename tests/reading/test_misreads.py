"""Layouts that invite a plausible, wrong reading."""

import json

import numpy as np
import pytest

from cutline.data.refusal import Refusal
from cutline.reading.formats.frames import table_from_frame
from tests.reading.simulated_files import NOISE, NOISE_P, OTHER, P, Y, columns, warnings_of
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

LAYOUTS = {
    "places counted from 1": ("default,Predicted,Probability_1,Probability_2", "{y},{d},{q},{p}"),
    "pandas' names": ("0,1", "{p},{y}"),
    "an unnamed pair": (None, "{y},{q},{p}"),
    "a threshold": ("label,score,prob_threshold", "{y},{p},0.5"),
    "a spread": ("label,prob,prob_std", "{y},{p},0.0{i}"),
    "an interval": ("label,pred,pred_lower,pred_upper", "{y},{p},0.0{i},0.9{i}"),
    "a row number called Obs": ("Obs,low,phat", "{i},{y},{p}"),
    "a feature called is_real": ("is_real,label,score", "{odd},{y},{p}"),
    "PyCaret 2 beside a target": ("target,Label,Score", "{y},{d},{top}"),
    "Ludwig": ("y,y_probabilities,y_probabilities_0,y_probabilities_1", '{y},"[{q}, {p}]",{q},{p}'),
    "fastai": ("target,probs", 'TensorCategory({y}),"TensorBase([{q}, {p}])"'),
    "fastText": ("label,pred,prob", "__label__{y},__label__{d},{top}"),
    "a list of classes": ("y,probabilities,labels", """{yes},"[{p}, {q}]","['yes', 'no']\""""),
    "one-hot labels": ("labels,probabilities", '"[{not_y}, {y}]","[{q}, {p}]"'),
    "a printed pipeline": ("gold,result", """{yes},"[{{'label': '{said}', 'score': {top}}}]\""""),
    "a printed dict": ("gold,probs", '{y},"{{1: np.float64({p}), 0: np.float64({q})}}"'),
    "JSON in a cell": ("gold,probs", '{yes},"{{""yes"": {p}, ""no"": {q}}}"'),
    "Weka's distribution": (
        "=== Predictions ===\n\ninst#,actual,predicted,error,distribution",
        "{i},{y2}:{yes},{d2}:{said},{wrong},*{p},{q}",
    ),
    "Weka's distribution as text": (
        " inst#  actual  predicted error distribution",
        "  {i}  {y2}:{yes}  {d2}:{said}  {wrong}  {p},*{q} ",
    ),
    "ARFF": (
        "% note\n@relation r\n@attribute 'risk score' real\n@attribute class {no,yes}\n@data",
        "{p},{yes}",
    ),
    "spaces and decimal commas": ("label score", "{y} {comma}"),
    "aligned names with spaces": ("True label  Predicted probability", "{y}           {p}"),
    "escaped quotes": ("text,label,score", '"a \\"b, c\\" \\\\",{y},{p}'),
    "a backslash in standard quotes": ("text,label,score", '"a \\"", c:\\",{y},{p}'),
    "unclosed quotes among tabs": ("text\tlabel\tscore", '"so {i}\t{y}\t{p}'),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_needs_no_settings(layout):
    assert_the_seven(read(written(*LAYOUTS[layout])))


def test_a_weka_report_keeps_its_line_numbers():
    rows = written("inst#,actual,predicted,error,prediction", "{i},{y1}:{y},{d1}:{d},{wrong},{top}")
    found = read("a, model\n" * 150 + rows + "8,1:?,1:0,,0.6\n\n=== Summary ===\nKappa 0.4\n")
    assert scores_of(found) == SCORES
    assert [each.line for each in found.about.skipped] == [159]


def test_classes_listed_once_order_the_scores():
    data = {"classes": [1, 0], "y_true": TRUTH, "y_prob": [[p, 1 - p] for p in SCORES]}
    assert_the_seven(read(json.dumps(data)))


@pytest.mark.parametrize("cell", ["", "[{'label': ", "[{'score': print('ran')}]", "[" * 5000])
def test_a_printed_cell_that_is_no_literal_is_skipped_and_never_run(cell, capsys):
    found = read(written(*LAYOUTS["a printed pipeline"]) + f'no,"{cell}"\n')
    assert scores_of(found) == SCORES
    assert [each.line for each in found.about.skipped] == [9]
    assert capsys.readouterr().out == ""


def test_a_dict_of_other_facts_stays_one_column():
    text = written("label,score,about", """{y},{p},"{{'age': {age}}}\"""")
    assert table(text).names == ("label", "score", "about")


def test_a_name_for_the_truth_yields_to_the_values():
    assert refusal(columns(default=NOISE, deposit=Y, prob=P)).choices == ("deposit", "default")
    found = read(columns(default=Y, deposit=NOISE, prob=P))
    assert found.about.label == "default"
    assert "preferred as the true labels to “deposit”" in notes_of(found)


@pytest.mark.parametrize(("score", "threshold"), [("score", 0.3), ("todennakoisyys", 0.5)])
def test_a_flag_cut_from_the_score_is_not_the_truth(score, threshold):
    asked = refusal(columns(flag=threshold <= P, **{score: P}))
    assert "predicted label, not the truth" in asked.message


def test_each_models_own_flag_is_passed_over():
    text = columns(old=P > 0.5, old_prob=P, new=OTHER > 0.3, new_prob=OTHER, died=Y)
    assert read(text).about.scores == ("old_prob", "new_prob")


def test_numbered_probabilities_point_to_a_truth_of_many_classes():
    digits = [3, 1, 0, 2, 1]
    shares = {f"prob_{k}": [0.7 if k == digit else 0.1 for digit in digits] for k in range(4)}
    found = read(columns(true_digit=digits, **shares))
    assert (found.about.label, found.truth.tolist()) == ("true_digit", digits)


def test_another_things_probability_does_not_displace_the_score():
    assert refusal(columns(label=Y, score=P, rain_prob=NOISE_P)).setting == "score"
    assert read(columns(label=Y, score=P * 9, tuned_prob=P**2)).about.scores == ("tuned_prob",)


@pytest.mark.parametrize(
    ("header", "row", "setting"),
    [
        ("label,score_id", "{y},{age}", "score"),
        ("label,max_prob", "{y},{top}", "score_means"),
        ("label,pred_rf,pred_lr,prob", "{y},{d},{odd},{top}", "score_means"),
    ],
)
def test_a_doubtful_score_is_a_question(header, row, setting):
    assert refusal(written(header, row)).setting == setting


def test_classes_counted_from_0_and_from_1_are_not_mixed():
    assert "spell both the same way" in refusal(written("actual,predicted", "{y},{d1}")).message


@pytest.mark.parametrize(
    ("cells", "warning"),
    [
        ({"pred": np.where(P > 0.5, -1, 1)}, "agrees best with “label”"),
        ({"score": P, "split": ["train"] * len(P)}, "trained on all"),
    ],
)
def test_what_may_mislead_is_a_warning(cells, warning):
    assert warning in warnings_of(read(columns(label=Y, **cells)))


@pytest.mark.parametrize(
    ("cells", "setting"),
    [
        ({"pred": P > 0.5, "log_prob": np.log(np.maximum(P, 1 - P))}, "score_means"),
        ({"pred": np.where(NOISE, -1, 1)}, "predicted_codes"),
    ],
)
def test_what_the_rows_cannot_decide_is_a_question(cells, setting):
    assert refusal(columns(label=Y, **cells)).setting == setting


def test_a_confidence_beside_its_predicted_labels_casts_no_doubt_on_the_truth():
    found = read(written("label,prediction,confidence", "{y},{d},{top}"))
    assert (scores_of(found), warnings_of(found)) == (SCORES, "")


def test_blank_lines_cannot_shift_one_file_against_the_other():
    asked = refusal("score\n0.9\n\n0.2\n0.4\n0.6\n", "label\n1\n0\n1\n\n0\n")
    assert "blank lines" in asked.message


def test_a_refusal_about_a_frame_starts_with_a_capital():
    with pytest.raises(Refusal, match=r"^The data has no column"):
        table_from_frame({"label": TRUTH}).find("truth")
