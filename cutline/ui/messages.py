"""Sentences that may hold a user's text. Streamlit's own alerts would render it as Markdown."""

import html
import re
from typing import Literal

import streamlit as st

Level = Literal["info", "warning", "error", "answer", "caption", "words", "label"]


def say(text: str, level: Level = "info") -> None:
    role = ' role="alert"' if level == "error" else ""
    markup = f'<p class="cutline-say cutline-{level}"{role}>{html.escape(text)}</p>'
    st.html(markup, width="content" if level in ("words", "label") else "stretch")


def literal(text: str) -> str:
    """A user's text for a widget's label, which is Markdown: a code span shows it as it is."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}"
