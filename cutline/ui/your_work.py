"""The one place for saving and opening: on Share, and on other pages behind a button."""

from pathlib import Path

import streamlit as st

from cutline.reading import Source
from cutline.render import exports
from cutline.saved_work import ENDING, to_zip
from cutline.session import Session
from cutline.session.reopening import request
from cutline.session.saving import can_save, work_of
from cutline.settings.saved import to_file
from cutline.ui import state
from cutline.ui.downloads import download_button
from cutline.ui.keeping import PANEL, show_kept
from cutline.ui.messages import say
from cutline.ui.popover import popover
from cutline.ui.uploads import open_file, upload_button

PAGE = "page"
"""The name under which the open page's address is kept."""
_WAITING = (
    "Your settings are ready, but no link or settings file holds the data, and this tab has not "
    "kept it. Upload the file to see the same view. If someone sent you this link, ask them for "
    "the file, for their saved work, or for the brief, which opens without it."
)


def show_work_button(session: Session) -> None:
    """The style sheet hides it until the browser has some work, in this tab or kept."""
    st.html(Path(__file__).with_suffix(".css"))
    if state.recall(PAGE, "") != "share" or session.waiting:
        popover(PANEL, lambda: show_your_work(session))


def show_your_work(session: Session) -> None:
    def load(source: Source) -> None:
        state.set_widget(f"popover-{PANEL}", False)
        open_file(source, as_settings=True)

    def settings() -> str:
        dataset = session.data.dataset
        return to_file(exports.pinned(dataset, exports.applicable(dataset, session.settings)))

    dataset = session.data.dataset
    with st.container(horizontal=True, gap="xsmall"):
        if can_save(session):
            name = exports.file_name(dataset.tuning or dataset, f"work{ENDING}")
            download_button("Save the work", lambda: to_zip(work_of(session)), name)
        if not session.waiting:
            name = exports.file_name(dataset, "settings.json")
            download_button("Save the settings", settings, name)
        upload_button("Load work or settings", "settings", load)
    if not session.waiting:
        say(_what_is_saved(session), "caption")
    show_kept()


def what_is_awaited(session: Session) -> str:
    return request(session.awaited) if session.awaited else _WAITING


def _what_is_saved(session: Session) -> str:
    said = "Saved work holds your data, with every row and column. " * can_save(session)
    said += "Saved settings hold the columns, goal, costs and words, without the data."
    if session.settings.threshold is not None:
        return f"{said} The threshold that you set stays fixed."
    if not session.data.dataset.has_many_classes and session.analysis.goal:
        return f"{said} The threshold is tuned again on each file."
    return said
