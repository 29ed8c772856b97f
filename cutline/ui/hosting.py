"""Habits of Streamlit's that no option turns off."""

import streamlit as st
from streamlit import env_util, net_util

# Streamlit adds to the browser's history whenever the address changes. Back would then have to be
# pressed once for every drag, so a change that stays on the page replaces its entry.
_QUIET_HISTORY = """<script>
if (!Object.hasOwn(history, "pushState")) {
  history.pushState = (state, unused, address) => {
    const stays = new URL(address, location.href).pathname === location.pathname;
    History.prototype[stays ? "replaceState" : "pushState"].call(history, state, unused, address);
  };
}
</script>"""


def look_up_no_address() -> None:
    """Streamlit would ask a web service for our public address when a stranger's page connects."""
    for name in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, name, lambda: None)


def look_for_no_prompt() -> None:
    """Streamlit would keep the first viewer waiting while it searched every module's source."""
    env_util.is_repl = lambda: False


def keep_history_short() -> None:
    st.html(_QUIET_HISTORY, unsafe_allow_javascript=True)
