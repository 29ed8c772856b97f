"""The top of every page that shows data: one row for where it comes from and what it is."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from cutline.reading import Source
from cutline.session import Data, Files, Session
from cutline.session.data import sample_data
from cutline.session.notices import Notice
from cutline.session.samples import SAMPLES, UNLABELLED, Sample
from cutline.session.scopes import with_viewer
from cutline.ui import state
from cutline.ui.filter_bar import show_filter_button, show_filter_chips
from cutline.ui.messages import literal, naming_controls, say
from cutline.ui.panels import show_panels
from cutline.ui.reading_panel import show_reading_panel, show_summary
from cutline.ui.slow_changes import with_progress
from cutline.ui.uploads import offered, open_file, upload_button
from cutline.ui.your_work import show_work_button, what_is_awaited

_UPLOADING = "uploading"


def show_data_bar() -> bool:
    """False when the page must wait for a file."""
    session = state.session()
    bar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="data-bar")
    # One container for whatever comes and goes, so that the board below keeps its place.
    below = st.container(gap="xsmall")
    progress = below.empty()
    with progress.container():
        state.do_deferred()
    progress.empty()
    with bar:
        _source_choice(session)
        with st.container(width="stretch", key="understood"):
            if session.scores_alone or not session.waiting:
                show_summary(session)
        if (state.recall("panel", False) or session.settings.where) and not session.scores_alone:
            show_filter_button(session)
        is_open = state.recall(_UPLOADING, False) or bool(session.waiting and not session.draft)
        st.button(
            "Upload your predictions",
            key="upload",
            on_click=lambda: state.keep(_UPLOADING, not is_open),
        )
        show_work_button(session)
    with below:
        # Always on the page, so that closing it does not end an upload. The style sheet hides it.
        with st.container(border=True, horizontal=True, key="own-data"):
            _own_data(is_open)
        if not session.scores_alone:
            show_filter_chips(session)
        # It is about the open data, and its button must not be taken for the new file's.
        if session.notice and not (session.draft and session.draft.is_new):
            _notice(session, session.notice)
        if session.waiting and not session.draft:
            with st.container(horizontal=True, vertical_alignment="center", key="waiting"):
                say(what_is_awaited(session))
                st.button(
                    "Forget these settings", on_click=with_progress, args=[session.start_afresh]
                )
        else:
            show_reading_panel(session)
        if session.message:
            _refusal(session, session.message)
    return session.waiting is None


def _own_data(is_open: bool) -> None:
    with st.container(width=280):
        upload_button("Choose a file, or drop it here", "predictions", _read)
        with st.empty():
            if is_open:
                say("One row for each case, with its true label and the model's score.", "caption")
    _paste()


def _read(source: Source) -> None:
    # Left open, it would push the result down, or on a phone the reason why there is none.
    state.keep(_UPLOADING, False)
    open_file(source)


def _source_choice(session: Session) -> None:
    data, served, own = session.data, state.served(), session.own
    opens: dict[str, Callable[[], object]] = {}
    if own:
        opens[_name(own)] = partial(session.open, own)
    if served:
        opens[_name(served)] = partial(session.open, served)
    for sample in SAMPLES.values():
        opens[f"Sample: {sample.title}"] = partial(_open_sample, sample)
    opens[f"Sample: {UNLABELLED.title}"] = partial(state.defer, _open_unlabelled)
    shown = "Choose a sample" if session.waiting else _name(data)

    def open_chosen() -> None:
        if chosen := opens.get(state.widget_value("source")):
            chosen()

    st.menu_button(
        literal(draft.files.main.name) if (draft := session.scores_alone) else shown,
        list(opens),
        key="source",
        on_click=open_chosen,
    )


def _name(data: Data) -> str:
    if data.sample:
        return f"Sample: {data.sample.title}"
    return f"{'Shared: ' if data.kind == 'served' else ''}{literal(data.dataset.about.name)}"


def _open_sample(sample: Sample) -> None:
    state.session().open(sample_data(sample))


def _open_unlabelled() -> None:
    session = state.session()
    settings = with_viewer(UNLABELLED.settings, session.settings)
    session.read(Files(Source.from_path(UNLABELLED.path)), settings)


def _notice(session: Session, notice: Notice) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="notice"):
        say(naming_controls(notice.text), notice.level)
        if notice.button:
            st.button(
                notice.button,
                key="notice-offer",
                on_click=with_progress,
                args=[session.take_offer, notice],
            )


def _refusal(session: Session, message: str) -> None:
    """It floats, since the control that caused it may be far down the page."""

    def dismiss() -> None:
        session.message = None

    with st.container(horizontal=True, vertical_alignment="center", key="refusal"):
        say(message, "error")
        st.button("Dismiss", on_click=dismiss)


def _paste() -> None:
    box = f"cells-{state.recall('pastes', 0)}"

    def read() -> None:
        text = state.widget_value(box) or ""
        # A new box, or the next paste would be added to these cells.
        state.keep("pastes", state.recall("pastes", 0) + 1)
        if show_panels("pasted", text):
            state.keep(_UPLOADING, False)
        else:
            state.defer(lambda: _read(Source("pasted cells", text.encode())))

    # The browser sends a vast paste at once, as a file.
    offered().uploads["pasted"] = _read
    with st.form("paste", border=False), st.container(key="pasted"):
        st.text_area("Or paste cells from a spreadsheet, with their headings", key=box)
        st.form_submit_button("Read these cells", on_click=read)
