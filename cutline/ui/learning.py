"""What the lessons, the calculator and the glossary share. None of them loads any data."""

from functools import cache
from pathlib import Path

import streamlit as st

from cutline.lessons.lesson import Display
from cutline.ui import state


def open_learning_page() -> None:
    state.keep_address()
    st.html(f"<style>{_style()}</style>")


def display_choices() -> Display:
    """The app's own two switches, so that a choice made here holds on every page."""
    with st.popover("Display"):
        transpose = st.toggle(
            "Transpose the matrix: predictions in rows", **state.switch("transpose")
        )
        as_zero = st.toggle("Show 0/0 as 0, not as a dash", **state.switch("undefined_as_zero"))
    return Display(transpose, as_zero)


@cache
def _style() -> str:
    return Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
