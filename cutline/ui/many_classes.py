"""Results for more than two classes, and the way between all of them and one."""

import streamlit as st

from cutline.board.screens.class_matrix import OPEN_CLASS, packed_classes
from cutline.board.screens.labels import packed_labels
from cutline.core.slices import Slice
from cutline.ui import state
from cutline.ui.board import show_board
from cutline.ui.messages import say
from cutline.ui.slow_changes import with_progress


def show_many_classes() -> None:
    session = state.session()
    dataset = session.data.dataset
    pack = packed_labels if dataset.labels else packed_classes
    board = pack(Slice(dataset, dataset.all, None, 0), session.settings)
    show_board(board, "board-classes", on_commit=_heard)


def show_way_back() -> None:
    """Above the live board, when it shows one class out of many."""
    session = state.session()
    about = session.data.dataset.about
    if about.labels:
        st.button(f"← All {len(about.labels)} labels", on_click=_back)
    if about.labels or not session.can_show_all_classes:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(f"← All {len(about.classes)} classes", on_click=_back)
        said = f"This is “{about.positive}” against the rest."
        if about.scores:
            said += (
                " A threshold on its own score decides, so counts can differ from the full matrix."
            )
        with st.container(width="stretch"):
            say(said, "caption")


def _heard(name: str, value: str | float) -> None:
    if name == OPEN_CLASS:
        state.session().change(positive=value)


def _back() -> None:
    with_progress(state.session().change, positive=None)
