"""The goal and its limits, asked for in sentences."""

import re
import unicodedata
from typing import Any

import streamlit as st

from cutline.analysis import Analysis
from cutline.data import numerals
from cutline.metrics import GOALS as METRIC_GOALS
from cutline.metrics import Params
from cutline.session.goals import GOALS, Goal, goal_of
from cutline.settings import OPTIONS
from cutline.ui import state
from cutline.ui.messages import say
from cutline.ui.popover import popover

_SHARES = [name for name, each in OPTIONS.items() if each.metavar == "SHARE"]
# Each blank's name for a screen reader, and an example.
_BLANKS = {
    "cost_fn": ("Cost of a miss", "500"),
    "cost_fp": ("Cost of a false alarm", "8"),
    "min_recall": ("Catch at least", "90%"),
    "min_precision": ("Be right at least", "80%"),
    "min_specificity": ("Clear at least", "95%"),
    "max_flagged": ("Flag at most", "5%"),
    "today": ("Today's threshold", "0.5"),
    "beta": ("β", "2"),
    "prevalence": ("Share of positives in real use", "1 in 500"),
    "volume": ("Number of cases", "1,000"),
}


def goal_controls(analysis: Analysis) -> None:
    session = state.session()
    settings = session.settings
    if analysis.goal and settings.best:
        settings = settings.changed(best=analysis.goal.metric.id)
    name = goal_of(settings, state.recall("goal", "cost"))
    goal = GOALS[name]

    def choose(new: str) -> None:
        state.keep("goal", new)
        limits = state.recall("limits-before-goal", list[str]())
        session.change(None, **GOALS[new].taking_over(goal, session.settings, limits))
        state.keep("limits-before-goal", [each.id for each in session.analysis.limits])

    with _line("goal"):
        say("Goal", "label")
        st.selectbox(
            "Goal",
            format_func=lambda each: GOALS[each].title,
            label_visibility="collapsed",
            width=215,
            **state.among(GOALS, state.bound("goal", name, choose)),
        )
        if name == "metric":
            _metric_choice(analysis, goal)
        elif name == "cost":
            _costs(analysis, goal)
        else:
            _sentence(goal, *_goal_sentence(name, analysis))
    with _line("limits"):
        say("Limits", "label")
        for blank, before in (
            ("max_flagged", "Flag at most"),
            ("min_recall", "Catch at least"),
            ("min_precision", "Be right at least"),
        ):
            if blank not in goal.blanks:
                _sentence(goal, before, blank, example=False)
        _sentence(goal, "Today we cut at", "today", example=False)
        popover("More", lambda: _more(analysis, goal))


def _goal_sentence(name: str, analysis: Analysis) -> tuple[str, str, str]:
    positives = analysis.words.positive.many
    return {
        "catch": ("Catch at least", "min_recall", f"of {positives}, with the fewest false alarms."),
        "right": ("Be right at least", "min_precision", "of the time, and catch all we can."),
        "workload": (
            "Flag at most",
            "max_flagged",
            f"{analysis.words.case.many} (a count or a share), and catch all we can.",
        ),
    }[name]


def _costs(analysis: Analysis, goal: Goal) -> None:
    _sentence(goal, f"A missed {analysis.words.positive.one} costs", "cost_fn")
    _sentence(goal, "and a false alarm costs", "cost_fp")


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
        _sentence(goal, "where catching matters", "beta", "times as much as being right.")
    else:
        say(analysis.words.adapt(METRIC_GOALS[current].question), "caption")


def _more(analysis: Analysis, goal: Goal) -> None:
    words, session = analysis.words, state.session()

    def pin() -> None:
        session.change(today=session.analysis.threshold)

    if goal.best != "cost":
        _costs(analysis, goal)
    _sentence(goal, "Clear at least", "min_specificity", f"of {words.negatives}.")
    _sentence(goal, "In real use", "prevalence", f"{words.case.many} are {words.positive.many}.")
    _sentence(goal, "State results for", "volume", f"{words.case.many}, such as a month's.")
    st.button("Pin the slider's threshold as today's", on_click=pin)


def _line(name: str) -> Any:
    return st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", key=f"line-{name}"
    )


def _sentence(goal: Goal, before: str, name: str, after: str = "", example: bool = True) -> None:
    """Words around one blank, kept together when the line wraps."""
    session = state.session()

    def fill(typed: str) -> None:
        filled = {name: _meant(name, typed.strip())}
        is_part_of_goal = name in goal.blanks
        session.change(
            None, **(goal.changes(session.settings, **filled) if is_part_of_goal else filled)
        )

    label, sample = _BLANKS[name]
    shown = _shown(name, getattr(session.settings, name))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        say(before, "words")
        st.text_input(
            label,
            placeholder=f"e.g. {sample}" if example else "not set",
            label_visibility="collapsed",
            autocomplete="off",
            width=104 if name in ("prevalence", "volume") else 84,
            **state.bound(f"blank-{name}", shown, fill),
        )
        if after:
            say(after, "words")


def _meant(name: str, typed: str) -> str | None:
    """A bare 90 where a share belongs can only mean 90%, and a cost may carry its currency."""
    if name.startswith("cost"):
        return "".join(each for each in typed if unicodedata.category(each) != "Sc") or None
    if name in _SHARES and re.fullmatch(r"\d+(\.\d*)?", typed) and float(typed) > 1:
        return f"{typed}%"
    return typed or None


def _shown(name: str, value: float | str | None) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if name == "prevalence":
        return numerals.one_in(value)
    return numerals.exact_percent(value) if name in _SHARES else numerals.exact(value)
