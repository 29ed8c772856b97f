"""Applying the threshold to new cases, in place of Choose's board."""

import weakref
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath

import numpy as np
import streamlit as st

from cutline.core import Analysis
from cutline.data import numerals
from cutline.data.refusal import NoTruth, Refusal
from cutline.data.words import listed
from cutline.features.new_cases import wording as applying
from cutline.features.new_cases.board import new_cases_board
from cutline.features.new_cases.job import Job, audit_of, job_for, top_of
from cutline.features.new_cases.new_file import Applying, NewFile, apply_to, is_returned_list
from cutline.features.new_cases.ranked_list import ranked_list, rows_to_check
from cutline.features.new_cases.ranking import Applied, model_to_apply
from cutline.features.new_cases.scores_board import scores_board
from cutline.reading import Source
from cutline.reading.new_cases import recipe_of
from cutline.reading.vocabulary import is_ranked_list
from cutline.render.spreadsheet import apostrophes_by_row
from cutline.render.table_files import DOWNLOADS, apostrophes, writer_for
from cutline.render.typed_cells import to_show
from cutline.session import Session, compared_models
from cutline.session.drafts import Draft
from cutline.ui import state
from cutline.ui.board import show_board, show_threshold_board
from cutline.ui.cases import numbers_in_full
from cutline.ui.downloads import download_button
from cutline.ui.messages import say
from cutline.ui.navigation import page_at
from cutline.ui.uploads import open_file, upload_button

_MOST_ROWS, _MOST_COLUMNS = 200, 60


def show_new_cases(analysis: Analysis) -> None:
    session = state.session()
    if (model := model_to_apply(analysis).model) != analysis.model:
        say(f"“{analysis.model}” is the baseline. The limits check “{model}”, so apply that.")
        with st.container(horizontal=True):
            if st.button("Show that model", type="primary"):
                compared_models.show(session, str(model))
                st.rerun()
            st.button("Back to choosing", on_click=Applying.of(session).show, args=[False])
        return
    file = Applying.of(session).file
    if file and not file.fits(analysis):
        Applying.of(session).file = None
        apply_to(session, file.source)
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        say(f"New cases: {file.source.name}" if file else "Apply to new cases", "answer")
        if file:
            upload_button("Another file", "new-cases", _take)
        st.button("Back to choosing", on_click=Applying.of(session).show, args=[False])
    if file is None:
        _invitation(session, analysis)
        return
    show_threshold_board(analysis, new_cases_board, weakref.ref(file.ranking))
    _list(session, file, file.under(analysis))


def _take(source: Source) -> None:
    if is_returned_list(session := state.session(), source):
        open_file(source)
    else:
        apply_to(session, source)


def _after_upload(_: object) -> None:
    """Once a list is back, its cases are not new: their forecast would be their own outcome."""
    session = state.session()
    if (table := session.data.table) and is_ranked_list(table.names):
        applying = Applying.of(session)
        applying.file, applying.is_shown = None, False


def _invitation(session: Session, analysis: Analysis) -> None:
    def use(path: Path) -> None:
        apply_to(session, Source.from_path(path))

    try:
        column = recipe_of(analysis.about, analysis.model).column
    except Refusal as refusal:
        say(refusal.message, "warning")
        return
    rule, sample = analysis.words.rule(analysis.point.threshold), session.data.sample
    say(
        f"Get a ranked list of the {analysis.words.case.many} to flag when {rule}. The file needs "
        f"“{column}”, as {analysis.about.name} has it, "
        "and no labels. Its other columns come along as they are."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        upload_button("Upload new cases", "new-cases", _take)
        if sample and (path := sample.next_path):
            st.button("Use the sample's next month", type="primary", on_click=use, args=[path])


def _list(session: Session, file: NewFile, applied: Applied) -> None:
    def flag_top(typed: str) -> None:
        try:
            if (top := top_of(typed.strip() or None)) is not None:
                session.change(threshold=file.ranking.top(top))
                state.keep("top", (top, session.settings.threshold))
        except Refusal as refusal:
            session.message = refusal.message

    top, at = state.recall("top", (0, None))
    is_top = at == applied.rule.threshold
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        say("Flag the top", "words")
        st.text_input(
            "Flag the top",
            placeholder="e.g. 500",
            label_visibility="collapsed",
            autocomplete="off",
            width=96,
            **state.bound("top", f"{top:,}" if is_top else "", flag_top),
        )
        if applied.is_on_another_scale and not (is_top and applied.rule.review is None):
            band = ", with no review band," * (applied.rule.review is not None)
            say(f"Type a number{band} to get a list, or put the scores on the same scale.", "words")
            return
        is_short = list_buttons(file.source.name, lambda: file.under(session.analysis), applied)
    rows = applied.rows_to_act_on if is_short else file.ranking.rows
    notes = [*file.ranking.cases.notes, *filter(None, [applying.strays(applied)])]
    if is_top and (tie := applying.short_of_top(applied.highest(top))):
        notes.append(tie)
    if added := int(file.apostrophes[rows]):
        notes.append(apostrophes(added))
    for check in applied.checks:
        if not check.met and not applying.is_too_many(check):
            say(applying.broken(applied, check), "warning")
    for note in notes:
        say(note.text, "warning" if note.level == "warning" else "caption")
    import pandas as pd

    head = ranked_list(applied, min(rows, _MOST_ROWS))
    *own, decision, rank = head.column_names
    frame = pd.DataFrame({n: to_show(head[n]) for n in (rank, decision, *own[:_MOST_COLUMNS])})
    st.dataframe(frame, hide_index=True, column_config=numbers_in_full(frame), placeholder="")
    shown = f" The first {len(head):,} are shown." if len(head) < rows else ""
    say(f"The list has {numerals.count(rows)} rows, most likely first.{shown}", "caption")


def list_buttons(name: str, latest: Callable[[], Applied], shown: Applied) -> bool:
    """The downloads, of the rule as it is when one is pressed. True for flagged rows alone."""

    def set_audit(typed: str) -> None:
        try:
            state.keep("audit", shown.with_audit(audit_of(typed.strip() or None)).audit)
        except Refusal as refusal:
            state.session().message = refusal.message

    audit = state.recall("audit", 0)
    say("Audit", "words")
    st.text_input(
        "Cases to audit, among those not flagged",
        placeholder="e.g. 100",
        label_visibility="collapsed",
        autocomplete="off",
        width=96,
        **state.bound("audit", f"{audit:,}" if audit else "", set_audit),
    )
    kinds = ["Flagged", *["review"] * (shown.rule.review is not None), *["audit"] * bool(audit)]
    is_short = st.toggle(f"{listed(kinds)} rows only", **state.kept("flagged-only", False))

    def made(ending: str) -> bytes:
        applied = latest().with_audit(audit)
        return writer_for(f"list{ending}")((rows_to_check if is_short else ranked_list)(applied))[0]

    st.space("stretch")
    for kind, ending in DOWNLOADS.items():
        file_name = f"{PurePath(name).stem}-{'flagged' if is_short else 'list'}{ending}"
        download_button(f"Download as {kind}", partial(made, ending), file_name, kind == "Excel")
    return is_short


def _show_scores(draft: Draft) -> None:
    """For an upload that has scores and no labels."""
    session = state.session()

    def hear(_: str, value: str | float) -> None:
        try:
            if session.draft and session.draft.cases is draft.cases:
                settings = session.draft.settings.changed(threshold=value if value != "" else None)
                session.draft, session.message = replace(session.draft, settings=settings), None
        except Refusal as refusal:
            session.message = refusal.message
        session.revision += isinstance(value, str)

    if isinstance(job := _job_alone(draft), Refusal):
        say(job.message, "warning")
        return
    start = [job.applied.rule.threshold]
    show_board(scores_board(job).packed(), "board-scores", start, session.revision, hear)
    for text in (*(n.text for n in job.notes if n.level == "warning"), *(s for _, s in job.broken)):
        say(text, "warning")


def _job_alone(draft: Draft) -> Job | Refusal:
    """Until the viewer sets a threshold, it is 0.5 for probabilities, and else flags the top 5%."""
    cases, settings = draft.cases, draft.settings
    assert cases
    top = None
    if settings.threshold is None and settings.threshold_for(cases.recipe.column) is None:
        if (
            np.nanmin(cases.scores) >= 0
            and np.nanmax(cases.scores) <= 1
            and not cases.recipe.ratings
        ):
            settings = settings.changed(threshold=0.5)
        else:
            top = -(len(cases.rows) // -20)
    try:
        return job_for(cases, settings, top)
    except Refusal as refusal:
        return refusal


def _offer_to_apply(draft: Draft) -> None:
    session = state.session()

    def latest() -> Applied:
        if isinstance(job := _job_alone(session.draft or draft), Refusal):
            raise job
        return job.applied

    with st.container(border=True, gap="xsmall", height="stretch"):
        say("Or apply a threshold", "label")
        _offer_the_open_threshold(draft)
        if not isinstance(job := _job_alone(draft), Refusal):
            say(
                "Get a ranked list. An audit marks some cases that are not flagged, to check too.",
                "words",
            )
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                is_short = list_buttons(draft.files.main.name, latest, job.applied)
            rows = (rows_to_check if is_short else ranked_list)(job.applied)
            if added := int(apostrophes_by_row(rows).sum()):
                say(apostrophes(added).text, "caption")


def _offer_the_open_threshold(draft: Draft) -> bool:
    """False unless the draft lacks labels, and has the open data's score."""
    session = state.session()
    is_unlabelled = isinstance(draft.refusal, NoTruth) and draft.is_new
    if (
        not (is_unlabelled and draft.table)
        or session.waiting
        or session.data.dataset.has_many_classes
    ):
        return False
    analysis = session.analysis
    try:
        recipe_of(analysis.about, analysis.model).on(draft.table)
    except Refusal:
        return False
    with st.container(horizontal=True, vertical_alignment="center"):
        is_pressed = st.button("Apply the threshold to these cases", type="primary")
        rule = analysis.words.rule(analysis.point.threshold)
        say(f"It flags when {rule}, as on {analysis.about.name}.", "caption")
    if is_pressed and apply_to(session, draft.files.main):
        st.switch_page(page_at("choose"))
    return True


def _in_place_of_choose(analysis: Analysis) -> bool:
    if is_shown := Applying.of(state.session()).is_shown:
        show_new_cases(analysis)
    return is_shown


PANELS = {
    "instead of choose": _in_place_of_choose,
    "after an upload": _after_upload,
    "question": _offer_the_open_threshold,
    "scores alone": _show_scores,
    "offers": _offer_to_apply,
}
ACTIONS = {"apply": lambda _: Applying.of(state.session()).show()}
