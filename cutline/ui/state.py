"""The only module that touches session state or the address, which it reads once."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar
from urllib.parse import urlencode, urljoin

import streamlit as st

from cutline.server import launch as server
from cutline.server.internals import uninterrupted
from cutline.session import Data, Session
from cutline.session.links import link_of
from cutline.session.resuming import new_session
from cutline.settings import Settings
from cutline.settings.saved import from_query

T = TypeVar("T")
OWN = "my."


def session() -> Session:
    """This viewer's session, opened from the address the first time that it is wanted."""
    if "session" not in st.session_state:
        st.session_state["session"] = new_session(_arrival(), served(), server.serving)
    current: Session = st.session_state["session"]
    return current


def served() -> Data | None:
    """The file that the server was started with, as this viewer may see it."""
    return server.serving.data_for(st.context.headers)


def link(page: str) -> str:
    """The address that opens a page as this viewer has it now. Results is the empty name."""
    query = urlencode(link_of(session(), served()), doseq=True)
    # Every page is one step below the app's own address.
    return urljoin(st.context.url or "", f"./{page}") + (f"?{query}" if query else "")


def write_address() -> None:
    _write(link_of(session(), served()))


def keep_address(own: Mapping[str, str] | None = None) -> None:
    """For a page without data: keep the settings in the address, and open no session for them.

    The page's `own` values go beside them, under names that begin with `OWN`.
    """
    link = link_of(session(), served()) if "session" in st.session_state else _arrival()
    _write(link | {name: [each] for name, each in (own or {}).items()})


def own_in_address() -> dict[str, str]:
    return {n.removeprefix(OWN): st.query_params[n] for n in st.query_params if n.startswith(OWN)}


def came_by_link() -> bool:
    """Every address in which Cutline has written settings has a version."""
    return "v" in _arrival()


def _arrival() -> dict[str, list[str]]:
    """The address that the viewer came by, which stands for the session until there is one."""
    settings = {name: each for name, each in _address().items() if not name.startswith(OWN)}
    query: dict[str, list[str]] = st.session_state.setdefault("arrival", settings)
    return query


def _address() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _write(link: dict[str, list[str]]) -> None:
    if link != _address():
        st.query_params.from_dict(link)


def recall(name: str, default: T) -> T:
    """One page's own choice, such as the open view, which lasts while the viewer is away."""
    value: T = st.session_state.get(f"kept:{name}", default)
    return value


def keep(name: str, value: object) -> None:
    st.session_state[f"kept:{name}"] = value


def lead_to(key: str) -> None:
    """From a callback: bring the element with this key into view and focus, once it is drawn."""
    keep("lead", (recall("runs", 0), key))


def defer(work: Callable[[], object]) -> None:
    """Leave slow work for `do_deferred`.

    A callback that showed progress would shift every element on the page, and would lose its work
    to any rerun that interrupted it.
    """
    st.session_state.setdefault("deferred", []).append(work)


def do_deferred() -> None:
    """Do each piece of work once and to its end, whatever the viewer touches meanwhile."""
    waiting = st.session_state.get("deferred")
    while waiting:
        uninterrupted(lambda: waiting.pop(0)())


def widget_value(key: str) -> Any:
    return st.session_state.get(key)


def set_widget(key: str, value: object) -> None:
    st.session_state[key] = value


def bound(key: str, value: Any, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments that make a widget show `value` and report each edit to `on_change`.

    It is the default too. Streamlit sends a value only once, so a widget whose script loads after
    the next run would start from its default, and report that as an edit.

    A browser that has not yet seen a new value sends the old one with its next message, which
    would pass for an edit too. So when something else changes the value, a new widget takes over.
    """
    number, is_edited = recall(f"bound:{key}", (0, False))

    def numbered() -> str:
        return f"{key}--{number}" if number else key

    number += not is_edited and st.session_state.get(numbered(), value) != value
    keep(f"bound:{key}", (number, False))
    own = numbered()
    if own not in st.session_state or st.session_state[own] != value:
        st.session_state[own] = value

    def edited() -> None:
        nonlocal value
        # Streamlit also reports the unchanged value of a widget that has left the page.
        if st.session_state[own] == value:
            return
        value = st.session_state[own]
        latest = recall(f"bound:{key}", (0, False))[0]
        keep(f"bound:{key}", (latest, latest == number))
        on_change(value)

    return {"key": own, "value": value, "on_change": edited}


def among(options: Iterable[Any], tied: dict[str, Any], clearable: bool = False) -> dict[str, Any]:
    """Those arguments for a select box or a radio. Only one with no default can be cleared."""
    listed, rest = list(options), dict(tied)
    value = rest.pop("value")
    index = listed.index(value) if value in listed and not clearable else None
    return {"options": listed, "index": index, **rest}


def as_default(tied: dict[str, Any]) -> dict[str, Any]:
    """Those arguments for a segmented control or a multiselect."""
    return {"default" if name == "value" else name: each for name, each in tied.items()}


def kept(name: str, default: Any) -> dict[str, Any]:
    """Arguments that make a widget's value last while the viewer is on other pages."""
    return bound(f"widget:{name}", recall(name, default), lambda value: keep(name, value))


def setting(name: str, shown: Callable[[Any], Any] = lambda value: value) -> dict[str, Any]:
    """Arguments that tie a widget to a field of `Settings`. An empty text clears the field."""

    current = session().waiting or session().settings

    def change(value: Any) -> None:
        changes = {name: None if isinstance(value, str) and not value.strip() else value}
        if waiting := session().waiting:
            session().waiting = waiting.edited(**changes)
        else:
            session().change(**changes)

    return bound(f"setting:{name}", shown(getattr(current, name)), change)


def settings_so_far() -> Settings:
    """For a page without data: the session's settings, or the address's if there is none yet."""
    if "session" in st.session_state:
        return session().waiting or session().settings
    data = served()
    return from_query(_arrival(), data.settings if data else server.serving.defaults)[0]


def switch(name: str) -> dict[str, Any]:
    """As `setting`, for a switch on a page without data, where it opens no session."""
    if "session" in st.session_state:
        return setting(name)

    def change(on: bool) -> None:
        _arrival()[name] = [str(on).lower()]

    return bound(f"setting:{name}", getattr(settings_so_far(), name), change)
