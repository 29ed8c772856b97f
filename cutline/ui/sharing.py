"""The parts of the Share page. Each file is made only when its button is pressed."""

import base64
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from cutline.board import assets
from cutline.board.screens.images import images_board
from cutline.core import Analysis
from cutline.core.pooling import pooled
from cutline.data.dataset import Dataset
from cutline.data.pooled import FEWEST
from cutline.data.refusal import Refusal
from cutline.reading.new_cases import recipe_of
from cutline.render import exports, paper
from cutline.render.brief import brief_html
from cutline.render.methods import methods
from cutline.render.rows import classed_rows_csv, rows_csv
from cutline.render.slide import slide_svg
from cutline.session import Session
from cutline.session.samples import SITE
from cutline.settings import Settings
from cutline.ui import state
from cutline.ui.board import show_threshold_board
from cutline.ui.downloads import download_button
from cutline.ui.messages import say
from cutline.ui.navigation import SHAREABLE, SHARED_PAGE
from cutline.ui.panels import show_panels
from cutline.ui.your_work import show_your_work
from cutline.wording.one_line import one_liners

# Leaving a text box and pressing a button can be one gesture, and the text may arrive second.
_TYPING_SECONDS = 0.5
_LANGUAGES = {
    "Python": "Python, for a pandas data frame",
    "SQL": "SQL, to follow SELECT or, as a condition, WHERE",
    "Excel": "Excel, in a new column of a table (Ctrl+T)",
}
_BUTTON_STYLE = """button {
  min-height: 2.5rem; padding: 0 0.75rem; border: 1px solid var(--st-border-color);
  border-radius: 8px; background: none; color: inherit; font: inherit; font-size: 0.875rem;
  cursor: pointer; white-space: nowrap;
}
button:hover { background: var(--st-secondary-background-color); }"""


def show_title() -> None:
    st.html(Path(__file__).with_suffix(".css"))
    st.title("Share")


def show_brief(session: Session) -> None:
    st.header("A brief to sign off")
    shown = "the tables" if session.data.dataset.has_many_classes else "the slider"
    say(
        "One file to send by email. It opens in any browser, offline: the decision in plain "
        f"words, {shown}, and a page to print and sign.",
        "caption",
    )
    st.text_input("Title", placeholder="A new threshold for payments", **state.setting("title"))
    st.text_area("A note to the reader", height=68, **state.setting("note"))
    if not session.data.dataset.has_many_classes and session.analysis.money_metric:
        with st.container(horizontal=True):
            st.text_input("Currency", placeholder="€", **state.setting("currency"))
            st.text_input("The data covers one", placeholder="month", **state.setting("covers"))
    show_panels("brief", session)
    show_rows = _shows_rows(session)
    with st.container(horizontal=True, vertical_alignment="center"):
        brief = partial(brief_html, show_rows=show_rows)
        _download("Download the brief", "brief.html", brief, _TYPING_SECONDS, is_primary=True)
        if not (session.data.dataset.has_many_classes or session.analysis.slice.unknown):
            name = exports.file_name(session.data.dataset, "slide.png")
            usable = exports.applicable(session.data.dataset, session.settings)
            rows = session.data.dataset if show_rows else pooled(session.data.dataset, usable)
            _browser_button("Picture for a slide", svg=slide_svg(Analysis(rows, usable)), name=name)
    groups = " It names the groups, unless they look like ids." * (
        "group" in session.settings.dividing
    )
    pooling = f"It counts cases at least {FEWEST} at a time, so that nobody is singled out."
    if show_rows:
        pooling = "On a small file, the counts reveal each score's label."
    say(
        f"The brief holds counts and curves, never ids or other columns.{groups} {pooling}",
        "caption",
    )


def _shows_rows(session: Session) -> bool:
    """Asked again for each file, since a choice made for one says nothing about the next."""
    data = session.data
    if not data.shows_rows or data.dataset.has_many_classes:
        return False
    choice = state.kept(f"show-rows:{data.dataset.about.sha256}", data.kind == "sample")
    return st.checkbox("Stop at every score, showing single cases", **choice)


def show_link(session: Session) -> None:
    st.header("A link to these results")
    choice = state.among(SHAREABLE, state.kept(SHARED_PAGE, ""))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        page = st.selectbox("It opens on", format_func=SHAREABLE.__getitem__, **choice)
        link = state.link(page)
        _browser_button("Copy the link", copies={"text/plain": link})
    st.code(link, language=None, wrap_lines=True)
    if session.data.kind == "upload":
        say(
            "This link holds your settings but not your data, so whoever opens it is asked for "
            "the file. To show someone these results, send them the brief or the saved work.",
            "warning",
        )
    else:
        say("It keeps the threshold and the goal, for anyone who can reach this server.", "caption")
    if st.button("How to put it online", type="tertiary", key="online"):
        _show_online_guide()


@st.dialog("Put it online", width="large")
def _show_online_guide() -> None:
    """The doc itself, since the app has no website to point to."""
    text = (SITE / "docs" / "online.md").read_text(encoding="utf-8").partition("\n")[2]
    # Its links lead to other docs, which the app does not serve.
    st.markdown(re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", text))


def show_settings(session: Session) -> None:
    st.header("Save it for later")
    show_your_work(session)
    with st.expander("The command that repeats it"):
        st.code(exports.command(session.data.dataset, session.settings), "bash", wrap_lines=True)


def show_exports(session: Session) -> None:
    data, many = session.data, session.data.dataset.has_many_classes

    def thresholds(dataset: Dataset, settings: Settings) -> bytes:
        # A row for every score would give hidden rows away, and a database may have rounded them.
        return exports.thresholds_csv(Analysis(dataset, settings), stops_only=data.table is None)

    def rows(dataset: Dataset, settings: Settings) -> bytes:
        return classed_rows_csv(dataset) if many else rows_csv(Analysis(dataset, settings))

    st.header("Exports")
    with st.container(horizontal=True, vertical_alignment="center"):
        if not many and session.analysis.has_scores:
            _download("All thresholds (CSV)", "thresholds.csv", thresholds)
        if data.dataset.labels and not data.dataset.about.predicted:
            _download("Each label's threshold (CSV)", "labels.csv", exports.label_thresholds_csv)
        if data.table is not None and not data.dataset.labels:
            _download("Rows with their outcomes (CSV)", "rows.csv", rows)
        _download("Every result (JSON)", "results.json", exports.result_json)
    if not many and (said := exports.thresholds_caveat(session.analysis, data.table is None)):
        say(f"The table of thresholds: {said}", "caption")
    if not data.shows_rows:
        say("Whoever shares this file has kept its rows hidden.", "caption")


def show_rule(analysis: Analysis) -> None:
    with st.expander("The rule in Python, SQL and Excel"):
        rule = replace(analysis.rule, threshold=analysis.point.threshold)
        lines = {}
        with suppress(Refusal):
            recipe = recipe_of(analysis.about, analysis.model)
            lines = one_liners(recipe, rule, analysis.slice.lower_is_positive)
        if not lines:
            say(
                "This score is not a column of numbers, so no one line gives it. Use cutline apply."
            )
        for language, line in lines.items():
            say(_LANGUAGES[language], "caption")
            st.code(line, language=None, wrap_lines=True)
        if lines and analysis.about.filter_sentence:
            say(f"{analysis.about.filter_sentence} These lines do not filter.", "caption")


def show_images(analysis: Analysis) -> None:
    with st.expander("Charts as images"):
        show_threshold_board(analysis, images_board)


def show_paper(analysis: Analysis) -> None:
    panel = st.expander("For a paper")
    table, svg, said = paper.paper_table(analysis), paper.roc_svg(analysis), methods(analysis)
    left, right = panel.columns([3, 2], gap="large")
    with left:
        written = paper.table_html(table)
        st.html(written)
        with st.container(horizontal=True):
            formats = {"text/html": written, "text/plain": paper.table_text(table)}
            _browser_button("Copy the table for Word", copies=formats)
            _browser_button("Copy the methods", copies={"text/plain": said})
            _download(
                "All in one file", "paper.html", lambda d, s: paper.paper_html(Analysis(d, s))
            )
        say(said, "caption")
    if svg:
        with right:
            source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
            st.html(
                f'<img src="{source}" alt="The ROC curve in greyscale" style="max-width: 100%">'
            )
            with st.container(horizontal=True):
                _download("Figure as SVG", "roc.svg", lambda *_: svg)
                name = exports.file_name(analysis.dataset, "roc.png")
                _browser_button("Figure as PNG", svg=svg, name=name)


def _download(
    label: str,
    ending: str,
    make: Callable[[Dataset, Settings], str | bytes],
    wait: float = 0,
    is_primary: bool = False,
) -> None:
    session = state.session()
    dataset = session.data.dataset

    def made() -> str | bytes:
        time.sleep(wait)
        return make(dataset, exports.applicable(dataset, session.settings))

    download_button(label, made, exports.file_name(dataset, ending), is_primary)


def _browser_button(label: str, **data: Any) -> None:
    button = st.components.v2.component(
        "cutline_button",
        html='<button type="button" aria-live="polite"></button>',
        css=_BUTTON_STYLE,
        js=assets.modules()["sharing.js"],
    )
    button(key=f"button-{label}", data={"label": label, **data}, width="content")
