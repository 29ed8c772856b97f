"""The goal and its limits, asked for in sentences."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from cutline.core import Analysis
from cutline.core.calendar import date_columns
from cutline.data import numerals
from cutline.metrics import GOALS as METRIC_GOALS
from cutline.metrics import Params
from cutline.session.bands import add_band
from cutline.session.blanks import BUDGET, budget_in_force, fill, switch_goal
from cutline.session.goals import (
    BETA,
    GOALS,
    LIMITS,
    MORE,
    TODAY,
    Blank,
    Goal,
    goal_of,
    set_elsewhere,
)
from cutline.settings import OPTIONS
from cutline.ui import state
from cutline.ui.adding import added, adder
from cutline.ui.messages import say
from cutline.ui.panels import show_panels
from cutline.ui.popover import is_open, popover

_SHARES = [name for name, each in OPTIONS.items() if each.metavar == "SHARE"]


def goal_controls(analysis: Analysis) -> None:
    session = state.session()
    settings = session.settings
    if analysis.goal and settings.best:
        settings = settings.changed(best=analysis.goal.metric.id)
    memory = f"goal-{session.data.key}"
    picked = state.recall(memory, "")
    name = goal_of(settings, picked or "cost")
    goal = GOALS[name]
    offered = [n for n, each in GOALS.items() if each.applies(settings) or n == name]

    def choose(new: str) -> None:
        state.keep(memory, new)
        limits = state.recall("limits-before-goal", list[str]())
        switch_goal(session, goal, new, limits)
        state.keep("limits-before-goal", [each.id for each in session.analysis.limits])

    elsewhere = _out_of_more(set_elsewhere(goal, settings))
    has_boxes = elsewhere or settings.chosen().keys() & {"today", *LIMITS, *goal.blanks}
    if not (picked or analysis.goal or has_boxes):
        _questions(offered, choose)
        return
    # Emptying the last blank must not bring the questions back.
    state.keep(memory, picked or name)
    with _line("goal"):
        say("Goal", "label")
        st.selectbox(
            "Goal",
            format_func=lambda each: GOALS[each].title,
            label_visibility="collapsed",
            width=215,
            **state.among(offered, state.bound("goal", name, choose)),
        )
        for blank in goal.sentence:
            _sentence(analysis, goal, blank)
        for blank in (each for each in elsewhere if each.setting in goal.needs):
            _sentence(analysis, goal, blank)
        if goal.best is None:
            _metric_choice(analysis, goal)
        elif session.data.sample and session.data.sample.suggests(settings):
            say("Examples: type your own", "caption")
    with _line("also"):
        for blank in (each for each in elsewhere if each.setting not in goal.needs):
            _sentence(analysis, goal, blank)
        labels = session.data.dataset.about.labels
        if not labels:
            _sentence(analysis, goal, TODAY, example=False)
        _limits(analysis, goal)
        if labels:
            say(f"The goal and limits hold for each of the {len(labels)} labels.", "caption")
        else:
            popover("More", lambda: _more(analysis, goal, elsewhere))


def _out_of_more(in_force: list[Blank]) -> list[Blank]:
    """A box that is filled under More stays there, beside the cursor, until More is closed."""
    if not is_open("More"):
        state.keep("out-of-more", in_force)
    return [
        each
        for each in in_force
        if each in state.recall("out-of-more", in_force) or each not in MORE
    ]


def _questions(offered: list[str], choose: Callable[[str], None]) -> None:
    say("What do you want to know?", "answer")
    with st.container(horizontal=True, gap="xsmall", key="questions"):
        for name in offered:
            st.button(GOALS[name].question, on_click=choose, args=[name], width=200)


def _limits(analysis: Analysis, goal: Goal) -> None:
    in_use, others = analysis.settings.chosen().keys() & LIMITS.keys(), {}
    settings = analysis.settings.changed(**_dated(analysis))
    for name, blank in LIMITS.items():
        if name in goal.blanks or not (name in in_use or blank.applies(settings)):
            continue
        has_budget = name == "max_flagged" and settings.cost_flag
        if has_budget or name in {*in_use, *added("limit")}:
            _sentence(analysis, goal, blank, example=False)
            if has_budget:
                _budget(analysis, goal)
        else:
            others[name] = f"{blank.label}…"
    adder("Add a limit", "limit", others, box_prefix="blank-")


def _budget(analysis: Analysis, goal: Goal) -> None:
    session = state.session()
    shown = _money(analysis, budget_in_force(session))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        say("or spend", "words")
        st.text_input(
            "Budget",
            placeholder="not set",
            label_visibility="collapsed",
            autocomplete="off",
            width=84,
            **state.bound("blank-budget", shown, lambda typed: fill(session, goal, BUDGET, typed)),
        )


def _dated(analysis: Analysis) -> dict[str, Any]:
    """A daily limit needs the column of dates to be named, even where it was detected."""
    columns = date_columns(analysis.whole.bare)
    return {"date": columns[0]} if len(columns) == 1 and not analysis.settings.date else {}


def _metric_choice(analysis: Analysis, goal: Goal) -> None:
    session = state.session()
    current = analysis.goal.metric.id if analysis.goal else "f1"
    offered = [
        each
        for each in METRIC_GOALS
        if not METRIC_GOALS[each].lacks(analysis.point.counts, Params()) or each == current
    ]
    st.selectbox(
        "Metric to make best",
        format_func=lambda each: METRIC_GOALS[each].name,
        label_visibility="collapsed",
        width=230,
        **state.among(
            offered, state.bound("best", current, lambda each: session.change(best=each))
        ),
    )
    if current == "fbeta":
        _sentence(analysis, goal, BETA)
    else:
        say(analysis.words.adapt(METRIC_GOALS[current].question), "caption")


def _more(analysis: Analysis, goal: Goal, elsewhere: list[Blank]) -> None:
    session = state.session()

    def let_go() -> None:
        session.change(threshold=None)

    def pin() -> None:
        session.change(today=session.analysis.threshold)

    for blank in (each for each in MORE if each not in elsewhere):
        is_wanted = blank.applies(session.settings) or blank.setting in session.settings.chosen()
        if is_wanted and blank.setting not in goal.blanks:
            _sentence(analysis, goal, blank)
    st.button("Pin the slider's threshold as today's", on_click=pin)
    if analysis.goal and session.settings.threshold is not None and not analysis.review_point:
        st.button("Follow the goal again", on_click=let_go)
    if not analysis.review_point:
        st.button("Add a review band", on_click=add_band, args=[session])
    show_panels("goal", analysis)


def _line(name: str) -> Any:
    return st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", key=f"line-{name}"
    )


def _sentence(analysis: Analysis, goal: Goal, blank: Blank, example: bool = True) -> None:
    """Words around one blank, kept together when the line wraps."""
    session, name = state.session(), blank.setting

    def change(typed: str) -> None:
        dated = _dated(analysis) if name == "max_per_day" and typed.strip() else {}
        fill(session, goal, name, typed, **dated)

    before, after = blank.around(analysis.words)
    value = getattr(session.settings, name)
    shown = _money(analysis, value) if OPTIONS[name].metavar == "COST" else _shown(name, value)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        say(before, "words")
        st.text_input(
            blank.label,
            placeholder=f"e.g. {blank.example}" if example else "not set",
            label_visibility="collapsed",
            autocomplete="off",
            width=max(104, 10 * len(blank.example)) if len(blank.example) > 4 else 76,
            **state.bound(f"blank-{name}", shown, change),
        )
        if after:
            say(after, "words")


def _money(analysis: Analysis, value: float | None) -> str:
    """A sign such as £ stands in the box. A word such as CHF would not fit."""
    sign = analysis.words.currency
    return "" if value is None else sign * (len(sign) == 1) + numerals.exact(value)


def _shown(name: str, value: float | str | tuple[str, ...] | None) -> str:
    if isinstance(value, tuple):
        return ", ".join(value)
    if value is None or isinstance(value, str):
        return value or ""
    if name == "prevalence":
        return numerals.one_in(value)
    return numerals.exact_percent(value) if name in _SHARES else numerals.exact(value)
