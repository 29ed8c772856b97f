"""Choosing a column on a page."""

from typing import Any

import streamlit as st

from cutline.reading.detect.profile import profiles_of
from cutline.session import Session, compared_models
from cutline.ui import state
from cutline.ui.messages import say
from cutline.ui.slow_changes import with_progress


def say_how_to_add(flag: str) -> None:
    """Where no column can be chosen on the page, say what would give one."""
    if state.session().data.table is None:
        say(
            "Only this data's results are open here, not its columns. "
            f"Start Cutline on it again with {flag}, or upload the file.",
            "caption",
        )


def shown_model_choice() -> None:
    """Which column every page shows. Another model that is being compared stays in the data."""
    session = state.session()
    if session.data.files is None or session.data.table is None:
        return
    scores = session.data.dataset.about.scores

    def show(name: str) -> None:
        with_progress(compared_models.show, session, name)

    inline_choice("Scores", score_columns(session), state.bound("shown-model", scores[0], show))


def inline_choice(label: str, columns: list[str], tied: dict[str, Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        st.text(label)
        st.selectbox(
            label,
            placeholder="Choose a column",
            label_visibility="collapsed",
            width=260,
            **state.among(columns, tied),
        )


def score_columns(session: Session) -> list[str]:
    about, table = session.data.dataset.about, session.data.table
    if about.model_column:
        return list(dict.fromkeys([*about.scores, *about.stacked_models]))
    profiles = profiles_of(table).values() if table else ()
    taken = (about.label, *about.roles.values())
    numeric = [p.name for p in profiles if len(p.finite) and not p.is_id and p.name not in taken]
    return list(dict.fromkeys([*about.scores, *numeric]))
