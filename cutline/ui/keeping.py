"""The server's side of keeping work in the browser. `keeping.js` describes the exchange."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from cutline.data.refusal import Refusal
from cutline.reading import Source
from cutline.server import transfers
from cutline.session import Session
from cutline.session.resuming import follow_address, rebuilt, snapshot, take_over
from cutline.ui import state
from cutline.ui.uploads import offered, progress_bar

PANEL = "Your work"
_MODULES = ("keeping_store.js", "keeping_panel.js", "keeping.js")
_ANSWERS = "kept-answers"


def keep_in_browser() -> None:
    """Tell the browser what to keep, and be ready for it to send that back."""
    session, own = state.session(), offered()
    kept, files = snapshot(session, state.served())
    own.session, own.uploads["kept"] = session, _receive
    others = {name: each for name, each in own.downloads.items() if not name.startswith("kept:")}
    own.downloads = others | {
        f"kept:{n}": ("kept", file.data.__bytes__) for n, file in files.items()
    }
    own.downloads["kept:alive"] = "kept", bytes
    data = {"key": own.key, "path": transfers.FILES, "state": kept}
    _mount("kept", data | {"answers": state.recall(_ANSWERS, 0)})


def show_kept() -> None:
    """Where the file is kept, Keep on this device, and Recent work. No name reaches the server."""
    _mount("kept-panel", {"isPanel": True})


def _mount(key: str, data: dict[str, Any]) -> None:
    component = st.components.v2.component("cutline_keeping", js=_script(), isolate_styles=False)
    component(key=key, data=data, on_sent_change=lambda: None)


@cache
def _script() -> str:
    """As one module, since an inlined one can import nothing."""
    texts = ((Path(__file__).parent / each).read_text(encoding="utf-8") for each in _MODULES)
    return re.sub(r"^import [^;]*;", "", "".join(texts), flags=re.MULTILINE)


def _receive(source: Source) -> None:
    """Each file, and last the request that says what to do with them."""
    session, own = state.session(), offered()
    if source.name != "request":
        own.returned[source.sha256] = source
        return
    try:
        _resume(session, json.loads(source.data), own.returned)
    except Refusal as refusal:
        # A file that found no room has already said so.
        session.message = session.message or refusal.message
    finally:
        own.returned = {}
        state.keep(_ANSWERS, state.recall(_ANSWERS, 0) + 1)


def _resume(session: Session, request: dict[str, Any], files: dict[str, Source]) -> None:
    is_reload, served = request["isReload"], state.served()
    if is_reload and (session.own or session.draft):
        return  # The viewer was quicker, and has opened something else.
    with progress_bar() as progress:
        if "state" in request:
            kept = rebuilt(request["state"], files, session, served, progress)
        elif (earlier := transfers.hand_over(request["server"])) is None:
            raise Refusal("Your work did not come back. Reload the page to try again.")
        else:
            kept = earlier
        if is_reload:
            follow_address(kept, session, served, progress)
        elif kept.own and (kept.upload or kept.waiting):
            kept.open(kept.own)
    kept.message = session.message or kept.message
    take_over(session, kept, str(request["id"])[:64])
    state.set_widget(f"popover-{PANEL}", False)
