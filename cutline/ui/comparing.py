"""Choosing the models and the groups to compare."""

from functools import partial
from typing import Any

import streamlit as st

from cutline.analysis import Analysis
from cutline.data.refusal import Refusal
from cutline.reading import Source
from cutline.reading.detect.profile import profiles_of
from cutline.session import Session, compared_models
from cutline.session.periods import group_by
from cutline.settings import Settings
from cutline.ui import state
from cutline.ui.messages import say
from cutline.ui.slow_changes import with_progress
from cutline.ui.uploads import progress_bar, upload_button

_FEW_NUMBERS = 20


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
        tied = state.as_default(state.bound("models", current, _compare))
        st.multiselect("Columns of scores", _score_columns(session), width=440, **tied)
        upload_button("Add scores from another file", "scores", _join)


def shown_model_choice() -> None:
    """Which column every page shows. Another model that is being compared stays in the data."""
    session = state.session()
    if session.data.files is None or session.data.table is None:
        return
    scores = session.data.dataset.about.scores

    def show(name: str) -> None:
        with_progress(compared_models.show, session, name)

    _inline_choice("Scores", _score_columns(session), state.bound("shown-model", scores[0], show))


def own_thresholds(analysis: Analysis) -> None:
    """A box for each model's threshold. Setting one pins them all."""
    shown = {n: each.words.cut(each.point.threshold) for n, each in analysis.models.items()}
    now = {n: each.point.threshold for n, each in analysis.models.items()}

    def change(name: str, typed: str) -> None:
        try:
            cut = Settings().changed(threshold=typed.strip() or None).ranked(analysis.about.ratings)
        except Refusal as refusal:
            state.session().message = refusal.message
            return
        own = {n: each for n, each in {**now, name: cut.threshold}.items() if each is not None}
        state.session().change(None, model_threshold=own, threshold=None)

    with st.container(horizontal=True, vertical_alignment="center"):
        for place, (name, text) in enumerate(shown.items()):
            tied = state.bound(f"own-threshold-{place}", text, partial(change, name))
            say(f"Cut {name} at", "words")
            label = f"Threshold of model {place + 1}"
            st.text_input(label, label_visibility="collapsed", width=104, **tied)


def group_columns() -> list[str]:
    """Those that the viewer may choose among."""
    session = state.session()
    table, about = session.data.table, session.data.dataset.about
    if table is None:
        return []
    taken = {about.label, about.predicted, about.model_column, *about.roles.values(), *about.scores}
    chosen = filter(None, [session.settings.group])
    return list(dict.fromkeys([*(n for n in table.names if n not in taken), *chosen]))


def group_choice() -> bool:
    """False until there is a column to group by."""
    session = state.session()
    data = session.data
    if data.table is None:
        # Groups would show a hidden file's values, so only the column it was started with will do.
        return session.settings.group is not None and session.settings.group == data.settings.group
    if columns := group_columns():
        tied = state.bound("setting:group", session.settings.group, partial(group_by, session))
        _inline_choice("Group by", columns, tied)
    _kind_of_groups(session)
    if session.settings.group and columns[1:]:
        others = [each for each in columns if each != session.settings.group]
        tied = state.among(others, state.setting("cross"), clearable=True)
        st.selectbox(
            "And by", placeholder="and by…", label_visibility="collapsed", width=190, **tied
        )
    return session.settings.group is not None


def _kind_of_groups(session: Session) -> None:
    """Many numbers may be measures or codes. With neither pressed, the column decides."""
    table, settings = session.data.table, session.settings
    profile = profiles_of(table).get(settings.group or "") if table else None
    if settings.group_as or (profile and len(set(profile.finite)) > _FEW_NUMBERS):
        st.segmented_control(
            "Treat the numbers as",
            ["ranges", "codes"],
            format_func=str.capitalize,
            label_visibility="collapsed",
            **state.as_default(state.setting("group_as")),
        )


def _inline_choice(label: str, columns: list[str], tied: dict[str, Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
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
    if about.model_column:
        return list(dict.fromkeys([*about.scores, *about.stacked_models]))
    profiles = profiles_of(table).values() if table else ()
    taken = (about.label, *about.roles.values())
    numeric = [p.name for p in profiles if len(p.finite) and not p.is_id and p.name not in taken]
    return list(dict.fromkeys([*about.scores, *numeric]))


def _compare(names: list[str]) -> None:
    with_progress(compared_models.compare, state.session(), names)


def _join(source: Source) -> None:
    if state.session().data.files:
        with progress_bar() as progress:
            compared_models.join(state.session(), source, progress)
