"""Parts of a board that no control moves."""

from collections.abc import Callable

import numpy as np

from cutline.board.columns import Column
from cutline.board.spec import Board, Control
from cutline.board.views import Child, View, el
from cutline.document.table import ResultTable


def still_board(*children: Child, spoken: str = "") -> Board:
    """A board with one stop and no slider."""
    return Board(Control("", np.zeros(1), Column.words([spoken])), el("div", *children), 0.0)


def still_table(table: ResultTable, row_name: Callable[[str], Child] = str) -> View:
    head = el("tr", [el("th", each, attrs={"scope": "col"}) for each in table.header])
    rows = [
        el("tr", el("th", row_name(name), attrs={"scope": "row"}), [el("td", c) for c in cells])
        for name, *cells in table.texts
    ]
    body = el("table.cl-table.cl-still", el("thead", head), el("tbody", rows))
    return scrolling(table.title, body)


def scrolling(name: str, *children: Child) -> View:
    """Room for something wider than a phone. A keyboard can scroll it."""
    attrs = {"role": "region", "aria-label": name, "tabindex": "0"}
    return el("div.cl-scrolls", *children, attrs=attrs)
