"""The calculator's boxes."""

from collections.abc import Mapping

import streamlit as st

from cutline.lessons.calculator import Box
from cutline.ui import state


def boxes(wanted: Mapping[str, Box]) -> None:
    """A row of boxes. They take text, so that "1 in 500" and "2,000" both work."""
    with st.container(horizontal=True, key=f"boxes-{next(iter(wanted))}"):
        for name, box in wanted.items():
            st.text_input(box.label, help=box.help, **state.kept(f"box:{name}", box.example))


def typed_in(wanted: Mapping[str, Box]) -> dict[str, str]:
    return {name: state.recall(f"box:{name}", box.example) or "" for name, box in wanted.items()}
