"""A note about the data, beside the switch or button that acts on it."""

import streamlit as st

from cutline.data.notes import Note, Private
from cutline.session import Session, compared_models
from cutline.ui import state
from cutline.ui.messages import literal, naming_controls, say
from cutline.ui.slow_changes import with_progress

SWITCHES = {
    "lower_is_positive": "Lower scores mean positive",
    "missing_as_negative": "Count rows with no truth as negative",
}
_BUTTONS = {
    "today": "Use it as today's threshold",
    "score_means": "Read it as percent",
    "cluster": "Allow for it",
    "amount": "Use it as the amount",
    "split": "Choose on {tune_on}, confirm on the rest",
}
"""A note that offers one of these holds the settings to change, as arguments of those names."""


def show_warning(session: Session, note: Note, number: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=f"note-{number}"):
        with st.container(width="stretch"):
            say(note.text, "warning")
        if note.offer in SWITCHES:
            show_switch(
                session, note.offer, f"offer-{number}", note.arguments.get("model"), is_named=False
            )
        elif note.offer in _BUTTONS and session.data.table:
            _button(session, note, f"warning-{number}")


def show_remark(session: Session, note: Note, key: str | None = None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=key):
        with st.container(width="stretch"):
            say(naming_controls(note.text), "caption")
        if note.offer in _BUTTONS:
            _button(session, note, note.text)


def _button(session: Session, note: Note, key: str) -> None:
    named = (str(note.offer), "tune_on")
    given = {n: each for n, each in note.arguments.items() if n in named}
    changes = {n: each.cells[0] if isinstance(each, Private) else each for n, each in given.items()}
    if note.offer == "amount":
        changes["weight"] = None
    if changes:
        st.button(
            literal(_BUTTONS[named[0]].format(**given)),
            key=f"offer-{key}",
            on_click=lambda: with_progress(session.change, **changes),
        )


def show_switch(
    session: Session, name: str, key: str, model: object = None, is_named: bool = True
) -> None:
    """It acts on the open data, even while another file waits for an answer."""
    label, is_on = SWITCHES[name], getattr(session.settings, name)
    models = session.data.dataset.about.scores
    is_direction = name == "lower_is_positive" and models
    if is_direction:
        model = model or models[0]
        label += f" in {literal(str(model))}" if models[1:] and is_named else ""
        is_on = compared_models.reads_lower(session, str(model))

    def change(on: bool) -> None:
        if is_direction:
            compared_models.set_direction(session, str(model), on)
        else:
            with_progress(session.change, **{name: on})

    st.toggle(label, **state.bound(key, is_on, change))
