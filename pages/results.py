"""Results: the live board."""

from cutline.board.screens.results import results_board
from cutline.ui import state
from cutline.ui.board import show_threshold_board

session = state.session()
show_threshold_board(session.analysis, results_board)
