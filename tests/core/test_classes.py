import numpy as np
import pytest
from sklearn import metrics as sk

import cutline
from cutline.core import Classes
from cutline.metrics import TERMS
from cutline.settings import Settings
from tests.built_data import several_classes


def many_classes(dataset, settings):
    analysis = Classes(dataset, settings)
    reasons = {id: each for id, each in analysis.figures.items() if isinstance(each, str)}
    return analysis.figures | dict.fromkeys(reasons), reasons, analysis.each


@pytest.mark.parametrize("seed", range(12))
def test_figures_agree_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    size = int(random.integers(3, 21))
    truth = np.append(np.arange(size), random.integers(0, size, 60))
    scores = random.random((len(truth), size)) + 0.4 * np.eye(size)[truth]
    scores[:, 0] *= seed % 3 > 0
    scores /= scores.sum(axis=1, keepdims=True)
    predicted = scores.argmax(axis=1)
    w = random.uniform(0.1, 4, len(truth)) if seed % 2 else None
    dataset = several_classes(truth, predicted, map(str, range(size)), scores, w)
    values, reasons, classes = many_classes(dataset, Settings())

    pair, by = (truth, predicted), {"sample_weight": w}
    wanted = {
        "accuracy": sk.accuracy_score(*pair, **by),
        "balanced_accuracy": sk.balanced_accuracy_score(*pair, **by),
        "kappa": sk.cohen_kappa_score(*pair, **by),
        "mcc": sk.matthews_corrcoef(*pair, **by),
        "macro_roc_auc": sk.roc_auc_score(truth, scores, multi_class="ovr", **by),
    }
    for average in ("macro", "weighted"):
        found = sk.precision_recall_fscore_support(*pair, average=average, zero_division=0, **by)
        wanted |= {f"{average}_{n}": found[i] for i, n in enumerate(["precision", "recall", "f1"])}
    assert (values, reasons) == (pytest.approx(wanted), {})
    counts = [[c.point.tn, c.point.fp, c.point.fn, c.point.tp] for c in classes.values()]
    assert counts == pytest.approx(sk.multilabel_confusion_matrix(*pair, **by).reshape(-1, 4))
    brier = sk.brier_score_loss(truth == 1, scores[:, 1], **by)
    assert classes["1"].value("brier") == pytest.approx(brier)


def test_predicted_labels_alone_have_no_auc():
    values, reasons, classes = many_classes(
        several_classes([0, 1, 2], [0, 0, 0], "abc"), Settings()
    )
    assert values["macro_roc_auc"] is values["mcc"] is classes["b"].value("precision") is None
    assert "no scores" in reasons["macro_roc_auc"]
    assert "one class" in reasons["mcc"]


def test_a_class_that_is_only_predicted_is_left_out_of_balanced_accuracy():
    dataset = several_classes([0, 0, 1, 1], [0, 2, 1, 1], "abcd")
    values, _, _ = many_classes(dataset, Settings())
    assert (values["balanced_accuracy"], values["macro_recall"]) == (0.75, 0.5)


def test_counts_and_weights_multiply_and_volume_rescales():
    dataset = several_classes([0, 1, 2], [0, 1, 0], "abc", weight=[1, 2, 0.5], count=[3, 1, 10])
    values, _, classes = many_classes(dataset, Settings(volume=1000))
    assert values["accuracy"] == 0.5
    assert (classes["a"].point.tp, classes["a"].point.fp) == (300, 500)
    assert classes["a"].tally.negative.cases == 11


def test_classes_worked_out_together_have_the_figures_of_those_worked_out_alone(monkeypatch):
    random = np.random.default_rng(0)
    dataset = several_classes(random.integers(0, 9, 40), random.integers(1, 10, 40), "abcdefghij")
    alone = Classes(dataset, Settings()).each
    monkeypatch.setattr("cutline.core.many_classes._MOST_ONE_BY_ONE", 2)
    for name, each in Classes(dataset, Settings()).each.items():
        assert {id: each.figure(id) for id in TERMS} == {id: alone[name].figure(id) for id in TERMS}
        assert "accuracy" in each.intervals.bounds
        for id, ends in each.intervals.bounds.items():
            assert ends == pytest.approx(alone[name].intervals.bounds[id])


def test_a_classs_auc_interval_is_that_of_its_own_scores():
    random = np.random.default_rng(0)
    truth = random.integers(0, 3, 300)
    scores = random.dirichlet([1, 1, 1], 300) + np.eye(3)[truth] / 2
    classes = cutline.evaluate(truth, scores / 1.5).to_dict()["classes"]
    for each in range(3):
        alone = cutline.evaluate(truth == each, scores[:, each]).to_dict()
        found = classes[str(each)]["intervals"]["roc_auc"]
        assert found == pytest.approx(alone["intervals"]["roc_auc"])
