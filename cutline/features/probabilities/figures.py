"""The charts that the library gives as figures."""

from cutline.board import Board
from cutline.core import Analysis
from cutline.core.measuring import why_not_probabilities
from cutline.data.refusal import Refusal
from cutline.features.probabilities.board import probabilities_board


def _board(analysis: Analysis) -> Board:
    if reason := why_not_probabilities(analysis.slice):
        raise Refusal(f"That chart needs probabilities, and {reason}.")
    return probabilities_board(analysis)


CHARTS = {("calibration", "decision_curve"): _board}
