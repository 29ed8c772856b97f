"""A lesson's page: its steps, its board, the way on, and presenting."""

import html

import streamlit as st

from cutline.lessons.address import is_local, qr_code
from cutline.lessons.course import LESSONS
from cutline.lessons.lesson import Lesson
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
    say(
        "Seven short lessons on judging a model that says yes or no. Each has something to guess "
        "and something to move. They take about half an hour, and need no file and no maths.",
        "caption",
    )
    with st.container(key="lesson-cards"):
        for number, lesson in enumerate(LESSONS, 1):
            with st.container(border=True, gap=None):
                st.page_link(page_file(lesson.address), label=f"{number}\\. {lesson.name}")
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
        address, label = lesson.own_data
        with st.container(width="stretch"):
            st.page_link(page_file(address), label=label)
        _back_and_next(lesson, at, brief=False)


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
