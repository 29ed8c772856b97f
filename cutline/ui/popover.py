"""A popover for widgets that are tied to the session."""

from collections.abc import Callable

import streamlit as st

from cutline.ui import state


def is_open(label: str) -> bool:
    return bool(state.widget_value(f"popover-{label}"))


def popover(label: str, fill: Callable[[], object]) -> None:
    """Its widgets exist only while it is open.

    A closed popover's widgets are not on the page, so they would miss a new value, and then report
    their old one as an edit.
    """
    panel = st.popover(label, key=f"popover-{label}", on_change="rerun")
    if panel.open:
        with panel:
            fill()
