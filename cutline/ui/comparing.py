"""Choosing the models and the groups to compare."""

from dataclasses import replace
from typing import Any

import streamlit as st

from cutline.reading import Source
from cutline.reading.detect.profile import profiles_of
from cutline.session import Session
from cutline.ui import state
from cutline.ui.messages import say
from cutline.ui.uploads import progress_bar, upload_button


def say_how_to_add(flag: str) -> None:
    """Where no column can be chosen on the page, say what would give one."""
    if state.session().data.table is None:
        say(
            "Only this data's results are open here, not its columns. "
            f"Start Cutline on it again with {flag}, or upload the file.",
            "caption",
        )


def model_choice() -> None:
    """The score columns to compare, and a button for a file with one more."""
    session = state.session()
    if session.data.files is None or session.data.table is None:
        return
    current = list(session.data.dataset.about.scores)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        tied = state.as_default(state.bound("models", current, _read_scores))
        st.multiselect("Columns of scores", _score_columns(session), width=440, **tied)
        upload_button("Add scores from another file", "scores", _join)


def shown_model_choice() -> None:
    """Which column every page shows. Another model that is being compared stays in the data."""
    session = state.session()
    if session.data.files is None or session.data.table is None:
        return
    scores = session.data.dataset.about.scores

    def show(name: str) -> None:
        others = scores if name in scores else scores[1:]
        _read_scores([name, *others])

    _inline_choice("Scores", _score_columns(session), state.bound("shown-model", scores[0], show))


def group_choice() -> bool:
    """False until there is a column to group by."""
    session = state.session()
    data, about = session.data, session.data.dataset.about
    if data.table is None:
        # Groups would show a hidden file's values, so only the column it was started with will do.
        return session.settings.group is not None and session.settings.group == data.settings.group
    taken = {about.label, about.predicted, *about.roles.values(), *about.scores}
    chosen = filter(None, [session.settings.group])
    columns = list(dict.fromkeys([*(n for n in data.table.names if n not in taken), *chosen]))
    if columns:
        _inline_choice("Group by", columns, state.setting("group"))
    return session.settings.group is not None


def _inline_choice(label: str, columns: list[str], tied: dict[str, Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(label)
        st.selectbox(
            label,
            placeholder="Choose a column",
            label_visibility="collapsed",
            width=260,
            **state.among(columns, tied),
        )


def _score_columns(session: Session) -> list[str]:
    about, table = session.data.dataset.about, session.data.table
    profiles = profiles_of(table).values() if table else ()
    taken = (about.label, *about.roles.values())
    numeric = [p.name for p in profiles if len(p.finite) and not p.is_id and p.name not in taken]
    return list(dict.fromkeys([*about.scores, *numeric]))


def _read_scores(names: list[str]) -> None:
    session = state.session()

    def read() -> None:
        with progress_bar() as progress:
            # Naming the class keeps a new column's name from changing it.
            session.change(progress, score=names, positive=session.data.dataset.about.positive)

    state.defer(read)


def _join(source: Source) -> None:
    session = state.session()
    files, before = session.data.files, session.data.dataset.about
    if files is None:
        return
    label = session.settings.label if files.labels else before.label
    settings = session.settings.changed(score=None, label=label, positive=before.positive)
    with progress_bar() as progress:
        if not session.read(replace(files, others=(*files.others, source)), settings, progress):
            return
        # Detection finds the new file's scores, but may not find the ones that the user chose.
        table, found = session.data.table, session.data.dataset.about.scores
        wanted = (*before.scores, found[-1])
        if table and wanted != found and set(wanted) <= set(table.names):
            session.change(progress, score=wanted)
