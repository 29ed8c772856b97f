"""What the owner of a served file has to say: its title, the note and the decision."""

from html import escape
from pathlib import Path

import streamlit as st

from cutline.core import Analysis
from cutline.session import Data
from cutline.ui import state
from cutline.wording.pitch import is_proposal, pitch, rule_in_words


def show_greeting(page: str) -> None:
    """On Results, and on the page that the viewer's link opened."""
    state.keep("first-page", first := state.recall("first-page", page))
    served = state.served()
    if served is None:
        return
    is_due = page in ("", first) and state.session().data.kind == "served"
    # Someone who opens their own file, and has written nothing, needs no introduction.
    has_words = served.settings.title or served.settings.note or not served.shows_rows
    st.html(Path(__file__).with_suffix(".css"))
    # The slot stays when it is empty, so that the board below keeps its place.
    slot = st.empty()
    if is_due and has_words and (said := _greeting(served)):
        slot.html(
            f'<section class="cutline-greeting" aria-label="From the sender">{said}</section>'
        )


def _greeting(served: Data) -> str:
    """By the owner's settings, whatever this viewer has changed since."""
    title, note = served.settings.title, served.settings.note
    said = f"<h1>{escape(title)}</h1>" if title else ""
    said += f'<p class="cutline-note" tabindex="0">{escape(note)}</p>' if note else ""
    if served.dataset.has_many_classes:
        return said
    analysis = Analysis(served.dataset, served.settings)
    decision, sentences = pitch(analysis), []
    if is_proposal(analysis):
        sentences += [f"<b>{escape(decision.question)}</b>", escape(decision.stakes)]
    # The slider marks a recommended threshold, but would forget one that the owner has fixed.
    if served.settings.threshold is not None:
        sentences.append(escape(rule_in_words(analysis)))
    return said + f"<p>{' '.join(sentences)}</p>" * bool(sentences)
