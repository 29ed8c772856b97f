"""A question's likely answers as buttons, with a few values of each column that is offered."""

from collections.abc import Mapping

import streamlit as st

from cutline.reading.detect.profile import profiles_of
from cutline.session import Session
from cutline.session.drafts import Draft
from cutline.settings import OPTIONS
from cutline.settings.values import OneOf
from cutline.ui.messages import literal, say
from cutline.ui.slow_changes import with_progress

_MOST_ANSWERS, _MOST_VALUES, _LONGEST_VALUE = 6, 4, 14


def show_answers(session: Session, draft: Draft, meanings: Mapping[str, str]) -> None:
    """One press answers. `meanings` word the choices of a setting that has fixed ones."""
    setting, choices = draft.refusal.setting, draft.refusal.choices[:_MOST_ANSWERS]
    if setting not in OPTIONS or setting == "where" or not choices:
        return
    option = OPTIONS[setting]
    columns = profiles_of(draft.table) if draft.table and option.is_column else {}

    def answer(choice: str) -> None:
        with_progress(session.answer, **{setting: choice})

    # The scores of a file that is being joined are added to the open data's, in a box of their own.
    if setting == "score" and not draft.is_new and draft.files != session.data.files:
        return
    with st.container(horizontal=True):
        for place, choice in enumerate(choices):
            words = meanings.get(choice, choice) if isinstance(option.parse, OneOf) else choice
            with st.container(width="content", gap=None):
                st.button(literal(words), key=f"answer-{place}", on_click=answer, args=[choice])
                if choice in columns:
                    say(_some_of(columns[choice].texts), "caption")


def _some_of(values: list[str]) -> str:
    short = (
        v if len(v) <= _LONGEST_VALUE else f"{v[:_LONGEST_VALUE]}…" for v in values[:_MOST_VALUES]
    )
    return ", ".join(short) + ", …" * (len(values) > _MOST_VALUES) or "empty"
