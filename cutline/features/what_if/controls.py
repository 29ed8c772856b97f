"""Pinning thresholds on Choose, and opening a reply."""

import streamlit as st

from cutline.core import Analysis
from cutline.data.refusal import Refusal
from cutline.features.what_if.reply import digest_of, is_reply, read_reply, what_it_says
from cutline.reading.pipeline import Progress
from cutline.session.notices import Notice
from cutline.settings.model import MOST_PINS
from cutline.ui import state
from cutline.ui.messages import literal, say
from cutline.ui.slow_changes import with_progress


def _options(analysis: Analysis) -> None:
    session = state.session()

    def pin() -> None:
        name, fault = " ".join((state.widget_value("pin-name") or "").split()), None
        if not name:
            fault = "Give the option a name, such as cautious."
        elif session.change(pin=session.settings.pins | {name: session.analysis.threshold}):
            state.set_widget("pin-name", "")
        else:
            # The page's own message would float over this form.
            fault, session.message = session.message, None
        state.keep("pin-fault", fault)

    def unpin(name: str) -> None:
        state.keep("pin-fault", None)
        session.change(pin={n: each for n, each in session.settings.pins.items() if n != name})

    if state.widget_value("pin-name") is None:
        # The name went when the viewer left the page.
        state.keep("pin-fault", None)
    with st.expander("Set options side by side", key="pins"):
        if analysis.review_point:
            say("An option is one threshold, so a review band cannot be pinned.", "words")
        else:
            say(f"Move the slider, and pin it under a name. Up to {MOST_PINS} fit.", "words")
            with st.empty():
                if fault := state.recall("pin-fault", ""):
                    say(fault, "error")
            with (
                st.form("pin", border=False),
                st.container(horizontal=True, vertical_alignment="bottom"),
            ):
                st.text_input("Name", key="pin-name", placeholder="cautious", width=220)
                st.form_submit_button("Pin this threshold", on_click=pin)
        with st.container(horizontal=True):
            for name in session.settings.pins:
                st.button(f"Remove {literal(name)}", on_click=unpin, args=[name])


def _reply_box(_: object) -> None:
    def read() -> None:
        _open(state.widget_value("reply") or "")

    with (
        st.expander("Open a reply to the brief", key="reply-box"),
        st.form("reply-form", clear_on_submit=True, border=False),
    ):
        st.text_area("Paste the reply", key="reply")
        st.form_submit_button("Open the reply", on_click=read)


def _open(text: str) -> None:
    session = state.session()
    before = session.settings
    try:
        settings, digest = read_reply(text, before)
    except Refusal as refusal:
        session.message = refusal.message
        return

    def load(progress: Progress) -> None:
        session.load(settings, progress)
        if session.waiting or session.message:
            return
        analysis = session.analysis
        said = f"{what_it_says(text)} The reply is open"
        if analysis.threshold is not None and not session.data.dataset.labels:
            said += f", at {analysis.words.rule(analysis.threshold)}"
        if digest and digest != digest_of(analysis):
            said += f". Its brief was made from other data than {analysis.about.name}, so the "
            session.notice = Notice(
                f"{said}numbers may differ.", "Undo", vars(before), level="warning"
            )
        else:
            session.notice = Notice(f"{said}, with its assumptions.", "Undo", vars(before))

    with_progress(load)
    state.lead_to("notice")


def _pasted(text: str) -> bool:
    if found := is_reply(text):
        _open(text)
    return found


def _on_choose(analysis: Analysis) -> None:
    _options(analysis)
    _reply_box(analysis)


PANELS = {"choose": _on_choose, "share": _reply_box, "pasted": _pasted}
