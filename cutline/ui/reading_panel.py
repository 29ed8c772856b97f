"""What was understood about the file. When something was not, the same panel asks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from cutline.data.notes import Note
from cutline.data.phrases import counted
from cutline.data.predictions import DatasetInfo
from cutline.data.refusal import Refusal
from cutline.data.roles import ROLES
from cutline.reading import Source, Table
from cutline.reading.stacking import model_columns
from cutline.reading.vocabulary import words_of
from cutline.session import Session, compared_models
from cutline.session.drafts import Draft
from cutline.session.notices import AFRESH
from cutline.session.samples import UNLABELLED
from cutline.settings import OPTIONS, Settings
from cutline.settings.reading import NO_COLUMN
from cutline.settings.values import OneOf
from cutline.ui import state
from cutline.ui.adding import added, adder
from cutline.ui.answers import show_answers
from cutline.ui.downloads import download_button
from cutline.ui.filter_bar import ask_about_filter
from cutline.ui.messages import literal, say
from cutline.ui.notes import SWITCHES, show_remark, show_switch, show_warning
from cutline.ui.panels import show_panels
from cutline.ui.slow_changes import with_progress
from cutline.ui.uploads import progress_bar, upload_button
from cutline.ui.words_panel import display_switches, word_boxes
from cutline.wording import sentences

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 6, 60
_QUESTIONS = {
    "label": "Truth",
    "score": "Score",
    "predicted": "Or a predicted label",
    "predicted_codes": "Class = predicted label",
    "positive": "Positive class",
    "weight": "Weight of each row",
    "count": "Cases in each row",
    "amount": "Amount of money",
    "cluster": "Rows that belong together",
    "split": "Split, to confirm on other rows",
    "tune_on": "Choose the threshold on",
    "folds": "Folds",
    "unscored": "In limits, cases with no score",
    "id": "Id of each case",
    "join": "Pair the files by",
    "sheet": "Sheet",
    "separator": "Separator",
    "model_column": "Each row's model",
    "decimal": "Decimal mark",
    "date_order": "Order of dates",
    "score_means": "What the score means",
}
_FIXED_CHOICES = {
    n: each.parse for n in _QUESTIONS if isinstance((each := OPTIONS[n]).parse, OneOf)
}
_MEANINGS = {
    "positive": "Higher means positive",
    "confidence": "Confidence in the prediction",
    "percent": "Probability in percent",
    "raw": "Raw number, even −999",
    "position": "Position, row by row",
    "missed": "Count as missed",
    "ignore": "Are ignored",
    "dmy": "Day first",
    "mdy": "Month first",
    "ymd": "Year first",
}


def show_summary(session: Session) -> None:
    """One line about the data. Pressing it opens the panel."""
    if draft := session.scores_alone:
        assert draft.cases
        rows, score = counted(len(draft.cases.rows)), draft.cases.recipe.column
        say(
            UNLABELLED.story
            if UNLABELLED.is_in(draft.files.main)
            else f"{rows}, no labels. Score: {score}.",
            "caption",
        )
        return
    analysis = session.targets
    sample, settings = session.data.sample, session.settings
    notes = sum(each.is_routine for each in analysis.notes)
    line = sentences.understood(analysis)
    if sample and settings.reading == sample.settings.reading:
        line = sample.story
    if settings.title and session.data.kind != "served":
        line = f"{settings.title}: {line}"
    is_open = state.recall("panel", False)
    link = f"Details and {counted(notes, 'note')}" if notes else "Details"
    st.button(
        f"{literal(line)} **{'Hide details' if is_open else link}**",
        key="panel-open",
        type="tertiary",
        on_click=lambda: state.keep("panel", not is_open),
    )


def show_scores_alone(session: Session) -> bool:
    """In place of any page, while the viewer's new file has scores and no labels."""
    if draft := session.scores_alone:
        show_panels("scores alone", draft)
        with st.container(horizontal=True, key="offers"):
            show_panels("offers", draft)
        _ask(session, draft)
    return bool(draft)


def show_reading_panel(session: Session) -> None:
    if session.scores_alone:
        return
    if session.draft:
        _ask(session, session.draft)
    if session.waiting:
        return
    analysis = session.targets
    if state.recall("panel", False):
        with st.container(border=True, key="details"):
            _details(session, analysis.about, analysis.notes)
    for number, note in enumerate(analysis.notes):
        if note.level == "warning":
            show_warning(session, note, number)
    for number, note in enumerate(analysis.notes):
        if note.level == "info" and not note.is_routine:
            show_remark(session, note, f"note-{number}")


def _ask(session: Session, draft: Draft) -> None:
    def discard() -> None:
        session.draft = None

    refusal = draft.refusal
    with st.container(border=True, key="question"):
        name = draft.files.main.name
        message = refusal.message if name in refusal.message else f"{name}: {refusal.message}"
        if draft.cases or show_panels("question", draft):
            say("If the file does hold the true labels, choose their column.", "caption")
        else:
            say(message, "warning" if refusal.choices else "error")
        if draft.table and draft.notice and draft.notice.button == AFRESH:
            say(
                "Your earlier settings were tried on it. Start afresh to read it without them.",
                "caption",
            )
        if refusal.setting == "where":
            ask_about_filter(session)
        show_answers(session, draft, _MEANINGS)
        _choices(session, draft.table, draft.settings, None)
        with st.container(horizontal=True, vertical_alignment="center"):
            if draft.table:
                _truth_file(session)
            if draft.is_new and (draft.notice or session.waiting):
                st.button(AFRESH, on_click=with_progress, args=[session.start_afresh])
            st.button("Put this file aside" if draft.is_new else "Cancel", on_click=discard)
            if not (session.waiting or draft.cases):
                say(f"Below is still {session.data.dataset.about.name}.", "caption")
        if draft.table:
            _preview(draft.table)


def _details(session: Session, about: DatasetInfo, notes: Sequence[Note]) -> None:
    data = session.data
    for note in notes:
        if note.is_routine:
            show_remark(session, note)
    if not session.draft:
        if data.files:
            _choices(session, data.table, session.settings, about)
        with st.container(horizontal=True, vertical_alignment="center"):
            for name in SWITCHES if data.files else ["lower_is_positive"]:
                show_switch(session, name, f"switch-{name}")
            for place, model in enumerate(about.scores[1:]):
                if compared_models.reads_lower(session, model):
                    show_switch(session, "lower_is_positive", f"switch-lower-{place}", model)
            if data.kind == "upload":
                _truth_file(session)
            if data.sample:
                file = data.sample.path
                download_button("Download this sample as a template", file.read_bytes, file.name)
    word_boxes()
    with st.container(horizontal=True):
        display_switches()
    if data.table:
        _preview(data.table)
    if about.skipped and data.shows_rows:
        first = (
            f"The first {len(about.skipped):,} s"
            if about.rows_skipped > len(about.skipped)
            else "S"
        )
        say(f"{first}kipped rows", "caption")
        rows = [{"Line": each.line, "Why": each.reason} for each in about.skipped]
        st.dataframe(rows, hide_index=True, height=min(220, 38 + 35 * len(rows)))


def _choices(
    session: Session, table: Table | None, settings: Settings, about: DatasetInfo | None
) -> None:
    """A box for each column's role. What a draft's refusal asks about comes first."""
    refusal = session.draft.refusal if session.draft else None
    columns = _column_names(session, table)
    options: dict[str, Sequence[str]] = {}
    if refusal and refusal.setting in _QUESTIONS:
        # The likely columns come first, but the right one may be none of them.
        rest = columns if OPTIONS[refusal.setting].is_column else ()
        options[refusal.setting] = [*refusal.choices, *_FIXED_CHOICES.get(refusal.setting, rest)]
    usual = {
        "sheet": table.sheets if table and len(table.sheets) > 1 else (),
        "label": columns,
        "score": [*(about.stacked_models if about else ()), *columns],
        "positive": about.classes if about else (),
        "predicted": columns,
        "score_means": _FIXED_CHOICES["score_means"] if about and about.scores else (),
    }
    roles = [name for name in ROLES if name in _QUESTIONS]
    usual |= {
        name: [*columns, *[NO_COLUMN] * ROLES[name].is_detected]
        for name in roles
        if (about and name in about.roles) or _is_called_for(name, settings, columns)
    }
    files = session.draft.files if session.draft else session.data.files
    split = session.analysis.split if about and settings.split else None
    usual |= {"tune_on": list(split.parts)} if split else {}
    if files and (files.labels or files.others):
        usual |= {"id": columns, "join": _FIXED_CHOICES["join"]}
    if refusal and table and table.origin.separator and not refusal.choices[1:]:
        usual |= {"separator": _FIXED_CHOICES["separator"]}
    if settings.model_column or (about and about.model_column) or _has_models(table, settings):
        usual |= {"model_column": [NO_COLUMN, *columns], "id": columns}
    usual |= {name: each for name, each in _FIXED_CHOICES.items() if getattr(settings, name)}
    usual |= {"predicted_codes": [settings.predicted_codes]} if settings.predicted_codes else {}
    usual |= {"positive": [settings.positive]} if settings.positive and not about else {}
    if about and about.labels:
        own = ("label", "score", "positive", "predicted")
        usual = {name: each for name, each in usual.items() if name not in own}
    options |= {name: each for name, each in usual.items() if name not in options}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, choices in options.items():
            if refusal and name == refusal.setting == "score" and refusal.choices[1:]:
                _several_scores(session, choices)
            elif choices:
                _choice(session, name, choices, _current(name, settings, about, table))
        order = settings.score_order or (about.score_order if about else ())
        if order or (refusal and refusal.setting in ("score", "score_order")):
            _order(session, order)
        if about and columns:
            others = {name: _QUESTIONS[name] for name in roles if name not in options}
            adder("Use another column", "role", others)


def _has_models(table: Table | None, settings: Settings) -> bool:
    return table is not None and bool(model_columns(table, settings))


def _order(session: Session, order: Sequence[str]) -> None:
    def change(typed: str) -> None:
        try:
            checked = Settings().changed(score_order=typed.strip() or None)
            with_progress(session.answer, score_order=checked.score_order)
        except Refusal as refusal:
            session.message = refusal.message

    st.text_input(
        "Ratings, lowest first",
        placeholder="low, medium, high",
        width=240,
        **state.bound("role-score_order", ", ".join(order), change),
    )


def _is_called_for(role: str, settings: Settings, columns: Sequence[str]) -> bool:
    """A role has a box when it is in use, the user asked for it, or a column is named like it."""
    is_named = any(not ROLES[role].words.isdisjoint(words_of(each)) for each in columns)
    return bool(getattr(settings, role)) or role in added("role") or is_named


def _column_names(session: Session, table: Table | None) -> list[str]:
    files = session.draft.files if session.draft else session.data.files
    settings = session.draft.settings if session.draft else session.settings
    more = files.more_columns(settings.reading) if files and table else []
    return list(dict.fromkeys([*(table.names if table else ()), *more]))


def _current(name: str, settings: Settings, about: DatasetInfo | None, table: Table | None) -> Any:
    if name == "score":
        scores = about.scores if about else settings.score
        return scores[0] if scores else None
    if name == "predicted" and about and about.scores:
        return None
    if about and name in about.roles:
        return about.roles[name]
    found = table.sheet if name == "sheet" and table else getattr(about, name, None)
    return getattr(settings, name) if found is None else found


def _choice(session: Session, name: str, choices: Sequence[str], current: str | None) -> None:
    def choose(value: str | None) -> None:
        if name == "score" and value and not session.draft:
            with_progress(compared_models.show, session, value)
        elif value is None and name in ROLES and ROLES[name].is_detected and is_detected:
            # Merely clearing the setting would bring the same column back.
            with_progress(session.answer, **{name: NO_COLUMN})
        else:
            with_progress(session.answer, **{name: value})

    is_detected = current is not None and getattr(session.settings, name) is None
    is_asked = session.draft is not None and session.draft.refusal.setting == name
    is_optional = OPTIONS[name].with_arrays == "array"
    options = dict.fromkeys([*choices, *([] if current is None else [current])])
    st.selectbox(
        _QUESTIONS[name],
        placeholder="Choose" if is_asked else "None" if is_optional else "Detect",
        width=240,
        format_func=lambda choice: (
            _MEANINGS.get(choice, choice) if name in _FIXED_CHOICES else choice
        ),
        **state.among(options, state.bound(f"role-{name}", current, choose), clearable=True),
    )


def _several_scores(session: Session, choices: Sequence[str]) -> None:
    def read() -> None:
        # A file that is being joined adds its scores to those of the open data.
        is_join = (
            session.draft and not session.draft.is_new and session.draft.files != session.data.files
        )
        kept = session.data.dataset.about.scores if is_join else ()
        with_progress(session.answer, score=[*kept, *state.widget_value("asked-scores")])

    with st.container(horizontal=True, vertical_alignment="bottom", width="content"):
        chosen = st.multiselect(
            "Score", dict.fromkeys(choices), key="asked-scores", placeholder="Choose", width=320
        )
        st.button("Use these" if chosen[1:] else "Use this", on_click=read, disabled=not chosen)


def _truth_file(session: Session) -> None:
    def join(source: Source) -> None:
        if files := session.draft.files if session.draft else session.data.files:
            with progress_bar() as progress:
                session.answer(progress, replace(files, labels=source), label=None)

    upload_button("Add the truth from a second file", "truth", join)


def _preview(table: Table) -> None:
    st.dataframe(table.preview(_PREVIEW_ROWS).iloc[:, :_PREVIEW_COLUMNS], hide_index=True)
