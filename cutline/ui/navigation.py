"""The pages and their addresses. An address, once released, never changes."""

from copy import copy
from functools import cache

import streamlit as st

from cutline.lessons.course import LESSONS
from cutline.session.samples import SITE

# Each address is also the name of a file in pages/.
_WITH_DATA = {
    "": {"results": "Results", "choose": "Choose a threshold", "share": "Share"},
    "Look deeper": {"models": "Models", "groups": "Groups", "probabilities": "Probabilities"},
}
_LEARN = {"lessons": "Lessons", "calculator": "Calculator", "glossary": "Glossary"}


def page_file(address: str) -> str:
    """What `st.page_link` and `st.switch_page` take."""
    return str(SITE / "pages" / f"{address.replace('-', '_')}.py")


def navigate() -> tuple[st.Page, bool]:
    """The page to show, and whether it shows the viewer's data."""
    # A page notes whether it may run, so each run has its own copies.
    sections = {section: [copy(each) for each in pages] for section, pages in _sections().items()}
    page = st.navigation(sections, expanded=True)
    return page, any((page.url_path or "results") in titles for titles in _WITH_DATA.values())


@cache
def _sections() -> dict[str, list[st.Page]]:
    sections = {
        section: [
            st.Page(page_file(name), title=title, url_path=name, default=name == "results")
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
