"""The live board as a Streamlit component."""

import json
from collections.abc import Callable, Hashable, Sequence

import streamlit as st

from cutline.analysis import Analysis
from cutline.board import Board, Packed, assets
from cutline.board.screens.threshold import packed
from cutline.server.launch import ASSETS
from cutline.ui import state
from cutline.ui.cases import show_pressed_cell


def show_board(
    board: Packed,
    key: str,
    values: Sequence[float] | None = None,
    revision: int = 0,
    on_commit: Callable[[str, str | float], object] | None = None,
) -> None:
    """Mount a board. Its controls go to `values` at first, and whenever `revision` changes."""

    def heard() -> None:
        commit = (state.widget_value(key) or {}).get("commit")
        if on_commit and commit:
            is_behind = commit.get("revision") != state.session().revision
            on_commit(commit["name"], commit["value"])
            # The board spoke before it saw the last change, so it is told how things now stand.
            state.session().revision += is_behind

    address = f"{ASSETS}/{assets.fingerprint()}/"
    header = {"assets": address, "id": board.id, "values": values, "revision": revision}
    component = st.components.v2.component(
        "cutline_board",
        html='<div class="cl-host"></div>',
        js=assets.modules()["streamlit.js"],
        isolate_styles=False,
    )
    # As bytes, because Streamlit would encode a dict afresh for every viewer.
    data = json.dumps(header).encode() + b"\n" + board.data
    component(key=key, data=data, on_commit_change=heard)


def show_threshold_board(
    analysis: Analysis, build: Callable[..., Board], *arguments: Hashable
) -> None:
    """Show `build(analysis, *arguments)`, tied to the app's one threshold."""
    revision = state.session().revision
    board = packed(analysis, build, *arguments)
    key = f"board-{build.__name__}"
    # After its own drag a board is sent as it was, and Streamlit then sends only its hash.
    shown, start = state.recall("board-start", (None, 0.0))
    if shown != (key, board.id, revision):
        start = analysis.point.threshold
        state.keep("board-start", ((key, board.id, revision), start))
    show_board(board, key, [start], revision, _heard)
    show_pressed_cell(analysis)


def _heard(name: str, value: str | float) -> None:
    """A number is a release of the slider. Text was typed, or names the cell that was pressed."""
    session = state.session()
    if name == "cases":
        state.keep("cases", value)
    elif isinstance(value, str):
        session.change(None, **{name: value})
    else:
        session.drag(value)
