"""Calculator: every metric from four counts, or from a test's rates."""

import streamlit as st

from cutline.data.refusal import Refusal
from cutline.lessons import calculator
from cutline.ui import state
from cutline.ui.board import show_board
from cutline.ui.calculator import boxes, in_address, typed_in
from cutline.ui.learning import display_choices, open_learning_page
from cutline.ui.messages import say
from cutline.ui.own_example import show_own_example
from cutline.ui.presenting import present_switch

WAYS = {
    "counts": "Four counts",
    "rates": "Sensitivity, specificity and prevalence",
    "cases": "Your own cases",
}
READERS = {
    "counts": (calculator.COUNTS, calculator.read_counts),
    "rates": (calculator.RATES, calculator.read_rates),
}

open_learning_page(in_address())
st.title("Calculator")
with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="calculator-bar"):
    if state.recall("box:way", "counts") not in WAYS:
        state.keep("box:way", "counts")
    way = st.radio(
        "Start from",
        format_func=WAYS.__getitem__,
        horizontal=True,
        label_visibility="collapsed",
        width="stretch",
        **state.among(WAYS, state.kept("box:way", "counts")),
    )
    display = display_choices()
    if way == "cases":
        present_switch()
if way == "cases":
    show_own_example(display)
    st.stop()
wanted, read = READERS[way]
boxes(wanted)
typed, weights = typed_in(wanted), typed_in(calculator.PARAMS)
try:
    board = calculator.calculator_board(read(typed), calculator.read_params(weights), display)
except Refusal as refusal:
    say(refusal.message, "error")
else:
    show_board(board.packed(), "calculator")
# Beside the last tiles, which are the ones that these change.
boxes(calculator.PARAMS)
