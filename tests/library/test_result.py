"""The result as a Python object."""

import json
import pickle
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from markdown_it import MarkdownIt
from sklearn.metrics import confusion_matrix, roc_curve

import cutline
from cutline.cli import main
from cutline.evaluation import Chart

ROOT = Path(__file__).parents[2]
RANDOM = np.random.default_rng(0)
TRUTH = (RANDOM.random(400) < 0.3).astype(int)
SCORES = (0.3 * TRUTH + 0.7 * RANDOM.random(400)).round(3)
TABLE = pd.DataFrame({"label": TRUTH, "score": SCORES, "site": [*"ab"] * 200})


def direct(threshold, scores=SCORES):
    cells = confusion_matrix(TRUTH, scores >= threshold).ravel()
    return dict(zip(("tn", "fp", "fn", "tp"), cells, strict=True))


def test_the_attributes_are_plain_and_defined():
    result = cutline.evaluate(TRUTH, SCORES, threshold=2, min_recall=0.5)
    assert result.counts == direct(2) and result.checks == result.to_dict()["checks"]
    assert "precision" not in result.metrics and result.metrics["recall"] == 0
    assert {type(each) for each in result.metrics.values()} == {float}
    assert result.passed is False and cutline.evaluate(TRUTH, SCORES).passed is True


def test_one_line_says_which_limit_failed_and_by_how_much():
    result = cutline.evaluate(
        [1, 1, 1, 1, 0], [0.9, 0.8, 0.7, 0.1, 0.2], min_recall=0.9, threshold=0.5
    )
    assert repr(result).startswith("<Evaluation: min_recall is broken by 0.15. Wanted recall of")
    assert "\n" not in repr(result) and len(repr(result)) < 200
    assert "Wanted recall of at least 90%, and it is 75.0%" in str(AssertionError(result))


def test_setting_the_threshold_moves_everything_and_a_refusal_moves_nothing():
    result = cutline.evaluate(TRUTH, SCORES, best="f1", min_recall=0.5)
    tuned, result.threshold = result.threshold, 0.95
    assert result.counts == direct(0.95) and not result.passed
    with pytest.raises(ValueError, match="threshold"):
        result.threshold = "high"
    assert result.threshold == 0.95
    result.threshold = None
    assert result.threshold == tuned


def test_setting_the_threshold_keeps_a_band_and_other_models():
    band = cutline.evaluate(TRUTH, SCORES, threshold=0.7, review_threshold=0.3)
    band.threshold = 0.6
    assert band.to_dict()["review_threshold"] == 0.3
    two = cutline.evaluate(TRUTH, {"a": SCORES, "b": 100 * SCORES}, model_threshold={"b": 40})
    two.threshold = 0.6
    assert two.counts == direct(0.6) and two.to_dict()["models"]["b"]["threshold"] == 40


@pytest.mark.parametrize("kind", ["arrays", "file", "engine", "classes", "labels"])
def test_a_result_pickles_and_is_cached(kind, tmp_path):
    TABLE.to_csv(path := tmp_path / "cases.csv", index=False)
    both = np.c_[TRUTH, 1 - TRUTH[::-1]], np.c_[SCORES, 1 - SCORES[::-1]]
    result = {
        "arrays": lambda: cutline.evaluate(TRUTH, SCORES, group=TABLE.site, best="f1"),
        "file": lambda: cutline.evaluate(path, group="site", weak_spots=True),
        "engine": lambda: cutline.evaluate(pl.scan_csv(path), group="site"),
        "classes": lambda: cutline.evaluate(np.arange(30) % 3, predicted=np.arange(30) // 10),
        "labels": lambda: cutline.evaluate(*both),
    }[kind]()
    expected = result.to_dict()
    joblib.dump(result, tmp_path / "result.joblib")
    path.unlink()
    for copy in (pickle.loads(pickle.dumps(result)), joblib.load(tmp_path / "result.joblib")):
        assert copy.to_dict() == expected and repr(copy) == repr(result)


def test_every_threshold_is_scikit_learns():
    frame = cutline.evaluate(TRUTH, SCORES).to_frame("thresholds")
    fpr, recall, thresholds = roc_curve(TRUTH, SCORES, drop_intermediate=False)
    np.testing.assert_allclose(frame[["fpr", "recall"]], np.c_[fpr, recall])
    np.testing.assert_allclose(frame.threshold[1:], thresholds[1:])


def test_a_users_text_stays_text_in_markdown(tmp_path, capsys):
    names = ["<img src=x> a|b *c* `d`", "[e](http://f.test) @g #1 $h$ \\"]
    TABLE.assign(site=names * 200).to_csv(path := tmp_path / "cases.csv", index=False)
    flags = ["--group", "site", "--min-recall", "50%", "--title", "1. Title", "--note", "- note"]
    assert main(["evaluate", str(path), "--markdown", *flags]) == 0
    tokens = MarkdownIt("commonmark").enable("table").parse(capsys.readouterr().out)
    inline = [each.children for each in tokens if each.type == "inline"]
    assert {part.type for each in inline for part in each} == {"text"}
    texts = ["".join(part.content for part in each) for each in inline]
    assert not re.search(r"@g|#1|://", " ".join(texts))
    texts = [each.replace("\N{WORD JOINER}", "") for each in texts]
    assert {*names, "1. Title", "- note"} <= set(texts)
    assert texts.index("Limits") < texts.index("Results")


@pytest.mark.parametrize("chart", get_args(Chart))
def test_each_chart_is_a_figure_that_needs_no_stylesheet(chart):
    result = cutline.evaluate(TRUTH, {"a": SCORES, "b": SCORES**2}, threshold=0.4)
    figure = json.loads(text := result.to_figure(chart).to_json())
    assert (figure["data"] or figure["layout"]["shapes"]) and "var(" not in text


def test_a_figure_marks_the_threshold():
    result, counts = cutline.evaluate(TRUTH, SCORES, threshold=0.4), direct(0.4)
    dot = result.to_figure("roc").data[-1]
    assert dot.y[0] == pytest.approx(counts["tp"] / TRUTH.sum())
    assert dot.x[0] == pytest.approx(counts["fp"] / (1 - TRUTH).sum())
    labelled = cutline.evaluate(TRUTH, predicted=(SCORES >= 0.4).astype(int))
    shown = {each.text for each in labelled.to_figure("matrix").layout.annotations}
    assert shown >= set(map(str, counts.values()))
    for chart, said in (("roc", "no scores"), ("pie", "Choose from")):
        with pytest.raises(ValueError, match=said):
            labelled.to_figure(chart)


def guide():
    return "\n".join(
        re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    )


@pytest.mark.slow
def test_the_guide_runs_and_its_log_reads_back(tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/store.db")
    monkeypatch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
    read_back = """
run = mlflow.get_run(mlflow.last_active_run().info.run_id)
assert run.data.metrics == result.metrics | result.counts
assert mlflow.artifacts.load_text(run.info.artifact_uri + "/summary.md") == result.to_markdown()
caught = (classifier.predict(X_test) == "malignant") & (y_test == "malignant")
assert run.data.metrics["tp"] == caught.sum()
"""
    command = [sys.executable, "-c", guide() + read_back]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=240)
    assert ran.returncode == 0, ran.stderr
