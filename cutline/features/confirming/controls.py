"""Asking for other rows on which to confirm a threshold."""

from dataclasses import replace

import streamlit as st

from cutline.board.still import still_table
from cutline.core import Analysis
from cutline.data.refusal import Refusal
from cutline.features.confirming.document import folds_table
from cutline.reading import Source
from cutline.render.markup import markup
from cutline.ui import state
from cutline.ui.messages import literal, say
from cutline.ui.slow_changes import with_progress
from cutline.ui.uploads import progress_bar, upload_button


def confirming_controls(analysis: Analysis) -> None:
    session = state.session()
    files, table = session.data.files, session.data.table
    if not (files and table):
        return

    def confirm_on(source: Source) -> None:
        with progress_bar() as progress:
            both = replace(files, confirming=source)
            session.change(progress, both, split=None, folds=None, threshold=None)

    if files.confirming:
        st.button(
            f"Stop confirming on {literal(files.confirming.name)}",
            on_click=lambda: state.defer(
                lambda: session.change(None, replace(files, confirming=None))
            ),
        )
        return
    taken = {analysis.about.label, *analysis.about.scores}
    tied = state.bound(
        "confirm-split", session.settings.split, lambda c: with_progress(session.change, split=c)
    )
    st.selectbox(
        "Choose on some rows, and confirm on the rest",
        placeholder="The column that divides them",
        **state.among([each for each in table.names if each not in taken], tied, clearable=True),
    )
    upload_button("Confirm on a second file", "confirming", confirm_on)


def _folds(analysis: Analysis) -> None:
    if "folds" not in analysis.about.roles:
        return
    try:
        table = folds_table(analysis)
    except Refusal as refusal:
        say(refusal.message, "warning")
        return
    say(f"{table.title} {table.sentence}", "words")
    st.html(f"<div class='cl-board'>{markup(still_table(table))}</div>")


PANELS = {"goal": confirming_controls, "certainty": _folds}
