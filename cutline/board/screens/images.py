"""The matrix and every chart of one model, with their buttons for saving on show."""

from cutline.board.columns import Column
from cutline.board.matrix import arrangement
from cutline.board.screens import curves, decision
from cutline.board.screens.threshold import threshold_bar, threshold_board
from cutline.board.spec import Board
from cutline.board.views import View, chart, el, figure_text
from cutline.charts.matrix import matrix_figure
from cutline.core import Analysis
from cutline.metrics import Counts
from cutline.wording import sentences


def images_board(analysis: Analysis) -> Board:
    counts = analysis.sweep.counts(analysis.stops)
    makers = (
        _matrix,
        curves.roc,
        decision.cost_chart,
        decision.gains_chart,
        curves.distributions,
        curves.precision_recall,
        curves.by_threshold,
    )
    charts = [each(analysis, counts) for each in makers]
    return threshold_board(analysis, threshold_bar(analysis), el("div.cl-images", charts))


def _matrix(analysis: Analysis, counts: Counts) -> View:
    down, across, rows = arrangement(analysis.words, analysis.settings.transpose, as_slider=True)
    places = {cell: (x, y) for y, row in enumerate(rows) for x, cell in enumerate(row)}
    numbers = [
        figure_text(*place, Column.of(getattr(counts, cell), analysis.words.count))
        for cell, place in places.items()
    ]
    return chart(
        "What is caught, and what is missed?",
        matrix_figure(down, across, places),
        *numbers,
        caption=sentences.headline(counts, analysis.words),
    )
