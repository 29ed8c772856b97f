"""Present: its switch, and the address that a class follows along at."""

import html
import re
from collections.abc import Mapping
from urllib.parse import urlencode

import streamlit as st

from cutline.lessons.address import is_local, qr_code
from cutline.lessons.lesson import Display
from cutline.settings.saved import LINK_VERSION
from cutline.ui import state
from cutline.ui.learning import read_asset

_MOST_TYPED, _MOST_SCANNED = 120, 300
_ONLY_HERE = (
    "This address works only on this computer. For a class, start with <samp>--host 0.0.0.0</samp>"
)


def is_presenting() -> bool:
    return state.recall("presenting", False)


def present_switch() -> None:
    st.toggle("Present", **state.kept("presenting", False))
    component = st.components.v2.component("cutline_presenting", js=read_asset("presenting.js"))
    component(
        key="resume",
        data={"on": is_presenting()},
        on_resumed_change=lambda: state.keep("presenting", True),
    )


def class_address(display: Display, own: Mapping[str, str], anchor: str = "") -> str:
    """This page with the teacher's Display choices, and none of their other settings."""
    chosen = {name: "true" for name, on in vars(display).items() if on}
    query = urlencode({**({"v": LINK_VERSION} if chosen else {}), **chosen, **own})
    page = re.split("[?#]", st.context.url or "")[0]
    return page + f"?{query}" * bool(query) + f"#{anchor}" * bool(anchor)


def show_address(address: str) -> None:
    # A line may break only between these pieces.
    pieces = re.split(r"(?<![:/])(?=[/?&#])", address.removeprefix("http://"))
    typed = "".join(f"<b>{html.escape(each)}</b>" for each in pieces)
    image = f'<img src="{qr_code(address)}" alt="QR code for {html.escape(address)}">'
    beside = _ONLY_HERE if is_local(address) else "Scan to follow along."
    if len(address) > _MOST_SCANNED:
        image, beside = "", "These cases are too many for a QR code. Send the class the link."
    with st.container(key="presenting"):
        st.html(
            f'<div class="cutline-scan">{image}<span>{beside}</span>'
            f"<p>{typed if len(address) <= _MOST_TYPED else ''}</p></div>"
        )
