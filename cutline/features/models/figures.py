"""The charts that the library gives as figures."""

from cutline.board import Board
from cutline.core import Analysis
from cutline.data.refusal import Refusal
from cutline.features.models.board import in_notebook


def _board(analysis: Analysis) -> Board:
    if (found := in_notebook(analysis)) is None:
        raise Refusal("That chart needs several models, and cases of both classes.")
    return found[1]


CHARTS = {("models_roc", "models_precision_recall"): _board}
