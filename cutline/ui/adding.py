"""A menu of optional controls, so that a page shows only those that are wanted."""

from collections.abc import Mapping

import streamlit as st

from cutline.ui import state


def adder(label: str, kind: str, offered: Mapping[str, str], box_prefix: str = "") -> None:
    """`offered` has each control's name and its words in the menu. A chosen one joins `added`.

    The cursor goes to its text box, if that has the key `box_prefix` and its name.
    """
    key = f"add-{kind}"

    def add() -> None:
        state.keep(key, added(kind) | {state.widget_value(key)})
        if box_prefix:
            state.lead_to(f"{box_prefix}{state.widget_value(key)}")

    if offered:
        st.menu_button(label, list(offered), format_func=offered.__getitem__, key=key, on_click=add)


def added(kind: str) -> frozenset[str]:
    return state.recall(f"add-{kind}", frozenset[str]())
