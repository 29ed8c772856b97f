"""Results: the live board, or the full matrix when there are many classes."""

import streamlit as st

from cutline.board.screens.results import results_board
from cutline.ui import state
from cutline.ui.board import show_band_limits, show_threshold_board
from cutline.ui.many_classes import show_many_classes, show_way_back
from cutline.ui.messages import say
from cutline.ui.panels import show_panels

session = state.session()
if session.data.dataset.has_many_classes:
    show_many_classes()
else:
    show_way_back()
    # The slot stays when it is empty, so that the board below keeps its place.
    with st.empty():
        if session.data.sample:
            say("Cutline helps you decide where to draw the line.", "purpose")
    show_band_limits(session.analysis)
    show_threshold_board(session.analysis, results_board, False, True)
    show_panels("results", session.analysis)
