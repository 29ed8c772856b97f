"""Probabilities: can they be believed?"""

import streamlit as st

from cutline.core.measuring import why_not_probabilities
from cutline.features.probabilities.board import correction_board, probabilities_board
from cutline.ui import state
from cutline.ui.board import show_board, show_threshold_board
from cutline.ui.comparing import shown_model_choice
from cutline.ui.messages import say
from cutline.ui.needs import current_analysis, offer_sample

analysis = current_analysis(needs_scores=True)

if reason := why_not_probabilities(analysis.slice):
    say(
        "This page checks whether a score of 0.3 comes true 30% of the time, so it needs a column "
        f"of probabilities from 0 to 1. In “{analysis.model}” {reason}. "
        "The other pages need only the scores' order, and still hold."
    )
    shown_model_choice()
    offer_sample("loans")
else:
    if len(analysis.about.scores) > 1:
        shown_model_choice()
    show_threshold_board(analysis, probabilities_board)
    if st.toggle("Correct the probabilities", **state.kept("correcting", False)):
        show_board(correction_board(analysis).packed(), "board-correction")
