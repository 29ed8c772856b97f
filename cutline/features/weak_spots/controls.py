"""The search on the Groups page. The groups are on show before it begins."""

import streamlit as st

from cutline.board.screens.threshold import BoardPart
from cutline.core import Analysis
from cutline.core.columns import features_of
from cutline.data.refusal import Refusal
from cutline.features.weak_spots import Options
from cutline.features.weak_spots.board import weak_spots_section
from cutline.features.weak_spots.measure import find_weak_spots
from cutline.session import Session
from cutline.ui import state
from cutline.ui.messages import say
from cutline.ui.slow_changes import with_progress


def _rows(analysis: Analysis) -> object:
    slice = analysis.slice
    return id(slice.dataset), slice.target, slice.model, slice.lower_is_positive


def _found(analysis: Analysis) -> BoardPart | None:
    searched, sought_at = state.recall("sought", None) or (None, None)
    return (weak_spots_section, sought_at) if searched == _rows(analysis) else None


def _search(analysis: Analysis) -> None:
    """Where rows are hidden, a spot's values are shown only if the owner asked for the search."""
    is_allowed = state.session().data.shows_rows or Options.of(analysis.settings).weak_spots
    if _found(analysis) or not is_allowed:
        return
    try:
        with st.spinner("Searching the other columns for weak spots…"):
            if not features_of(analysis.slice, analysis.settings.date_order).found:
                return
            find_weak_spots(analysis, analysis.settings.date_order)
    except Refusal as refusal:
        say(refusal.message, "caption")
        return
    state.keep("sought", (_rows(analysis), analysis.point.threshold))
    st.rerun()


def _in_the_brief(session: Session) -> None:
    if session.data.table:
        st.checkbox("Name the weak spots, which shows their values", **state.setting("weak_spots"))


def _narrow(conditions: str) -> None:
    session = state.session()
    with_progress(session.change, where=(*session.settings.where, *conditions.split("\n")))


PANELS = {"groups": _search, "brief": _in_the_brief}
BOARD_PARTS = {"groups": _found}
ACTIONS = {"search": lambda _: state.keep("sought", None), "narrow": _narrow}
