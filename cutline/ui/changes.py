"""The cases that a new model fixes and breaks."""

import numpy as np
import streamlit as st

from cutline.analysis import Analysis
from cutline.analysis.baseline import Changes, changes_of
from cutline.data import numerals
from cutline.data.refusal import Refusal
from cutline.reading.vocabulary import words_of
from cutline.ui import state
from cutline.ui.cases import show_rows
from cutline.ui.messages import say
from cutline.wording.failures import changes_by_class, changes_in_words, where_in_words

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
