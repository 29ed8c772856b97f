"""A model in and a model out, against scikit-learn's own results."""

import pickle
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.metrics import accuracy_score
from sklearn.model_selection import (
    GroupKFold,
    LeaveOneOut,
    RepeatedKFold,
    StratifiedGroupKFold,
    TimeSeriesSplit,
    cross_val_predict,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import cutline

DATA = load_breast_cancer()
X, Y, NAMES = scale(DATA.data), DATA.target, DATA.target_names[DATA.target]


def scores_of(result):
    return result._dataset.predictions.scores["y_score"]


@pytest.mark.parametrize(
    ("model", "method"),
    [
        (LogisticRegression(), "predict_proba"),
        (KNeighborsClassifier(), "predict_proba"),
        (RidgeClassifier(), "decision_function"),
    ],
)
@pytest.mark.parametrize(
    ("y", "positive"), [(NAMES, "malignant"), (NAMES, "benign"), (Y, 0), (Y, 1), (Y == 0, True)]
)
@pytest.mark.sweep
def test_scores_go_in_and_decisions_come_out_unchanged(model, method, y, positive):
    def own(values):
        column = sorted(set(y)).index(positive)
        return values[:, column] if values.ndim == 2 else values * (2 * column - 1)

    result = cutline.cross_validate(model, X, y, positive=positive, best="f1")
    expected = own(cross_val_predict(model, X, y, method=method))
    np.testing.assert_allclose(scores_of(result), expected)
    assert not hasattr(model, "classes_")

    fitted = pickle.loads(pickle.dumps(model)).fit(X, y)
    scores = own(getattr(fitted, method)(X))
    cases = pd.DataFrame({"row": range(len(y)), "y_score": scores})
    for threshold in (result.threshold, float(np.sort(scores)[300])):
        result.threshold = threshold
        flagged = result.apply(cases).sort_values("row")["decision"] == "Flagged"
        classifier = result.to_estimator(fitted)
        assert ((classifier.predict(X) == positive) == flagged).all()
    assert b"cutline" not in pickle.dumps(classifier)


def test_a_tie_among_32_bit_scores_is_flagged():
    narrow = X.astype(np.float32)
    model = LinearDiscriminantAnalysis().fit(narrow, Y)
    scores = model.predict_proba(narrow)[:, 1]
    assert scores.dtype == np.float32
    for tie in scores[:20]:
        result = cutline.evaluate(Y, scores, threshold=str(tie))
        assert result.to_estimator(model).predict(narrow).sum() == (scores >= tie).sum()
        assert result.counts["tp"] + result.counts["fp"] == (scores >= tie).sum()


def test_the_positive_class_is_found_as_evaluate_finds_it():
    y = np.where(Y == 0, "fraud", "legit")
    model = LogisticRegression(class_weight={"fraud": 2, "legit": 1})
    result = cutline.cross_validate(model, pd.DataFrame(X), pd.Series(y))
    assert result.to_dict()["input"]["positive"] == "fraud"
    assert result.metrics["roc_auc"] > 0.99
    assert list(result.to_frame("folds").index) == list("12345")


@pytest.mark.parametrize(("cv", "splitter"), [(4, StratifiedGroupKFold(4)), (GroupKFold(3),) * 2])
def test_a_group_stays_in_one_fold(cv, splitter):
    groups, model = np.arange(len(Y)) % 40, LogisticRegression()
    result = cutline.cross_validate(model, X, Y, cv, groups=groups)
    expected = cross_val_predict(model, X, Y, groups=groups, cv=splitter, method="predict_proba")
    np.testing.assert_allclose(scores_of(result), expected[:, 1])
    assert result.to_dict()["input"]["cluster"]


def test_a_time_series_leaves_out_the_rows_that_no_fold_tests():
    weights, cv = 1 + np.arange(len(Y)) % 3, TimeSeriesSplit(3)
    result = cutline.cross_validate(LogisticRegression(), X, Y, cv, sample_weight=weights)
    tested = np.concatenate([test for _, test in cv.split(X)])
    assert sum(result.counts.values()) == weights[tested].sum()


def test_a_precomputed_kernel_is_cut_both_ways():
    model, kernel = SVC(kernel="precomputed"), X @ X.T
    expected = cross_val_predict(model, kernel, Y, method="decision_function")
    np.testing.assert_allclose(scores_of(cutline.cross_validate(model, kernel, Y)), expected)


@pytest.mark.parametrize("model", [LogisticRegression(), RidgeClassifier()])
@pytest.mark.parametrize("names", [["setosa", "virginica", "versicolor"], [10, 2, 33]])
def test_many_classes(model, names):
    features, y = load_iris(return_X_y=True)
    features, y = scale(features), np.take(names, y)
    expected = accuracy_score(y, cross_val_predict(model, features, y))
    assert cutline.cross_validate(model, features, y).metrics["accuracy"] == pytest.approx(expected)


def test_goals_that_have_no_use_for_folds_go_without():
    band = {"best": "review", "min_recall": 0.99, "min_precision": 0.99}
    result = cutline.cross_validate(LogisticRegression(), X, Y, **band)
    assert result.to_dict()["review_threshold"] is not None
    each = cutline.cross_validate(RidgeClassifier(), X[:120], Y[:120], LeaveOneOut())
    assert sum(each.counts.values()) == 120


@pytest.mark.parametrize(
    ("model", "y", "options", "error", "said"),
    [
        (LinearRegression(), Y, {}, ValueError, "neither predict_proba"),
        (RidgeClassifier(), Y, {"cv": RepeatedKFold()}, ValueError, "more than once"),
        (RidgeClassifier(), np.c_[Y, Y], {}, ValueError, "several labels"),
        (RidgeClassifier(), Y, {"folds": Y}, ValueError, "`folds` comes from"),
        (RidgeClassifier(), NAMES, {"positive": "cat"}, ValueError, "cat"),
        (None, Y, {"min_recal": 0.9}, TypeError, "min_recall"),
    ],
)
def test_what_cannot_be_cross_validated_is_named(model, y, options, error, said):
    with pytest.raises(error, match=said):
        cutline.cross_validate(model, X, y, **options)


def test_a_rule_that_the_estimator_cannot_hold_is_named():
    model = LogisticRegression().fit(X, Y)
    scores, evaluate = model.predict_proba(X)[:, 1], cutline.evaluate
    results = {
        "review band": evaluate(Y, scores, threshold=0.8, review_threshold=0.2),
        "low scores": evaluate(Y, 1 - scores, lower_is_positive=True),
        "several models": evaluate(Y, {"a": scores, "b": scores**2}),
        "predicted labels": evaluate(Y, predicted=Y),
        "classes are “0” and “1”": evaluate(NAMES, scores, positive="benign"),
    }
    for said, result in results.items():
        with pytest.raises(ValueError, match=said):
            result.to_estimator(model)
    with pytest.raises(ValueError, match="not been fitted"):
        evaluate(Y, scores).to_estimator(LogisticRegression())


def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.model_selection", None)
    with pytest.raises(ImportError, match="pip install scikit-learn"):
        cutline.cross_validate(RidgeClassifier(), X, Y)


def test_a_threshold_on_probabilities_is_not_put_on_margins():
    result = cutline.cross_validate(LogisticRegression(), X, Y)
    with pytest.raises(ValueError, match="has no predict_proba"):
        result.to_estimator(RidgeClassifier().fit(X, Y))


def test_labels_may_be_a_table_of_one_column():
    flat, column = (cutline.cross_validate(RidgeClassifier(), X, y) for y in (Y, Y[:, None]))
    assert column.counts == flat.counts
