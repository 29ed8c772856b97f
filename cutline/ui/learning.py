"""What the lessons, the calculator and the glossary share. None of them loads any data."""

from functools import cache
from pathlib import Path

import streamlit as st

from cutline.lessons.lesson import Display
from cutline.ui import state


def open_learning_page() -> None:
    state.keep_address()
    st.html(f"<style>{_read('learning.css')}</style>")


def display_choices() -> Display:
    """The app's own two switches, so that a choice made here holds on every page."""
    with st.popover("Display"):
        transpose = st.toggle(
            "Transpose the matrix: predictions in rows", **state.switch("transpose")
        )
        as_zero = st.toggle("Show 0/0 as 0, not as a dash", **state.switch("undefined_as_zero"))
    return Display(transpose, as_zero)


def start_at_top(screen: str) -> None:
    """On a phone, Next is at the foot of one screen, and the next must open at its title."""
    component = st.components.v2.component("cutline_to_top", js=_read("to_top.js"))
    component(key="to-top", data=screen)


@cache
def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
