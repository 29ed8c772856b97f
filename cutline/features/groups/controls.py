"""Choosing the groups to compare."""

from functools import partial
from typing import Any

import streamlit as st

from cutline.core.calendar import DateColumn
from cutline.core.over_time import OverTime
from cutline.data.refusal import Refusal
from cutline.features.groups import Options
from cutline.reading.detect.profile import profiles_of
from cutline.session import Session
from cutline.session.dates import dated_columns
from cutline.ui import state
from cutline.ui.comparing import inline_choice

_FEW_NUMBERS = 20
_MOST_GROUPS = 12
_GROUP_WORDS = frozenset(
    {"group", "segment", "region", "country", "site", "channel", "sex", "gender", "race", "age"}
)


def group_columns() -> list[str]:
    """Those that the viewer may choose among."""
    session = state.session()
    table, about = session.data.table, session.data.dataset.about
    if table is None:
        return []
    taken = {about.label, about.predicted, about.model_column, *about.roles.values(), *about.scores}
    chosen = filter(None, [Options.of(session.settings).group])
    return list(dict.fromkeys([*(n for n in table.names if n not in taken), *chosen]))


def group_choice() -> bool:
    """False until there is a column to group by."""
    session = state.session()
    data = session.data
    if data.table is None:
        # Groups would show a hidden file's values, so only the column it was started with will do.
        return (
            Options.of(session.settings).group is not None
            and Options.of(session.settings).group == Options.of(data.settings).group
        )
    if columns := group_columns():
        tied = state.bound(
            "setting:group", Options.of(session.settings).group, partial(group_by, session)
        )
        inline_choice("Group by", columns, tied)
    _kind_of_groups(session)
    if Options.of(session.settings).group and columns[1:]:
        others = [each for each in columns if each != Options.of(session.settings).group]
        tied = state.among(others, state.setting("cross"), clearable=True)
        st.selectbox(
            "And by", placeholder="and by…", label_visibility="collapsed", width=190, **tied
        )
    return Options.of(session.settings).group is not None


def _kind_of_groups(session: Session) -> None:
    """Many numbers may be measures or codes. With neither pressed, the column decides."""
    table, settings = session.data.table, session.settings
    profile = profiles_of(table).get(Options.of(settings).group or "") if table else None
    if Options.of(settings).group_as or (profile and len(set(profile.finite)) > _FEW_NUMBERS):
        st.segmented_control(
            "Treat the numbers as",
            ["ranges", "codes"],
            format_func=str.capitalize,
            label_visibility="collapsed",
            **state.as_default(state.setting("group_as")),
        )


def group_by(session: Session, column: str | None) -> None:
    """A column of dates is grouped by the period that suits its span, unless one was chosen."""
    changes, settings = {"group": column}, session.settings
    if column in dated_columns(session) and column and not settings.period:
        try:
            time = OverTime(session.analysis, DateColumn(column, settings.date_order), None)
        except Refusal as refusal:
            session.message = refusal.message
            return
        changes["period"] = time.calendar.kind
    session.change(None, **changes)


def suggested_group(session: Session) -> dict[str, Any]:
    """A sample's group. Otherwise a column of a few repeating values, best of all by its name."""
    data, about = session.data, session.data.dataset.about
    if Options.of(session.settings).group or data.table is None or data.dataset.labels:
        return {}
    if data.sample and data.sample.group:
        return {"group": data.sample.group}
    profiles = profiles_of(data.table)
    taken = {about.label, about.predicted, *about.roles.values(), *about.scores}
    likely = [
        each
        for each in profiles.values()
        if each.name not in taken
        and each.is_categorical
        and 2 <= len(each.values) <= min(_MOST_GROUPS, each.values.total() / 2)
        and (each.says(_GROUP_WORDS) or not len(each.finite))
    ]
    likely.sort(key=lambda each: not each.says(_GROUP_WORDS))
    return {"group": likely[0].name} if likely else {}
