"""A returned list on Results, set against the data that was open when it came."""

from dataclasses import replace

import streamlit as st

from cutline.board.still import still_board, still_table
from cutline.features.follow_up.document import outcome_table
from cutline.features.follow_up.measure import as_listed, listed_cuts
from cutline.reading import Source
from cutline.session import Data, Files, Session
from cutline.settings import Settings
from cutline.ui import state
from cutline.ui.board import show_board
from cutline.ui.messages import say
from cutline.ui.navigation import page_at
from cutline.ui.uploads import upload_button

_HAS_COME = "list-has-come"


def _after_upload(earlier: tuple[Data, Settings]) -> None:
    """The data that was open stays, as what was expected, if the list has its score."""
    session, (past, settings) = state.session(), earlier
    if session.data.dataset.has_many_classes or not (cuts := listed_cuts(session.analysis.whole)):
        return
    state.keep(_HAS_COME, True)
    is_alike = past.dataset.about.scores[:1] == session.data.dataset.about.scores[:1]
    if not (
        is_alike and past.files and past.shows_rows and _compare(session, past.files, settings)
    ):
        session.change(threshold=cuts[0], review_threshold=cuts[1])


def _compare(session: Session, past: Files, settings: Settings) -> bool:
    """False, with the list still open, if the two cannot be read together or both are lists."""
    listed, own, cuts = session.data, session.settings, listed_cuts(session.analysis.whole)
    assert listed.files and cuts
    settings = settings.changed(threshold=cuts[0], review_threshold=cuts[1])
    is_read = session.read(replace(past, confirming=listed.files.main), settings)
    if is_read and not listed_cuts(session.analysis.tuning):
        return True
    session.open(listed, own)
    return False


def _show(page: str) -> None:
    session = state.session()
    if state.recall(_HAS_COME, False):
        state.keep(_HAS_COME, False)
        if page:
            st.switch_page(page_at(""))
    if page or session.data.dataset.has_many_classes:
        return
    if not (listed := as_listed(session.analysis)):
        return

    def compare(source: Source) -> None:
        if not _compare(session, Files(source), session.settings.changed(label=None)):
            session.message = f"{source.name} is not labelled data with the list's score."

    table = outcome_table(listed)
    first, *rest = table.sentence.split("\n")
    with st.container(border=True, gap="xsmall", key="follow-up"):
        say(table.title, "answer")
        say(first, "words")
        show_board(still_board(still_table(table)).packed(), "board-follow-up")
        for line in rest:
            say(line, "warning" if line.startswith("Broken") else "words")
        if session.data.kind == "upload" and not listed.dataset.tuning:
            upload_button("Compare with the data that it was chosen on", "expected", compare)


PANELS = {"above the page": _show, "after an upload": _after_upload}
