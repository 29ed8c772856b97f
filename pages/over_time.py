"""Over time: has the model changed?"""

import streamlit as st

from cutline.features.over_time import controls as over_time
from cutline.features.over_time.actions import can_filter
from cutline.features.over_time.board import over_time_board
from cutline.ui import state
from cutline.ui.board import show_threshold_board
from cutline.ui.navigation import page_at
from cutline.ui.needs import current_analysis

if over_time.is_off_to_tune():
    st.switch_page(page_at("choose"))
analysis = current_analysis()

if time := analysis.over_time:
    over_time.show_finding(analysis, time)
    show_threshold_board(analysis, over_time_board, time.since, can_filter(state.session()))
    over_time.show_figures(analysis, time)
else:
    over_time.ask_for_dates(analysis)
