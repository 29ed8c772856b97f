"""The filter: a small button until it is used, and then a chip for each condition."""

import pyarrow.compute as pc
import streamlit as st

from cutline.reading import Table, arrays
from cutline.reading.filtering import condition_on
from cutline.reading.selected import unselected
from cutline.session import Session
from cutline.settings.conditions import OPERATORS, Condition, in_words
from cutline.ui import state
from cutline.ui.messages import literal, say
from cutline.ui.slow_changes import with_progress
from cutline.ui.uploads import progress_bar

_MOST_OFFERED = 200


def show_filter_button(session: Session) -> None:
    """Absent where the rows are hidden, since even a refusal would tell a column's values."""
    table = session.data.table
    if table is None or session.data.files is None or session.waiting:
        return
    panel = st.popover("Filter", key="filter-open", on_change="rerun")
    if panel.open:
        with panel:
            _new_condition(session, unselected(table))


def show_filter_chips(session: Session) -> None:
    where, table = session.settings.where, session.data.table
    if not where or session.waiting:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="chips"):
        if table is None or session.data.files is None:
            say(session.data.dataset.about.filter_sentence, "words")
            return
        say("Only rows where", "words")
        for place, text in enumerate(where):
            st.button(
                literal(in_words([condition_on(table, text)])),
                key=f"chip-{place}",
                icon=":material/close:",
                icon_position="right",
                help="Remove this condition",
                on_click=with_progress,
                args=[session.change],
                kwargs={"where": [each for each in where if each != text]},
            )


def ask_about_filter(session: Session) -> None:
    """For a file that cannot be read with its filter, or not without one."""
    assert session.draft
    where, choices = session.draft.settings.where, session.draft.refusal.choices

    def keep(condition: str | None) -> None:
        with_progress(session.answer, where=[*where, condition])

    if choices:
        tied = state.among(choices, state.bound("asked-filter", None, keep))
        st.selectbox("Keep the rows where", placeholder="Choose", width=240, **tied)
    elif where:
        st.button(
            "Read it without the filter", on_click=lambda: with_progress(session.answer, where=None)
        )


def _new_condition(session: Session, table: Table) -> None:
    column = st.selectbox(
        "Keep the rows where", table.names, None, key="filter-column", placeholder="Choose a column"
    )
    if column is None:
        return
    operator = st.selectbox("Comparison", OPERATORS, format_func=OPERATORS.__getitem__)
    seen = pc.unique(arrays.as_text(table.sample[column])).drop_null().sort()
    few = [each for each in seen.to_pylist() if each.strip()] if len(seen) <= _MOST_OFFERED else []
    key = f"filter-value-{table.names.index(column)}"
    if few:
        how = "Choose, or type another"
        st.selectbox("Value", few, None, key=key, placeholder=how, accept_new_options=True)
    else:
        example = f"Such as {seen[len(seen) // 2]}" if len(seen) else ""
        st.text_input("Value", key=key, placeholder=example)

    def add() -> None:
        condition = str(Condition(column, operator, (state.widget_value(key) or "").strip()))

        def narrow() -> None:
            with progress_bar() as progress:
                session.narrow(condition, progress=progress)

        state.set_widget("filter-open", False)
        state.defer(narrow)

    st.caption("With no value, it compares with an empty cell.")
    st.button("Apply", type="primary", on_click=add)
