"""Taking a file from the browser."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from cutline.reading import Source
from cutline.server.intake import refusal_in
from cutline.session.data import Progress
from cutline.ui import state


def upload_button(label: str, name: str, on_upload: Callable[[Source], object]) -> None:
    """A button that takes one file, passes it to `on_upload`, and frees Streamlit's copy."""
    turn = state.recall(f"uploads-{name}", 0)
    key = f"upload-{name}-{turn}"

    def take() -> None:
        if (file := state.widget_value(key)) is None:
            return
        # A new key empties the widget, so that the same file can be chosen again.
        state.keep(f"uploads-{name}", turn + 1)
        source = Source(file.name, file.getvalue())
        context = get_script_run_ctx()
        if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
        if refusal := refusal_in(source.data):
            state.session().message = refusal
        else:
            state.defer(lambda: on_upload(source))

    st.file_uploader(label, key=key, on_change=take, width=30 + 7 * len(label))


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
