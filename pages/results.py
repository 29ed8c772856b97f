"""Results: the live board, or the full matrix when there are many classes."""

from cutline.board.screens.results import results_board
from cutline.ui import state
from cutline.ui.board import show_band_limits, show_threshold_board
from cutline.ui.many_classes import show_many_classes, show_way_back

session = state.session()
if session.data.dataset.has_many_classes:
    show_many_classes()
else:
    show_way_back()
    show_band_limits(session.analysis)
    show_threshold_board(session.analysis, results_board)
