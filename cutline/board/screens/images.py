"""The four charts, with their buttons for saving on show."""

from cutline.analysis import Analysis
from cutline.board.screens import curves
from cutline.board.screens.threshold import threshold_bar, threshold_board
from cutline.board.spec import Board
from cutline.board.views import el

_CHARTS = (curves.roc, curves.distributions, curves.precision_recall, curves.by_threshold)


def images_board(analysis: Analysis) -> Board:
    counts = analysis.sweep.counts(analysis.stops)
    charts = [each(analysis, counts) for each in _CHARTS]
    return threshold_board(analysis, threshold_bar(analysis), el("div.cl-images", charts))
