"""Sentences that may hold a user's text. Streamlit's own alerts would render it as Markdown."""

import html
import re
from typing import Literal

import streamlit as st

from cutline.data.words import sentence_case
from cutline.settings import OPTIONS

Level = Literal["info", "warning", "error", "answer", "caption", "words", "label", "purpose"]
_FLAG = re.compile(r"“[^”]*”|( \()?(?<![\w-])--([a-z]+(?:-[a-z]+)*)(?(1)\))")


def say(text: str, level: Level = "info") -> None:
    text = naming_controls(text) if level in ("warning", "error") else text
    role = ' role="alert"' if level == "error" else ""
    markup = f'<p class="cutline-say cutline-{level}"{role}>{html.escape(text)}</p>'
    st.html(markup, width="content" if level in ("words", "label") else "stretch")


def naming_controls(text: str) -> str:
    """A note or a refusal with each of the command's flags in words. Quoted text is the user's."""

    def named(found: re.Match[str]) -> str:
        if not (option := OPTIONS.get((found[2] or "").replace("-", "_"))):
            return found[0]
        return "" if found[1] else f"“{sentence_case(option.label.removeprefix('The '))}”"

    return _FLAG.sub(named, text)


def literal(text: str) -> str:
    """A user's text for a widget's label, which is Markdown: a code span shows it as it is."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}"
