"""The top of every page that shows data: where the data comes from, and what to call it."""

import streamlit as st

from cutline.reading import Source
from cutline.samples import SAMPLES
from cutline.session import Files, Session
from cutline.session.data import sample_data
from cutline.ui import state
from cutline.ui.messages import say
from cutline.ui.reading_panel import show_reading_panel
from cutline.ui.uploads import progress_bar, upload_button

_OWN, _SERVED = "(own)", "(served)"


def show_data_bar() -> bool:
    """False when the page must wait for a file."""
    session = state.session()
    bar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    # One container for whatever comes and goes, so that the board below keeps its place.
    below = st.container(gap="xsmall")
    progress = below.empty()
    with progress.container():
        state.do_deferred()
    progress.empty()
    with bar:
        upload_button("Upload your predictions", "predictions", _read)
        _source_choice(session)
        with st.popover("Paste"):
            _paste()
        with st.popover("Words and display"):
            _words()
        with st.container(width="stretch", key="story"):
            if story := session.settings.title or (
                session.data.sample and session.data.sample.story
            ):
                say(story, "caption")
    with below:
        if session.notice:
            say(session.notice, "warning")
        if session.waiting and not session.draft:
            say(
                "Your settings are ready, but a link or a settings file never holds the data. "
                "Upload the file to see the same view, or choose a sample."
            )
        else:
            show_reading_panel(session)
        if session.message:
            say(session.message, "error")
    return session.waiting is None


def _read(source: Source) -> None:
    with progress_bar() as progress:
        state.session().read(Files(source), progress=progress)


def _source_choice(session: Session) -> None:
    data, served = session.data, state.served()
    own = data if data.kind == "upload" else session.upload and session.upload[0]
    loaded = {_OWN: own, _SERVED: served}
    names = {key: each.dataset.about.name for key, each in loaded.items() if each}
    names |= {key: f"Sample: {sample.title}" for key, sample in SAMPLES.items()}
    current = data.sample.id if data.sample else _OWN if data.kind == "upload" else _SERVED

    def choose(key: str | None) -> None:
        if key in SAMPLES:
            session.open(sample_data(SAMPLES[key]))
        elif key == _SERVED and served:
            session.open(served)
        elif key == _OWN:
            session.open(*(session.upload or (data, session.settings)))

    st.selectbox(
        "Data",
        list(names),
        index=None if session.waiting else 0,
        format_func=names.__getitem__,
        placeholder="Choose a sample",
        label_visibility="collapsed",
        width=262,
        **state.bound("source", None if session.waiting else current, choose),
    )


def _paste() -> None:
    def read() -> None:
        source = Source("pasted cells", (state.widget_value("pasted") or "").encode())
        state.defer(lambda: _read(source))

    with st.form("paste", border=False, clear_on_submit=True):
        st.text_area(
            "Cells copied from a spreadsheet, with their headings", key="pasted", width=380
        )
        st.form_submit_button("Read these cells", on_click=read)


def _words() -> None:
    st.text_input("What are the cases?", placeholder="payments", **state.setting("cases"))
    st.text_input("What is to be caught?", placeholder="fraud", **state.setting("positive_name"))
    st.text_input("The score's unit", placeholder="mg/L", **state.setting("unit"))
    st.toggle("Transpose the matrix: predictions in rows", **state.setting("transpose"))
    st.toggle("Show 0/0 as 0, not as a dash", **state.setting("undefined_as_zero"))
