"""Labelling and reviewing on screen. The cases are dealt in the browser, by `labeller.js`."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import streamlit as st

from cutline.board.still import still_board, still_table
from cutline.data.phrases import counted
from cutline.data.refusal import Refusal
from cutline.data.words import Noun
from cutline.features.labelling.board import (
    before_and_after,
    estimates_board,
    more_labels,
    question,
)
from cutline.features.labelling.cards import NO, YES
from cutline.features.labelling.labelling import (
    FIRST_BATCH,
    NEXT_BATCH,
    Labelling,
    can_carry_on,
    carry_on,
    given_to,
    is_unfinished,
    resume,
)
from cutline.features.labelling.review import BATCH, Review, can_review, start_review
from cutline.metrics import STRATA
from cutline.reading import arrays
from cutline.render.table_files import DOWNLOADS
from cutline.session import Session
from cutline.session.drafts import Draft
from cutline.ui import state
from cutline.ui.board import listen, show_board, show_threshold_board
from cutline.ui.downloads import download_button
from cutline.ui.messages import say
from cutline.ui.navigation import page_at

_REACHES = (20, 15, 10, 5, 2)
Task = Labelling | Review


def _offer(draft: Draft) -> None:
    """For a file that has scores and no labels."""
    session, cases = state.session(), draft.cases
    assert cases
    held = Labelling.of(session)
    size = len(cases.rows) if is_unfinished(cases.table) else min(len(cases.rows), FIRST_BATCH)
    with st.container(border=True, gap="xsmall", height="stretch"):
        say("Label some cases", "label")
        if given := given_to(session, draft):
            say(f"You have given this file {counted(given, 'label')}.", "words")
        else:
            say("Cutline picks those that tell most, and estimates the results for all.", "words")
        label = "Carry on labelling" if held or given else f"Label {size:,} cases"
        _opener(label, held, partial(resume, session, draft), True)


def _opener(
    label: str, held: Task | None, begin: Callable[[], Task], is_primary: bool = False
) -> None:
    def open_it() -> None:
        try:
            task = held or begin()
            task.is_open = True
            if task.answers and not held:
                _show_later(state.session(), task)
            state.keep("to-results", True)
        except Refusal as refusal:
            state.session().message = refusal.message

    st.button(label, on_click=open_it, type="primary" if is_primary else "secondary")


def _instead_of_the_page(page: str) -> bool:
    """Labelling takes the place of Results, and of every page until there are results."""
    session = state.session()
    labelling, review = Labelling.of(session), Review.of(session)
    task = next((each for each in (labelling, review) if each and each.is_open), None)
    is_called = state.recall("to-results", False)
    state.keep("to-results", False)
    if task and page and is_called:
        st.switch_page(page_at(""))
    if isinstance(task, Labelling) and not (page and task.is_shown):
        _labelling(session, task)
        return True
    if isinstance(task, Review) and not page:
        _review(session, task)
        return True
    return False


def _above_the_page(_: str) -> None:
    session = state.session()
    labelling = Labelling.of(session)
    said = session.data.dataset.about.labels_sentence
    if not (said or labelling or can_carry_on(session)):
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        say(said, "words")
        if labelling or can_carry_on(session):
            _opener("Label more", labelling, partial(carry_on, session))


def _labelling(session: Session, task: Labelling) -> None:
    def add() -> None:
        task.grow(len(task.sheet) + NEXT_BATCH)
        _show_later(session, task)

    case, results = st.columns(2, gap="medium")
    with case:
        card = st.container()
        with st.container(horizontal=True, gap="xsmall"):
            _closer(task, "See the results" if task.is_shown else "Stop for now")
            if task.room > 0:
                st.button(f"Add {min(task.room, NEXT_BATCH):,} more", on_click=add)
            for kind, ending in DOWNLOADS.items():
                download_button(f"Labels as {kind}", partial(task.file, ending), task.stem + ending)
        say("Stop whenever you like. A download can be finished in a spreadsheet.", "caption")
    named = Noun.of(task.settings.positive_name.strip() or "positive")
    with card:
        _labeller(
            session, task, question(session.analysis.words.positive if task.is_shown else named)
        )
    with results:
        if not task.is_shown:
            say(f"Estimates appear after {STRATA} labels, with a no among them.", "words")
            return
        say(session.data.dataset.about.labels_sentence, "words")
        show_threshold_board(session.analysis, estimates_board)
        tied = state.among(_REACHES, state.kept("reach", 10))
        reach = st.selectbox(
            "How close should the estimates be?",
            format_func=lambda points: f"Within {points} points",
            width=260,
            **tied,
        )
        say(more_labels(session.analysis, reach / 100), "words")
        _warnings(session)


def _review(session: Session, task: Review) -> None:
    def undo_all() -> None:
        task.restart()
        _show_later(session, task)

    case, results = st.columns(2, gap="medium")
    with case:
        card = st.container()
        with st.container(horizontal=True, gap="xsmall"):
            _closer(task, "See the results")
            if more := min(len(task.every) - len(task.cells), BATCH):
                st.button(f"Add {more} more", on_click=task.grow, args=[len(task.cells) + more])
            if len(task.changed):
                st.button("Undo all", on_click=undo_all)
                download_button("Download the corrections", task.file, "corrections.csv")
        say(
            "Most of these labels contradict a confident score. Some do not, since correcting only "
            "the model's apparent mistakes would flatter it.",
            "caption",
        )
    with card:
        _labeller(session, task, question(session.analysis.words.positive, session.analysis.about))
    with results:
        table = before_and_after(task, session.analysis)
        say(table.title, "label")
        show_board(still_board(still_table(table)).packed(), "board-review")
        say(table.sentence, "words")
        _warnings(session)
    st.dataframe(_listed(task), hide_index=True)


def _warnings(session: Session) -> None:
    """Here, since above the case they would move its buttons as they come and go."""
    for note in session.targets.notes:
        if note.level == "warning":
            say(note.text, "warning")


def _listed(task: Review) -> dict[str, object]:
    answers = dict(zip((YES, NO), task.classes, strict=True))
    size, names = len(task.cells), task.shown
    return {
        "Line in the file": task.lines[:size],
        "Label it came with": [task.classes[not each] for each in task.was_positive[:size]],
        "Your answer": [answers.get(each, "") for each in task.answers.ljust(size)],
        **{name: arrays.as_text(task.cells[name]).to_pylist() for name in names},
    }


def _closer(task: Task, label: str) -> None:
    def close() -> None:
        task.is_open = False

    is_done = len(task.answers) == len(task.cells)
    st.button(
        label, key="stop-labelling", on_click=close, type="primary" if is_done else "secondary"
    )


def _labeller(session: Session, task: Task, asked: str) -> None:
    """Call it after the download buttons: one that waits for the answers goes once it is drawn."""

    def hear(id: str, answers: object) -> None:
        if id == task.id:
            with suppress(ValueError):
                task.take(answers)
            _show_later(session, task)

    listen("labeller", hear)
    data = {"id": task.id, "answers": task.answers, "size": len(task.cells), "near": task.near()}
    component = st.components.v2.component(
        "cutline_labeller", js=_read("labeller.js"), css=_read("labeller.css"), isolate_styles=False
    )
    component(
        key="labeller",
        data=data | {"digest": task.digest, "question": asked, "revision": session.revision},
    )


def _show_later(session: Session, task: Task) -> None:
    """Once, however many keys were pressed since the last run."""

    def show() -> None:
        if state.recall("unshown", False):
            state.keep("unshown", False)
            if task in (Labelling.of(session), Review.of(session)):
                task.show(session)

    state.keep("unshown", True)
    state.defer(show)


def _under_results(_: object) -> None:
    if can_review(session := state.session()):
        _opener("Check doubtful labels", Review.of(session), partial(start_review, session))


@cache
def _read(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


PANELS = {
    "offers": _offer,
    "instead of the page": _instead_of_the_page,
    "above the page": _above_the_page,
    "results": _under_results,
}
