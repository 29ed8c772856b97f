"""The pages and their addresses. An address, once released, never changes."""

from copy import copy
from functools import cache

import streamlit as st

from cutline.lessons.course import LESSONS
from cutline.session.periods import dated_columns
from cutline.session.samples import SITE
from cutline.ui import state

# Each address is also the name of a file in pages/, with _ for -.
_WITH_DATA = {
    "": {"results": "Results", "choose": "Choose a threshold", "share": "Share"},
    "Look deeper": {
        "over-time": "Over time",
        "models": "Models",
        "groups": "Groups",
        "probabilities": "Probabilities",
    },
}
_LEARN = {"lessons": "Lessons", "calculator": "Calculator", "glossary": "Glossary"}

SHAREABLE = {
    "" if name == "results" else name: title
    for titles in _WITH_DATA.values()
    for name, title in titles.items()
    if name != "share"
}
"""The pages that Share can link to, by their addresses."""
_HAS_DATES = "has-dates"
SHARED_PAGE = "shared-page"
"""The name under which the last of them that the viewer opened is kept."""


def page_file(address: str) -> str:
    """What `st.page_link` and `st.switch_page` take."""
    return str(SITE / "pages" / f"{address.replace('-', '_')}.py")


def navigate() -> tuple[st.Page, bool]:
    """The page to show, and whether it shows the viewer's data."""
    page = _show_menu()
    if page.url_path in SHAREABLE:
        state.keep(SHARED_PAGE, page.url_path)
    return page, page.url_path in (*SHAREABLE, "share")


def follow_data() -> None:
    """The menu is drawn before the data is read, and lists Over time only for data with dates."""
    if (has_dates := bool(dated_columns(state.session()))) != state.recall(_HAS_DATES, False):
        state.keep(_HAS_DATES, has_dates)
        _show_menu()


def _show_menu() -> st.Page:
    # A page notes whether it may run, so each run has its own copies.
    listed = _sections(state.recall(_HAS_DATES, False))
    sections = {section: [copy(each) for each in pages] for section, pages in listed.items()}
    return st.navigation(sections, expanded=True)


@cache
def _sections(has_dates: bool) -> dict[str, list[st.Page]]:
    sections = {
        section: [
            st.Page(
                page_file(name),
                title=title,
                url_path=name,
                default=name == "results",
                visibility="hidden" if name == "over-time" and not has_dates else "visible",
            )
            for name, title in titles.items()
        ]
        for section, titles in _WITH_DATA.items()
    }
    sections["Learn"] = [
        st.Page(page_file(name), title=title, url_path=name) for name, title in _LEARN.items()
    ] + [
        st.Page(
            page_file(each.address), title=each.name, url_path=each.address, visibility="hidden"
        )
        for each in LESSONS
    ]
    return sections
