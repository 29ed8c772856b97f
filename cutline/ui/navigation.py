"""The pages and their addresses. An address, once released, never changes."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from cutline.lessons.course import LESSONS
from cutline.samples import SITE

# Each address is also the name of a file in pages/.
_WITH_DATA = {
    "": {"results": "Results", "choose": "Choose a threshold", "share": "Share"},
    "Look deeper": {"models": "Models", "groups": "Groups", "probabilities": "Probabilities"},
}
_LEARN = {"lessons": "Lessons", "calculator": "Calculator", "glossary": "Glossary"}


def page_file(address: str) -> str:
    """What `st.page_link` and `st.switch_page` take."""
    return str(SITE / "pages" / f"{address.replace('-', '_')}.py")


def navigate() -> tuple[StreamlitPage, bool]:
    """The page to show, and whether it shows the viewer's data."""
    sections = {
        section: [
            st.Page(page_file(name), title=title, url_path=name, default=name == "results")
            for name, title in titles.items()
        ]
        for section, titles in _WITH_DATA.items()
    }
    with_data = {each.url_path for pages in sections.values() for each in pages}
    sections["Learn"] = [
        st.Page(page_file(name), title=title, url_path=name) for name, title in _LEARN.items()
    ] + [
        st.Page(
            page_file(each.address), title=each.name, url_path=each.address, visibility="hidden"
        )
        for each in LESSONS
    ]
    page = st.navigation(sections, expanded=True)
    return page, page.url_path in with_data
