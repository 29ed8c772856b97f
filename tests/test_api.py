import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as reference

import cutline
from cutline.metrics import TERMS
from tests.random_data import direct_count, random_rows

TRUTH, SCORES = [1, 0, 1, 1, 0, 0], [0.9, 0.8, 0.7, 0.3, 0.2, 0.1]
MANY = {"y_true": list("abcabc"), "predicted": list("abcacc")}
KEYS = [
    *("schema", "input", "threshold", "review_threshold", "threshold_origin", "counts", "amounts"),
    *("bands", "metrics", "undefined", "intervals", "intervals_withheld", "checks", "tuning"),
    *("today", "splits", "folds", "cross_validated", "gains"),
    *("periods", "change", "weak_spots", "changes", "pinned"),
    *("models", "comparisons", "groups", "labels", "classes"),
]


def result(y_true=TRUTH, y_score=None, **options):
    y_score = SCORES if y_score is None and "predicted" not in options else y_score
    return cutline.evaluate(y_true, y_score, **options).to_dict()


@pytest.mark.parametrize("seed", range(8))
def test_results_agree_with_scikit_learn_and_a_direct_count(seed):
    truth, scores, weight = random_rows(seed, weighted=seed % 2)
    found = result(truth, scores, sample_weight=weight, best="mcc" if seed % 4 else "f1")
    assert found["counts"] == pytest.approx(direct_count(truth, scores, found["threshold"], weight))
    flagged = scores >= found["threshold"]
    assert [found["metrics"][id] for id in ("f1", "roc_auc")] == pytest.approx(
        [
            reference.f1_score(truth, flagged, sample_weight=weight),
            reference.roc_auc_score(truth, scores, sample_weight=weight),
        ]
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [
        {},
        MANY,
        MANY | {"weight": [1, 2, 3, 1, 2, 3], "max_skipped": 0},
        {"predicted": TRUTH},
        {"y_true": [1] * 6},
        {"threshold": 2, "undefined_as_zero": True, "transpose": True},
        {"y_score": {"a": SCORES, "b": SCORES}, "group": list("xxxyyz"), "today": 0.1},
        {"best": "cost", "cost_fn": 5, "cost_fp": 1, "prevalence": 0.01, "volume": 1000},
    ],
)
def test_the_json_is_strict_and_has_one_shape(options):
    options = {"y_true": TRUTH, "y_score": None if "predicted" in options else SCORES} | options
    evaluated = cutline.evaluate(**options)
    found = evaluated.to_dict()
    assert json.loads(json.dumps(found, allow_nan=False)) == found
    assert sorted(found) == sorted(KEYS)
    parts = [each for key in ("models", "groups", "classes") for each in found[key].values()]
    for part in (found, *parts):
        assert part["metrics"].keys() >= {*TERMS, "macro_f1"}
        missing = {id for id, value in part["metrics"].items() if value is None}
        assert missing == {id for id, reason in part["undefined"].items() if reason}
    assert str(evaluated).startswith("6 rows.")


def test_whole_counts_are_integers():
    counts = result(count=[14_400_000_000, 1, 1, 1, 1, 1])["counts"]
    assert json.dumps(counts) == '{"tp": 14400000001, "fp": 1, "fn": 1, "tn": 2}'


def test_a_frame_gives_what_its_arrays_give():
    frame = pd.DataFrame({"ill": TRUTH, "risk": SCORES, "site": list("xyxyxy")})
    by_name = cutline.evaluate(frame, label="ill", score="risk", group="site").to_dict()
    by_array = result(frame.ill, {"risk": frame.risk}, group=frame.site)
    assert by_name | {"input": None} == by_array | {"input": None}


def test_groups_stay_with_their_rows_when_one_is_skipped():
    groups = result([0, 1, 0], [np.nan, 0.9, 0.8], group=["gone", "a", "b"])["groups"]
    assert {name: each["counts"]["tp"] for name, each in groups.items()} == {"a": 1, "b": 0}


def test_many_classes_have_an_interval_for_accuracy():
    assert result(**MANY)["intervals"]["accuracy"] == pytest.approx([0.4365, 0.9699], abs=1e-4)


def test_a_second_model_that_cannot_meet_the_limits_has_no_threshold():
    models = {"good": TRUTH, "poor": SCORES}
    poor = result(y_score=models, min_recall=1, min_precision=1)["models"]["poor"]
    assert (poor["threshold"], poor["counts"], poor["metrics"]["recall"]) == (None, None, None)
    assert "No threshold gives" in poor["undefined"]["recall"]
    assert poor["metrics"]["roc_auc"] == pytest.approx(7 / 9)


def test_changing_the_dictionary_does_not_change_the_result():
    evaluated = cutline.evaluate(TRUTH, SCORES)
    evaluated.to_dict()["counts"].clear()
    assert evaluated.to_dict()["counts"]["tp"] == 2


def test_an_unknown_option_names_the_nearest():
    with pytest.raises(TypeError, match="Did you mean threshold"):
        result(treshold=0.5)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"min_recall": 90}, "min_recall="),
        ({"predicted": TRUTH, "best": "f1"}, "no scores"),
        ({"predicted": TRUTH, "threshold": 0.5}, "no scores"),
        (MANY | {"best": "f1"}, "positive="),
        ({"weight": "w"}, "is an array"),
        ({"weight": SCORES, "sample_weight": SCORES}, "only one"),
        ({"group": ["a"]}, "one value for each row"),
        ({"score": "risk"}, "no columns"),
    ],
)
def test_options_that_cannot_apply_are_refused(options, named):
    with pytest.raises(ValueError, match=named):
        result(**options)


def test_labels_alone_ask_for_scores():
    with pytest.raises(ValueError, match="y_score"):
        cutline.evaluate(TRUTH)


def test_generators_give_what_lists_give():
    lists = {"y_true": TRUTH, "y_score": SCORES, "group": list("xyxyxy"), "weight": SCORES}
    assert result(**{name: iter(each) for name, each in lists.items()}) == result(**lists)
