"""What to call the cases, and how to show the results."""

import streamlit as st

from cutline.lessons.lesson import DISPLAY_LABELS
from cutline.ui import state


def word_boxes() -> None:
    with st.container(horizontal=True):
        for name, question, example in (
            ("cases", "What are the cases?", "payments"),
            ("positive_name", "What is to be caught?", "fraud"),
            ("unit", "The score's unit", "mg/L"),
        ):
            st.text_input(question, placeholder=example, width=240, **state.setting(name))


def display_switches() -> None:
    for name, label in DISPLAY_LABELS.items():
        st.toggle(label, **state.switch(name))
