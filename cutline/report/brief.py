"""The brief: one HTML file for the person who signs off a threshold."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

from cutline import __version__
from cutline.analysis import Analysis, Dataset, sentences
from cutline.analysis.tables import StillTable, still_tables
from cutline.board import Board, Column, jump
from cutline.board.screens.results import results_board
from cutline.board.still import scrolling
from cutline.board.views import Child, View, el
from cutline.reading import Note
from cutline.report.embedding import embedded
from cutline.report.markup import document, markup, table
from cutline.report.methods import many_class_methods, methods
from cutline.report.privacy import discreet
from cutline.report.proposal import proposal, still_results
from cutline.settings import Settings
from cutline.settings.saved import to_flags

FORMAT = 1
_MOST_ROWS = 200
# What fits on two pages beside everything else.
_PRINTED_ROWS, _PRINTED_COLUMNS = 36, 13


def brief_html(dataset: Dataset, settings: Settings, day: date | None = None) -> str:
    day = day or date.today()
    analysis = None if dataset.has_many_classes else Analysis(dataset, settings)
    notes = [discreet(each, dataset) for each in (analysis or dataset.about).notes]
    warnings = [el("p.warning", each.text) for each in notes if each.level == "warning"]
    tables, scripts = still_tables(dataset, settings), ""
    results: Child
    if analysis:
        results = [proposal(analysis, warnings), still_results(analysis), _live(analysis)]
        results = [results, _findings(tables)]
        scripts = embedded(_board(analysis), analysis.has_scores)
    else:
        answer = el("section.decision", el("p.answer", tables[0].sentence), warnings)
        tables[0] = replace(tables[0], sentence="")
        results = [answer, _class_tables(tables)]
    subject = "A threshold for" if analysis and analysis.has_scores else "Results for"
    title = settings.title.strip() or f"{subject} {dataset.about.name}"
    written = f"{day.day} {day:%B %Y}"
    page = el(
        "main",
        el(
            "header",
            el("p.kicker", f"Decision brief · {written}"),
            el("h1", title),
            el("p.note", settings.note.strip()) if settings.note.strip() else None,
        ),
        results,
        _approval(analysis),
        _back_matter(dataset, analysis, notes, _record(dataset, settings, day)),
    )
    style = (Path(__file__).parent / "brief.css").read_text(encoding="utf-8")
    meta = {"generator": f"Cutline {__version__}", "cutline-brief": str(FORMAT)}
    return document(title, style, f"{markup(page)}\n{scripts}", meta)


def _live(analysis: Analysis) -> View:
    hint = "Drag the slider, and every number below follows. The proposal above stays as it is."
    return el(
        "section.live",
        el("h2", "Try another threshold" if analysis.has_scores else "The results in full"),
        el("p.hint", hint) if analysis.has_scores else None,
        el("div", attrs={"id": "board"}),
    )


def _board(analysis: Analysis) -> Board:
    """The app's own board, with a way back to the proposal, which its reader did not set."""
    board, proposed = results_board(analysis), analysis.point.threshold
    is_recommended = analysis.recommended and analysis.recommended.threshold == proposed
    name = "recommended" if is_recommended else "the proposal"
    for part in _elements(board.root):
        if part.get("classes") == "cl-bar-tools":
            others = [each for each in part["children"] if each.get("value", proposed) != proposed]
            part["children"] = [*others, jump(f"Back to {name}", proposed)]
        elif part.get("classes") == "cl-origin":
            said = np.where(analysis.stops == proposed, "as proposed", "only a trial")
            part["children"] = el("span", ", ", Column.words(said.tolist()))["children"]
    return board


def _elements(view: View) -> Iterator[View]:
    yield view
    for child in view.get("children", ()):
        if isinstance(child, dict):
            yield from _elements(child)


def _findings(tables: Sequence[StillTable]) -> View | None:
    """Comparisons, each as its sentence. The figures behind it are one press away."""
    findings = [
        el(
            "div.finding",
            el("h2", each.title),
            el("p", each.sentence),
            el("details.on-screen", el("summary", "The figures"), _table(each)),
        )
        for each in tables
    ]
    return el("section.findings", findings) if findings else None


def _class_tables(tables: Sequence[StillTable]) -> list[View]:
    """A table that would take the brief past two pages prints only its finding."""
    sections, room = [], _PRINTED_ROWS
    for each in tables:
        prints = len(each.rows) <= room and len(each.header) <= _PRINTED_COLUMNS
        room -= len(each.rows) * prints
        sections.append(
            el(
                "section.finding",
                el("h2", each.title),
                el("p", each.sentence) if each.sentence else None,
                el("div" if prints else "div.on-screen", _table(each)),
                None if prints else el("p.hint.on-paper", "The table is in this brief's file."),
            )
        )
    return sections


def _table(still: StillTable) -> Child:
    more = len(still.rows) - _MOST_ROWS
    return [
        scrolling(still.title, table(replace(still, rows=still.rows[:_MOST_ROWS]))),
        el("p.hint", f"{more:,} more rows are in the JSON export.") if more > 0 else None,
    ]


def _approval(analysis: Analysis | None) -> View:
    what = "these results"
    if analysis and analysis.threshold is not None:
        what = f"flagging when {analysis.words.rule(analysis.threshold)}"
    lines = [
        el("div.signs", [el("span", each) for each in (who, "Signature", "Date")])
        for who in ("Proposed by", "Approved by")
    ]
    return el("section.approval.on-paper", el("h2", f"Approval of {what}"), lines)


def _back_matter(
    dataset: Dataset, analysis: Analysis | None, notes: Sequence[Note], record: View
) -> View:
    share = analysis.tally.positive.total / analysis.tally.total if analysis else None
    said = [sentences.understood(dataset.about, share)]
    said += [each.text for each in notes if each.level == "info"]
    return el(
        "section.back",
        el("h2", "Methods"),
        el("p", methods(analysis) if analysis else many_class_methods(dataset)),
        el("h2", "Notes on the data"),
        el("ul", [el("li", each) for each in said]),
        el("h2", "Record"),
        record,
    )


def _record(dataset: Dataset, settings: Settings, day: date) -> View:
    about, flags = dataset.about, to_flags(settings.changed(title=None, note=None))
    facts: dict[str, Child] = {
        "File": about.name,
        "SHA-256": el("code", about.sha256) if about.sha256 else "None was taken of this data.",
        "Date": day.isoformat(),
        "Made with": f"Cutline {__version__}, brief format {FORMAT}",
        "Settings": el("code", flags) if flags else "All at their defaults.",
        "Holds": "Counts and curves. It has no id and no row of the data.",
    }
    rows = [el("tr", el("th", k, attrs={"scope": "row"}), el("td", v)) for k, v in facts.items()]
    return el("table.record", el("tbody", rows))
