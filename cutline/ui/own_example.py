"""The calculator's box of cases, and their board."""

from contextlib import suppress

import streamlit as st

from cutline.data.refusal import Refusal
from cutline.lessons import own_example
from cutline.lessons.lesson import Display
from cutline.reading.numbers import read_cell
from cutline.ui import state
from cutline.ui.board import show_board
from cutline.ui.calculator import in_address
from cutline.ui.messages import say
from cutline.ui.presenting import class_address, is_presenting, show_address


def show_own_example(display: Display) -> None:
    typed = state.recall("box:cases", own_example.EXAMPLE) or ""
    if not is_presenting():
        st.text_area(
            "Your cases: the truth (1 or 0), then the score. Separate them with ; or new lines.",
            height=68,
            **state.kept("box:cases", own_example.EXAMPLE),
        )
    try:
        cases = own_example.read_cases(typed)
    except Refusal as refusal:
        say(refusal.message, "error")
        return
    before, last = state.recall("example", (list[own_example.Case](), list[own_example.Case]()))
    before = before if cases == last else last
    state.keep("example", (before, cases))

    def edit(name: str, detail: str) -> None:
        if name == "threshold":
            state.keep("box:threshold", str(detail))
            return
        # Each edit builds on the box as it is now. One with a typo keeps what was typed.
        with suppress(Refusal):
            now = own_example.read_cases(state.recall("box:cases", own_example.EXAMPLE) or "")
            state.keep("box:cases", own_example.written(own_example.edited(now, name, detail)))

    board = own_example.example_board(cases, before, display)
    kept = read_cell(state.recall("box:threshold", ""))
    start = kept[0] if kept and 0 <= kept[0] <= 2 else board.start
    show_board(board.packed(), "own", [start], on_commit=edit)
    address = class_address(display, in_address())
    if is_presenting():
        show_address(address)
    else:
        say("This link holds the cases themselves, for anyone who opens it:", "caption")
        st.code(address, language=None, wrap_lines=True)
