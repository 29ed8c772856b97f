"""Choose a threshold: a goal in the user's words, and what follows from it."""

import streamlit as st

from cutline.board.screens.decision import decision_board
from cutline.session.suggestions import suggested_goal
from cutline.ui import state
from cutline.ui.board import show_band_limits, show_threshold_board
from cutline.ui.certainty import show_certainty
from cutline.ui.goal_controls import goal_controls
from cutline.ui.many_classes import show_many_classes
from cutline.ui.needs import current_analysis
from cutline.ui.panels import show_panels
from cutline.ui.suggesting import start_from

start_from(suggested_goal)
if (session := state.session()).data.dataset.labels and session.analysis.has_scores:
    goal_controls(session.analysis)
    show_many_classes()
    st.stop()
analysis = current_analysis(needs_scores=True)
if not show_panels("instead of choose", analysis):
    goal_controls(analysis)
    show_band_limits(analysis)
    show_threshold_board(analysis, decision_board)
    show_certainty(analysis)
    show_panels("choose", analysis)
