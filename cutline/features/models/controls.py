"""Choosing the models, and listing the cases that a new one fixes and breaks."""

from functools import partial

import numpy as np
import streamlit as st

from cutline.core import Analysis
from cutline.core.columns import where_in_words
from cutline.data import numerals
from cutline.data.refusal import Refusal
from cutline.features.models.baseline import Changes, changes_of
from cutline.features.models.wording import changes_by_class, changes_in_words
from cutline.reading import Source
from cutline.reading.vocabulary import words_of
from cutline.session import compared_models
from cutline.settings import Settings
from cutline.ui import state
from cutline.ui.cases import show_rows
from cutline.ui.comparing import score_columns
from cutline.ui.messages import say
from cutline.ui.slow_changes import with_progress
from cutline.ui.uploads import progress_bar, upload_button

_IN_USE = {"old", "baseline", "current", "production", "prod", "champion", "previous", "v1"}


def show_changes(analysis: Analysis) -> None:
    """Until a baseline is chosen, it is the model that is named like one, or the file's first."""
    models = list(analysis.about.scores)
    data = state.session().data
    columns = data.table.names if data.table else ()
    own = [each for each in dict.fromkeys([*columns, *models]) if each in models]
    # A model that was added from another file is the newcomer, whatever its name.
    own = [each for each in own if each not in data.joined_columns] or own
    named = (each for each in own if _IN_USE.intersection(words_of(each)))
    baseline = analysis.settings.baseline or next(named, own[0])
    with st.container(horizontal=True, vertical_alignment="center"):
        say("What changes, case by case, against", "words")
        tied = state.among(models, state.setting("baseline", lambda _: baseline))
        st.selectbox("Baseline", label_visibility="collapsed", width=260, **tied)
    try:
        for place, (name, changes) in enumerate(changes_of(analysis, baseline).items()):
            say(f"“{name}” {changes_in_words(changes, analysis.words)}", "words")
            say(changes_by_class(changes, analysis.words), "words")
            if state.session().data.table is not None:
                _cases(analysis.models[name], changes, place)
    except Refusal as refusal:
        say(refusal.message, "warning")


def _cases(analysis: Analysis, changes: Changes, place: int) -> None:
    """`analysis` is the new model's, so that the rows carry its decisions and outcomes."""
    if where := changes.lost_most(analysis.settings.date_order):
        say(f"It loses most where {where_in_words(where)}.", "words")
    masks = {"fixed": changes.is_fixed, "broken": changes.is_broken}
    sizes = dict(zip(masks, map(numerals.count, changes.counts()), strict=True))
    kind = st.segmented_control(
        "List the cases",
        list(masks),
        format_func=lambda each: f"List the {sizes[each]} {each}",
        label_visibility="collapsed",
        key=f"changes-{place}",
    )
    if kind:
        places = analysis.slice.rows.of(np.arange(len(analysis.dataset.countable().truth)))
        show_rows(analysis, places[masks[kind]], kind)


def model_choice() -> None:
    """The score columns to compare, and a button for a file with one more."""
    session = state.session()
    if session.data.files is None or session.data.table is None:
        return
    current = list(session.data.dataset.about.scores)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        tied = state.as_default(state.bound("models", current, _compare))
        st.multiselect("Columns of scores", score_columns(session), width=440, **tied)
        upload_button("Add scores from another file", "scores", _join)


def own_thresholds(analysis: Analysis) -> None:
    """A box for each model's threshold. Setting one pins them all."""
    shown = {n: each.words.cut(each.point.threshold) for n, each in analysis.models.items()}
    now = {n: each.point.threshold for n, each in analysis.models.items()}

    def change(name: str, typed: str) -> None:
        try:
            cut = Settings().changed(threshold=typed.strip() or None).ranked(analysis.about.ratings)
        except Refusal as refusal:
            state.session().message = refusal.message
            return
        own = {n: each for n, each in {**now, name: cut.threshold}.items() if each is not None}
        state.session().change(None, model_threshold=own, threshold=None)

    with st.container(horizontal=True, vertical_alignment="center"):
        for place, (name, text) in enumerate(shown.items()):
            tied = state.bound(f"own-threshold-{place}", text, partial(change, name))
            say(f"Cut {name} at", "words")
            label = f"Threshold of model {place + 1}"
            st.text_input(label, label_visibility="collapsed", width=104, **tied)


def _compare(names: list[str]) -> None:
    with_progress(compared_models.compare, state.session(), names)


def _join(source: Source) -> None:
    if state.session().data.files:
        with progress_bar() as progress:
            compared_models.join(state.session(), source, progress)
