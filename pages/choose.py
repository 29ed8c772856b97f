"""Choose a threshold: a goal in the user's words, and what follows from it."""

import streamlit as st

from cutline.board.screens.decision import decision_board
from cutline.session.suggestions import suggested_goal
from cutline.ui import state
from cutline.ui.board import show_band_limits, show_threshold_board
from cutline.ui.certainty import show_certainty
from cutline.ui.gains import show_gains
from cutline.ui.goal_controls import goal_controls
from cutline.ui.many_classes import show_many_classes
from cutline.ui.needs import current_analysis
from cutline.ui.new_cases import show_new_cases
from cutline.ui.suggesting import start_from

start_from(suggested_goal)
if (session := state.session()).data.dataset.labels and session.analysis.has_scores:
    goal_controls(session.analysis)
    show_many_classes()
    st.stop()
analysis = current_analysis(needs_scores=True)
if state.session().is_applying:
    show_new_cases(analysis)
else:
    goal_controls(analysis)
    show_band_limits(analysis)
    show_threshold_board(analysis, decision_board)
    show_certainty(analysis)
    show_gains(analysis)
