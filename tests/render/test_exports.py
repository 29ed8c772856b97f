import csv
import io
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from cutline.core import Analysis
from cutline.loading import load
from cutline.reading import Source
from cutline.render import exports, paper
from cutline.render.methods import methods
from cutline.render.rows import classed_rows_csv, rows_csv
from cutline.render.spreadsheet import csv_bytes
from cutline.settings import Settings
from tests.built_data import two_classes

RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.random(300) < 0.3
SCORES = (RANDOM.random(300) * 0.7 + 0.3 * TRUTH).round(2)
FILE = b"id,label,score,decision\n007,1,0.90,=1+1\nb,0,,y\n,,,\nc,0,0.5,-3\nd,1,0.1,\ne,0,0.2,\n"


def read(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def analysed(data, **settings):
    return Analysis(load(Source("mine.csv", data), Settings(**settings)), Settings(**settings))


def test_a_formula_is_written_as_text_and_a_number_as_itself():
    runs = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r1", "  =1", "＝1", "-1\n=2"]
    stays = ["-1.5", "+3", "-1,5", "-2e-3", "-5%", "-", "a=1", 'say "é", twice\n']
    header, *rows = read(csv_bytes({"=name": runs + stays}))
    assert header == ["'=name"]
    assert [each for (each,) in rows] == [f"'{each}" for each in runs] + stays


def test_numbers_keep_every_digit_and_undefined_ones_are_empty():
    values = np.array([0.1 + 0.2, -1e-300, 2.0**53, np.nan, np.inf])
    cells = [each for each, _ in read(csv_bytes({"a": values, "b": range(5)}))[1:]]
    assert ([float(each) for each in cells[:3]], cells[3:]) == (values[:3].tolist(), ["", ""])


def test_rows_keep_their_cells_and_gain_a_decision_and_an_outcome():
    analysis = analysed(FILE)
    assert read(rows_csv(analysis)) == [
        ["id", "label", "score", "decision", "cutline_decision", "outcome"],
        ["007", "1", "0.90", "'=1+1", "Flagged", "Caught"],
        ["b", "0", "", "y", "", "Skipped"],
        ["c", "0", "0.5", "-3", "Flagged", "False alarms"],
        ["d", "1", "0.1", "", "Not flagged", "Missed"],
        ["e", "0", "0.2", "", "Not flagged", "Cleared"],
    ]
    assert [row[0] for row in read(rows_csv(analysis, [2, 0]))] == ["id", "d", "007"]
    lower = read(rows_csv(analysed(FILE, lower_is_positive=True, threshold=0.2)))
    assert [row[0] for row in lower if row[4] == "Flagged"] == ["d", "e"]


def test_rows_of_many_classes_are_right_or_wrong():
    dataset = load(Source("a.csv", b"label,predicted\na,a\nb,c\nc,c\nb,b"), Settings())
    assert read(classed_rows_csv(dataset))[1:3] == [
        ["a", "a", "a", "Right"],
        ["b", "c", "c", "Wrong"],
    ]


@pytest.mark.parametrize("sign", [1, -1])
def test_the_table_of_thresholds_has_every_split_as_a_direct_count_gives_it(sign):
    analysis = two_classes(TRUTH, SCORES, lower_is_positive=sign < 0)
    header, *rows = read(exports.thresholds_csv(analysis))
    assert len(rows) == len(set(SCORES)) + 1
    assert (rows[0][header.index("precision")], rows[-1][header.index("recall")]) == ("", "1")
    for threshold, *cells in rows:
        flagged = sign * SCORES >= sign * float(threshold)
        direct = [flagged & TRUTH, flagged & ~TRUTH, ~flagged & TRUTH, ~flagged & ~TRUTH]
        assert list(map(int, cells[:4])) == [each.sum() for each in direct]


def test_the_json_is_made_in_states_that_the_command_would_refuse():
    analysis = two_classes(TRUTH, SCORES, min_recall=1, max_flagged=1, group="gone")
    settings = exports.applicable(analysis.dataset, analysis.settings)
    result = json.loads(exports.result_json(analysis.dataset, settings))
    assert result["counts"]["tp"] == analysis.point.tp
    assert not any(each["met"] for each in result["checks"])


def test_saved_settings_name_what_was_detected():
    analysis = analysed(FILE)
    pinned = exports.pinned(analysis.dataset, analysis.settings)
    assert pinned == Settings(label="label", score=["score"], positive="1")


def test_saved_settings_leave_unnamed_a_score_made_of_several_columns():
    data = b"label,logit_0,logit_1\n1,2,3\n0,5,4\n0,-1,-3\n1,-4,-2"
    first = analysed(data)
    again = analysed(data, **exports.pinned(first.dataset, first.settings).chosen())
    assert again.value("roc_auc") == first.value("roc_auc") == 1


def test_the_papers_table_agrees_with_scipy_and_scikit_learn():
    table = paper.paper_table(two_classes(TRUTH, SCORES))
    rows = {name: cells for name, *cells in table.texts}
    caught, alarms = (int((SCORES[each] >= 0.5).sum()) for each in (TRUTH, ~TRUTH))
    low, high = binomtest(caught, int(TRUTH.sum())).proportion_ci(method="wilson")
    assert rows["Sensitivity"] == [f"{caught / TRUTH.sum():.1%}", f"{low:.1%} to {high:.1%}"]
    assert rows["False positives"][0] == str(alarms)
    ratio = caught / TRUTH.sum() / (alarms / (~TRUTH).sum())
    assert rows["Positive likelihood ratio"][0] == f"{ratio:.2f}"
    assert rows["Area under the ROC curve"][0] == f"{roc_auc_score(TRUTH, SCORES):.3f}"


def test_the_methods_say_what_was_excluded_and_how_the_threshold_arose():
    tuned = analysed(FILE, best="f1")
    assert "4 rows, after excluding 1 row" in methods(tuned)
    assert "chosen on the same data" in methods(tuned)
    assert "chosen on the same data" in methods(
        analysed(FILE, best="f1", threshold=tuned.threshold)
    )
    assert "set by the author" in methods(analysed(FILE, threshold=0.3))


def test_the_figure_is_square_and_grey_and_draws_the_curve():
    name = "<b>&\x01"
    svg = ElementTree.fromstring(paper.roc_svg(two_classes(TRUTH, {name: SCORES})))
    assert svg.get("width") == svg.get("height")
    paints = {each.get(key) for each in svg.iter() for key in ("fill", "stroke")} - {None, "none"}
    assert all(len(set(each[1:])) == 1 for each in paints)
    curve = max((each.get("points", "") for each in svg), key=len)
    x, y = np.array([each.split(",") for each in curve.split()], dtype=float).T
    area = abs(np.trapezoid(y.max() - y, x)) / np.ptp(x) / np.ptp(y)
    assert area == pytest.approx(roc_auc_score(TRUTH, SCORES), abs=1e-3)


def test_a_restated_or_thinned_table_of_thresholds_says_so(monkeypatch):
    def said(stops_only=False, **settings):
        return exports.thresholds_csv(two_classes(TRUTH, SCORES, **settings), stops_only).decode()

    assert "note" not in said()
    assert "restated for 1,000 cases" in said(volume=1000)
    assert "not every score" in said(stops_only=True)
    monkeypatch.setattr(exports, "MOST_WITH_METRICS", 2)
    assert "no metrics" in said()


def test_restated_json_says_so():
    analysis = two_classes(TRUTH, SCORES, prevalence="1 in 500")
    assert "as if 1 in 500 were" in exports.result_json(analysis.dataset, analysis.settings)
