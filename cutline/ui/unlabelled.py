"""The offer to apply a threshold, when an upload turns out to have scores and no labels."""

from dataclasses import replace

import streamlit as st

from cutline.data import numerals
from cutline.data.refusal import NoTruth, Refusal
from cutline.reading import Table
from cutline.reading.new_cases import recipe_of
from cutline.report.applying import Job, job_alone
from cutline.report.ranked_list import ranked_list
from cutline.report.spreadsheet import apostrophes_by_row
from cutline.session import Session
from cutline.session.drafts import Draft
from cutline.ui import state
from cutline.ui.messages import say
from cutline.ui.navigation import page_file
from cutline.ui.new_cases import list_buttons
from cutline.wording import applying


def offer_to_apply(session: Session, draft: Draft) -> bool:
    """False when the draft is not such a file."""
    if not (isinstance(draft.refusal, NoTruth) and draft.is_new and draft.table):
        return False
    name = draft.files.main.name
    say(f"{name} has no true labels, so there is nothing to measure. You can still flag its cases.")
    if not _fits_the_open_data(session, draft, draft.table):
        _with_a_given_threshold(draft, draft.table)
        return True
    analysis = session.analysis
    with st.container(horizontal=True, vertical_alignment="center"):
        is_pressed = st.button("Apply the threshold to these cases", type="primary")
        rule = analysis.words.rule(analysis.point.threshold)
        say(f"It flags when {rule}, as on {analysis.about.name}.", "caption")
    if is_pressed and session.apply_to(draft.files.main):
        st.switch_page(page_file("choose"))
    return True


def _fits_the_open_data(session: Session, draft: Draft, table: Table) -> bool:
    is_saved = draft.settings.threshold not in (None, session.settings.threshold)
    if session.waiting or is_saved or session.data.dataset.has_many_classes:
        return False
    try:
        recipe_of(session.analysis.about, session.analysis.model).on(table)
    except Refusal:
        return False
    return True


def _with_a_given_threshold(draft: Draft, table: Table) -> None:
    def answer(typed: str) -> None:
        try:
            settings = draft.settings.changed(threshold=typed.strip() or None)
        except Refusal as refusal:
            state.session().message = refusal.message
        else:
            state.session().draft = replace(draft, settings=settings)

    given = draft.settings.threshold
    shown = numerals.exact(given) if isinstance(given, float | int) else given or ""
    st.text_input("Threshold to apply", width=200, **state.bound("given", shown, answer))
    if given is None:
        say("To choose one, upload a file with labels first, and then this one.", "caption")
        return
    try:
        job = job_alone(table, draft.settings, None)
    except Refusal as refusal:
        say(refusal.message, "warning")
    else:
        _outcome(job, draft.files.main.name)


def _outcome(job: Job, name: str) -> None:
    applied = job.applied
    rule = job.words.rule(applied.rule.threshold)
    say(f"{applying.flags(applied, job.words)} The rule is {rule}.", "answer")
    for text in (*(n.text for n in job.notes if n.level == "warning"), *(s for _, s in job.broken)):
        say(text, "warning")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        is_short = list_buttons(name, lambda: applied, applied, "The list as")
    rows = ranked_list(applied, applied.rows_to_act_on if is_short else None)
    if added := int(apostrophes_by_row(rows).sum()):
        say(applying.apostrophes(added).text, "caption")
