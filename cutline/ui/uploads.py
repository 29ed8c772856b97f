"""Taking a file from the browser."""

import html
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from cutline.data import budget
from cutline.data.refusal import Refusal
from cutline.reading import Source
from cutline.reading.limits import UPLOAD_BYTES
from cutline.saved_work import refuse_beside
from cutline.server.transfers import OnUpload, Transfers
from cutline.session.data import Progress
from cutline.session.reopening import open_any
from cutline.ui import state
from cutline.ui.messages import say
from cutline.ui.panels import show_panels

# What reading takes for each byte of a CSV file with about 20 bytes in a row.
_MEMORY_A_BYTE = 8
# Every other button adds one table to the open data.
_OPENING = ("predictions", "settings", "kept")


def own_transfers() -> Transfers:
    state.keep("transfers", transfers := state.recall("transfers", None) or Transfers())
    return transfers


def offered() -> Transfers:
    """Where a page with data lists its upload and download buttons."""
    session, transfers = state.session(), own_transfers()
    transfers.turn_to(session.viewer, session.data)
    return transfers


def upload_button(label: str, name: str, on_upload: OnUpload) -> None:
    """A button that takes one file and passes it to `on_upload`. `transfers.js` sends it."""
    offered().uploads[name] = on_upload
    box = f'<input type="file" data-upload="{name}" title="{upload_limit()}">'
    st.html(f'<label class="cutline-button">{html.escape(label)}{box}</label>', width="content")


def open_file(source: Source, as_settings: bool = False) -> None:
    """Data, saved work, a brief or settings, whichever it is."""
    session = state.session()
    earlier = session.data, session.settings
    with progress_bar() as progress:
        open_any(session, source, progress, as_settings)
    if session.data.files and session.data.files.main is source:
        show_panels("after an upload", earlier)


def show_upload_limit() -> None:
    """Only where the server's memory sets a lower limit than the usual one."""
    if budget.uploads.most_bytes < budget.bytes_of(budget.DEFAULT):
        with st.sidebar:
            say(upload_limit(), "caption")


def upload_limit() -> str:
    megabytes = min(UPLOAD_BYTES, budget.uploads.most_bytes / _MEMORY_A_BYTE) / 2**20
    return (
        f"Uploads here share {budget.uploads.size} of memory, enough for a CSV file of about "
        f"{float(f'{megabytes:.2g}'):g} MB."
    )


def read_arrivals() -> None:
    """Put off reading the files that have arrived until a page with data can show progress."""
    arrived = own_transfers().arrived

    def read() -> None:
        while arrived:
            on_upload, file = arrived.pop(button := next(iter(arrived)))
            try:
                if isinstance(file, str):
                    raise Refusal(file)
                if button.partition(":")[0] not in _OPENING:
                    refuse_beside(file)
                on_upload(file)
            except Refusal as refusal:
                state.session().message = refusal.message

    if arrived:
        state.defer(read)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """For work that `state.defer` has put off."""
    slot = st.empty()

    def report(share: float, doing: str) -> None:
        slot.progress(min(1.0, max(0.0, share)), "Reading your file…")

    try:
        yield report
    finally:
        slot.empty()
