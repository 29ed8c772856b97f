"""A lesson's page: its steps, its board, the way on, and presenting."""

import streamlit as st

from cutline.lessons.course import INTRODUCTION, LESSONS, PARTS, ROUTE
from cutline.lessons.lesson import Lesson, OwnData
from cutline.server.launch import COURSE
from cutline.session.goals import GOALS
from cutline.ui import state
from cutline.ui.board import show_board
from cutline.ui.learning import display_choices, keep_place, open_learning_page
from cutline.ui.messages import say
from cutline.ui.navigation import page_at
from cutline.ui.presenting import class_address, is_presenting, present_switch, show_address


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
                    st.page_link(page_at(lesson.address), label=label)
                    st.text(lesson.summary)
                    say(" · ".join(step.name for step in lesson.steps), "caption")
    with st.container(horizontal=True, vertical_alignment="center"):
        link = f'<a class="cutline-button" href="./{COURSE}" download>Download the course</a>'
        st.html(link, width="content")
        say(
            "One file that works offline and prints as a handout. To teach, open a lesson and "
            "switch on Present.",
            "caption",
        )


def show_lesson(lesson: Lesson) -> None:
    if elsewhere := state.recall("leaving for", ""):
        state.keep("leaving for", "")
        st.switch_page(page_at(elsewhere))
    open_learning_page()
    at, presenting = state.recall(_place(lesson.address), 0), is_presenting()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="lesson-bar"):
        label = f"Lesson {LESSONS.index(lesson) + 1} of {len(LESSONS)}"
        st.page_link(page_at("lessons"), label=label)
        with st.container(width="stretch", key="lesson-steps"):
            _steps(lesson)
        if presenting:
            _back_and_next(lesson, at, brief=True)
        with st.container(width="content", key="lesson-display"):
            display = display_choices()
        present_switch()
    keep_place(lesson, at, display, lambda asked: state.keep(_place(lesson.address), asked))
    step = lesson.steps[at]
    st.title(step.question, anchor=False)
    show_board(step.packed(display), f"{lesson.address}-{at}")
    if presenting:
        show_address(class_address(display, {}, step.anchor if at else ""))
        return
    with st.container(horizontal=True, vertical_alignment="center", key="lesson-foot"):
        with st.container(width="stretch"):
            _own_data(lesson.own_data)
        _back_and_next(lesson, at, brief=False)


def _own_data(own: OwnData) -> None:
    if not (own.changes or own.goal or own.heading):
        st.page_link(page_at(own.page), label=own.label)
    elif st.button(own.label, type="tertiary", key="lesson-own-data"):
        session = state.session()
        if own.goal:
            state.keep(f"goal-{session.data.key}", own.goal)
            session.change(None, **GOALS[own.goal].changes(session.settings))
        if own.changes:
            session.change(None, **own.changes)
        st.switch_page(page_at(own.page))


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
    here = ROUTE.index((lesson, lesson.steps[at]))
    for word, there, beyond in (("Previous", here - 1, "lessons"), ("Next", here + 1, "groups")):
        address, step, name = beyond, 0, "Check by group"
        if 0 <= there < len(ROUTE):
            other, found = ROUTE[there]
            address, step = other.address, other.steps.index(found)
            name = found.name if other is lesson else other.name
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
