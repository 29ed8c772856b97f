"""The live board: controls, columns of values, and views bound to those columns."""

from cutline.board.columns import Column, cell_columns, metric_column
from cutline.board.spec import Board, Control, Packed
from cutline.board.views import View, chart, el, entry, jump

__all__ = [
    "Board",
    "Column",
    "Control",
    "Packed",
    "View",
    "cell_columns",
    "chart",
    "el",
    "entry",
    "jump",
    "metric_column",
]
