"""A lesson's page: its steps, its board, the way on, and presenting."""

import html

import streamlit as st

from cutline.lessons.address import is_local, qr_code
from cutline.lessons.course import INTRODUCTION, LESSONS, PARTS
from cutline.lessons.lesson import Lesson, OwnData
from cutline.session.goals import GOALS
from cutline.ui import state
from cutline.ui.board import show_board
from cutline.ui.learning import display_choices, keep_place, open_learning_page
from cutline.ui.messages import say
from cutline.ui.navigation import page_file

# Every step of every lesson in order, which is the way that Previous and Next go.
_ROUTE = [(lesson, step) for lesson in LESSONS for step in range(len(lesson.steps))]


def show_index() -> None:
    open_learning_page()
    st.title("Lessons")
    say(INTRODUCTION, "caption")
    for at, (title, lessons) in enumerate(PARTS.items()):
        st.subheader(title, anchor=False)
        with st.container(key=f"lesson-cards-{at}"):
            for lesson in lessons:
                with st.container(border=True, gap=None):
                    label = f"{LESSONS.index(lesson) + 1}\\. {lesson.name}"
                    st.page_link(page_file(lesson.address), label=label)
                    st.text(lesson.summary)
                    say(" · ".join(step.name for step in lesson.steps), "caption")
    say("To teach from them, open a lesson and switch on Present.", "caption")


def show_lesson(lesson: Lesson) -> None:
    if elsewhere := state.recall("leaving for", ""):
        state.keep("leaving for", "")
        st.switch_page(page_file(elsewhere))
    open_learning_page()
    at, presenting = state.recall(_place(lesson.address), 0), state.recall("presenting", False)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="lesson-bar"):
        label = f"Lesson {LESSONS.index(lesson) + 1} of {len(LESSONS)}"
        st.page_link(page_file("lessons"), label=label)
        with st.container(width="stretch", key="lesson-steps"):
            _steps(lesson)
        if presenting:
            _back_and_next(lesson, at, brief=True)
        with st.container(width="content", key="lesson-display"):
            display = display_choices()
        st.toggle("Present", **state.kept("presenting", False))
    keep_place(lesson, at, display, lambda asked: state.keep(_place(lesson.address), asked))
    step = lesson.steps[at]
    st.title(step.question, anchor=False)
    show_board(step.packed(display), f"{lesson.address}-{at}")
    if presenting:
        _address(f"#{step.anchor}" if at else "")
        return
    with st.container(horizontal=True, vertical_alignment="center", key="lesson-foot"):
        with st.container(width="stretch"):
            _own_data(lesson.own_data)
        _back_and_next(lesson, at, brief=False)


def _own_data(own: OwnData) -> None:
    if not (own.changes or own.goal or own.heading):
        st.page_link(page_file(own.page), label=own.label)
    elif st.button(own.label, type="tertiary", key="lesson-own-data"):
        session = state.session()
        if own.goal:
            state.keep(f"goal-{session.data.key}", own.goal)
            session.change(None, **GOALS[own.goal].changes(session.settings))
        if own.changes:
            session.change(None, **own.changes)
        st.switch_page(page_file(own.page))


def _place(address: str) -> str:
    return f"step:{address}"


def _steps(lesson: Lesson) -> None:
    if len(lesson.steps) > 1:
        st.segmented_control(
            "Step",
            range(len(lesson.steps)),
            format_func=lambda each: lesson.steps[each].name,
            required=True,
            label_visibility="collapsed",
            **state.as_default(state.kept(_place(lesson.address), 0)),
        )
    else:
        say(lesson.name, "caption")


def _back_and_next(lesson: Lesson, at: int, brief: bool) -> None:
    here = _ROUTE.index((lesson, at))
    for word, there, beyond in (("Previous", here - 1, "lessons"), ("Next", here + 1, "groups")):
        address, step, name = beyond, 0, "Check by group"
        if 0 <= there < len(_ROUTE):
            other, step = _ROUTE[there]
            address, name = other.address, other.steps[step].name if other is lesson else other.name
        st.button(
            word if brief or there < here else f"{word}: {name}",
            key=f"lesson-{word.lower()}",
            type="primary" if there > here else "secondary",
            on_click=_go,
            args=(address, step, address != lesson.address),
        )


def _go(address: str, step: int, leaves: bool) -> None:
    state.keep(_place(address), step)
    # A callback cannot change page, so the run that follows it does.
    state.keep("leaving for", address if leaves else "")


def _address(anchor: str) -> None:
    address = (st.context.url or "").partition("#")[0] + anchor
    shown = html.escape(address)
    site, _, page = shown.rpartition("/")
    with st.container(key="presenting", gap="xsmall"):
        st.html(
            f'<p class="cutline-scan"><img src="{qr_code(address)}" alt="QR code for {shown}">'
            f"<span>Follow along at <b>{site}/</b><b>{page}</b></span></p>"
        )
        if is_local(address):
            say(
                "A localhost address works only on this computer. For a class, start Cutline with "
                "--host 0.0.0.0 and open it by this computer's network address.",
                "warning",
            )
