"""The brief: one HTML file for the person who signs off a threshold."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from cutline import __version__
from cutline.board.screens.class_matrix import verdicts
from cutline.board.screens.results import results_board
from cutline.board.still import scrolling
from cutline.board.views import Child, View, el
from cutline.core import Analysis, Targets, analyse
from cutline.core.pooling import pooled
from cutline.data.dataset import Dataset
from cutline.data.notes import Note
from cutline.data.pooled import FEWEST, Pooled
from cutline.document.table import ResultTable
from cutline.registry import Hook
from cutline.render.embedding import embedded
from cutline.render.markup import document, markup, table
from cutline.render.methods import many_class_methods, methods
from cutline.render.privacy import joined_tables
from cutline.render.proposal import details, evidence, period_of, proposal, still_results
from cutline.render.record import brief_meta
from cutline.render.sections import all_notes, result_tables
from cutline.settings import Settings
from cutline.settings.briefs import FORMAT
from cutline.settings.saved import to_flags
from cutline.wording import sentences
from cutline.wording.bands import BANDS_TITLE, named_rule
from cutline.wording.over_time import finding, span
from cutline.wording.pitch import decision_of, is_proposal

_CLOSINGS = Hook[Callable[[Analysis, str], View | None]]("brief", "closing")
"""A feature's last part of the board, given the brief's name."""
_READERS_OWN = "This is a reader's own version. It is not the analyst's proposal."
_MOST_ROWS = 200
_POOLED = f"Cases are counted at least {FEWEST} at a time, so that none can be singled out."
_NOT_POOLED = "Cases are not pooled, so the counts may show a single case's score and label."
_NO_SCRIPTS = "Open this file in a browser to try other thresholds."
# For browsers that cannot open it by CSS alone.
_PRINT_APPENDIX = (
    '<script>onbeforeprint = () => { document.querySelector(".appendix").open = true }</script>'
)
# What fits on two pages beside everything else, and the characters across a matrix's cells.
_PRINTED_ROWS, _PRINTED_WIDTH = 52, 115


def brief_html(
    dataset: Dataset, settings: Settings, day: date | None = None, show_rows: bool = False
) -> str:
    """With `show_rows` the slider has every stop, which on a small file gives each case away."""
    meta = {"generator": f"Cutline {__version__}", **brief_meta(dataset, settings)}
    dataset = dataset if show_rows else pooled(dataset, settings)
    day = day or date.today()
    record = _record(dataset, settings, day)
    whole = analyse(dataset, settings)
    if whole.only and (period := period_of(whole.only)):
        whole = analyse(dataset, settings := settings.changed(covers=period))
    analysis = whole.only
    time = analysis and analysis.over_time
    in_proposal = finding(analysis).text if analysis and time else None
    notes = [each.redacted() for each in all_notes(whole) if each.text != in_proposal]
    warnings = [el("p.warning", each.text) for each in notes if each.level == "warning"]
    tables, scripts = result_tables(whole), ""
    subject = "A threshold for" if analysis and analysis.has_scores else "Results for"
    title = settings.title.strip() or f"{subject} {dataset.about.name}"
    written = f"{day.day} {day:%B %Y}"
    # A proposal speaks of the labels itself, under its headline.
    caveat = dataset.about.filter_sentence if analysis else dataset.about.caveat
    results: Child
    appendix: Child
    if analysis:
        cautions = el("section", el("h2", "Cautions"), warnings, attrs={"id": "cautions"})
        results = [
            proposal(analysis, len(warnings)),
            el("p.own", _READERS_OWN, attrs={"hidden": ""}),
            el("div.live", attrs={"id": "board"}),
            el("p.hint.still.on-screen", _NO_SCRIPTS) if analysis.has_scores else None,
            evidence(analysis),
            cautions if warnings else None,
            el("div.live", attrs={"id": "board-reply"}),
        ]
        appendix = [
            el("div.live", attrs={"id": "board-appendix"}),
            still_results(analysis),
            details(analysis),
            _findings([each for each in tables if each.title != BANDS_TITLE]),
        ]
        board = results_board(analysis, as_proposal=True)
        closings = [each(analysis, f"“{title}” of {written}") for each in _CLOSINGS.each()]
        board = replace(board, root=el("div", board.root, closings))
        scripts = embedded(board, analysis.has_scores)
    else:
        lead = el("p.answer", tables[0].sentence)
        answer = el("section.decision", lead, verdicts(whole, "p.warning"), warnings)
        tables[0] = replace(tables[0], sentence="")
        first, *appendix = _class_tables(tables)
        results = [answer, first]
    page = el(
        "main",
        el(
            "header",
            el("p.kicker", f"Decision brief · {written}"),
            el("h1", title),
            el("p.note", caveat) if caveat else None,
            el("p.note", span(time)) if time else None,
            el("p.note", settings.note.strip()) if settings.note.strip() else None,
        ),
        results,
        _approval(analysis),
        el(
            "details.appendix",
            el("summary", "Appendix: every figure, the methods and the record"),
            appendix,
            _back_matter(whole, notes, record),
        ),
    )
    style = (Path(__file__).parent / "brief.css").read_text(encoding="utf-8")
    return document(title, style, f"{markup(page)}\n{scripts}{_PRINT_APPENDIX}", meta)


def _findings(tables: Sequence[ResultTable]) -> View | None:
    findings = [
        el(
            "div.finding",
            el("h2", each.title),
            el("p", each.sentence),
            _table(each),
        )
        for each in tables
    ]
    return el("section.findings", findings) if findings else None


def _class_tables(tables: Sequence[ResultTable]) -> list[View]:
    """A table that would take the brief past two pages prints only its finding."""
    sections, room = [], _PRINTED_ROWS
    for each in tables:
        prints = len(each.rows) <= room and _width(each) <= _PRINTED_WIDTH
        room -= len(each.rows) * prints
        sections.append(
            el(
                "section.finding.classes",
                el("h2", each.title),
                el("p", each.sentence) if each.sentence else None,
                el("div" if prints else "div.on-screen", _table(each)),
                None if prints else el("p.hint.on-paper", "The table is in this brief's file."),
            )
        )
    return sections


def _width(still: ResultTable) -> int:
    columns = list(zip(still.header, *still.texts, strict=True))[1:]
    return sum(1 + max(map(len, each)) for each in columns)


def _table(still: ResultTable) -> Child:
    more = len(still.rows) - _MOST_ROWS
    shown = table(replace(still, rows=still.rows[:_MOST_ROWS]))
    return [
        scrolling(still.title, shown) if shown else None,
        el("p.hint", still.key) if still.key else None,
        el("p.hint", f"{more:,} more rows are in the JSON export.") if more > 0 else None,
    ]


def _approval(analysis: Analysis | None) -> View:
    what = "these results"
    if analysis and analysis.threshold is not None and is_proposal(analysis):
        what = f"the rule: {named_rule(analysis) or decision_of(analysis)}"
    lines = [
        el("div.signs", [el("span", each) for each in (who, "Signature", "Date")])
        for who in ("Proposed by", "Approved by")
    ]
    return el("section.approval.on-paper", el("h2", f"Approval of {what}"), lines)


def _back_matter(targets: Targets, notes: Sequence[Note], record: View) -> View:
    said = [sentences.understood(targets)]
    said += [each.text for each in notes if each.level == "info"]
    return el(
        "section.back",
        el("h2", "Methods"),
        el(
            "p",
            methods(targets.only) if targets.only else many_class_methods(targets.dataset),
        ),
        el("h2", "Notes on the data"),
        el("ul", [el("li", each) for each in said]),
        el("h2", "Record"),
        record,
    )


def _record(dataset: Dataset, settings: Settings, day: date) -> View:
    about, flags = dataset.about, to_flags(settings.changed(title=None, note=None))
    files = [("File", about.name, about.sha256)]
    if tuning := dataset.tuning:
        files.append(("Tuned on", tuning.about.name, tuning.about.sha256))
    for each in joined_tables(dataset):
        source = each.origin.source
        files.append(("Joined to", each.name, source.sha256 if source else None))
    facts: list[tuple[str, Child]] = []
    for role, name, digest in files:
        shown = el("code", digest) if digest else "None was taken of this data."
        facts += [(role, name), ("SHA-256", shown)]
    if about.where:
        facts.append(("Filter", f"{about.filter_sentence} Left out: {about.rows_filtered:,}."))
    made: dict[str, Child] = {
        "Date": day.isoformat(),
        "Made with": f"Cutline {__version__}, brief format {FORMAT}",
        "Settings": el("code", flags) if flags else "All at their defaults.",
        "Holds": "Counts and curves. It has no id and no row of the data. "
        + (_POOLED if isinstance(dataset, Pooled) else _NOT_POOLED),
    }
    facts += made.items()
    rows = [el("tr", el("th", k, attrs={"scope": "row"}), el("td", v)) for k, v in facts]
    return el("table.record", el("tbody", rows))
