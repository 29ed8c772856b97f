"""Over time: has the model changed?"""

import streamlit as st

from cutline.board.screens.over_time import over_time_board
from cutline.session.periods import can_filter
from cutline.ui import over_time, state
from cutline.ui.board import show_threshold_board
from cutline.ui.navigation import page_file
from cutline.ui.needs import current_analysis

if over_time.is_off_to_tune():
    st.switch_page(page_file("choose"))
analysis = current_analysis()

if time := analysis.over_time:
    over_time.show_finding(analysis, time)
    show_threshold_board(analysis, over_time_board, time.since, can_filter(state.session()))
    over_time.show_figures(analysis, time)
else:
    over_time.ask_for_dates(analysis)
