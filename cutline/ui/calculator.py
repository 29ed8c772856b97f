"""The calculator's boxes."""

from collections.abc import Mapping

import streamlit as st

from cutline.lessons.calculator import COUNTS, PARAMS, RATES, Box
from cutline.settings.saved import LINK_VERSION
from cutline.ui import state

_KEPT = ("way", "cases", "threshold", *COUNTS, *RATES, *PARAMS)


def in_address() -> dict[str, str]:
    """What has been typed, to outlast a reload. The first call takes it from the address."""
    for name, typed in state.own_in_address().items():
        if name in _KEPT and state.recall(f"box:{name}", None) is None:
            state.keep(f"box:{name}", typed)
    own = {state.OWN + name: typed for name in _KEPT if (typed := state.recall(f"box:{name}", ""))}
    return {f"{state.OWN}v": str(LINK_VERSION), **own} if own else {}


def boxes(wanted: Mapping[str, Box]) -> None:
    """A row of boxes. They take text, so that "1 in 500" and "2,000" both work."""
    with st.container(horizontal=True, key=f"boxes-{next(iter(wanted))}"):
        for name, box in wanted.items():
            st.text_input(box.label, help=box.help, **state.kept(f"box:{name}", box.example))


def typed_in(wanted: Mapping[str, Box]) -> dict[str, str]:
    return {name: state.recall(f"box:{name}", box.example) or "" for name, box in wanted.items()}
