"""The list of cases that opens when a cell of the matrix is pressed."""

import streamlit as st

from cutline.analysis import Analysis
from cutline.data.refusal import Refusal
from cutline.data.words import OUTCOMES, Noun
from cutline.report.case_list import case_frame, difference_from_cell, rows_in
from cutline.report.rows import rows_csv
from cutline.ui import state
from cutline.ui.downloads import download_button
from cutline.ui.messages import say

_MOST_ROWS, _MOST_CELLS = 500, 50_000


def show_pressed_cell(analysis: Analysis) -> None:
    cell = state.recall("cases", "")
    if cell in OUTCOMES:
        title = f"{OUTCOMES[cell].name} ({OUTCOMES[cell].technical})"
        st.dialog(title, width="large")(_list)(analysis, cell)
    # Last, so that a run that is cut short leaves the list to the next.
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
    at = f" when {analysis.words.rule(analysis.point.threshold)}" if analysis.has_scores else ""
    if not len(chosen):
        say(f"No row is in this cell{at}.")
        return
    most = min(_MOST_ROWS, _MOST_CELLS // len(data.table.names) if data.table else _MOST_ROWS)
    order = ", the model's most confident first" if analysis.has_scores else ""
    shown = f" The first {most:,} are shown." if len(chosen) > most else ""
    why = difference_from_cell(analysis, cell, len(chosen))
    say(f"{Noun.of('row').counted(len(chosen))} of the file{at}{order}.{shown} {why}", "caption")
    frame = case_frame(analysis, chosen[:most])
    # By default a score of 0.49996 would be shown as 0.5.
    in_full = st.column_config.NumberColumn(format="plain")
    st.dataframe(frame, column_config={str(n): in_full for n in frame.select_dtypes("float")})
    name = f"{OUTCOMES[cell].name.lower().replace(' ', '-')}.csv"
    download_button("Download these rows", lambda: rows_csv(analysis, chosen), name)
