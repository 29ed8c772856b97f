"""Habits of Streamlit's that no option turns off."""

from streamlit import env_util, net_util


def look_up_no_address() -> None:
    """Streamlit would ask a web service for our public address when a stranger's page connects."""
    for name in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, name, lambda: None)


def look_for_no_prompt() -> None:
    """Streamlit would keep the first viewer waiting while it searched every module's source."""
    env_util.is_repl = lambda: False
