import gzip
import json

import numpy as np
import plotly.graph_objects as go
import pytest

from cutline.board.screens.decision import decision_board
from cutline.board.screens.results import results_board
from cutline.board.screens.threshold import packed
from cutline.charts.scores import steps
from cutline.core import Analysis
from cutline.data.dataset import Dataset
from cutline.metrics import CELLS, Tally
from cutline.reading import from_arrays
from cutline.render.case_list import rows_in
from cutline.settings import Settings
from cutline.wording import decision
from cutline.wording.sentences import as_text
from tests.random_data import direct_count, random_rows

COSTS = {"best": "cost", "cost_fn": 5, "cost_fp": 1}
AWKWARD = {
    "one class": ([1, 1], [0.2, 0.9]),
    "no positives": ([0, 0], [0.2, 0.9]),
    "one score": ([1, 0, 0], [0.3, 0.3, 0.3]),
    "all zero": ([1, 0], [0, 0]),
    "neighbours": ([1, 0], [np.nextafter(1, 2), 1]),
    "vast": ([1, 0, 1], [1e300, -1e300, 3]),
    "tiny": ([1, 0], [2e-300, 1e-300]),
    "long tail": ([1, 0, 0, 0, 1, 0], [9000, 1, 2, 3, 4, 0.5]),
}


def analysis_of(truth, scores, weight=None, **options):
    settings = Settings(**options)
    rows = from_arrays(np.asarray(truth), np.asarray(scores, float), settings, weight=weight)
    return Analysis(Dataset.of(rows), settings)


def opened(board):
    """The spec as a browser reads it."""
    text = gzip.decompress(board.packed().data)
    arrays = json.loads(text)["arrays"]
    return json.loads(text, object_hook=lambda o: arrays[o["$"]] if "$" in o else o)["spec"]


def views(view, kind):
    if isinstance(view, dict):
        yield from [view] if view["view"] == kind else []
        for child in view.get("children", ()):
            yield from views(child, kind)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("build", [results_board, decision_board])
def test_every_stop_holds_the_counts_of_its_threshold(seed, build):
    truth, scores, weight = random_rows(seed, weighted=seed % 2, size=3000 if seed < 2 else None)
    lower = seed % 3 == 0
    spec = opened(build(analysis_of(truth, scores, weight, lower_is_positive=lower, **COSTS)))
    fields = {each.get("field"): each.get("values") for each in views(spec["root"], "value")}
    assert fields["threshold"] == spec["controls"][0]["values"]
    assert spec["starts"][0] in fields["threshold"]
    for stop, threshold in enumerate(fields["threshold"]):
        found = {cell: fields[cell][stop] for cell in CELLS}
        assert found == direct_count(truth, scores, threshold, weight, lower)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize(
    "options", [{}, COSTS, {"min_precision": 1, "today": -7, "threshold": 1e9}]
)
@pytest.mark.sweep
def test_awkward_data_gives_figures_that_plotly_accepts(name, options):
    analysis = analysis_of(*AWKWARD[name], **options)
    for build in (results_board, decision_board):
        spec = opened(build(analysis))
        (slider,) = views(spec["root"], "slider")
        assert slider["positions"] == sorted(slider["positions"])
        assert all(go.Figure(each["figure"]).data for each in views(spec["root"], "chart"))


def test_a_drag_reuses_the_board_and_a_new_goal_reuses_the_sort(monkeypatch):
    first = analysis_of(*random_rows(0, size=500))
    board = packed(first, results_board)
    monkeypatch.delattr(Tally, "of")
    dragged = Analysis(first.dataset, first.settings.changed(threshold=first.stops[3]))
    assert packed(dragged, results_board) is board
    assert packed(Analysis(first.dataset, Settings(**COSTS)), results_board).id != board.id


def test_the_change_from_today_is_told_in_cases_and_money():
    rows = [1, 1, 1, 0, 0, 0], [0.9, 0.4, 0.3, 0.35, 0.2, 0.1]
    analysis = analysis_of(*rows, today=0.5, positive_name="frauds", **COSTS)
    assert as_text(decision.change_from_today(analysis.point.counts, analysis)) == (
        "Against today's 0.5: 2 more frauds caught, 1 more false alarm, 9 saved."
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_nearly_best_run_ends_where_cost_rises_two_percent(seed):
    truth, scores, _ = random_rows(seed, size=2000)
    analysis = analysis_of(truth, scores, **COSTS)
    cells = [direct_count(truth, scores, each) for each in analysis.stops]
    costs = np.array([5 * each["fn"] + each["fp"] for each in cells])
    run = np.flatnonzero(decision.nearly_best(analysis).stops)
    assert costs[run].min() == costs.min()
    assert costs[run].max() <= 1.02 * costs.min()
    beside = [each for each in (run[0] - 1, run[-1] + 1) if 0 <= each < len(costs)]
    assert (costs[beside] > 1.02 * costs.min()).all()


def test_a_cells_rows_come_most_confident_first_in_either_direction():
    rows = [1, 1, 1, 1, 0], [0.6, 0.9, 0.1, 0.3, 0.7]
    higher, lower = analysis_of(*rows), analysis_of(*rows, lower_is_positive=True)
    assert [rows_in(higher, cell).tolist() for cell in CELLS] == [[1, 0], [4], [2, 3], []]
    assert [rows_in(lower, cell).tolist() for cell in CELLS] == [[2, 3], [], [1, 0], [4]]


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_a_line_by_threshold_is_true_between_its_stops(seed, lower):
    truth, scores, _ = random_rows(seed, size=12)
    analysis = analysis_of(truth, scores, lower_is_positive=lower)
    line = steps(analysis, analysis.sweep.counts(analysis.stops).tp, "Caught")
    assert line["line"]["shape"] == "vh"
    for start, end, value in zip(line["x"], line["x"][1:], line["y"][1:], strict=False):
        for between in np.linspace(start, end, 5)[1:] if start != end else ():
            assert direct_count(truth, scores, between, lower=lower)["tp"] == value


def test_a_threshold_far_outside_the_scores_leaves_the_ticks_alone():
    def ticks(**options):
        scores = np.linspace(0.01, 0.99, 99)
        spec = opened(results_board(analysis_of(scores > 0.7, scores, **options)))
        return next(views(spec["root"], "slider"))["ticks"]

    assert len(ticks()) > 5
    assert ticks(today=50) == ticks(today=-50) == ticks()
