"""What surrounds every page: its title, icon and style, and the last word on a fault of ours."""

from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st

from cutline.data.refusal import Refusal
from cutline.reading.limits import UPLOAD_BYTES
from cutline.server import launch
from cutline.server.transfers import FILES
from cutline.ui import state
from cutline.ui.board import hear_boards
from cutline.ui.messages import say
from cutline.ui.uploads import own_transfers, read_arrivals

_HERE = Path(__file__).parent
_OFFLINE = (
    "Disconnected from the server. The slider and charts still work; "
    "other changes must wait until it is back."
)


def show_frame() -> None:
    st.set_page_config(
        page_title="Cutline", page_icon=_read("icon.svg"), layout="wide", initial_sidebar_state=224
    )
    state.keep("runs", state.recall("runs", 0) + 1)
    st.logo(_read("logo.svg"), icon_image=_read("icon.svg"), size="large")
    st.html(f"<style>{_style()}</style>")
    st.html(f'<p class="cutline-say cutline-warning cutline-offline" role="status">{_OFFLINE}</p>')
    state.keep("session-name", name := state.recall("session-name", "") or uuid4().hex)
    connection = st.components.v2.component("cutline_connection", js=_read("connection.js"))
    data = {"session": name, "heard": state.recall("heard", 0), "lead": state.recall("lead", None)}
    ignored: dict[str, Any] = {"on_back_change": lambda: None, "on_messages_change": lambda: None}
    hear_boards(connection(key="connection", data=data, **ignored).get("messages") or [])
    files = st.components.v2.component("cutline_transfers", js=_read("transfers.js"))
    server = {"key": own_transfers().key, "path": FILES, "mostBytes": UPLOAD_BYTES}
    server["mayBeFramed"] = bool(launch.access.embed_in)
    files(key="transfers", data=server, on_arrived_change=lambda: None)
    read_arrivals()


def apologise(error: Exception) -> bool:
    """Stands in for Streamlit's traceback, which still goes to the server's log."""
    if isinstance(error, Refusal):
        say(error.message, "error")
    else:
        say(
            "Cutline hit a fault of its own on this page. Your data is still loaded. "
            "Undo the last change or open another page; the server's log has the details.",
            "error",
        )
    return True


@cache
def _style() -> str:
    sheets = ("frame.css", "messages.css", "controls.css", "cases.css")
    return "".join(map(_read, sheets))


@cache
def _read(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")
