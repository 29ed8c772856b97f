"""What a page needs of the data, and what it says when the data lacks it."""

from functools import partial

import streamlit as st

from cutline.core import Analysis
from cutline.core.measuring import NO_SCORES
from cutline.session import Session
from cutline.session.data import sample_data
from cutline.session.samples import SAMPLES
from cutline.session.scopes import with_viewer
from cutline.ui import state
from cutline.ui.many_classes import show_way_back
from cutline.ui.messages import say
from cutline.wording.unknown import why_unknown


def current_analysis(needs_scores: bool = False) -> Analysis:
    """The viewer's analysis. The page stops here, with the reason, when there can be none."""
    session = state.session()
    about = session.data.dataset.about
    if session.data.dataset.has_many_classes and not (about.labels or needs_scores):
        tied = state.bound("target", session.target or about.classes[0], partial(_show, session))
        st.selectbox(
            "The class to look at, against the rest", width=260, **state.among(about.classes, tied)
        )
    elif session.data.dataset.has_many_classes:
        one = "is about one label" if about.labels else "weighs one class against the rest"
        say(f"This page {one}, and the data has {len(about.classes)}.")
        which = "The label to look at" if about.labels else "The class to catch"
        st.selectbox(which, width=260, **state.among(about.classes, state.setting("positive")))
        st.stop()
    if about.labels:
        show_way_back()
    if session.analysis.slice.unknown:
        say(f"This page needs labels from every range of scores. {why_unknown(session.analysis)}")
        st.stop()
    if needs_scores and not session.analysis.has_scores:
        say(f"This page needs a column of scores, but {NO_SCORES}. Upload one that has them.")
        offer_sample("fraud")
        st.stop()
    return session.analysis


def _show(session: Session, name: str) -> None:
    session.target = name


def offer_sample(sample_id: str) -> None:
    sample = SAMPLES[sample_id]

    def show() -> None:
        # With its own settings, since the viewer's may be what took away the thing to be shown.
        session = state.session()
        session.open(sample_data(sample), with_viewer(sample.settings, session.settings))

    st.button(f"Try the sample: {sample.title}", on_click=show)
