"""The groups' board, which is on show before the search for weak spots begins."""

import streamlit as st

from cutline.analysis import Analysis
from cutline.analysis.features import features_of
from cutline.analysis.weak_spots import find_weak_spots
from cutline.board.screens.groups import groups_board
from cutline.data.refusal import Refusal
from cutline.ui import state
from cutline.ui.board import show_threshold_board
from cutline.ui.messages import say


def show_with_weak_spots(analysis: Analysis, is_grouped: bool) -> None:
    """Where rows are hidden, a spot's values are shown only if the owner asked for the search."""
    order, slice = analysis.settings.date_order, analysis.slice
    rows = (id(slice.dataset), slice.model, slice.lower_is_positive, analysis.settings.tune_on)
    searched, sought_at = state.recall("sought", None) or (None, None)
    sought_at = sought_at if searched == rows else None
    if is_grouped or sought_at is not None:
        show_threshold_board(analysis, groups_board, is_grouped, sought_at)
    if sought_at is not None or not (
        state.session().data.shows_rows or analysis.settings.weak_spots
    ):
        return
    try:
        with st.spinner("Searching the other columns for weak spots…"):
            if not features_of(slice, order).found:
                return
            find_weak_spots(analysis, order)
    except Refusal as refusal:
        say(refusal.message, "caption")
        return
    state.keep("sought", (rows, analysis.point.threshold))
    st.rerun()
