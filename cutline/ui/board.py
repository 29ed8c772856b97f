"""The live board as a Streamlit component."""

import json
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import streamlit as st

from cutline.board import Board, Packed, assets
from cutline.board.screens.threshold import NEXT_PAGE, packed
from cutline.core import Analysis
from cutline.core.limits import limits_of
from cutline.server.internals import uninterrupted
from cutline.server.launch import ASSETS
from cutline.session.bands import THRESHOLDS, move_band
from cutline.ui import state
from cutline.ui.cases import open_cell, show_pressed_cell
from cutline.ui.messages import say
from cutline.ui.panels import ACTIONS
from cutline.wording.limits import checked

OnCommit = Callable[[str, Any], object]


def show_board(
    board: Packed,
    key: str,
    values: Sequence[float] | None = None,
    revision: int = 0,
    on_commit: OnCommit | None = None,
) -> None:
    """Mount a board. Its controls go to `values` at first, and whenever `revision` changes."""
    if on_commit:
        listen(key, on_commit)
    place = {"key": key, "shows": _data_shown() if on_commit else None}
    header: dict[str, Any] = {"assets": f"{ASSETS}/{assets.fingerprint()}/", "place": place}
    header |= {"id": board.id, "values": values, "revision": revision}
    component = st.components.v2.component(
        "cutline_board",
        html='<div class="cl-host"></div>',
        js=assets.modules()["streamlit.js"],
        isolate_styles=False,
    )
    # As bytes, because Streamlit would encode a dict afresh for every viewer.
    data = json.dumps(header).encode() + b"\n" + board.data
    component(key=key, data=data)


def listen(key: str, on_commit: OnCommit) -> None:
    """For the messages that a board, or another component, sends under this key."""
    listeners: dict[str, OnCommit] = state.recall("listeners", {})
    state.keep("listeners", listeners | {key: on_commit})


def hear_boards(messages: list[dict[str, Any]]) -> None:
    """Pass each new message to its board's `on_commit`, once and in order."""
    listeners: dict[str, OnCommit] = state.recall("listeners", {})
    new = [each for each in messages if each["number"] > state.recall("heard", 0)]

    def hear() -> None:
        for each in new:
            state.keep("heard", each["number"])
            if on_commit := listeners.get(each["key"]):
                is_behind = each["revision"] != state.session().revision
                # A drag on one file's scores says nothing about the file that has replaced it.
                if each["shows"] in (None, _data_shown()):
                    on_commit(each["name"], each["value"])
                # The board had not seen the latest change, so it is told where things now stand.
                state.session().revision += is_behind

    if new:
        uninterrupted(hear)


def show_threshold_board(
    analysis: Analysis, build: Callable[..., Board], *arguments: Hashable
) -> None:
    """Show `build(analysis, *arguments)`, tied to the app's one threshold."""
    revision = state.session().revision
    board = packed(analysis, build, *arguments)
    key = f"board-{build.__name__}"
    # After its own drag a board is sent as it was, and Streamlit then sends only its hash.
    shown, start = state.recall("board-start", (None, [0.0]))
    if shown != (key, board.id, revision):
        start = [each.threshold for each in (analysis.point, analysis.review_point) if each]
        state.keep("board-start", ((key, board.id, revision), start))
    show_board(board, key, start, revision, _heard)
    show_pressed_cell(analysis)


def show_band_limits(analysis: Analysis) -> None:
    """The work on each day depends on both handles, so the board cannot look it up."""
    if not analysis.review_point:
        return
    with st.container(gap="xsmall"):
        for limit in limits_of(analysis.settings):
            if not (check := analysis.check(limit, None, analysis.dates)).met:
                say(f"These thresholds break your limit. {checked(check)}", "warning")


def _heard(name: str, value: str | float | None) -> None:
    """A number is a release of the slider, and None a press of Recommended, which follows the goal
    again. Text was typed, or names the cell that was pressed."""
    session = state.session()
    if name == "cases":
        open_cell(str(value))
    elif name == NEXT_PAGE:
        state.keep(NEXT_PAGE, value)
    elif action := next((each[name] for each in ACTIONS.each() if name in each), None):
        action(str(value))
    elif name in THRESHOLDS and session.analysis.review_point:
        move_band(session, name, value)
    elif value is None or isinstance(value, str):
        session.change(None, **{name: value or None})
    else:
        session.drag(value)


def _data_shown() -> int:
    return id(state.session().data.dataset)
