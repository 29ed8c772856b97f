"""The pages and their addresses. An address, once released, never changes."""

from copy import copy
from functools import cache, partial

import streamlit as st

from cutline.board.screens.threshold import NEXT_PAGE
from cutline.lessons.course import LESSONS
from cutline.lessons.lesson import Lesson
from cutline.registry import Hook, Page
from cutline.session.dates import dated_columns
from cutline.session.samples import SITE
from cutline.ui import state

_DEEPER = Hook[Page]("", "PAGE").each()
_MENU = {
    "": (Page("results", "Results"), Page("choose", "Choose a threshold"), Page("share", "Share")),
    "Look deeper": _DEEPER,
    "Learn": (
        Page("lessons", "Lessons"),
        Page("calculator", "Calculator"),
        Page("glossary", "Glossary"),
    ),
}

SHAREABLE = {"": "Results"} | {each.address: each.title for each in (_MENU[""][1], *_DEEPER)}
"""The pages that Share can link to, by their addresses."""
_HAS_DATES = "has-dates"
SHARED_PAGE = "shared-page"
"""The name under which the last of them that the viewer opened is kept."""


def page_at(address: str) -> st.Page:
    """What `st.page_link` and `st.switch_page` take. Results stands in for a page that is gone."""
    pages = {each.url_path: each for own in _sections(True).values() for each in own}
    return copy(pages.get(address, pages[""]))


def navigate() -> tuple[st.Page, bool]:
    """The page to show, and whether it shows the viewer's data."""
    page = _show_menu()
    if address := state.recall(NEXT_PAGE, ""):
        state.keep(NEXT_PAGE, "")
        st.switch_page(page_at(address))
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
                SITE / "pages" / f"{each.address.replace('-', '_')}.py",
                title=each.title,
                url_path=each.address,
                default=each.address == "results",
                visibility="hidden" if each.needs_dates and not has_dates else "visible",
            )
            for each in pages
        ]
        for section, pages in _MENU.items()
    }
    sections["Learn"] += [
        st.Page(partial(_show, each), title=each.name, url_path=each.address, visibility="hidden")
        for each in LESSONS
    ]
    return sections


def _show(lesson: Lesson) -> None:
    # The lessons link to other pages, and so import this module.
    from cutline.ui.lessons import show_lesson

    show_lesson(lesson)
