"""The controls around the figures by period."""

from collections.abc import Callable

import streamlit as st

from cutline.board.still import still_table
from cutline.core import Analysis
from cutline.core.calendar import PERIODS, DateColumn, days_of
from cutline.core.columns import money_column
from cutline.core.over_time import OverTime
from cutline.data.phrases import quoted
from cutline.data.refusal import Refusal
from cutline.features.over_time import actions
from cutline.features.over_time.document import periods_table, time_notes, unsearched
from cutline.render.markup import markup
from cutline.session.dates import dated_columns
from cutline.ui import state
from cutline.ui.comparing import say_how_to_add
from cutline.ui.messages import literal, say
from cutline.ui.needs import offer_sample
from cutline.ui.slow_changes import with_progress
from cutline.wording.over_time import finding

_ORDERS = {
    "dmy": "Day first: 03/04 is 3 April",
    "mdy": "Month first: 03/04 is 4 March",
    "ymd": "Year first: 26-03-04 is 4 March",
}


def ask_for_dates(analysis: Analysis) -> None:
    """Why there are no periods yet, and the choice that would give some."""
    session = state.session()
    if not (columns := dated_columns(session)):
        say("Following a model over time needs a column with each case's date.")
        say_how_to_add("--date COLUMN")
        offer_sample("payments")
        return
    name = session.settings.date or columns[0]
    if columns[1:]:
        say("Several columns hold dates. Which one says when each case happened?", "answer")
        tied = state.among(columns, state.kept("date-column", None))
        if (name := st.selectbox("Column of dates", width=260, **tied)) is None:
            return
    try:
        days_of(analysis.whole.bare, DateColumn(name, session.settings.date_order))
    except Refusal as refusal:
        say(refusal.message, "warning")
        if refusal.setting == "date_order":
            _ask_order(name if columns[1:] else session.settings.date)
        return
    if columns[1:] and session.change(date=name):
        st.rerun()
    say(session.message or f"{quoted(name)} could not be divided into periods.", "warning")


def _ask_order(date: str | None) -> None:
    if state.session().data.table is None:
        say_how_to_add("--date-order dmy, mdy or ymd")
        return
    with st.container(horizontal=True):
        for order, label in _ORDERS.items():
            changes = {"date_order": order, "date": date}
            st.button(label, on_click=with_progress, args=[state.session().change], kwargs=changes)


def show_finding(analysis: Analysis, time: OverTime) -> None:
    """It follows the slider's release, since a change is tested at one threshold."""
    session, found = state.session(), finding(analysis)
    with st.container(key="finding", gap="xsmall"):
        say(found.text, "answer")
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            if session.data.table is not None:
                _choices(time)
            if actions.can_filter(session) and analysis.has_scores:
                _offers(time)
            elif session.data.table is not None and analysis.settings.split == time.column.name:
                undo = {"split": None, "tune_on": None}
                st.button(
                    "Use all the dates again",
                    on_click=with_progress,
                    args=[session.change],
                    kwargs=undo,
                )
            if session.data.table is not None and (money := money_column(analysis.whole.bare)):
                st.button(
                    literal(f"Count the money in {quoted(money)}"),
                    on_click=with_progress,
                    args=[session.change],
                    kwargs={"amount": money},
                )
        if analysis.split:
            say("These are only the rows that confirm the threshold.", "caption")


def show_figures(analysis: Analysis, time: OverTime) -> None:
    """Below the board, so that a note that comes or goes does not move the slider."""
    for note in time_notes(analysis)[bool(time.change) :]:
        # The amount has its button above.
        if "amount" not in note.arguments:
            say(note.text, "warning" if note.level == "warning" else "caption")
    if left_out := unsearched(time):
        say(left_out, "caption")
    with st.expander("The figures as a table"):
        st.html(f"<div class='cl-board'>{markup(still_table(periods_table(analysis)))}</div>")


def _choices(time: OverTime) -> None:
    session = state.session()
    tied = state.bound("period", time.calendar.kind, lambda each: session.change(period=each))
    st.selectbox(
        "Period",
        format_func="By {}".format,
        label_visibility="collapsed",
        width=140,
        **state.among(PERIODS, tied),
    )
    if (columns := dated_columns(session))[1:]:
        tied = state.bound("date", time.column.name, lambda each: session.change(date=each))
        options = state.among(columns, tied)
        st.selectbox("Column of dates", label_visibility="collapsed", width=200, **options)


def _offers(time: OverTime) -> None:
    if time.since is not None:
        _offer("Tune on the rows since then", actions.tune_on_recent)
    if actions.first_confirming(time) is not None and not state.session().settings.folds:
        _offer("Tune on earlier rows, confirm on later", actions.confirm_on_later)


def _offer(label: str, act: Callable[..., None]) -> None:
    def take() -> None:
        with_progress(act, state.session())
        state.keep("tuning-by-date", True)

    st.button(label, on_click=take)


def is_off_to_tune() -> bool:
    """True once, after an offer to tune was taken and not refused."""
    was_taken = state.recall("tuning-by-date", False)
    state.keep("tuning-by-date", False)
    return was_taken and not (state.session().message or state.session().draft)


ACTIONS = {"period": lambda name: with_progress(actions.show_period, state.session(), name)}
