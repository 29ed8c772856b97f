"""The list of cases that opens when a cell of the matrix is pressed."""

from typing import TYPE_CHECKING, Any

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from cutline.board.screens.decision import COSTLIEST_MISSES
from cutline.core import Analysis
from cutline.data.refusal import Refusal
from cutline.data.words import OUTCOMES, Noun
from cutline.render.case_list import case_frame, difference_from_cell, largest_first, rows_in
from cutline.render.rows import rows_csv
from cutline.ui import state
from cutline.ui.downloads import download_button
from cutline.ui.messages import say
from cutline.wording.bands import CELLS_OF, cell_rule

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS, _MOST_CELLS = 500, 50_000
_FITS_A_CELL = 30
_SUREST, _NEAREST = "Most confident", "Nearest the threshold"
_LARGEST = "Largest amount"


def open_cell(cell: str) -> None:
    if cell == COSTLIEST_MISSES:
        state.keep("cases-order", _LARGEST)
    state.keep("cases", "fn" if cell == COSTLIEST_MISSES else cell)


def show_pressed_cell(analysis: Analysis) -> None:
    """It stays open, and follows the threshold, until it is closed or the page or data changes."""
    place = (st.context.url, id(analysis.dataset))
    if state.recall("cases-place", place) != place:
        _close()
    state.keep("cases-place", place)
    cell = state.recall("cases", "")
    if not (title := _title(analysis, cell)):
        return
    with st.container(key="cases", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            say(title, "answer")
            st.button("Close", on_click=_close, shortcut="Esc")
        _list(analysis, cell)


def _title(analysis: Analysis, cell: str) -> str:
    """Empty when the board has no such cell."""
    if cell in OUTCOMES:
        return f"{OUTCOMES[cell].name} ({OUTCOMES[cell].technical})"
    nouns = analysis.words.positive.many, analysis.words.negatives
    reviewed = dict(zip(CELLS_OF["review"], nouns, strict=True))
    return f"Reviewed {reviewed[cell]}" if analysis.review_point and cell in reviewed else ""


def _close() -> None:
    state.keep("cases", "")


def _list(analysis: Analysis, cell: str) -> None:
    data = state.session().data
    if not data.shows_rows:
        say("Whoever shared this file has kept its rows hidden. Ask them for the cases.")
        return
    try:
        chosen = rows_in(analysis, cell)
    except Refusal as refusal:
        say(refusal.message)
        return
    at = f" where {cell_rule(analysis, cell)}" if analysis.has_scores else ""
    if not len(chosen):
        say(f"No row is in this cell{',' * bool(at)}{at}.")
        return
    order = ""
    orders = [_SUREST, _NEAREST] * analysis.has_scores + [_LARGEST] * analysis.tally.has_amounts
    if orders:
        if state.recall("cases-order", "") not in orders:
            state.keep("cases-order", orders[0])
        tied = state.as_default(state.kept("cases-order", orders[0]))
        first = st.segmented_control(
            "Order", orders, required=True, label_visibility="collapsed", **tied
        )
        chosen, order = chosen[::-1] if first == _NEAREST else chosen, f", {first.lower()} first"
        chosen = largest_first(analysis, chosen) if first == _LARGEST else chosen
    why = difference_from_cell(analysis, cell, len(chosen))
    name = OUTCOMES[cell].name.lower().replace(" ", "-") if cell in OUTCOMES else cell
    show_rows(analysis, chosen, name, f"{at}{order}", why)


def show_rows(
    analysis: Analysis, chosen: NDArray[np.intp], name: str, which: str = "", aside: str = ""
) -> None:
    table = state.session().data.table
    most = min(_MOST_ROWS, _MOST_CELLS // len(table.names) if table else _MOST_ROWS)
    shown = f" The first {most:,} are shown." if len(chosen) > most else ""
    say(f"{Noun.of('row').counted(len(chosen))} of the file{which}.{shown} {aside}", "caption")
    _table(case_frame(analysis, chosen[:most]))
    download_button("Download these rows", lambda: rows_csv(analysis, chosen), f"{name}.csv")


def numbers_in_full(frame: "pd.DataFrame") -> dict[str, Any]:
    """By default 0.49996 would be shown as 0.5, and as "plain", 7388.74 as 7388.740000000001."""
    in_full = st.column_config.NumberColumn(format="%s")
    return {str(name): in_full for name in frame.select_dtypes("number")}


def _table(frame: "pd.DataFrame") -> None:
    """A text that is too long for its cell is written out below, for the row that was pressed."""
    config = numbers_in_full(frame)
    texts = frame.select_dtypes(exclude="number")
    long = [str(name) for name in texts if texts[name].astype(str).str.len().max() > _FITS_A_CELL]
    if not long:
        st.dataframe(frame, column_config=config, height=min(500, 38 + 35 * len(frame)))
        return
    pressed = st.dataframe(
        frame,
        column_config=config,
        height=min(283, 38 + 35 * len(frame)),
        on_select="rerun",
        selection_mode="single-cell",
    ).selection.cells
    row = frame.iloc[min(pressed[0][0], len(frame) - 1) if pressed else 0]
    say(f"{frame.index.name}: {row.name}. Press another row to read it.", "caption")
    for name, text in row[long].dropna().items():
        say(f"{name}: {text}")
