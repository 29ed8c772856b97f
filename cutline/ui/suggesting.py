"""Opening a page on an answer."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from cutline.session import Session
from cutline.ui import state


def start_from(suggest: Callable[[Session], dict[str, Any]]) -> None:
    """Make these changes the first time that the page shows this data.

    A link that leads straight to the page opens as it was sent.
    """
    session = state.session()
    seen = state.recall("suggested", set[tuple[object, ...]]())
    now = (suggest.__name__, session.data.sample or id(session.data.dataset))
    if now in seen:
        return
    state.keep("suggested", seen | {now})
    is_sent = state.came_by_link() and state.recall("runs", 0) == 1
    if not is_sent and (changes := suggest(session)):
        session.change(None, **changes)
        state.write_address()
        if session.analysis.notes:
            # They were drawn above the page, for the settings as they were.
            st.rerun()
