"""Calculator: every metric from four counts, or from a test's rates."""

import streamlit as st

from cutline.data.refusal import Refusal
from cutline.lessons import calculator
from cutline.ui import state
from cutline.ui.board import show_board
from cutline.ui.calculator import boxes, typed_in
from cutline.ui.learning import display_choices, open_learning_page
from cutline.ui.messages import say
from cutline.ui.popover import popover

WAYS = {
    "Four counts": (calculator.COUNTS, calculator.read_counts),
    "Sensitivity, specificity and prevalence": (calculator.RATES, calculator.read_rates),
}

open_learning_page()
st.title("Calculator")
with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
    way = st.radio(
        "Start from",
        horizontal=True,
        label_visibility="collapsed",
        width="stretch",
        **state.among(WAYS, state.kept("way", "Four counts")),
    )
    popover("β and costs", lambda: boxes(calculator.PARAMS))
    display = display_choices()
wanted, read = WAYS[way]
boxes(wanted)
typed, weights = typed_in(wanted), typed_in(calculator.PARAMS)
try:
    board = calculator.calculator_board(read(typed), calculator.read_params(weights), display)
except Refusal as refusal:
    say(refusal.message, "error")
else:
    show_board(board.packed(), "calculator")
