"""For a paper: a table that pastes into Word, a methods paragraph and a figure."""

from collections.abc import Sequence

from cutline.analysis import Analysis
from cutline.board.views import View, el
from cutline.data import numerals
from cutline.data.words import OUTCOMES, sentence_case
from cutline.metrics import CELLS, TERMS
from cutline.report.markup import document, markup
from cutline.report.methods import methods
from cutline.report.roc_figure import roc_figure
from cutline.wording.tables import StillTable

_NAMES = {
    "recall": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Positive predictive value",
    "npv": "Negative predictive value",
    "lr_plus": "Positive likelihood ratio",
    "lr_minus": "Negative likelihood ratio",
    "roc_auc": "Area under the ROC curve",
}
_RULED = "1px solid"


def measures(analysis: Analysis, names: dict[str, str]) -> list[list[str]]:
    """For each metric: its name here, its value, and its interval or why it has none."""
    found, rows = analysis.intervals, []
    for id, name in names.items():
        kind, value = TERMS[id].kind, analysis.value(id)
        ends = " to ".join(numerals.of_kind(kind, end) for end in found.bounds.get(id, ()))
        reason = found.withheld.get(id) or analysis.reason(id)
        rows.append([name, numerals.of_kind(kind, value), ends or f"None: {reason}"])
    return rows


def paper_table(analysis: Analysis) -> StillTable:
    about, point, settings = analysis.about, analysis.point, analysis.settings
    is_rescaled = settings.prevalence is not None or settings.volume is not None
    scale = ", rescaled" if is_rescaled else ", weighted" * analysis.tally.weighted
    sizes = {
        "Rows analysed": about.rows,
        "Rows excluded": about.rows_skipped,
        **{sentence_case(OUTCOMES[c].technical) + scale: getattr(point, c) for c in CELLS},
    }
    where = f", where {about.where}" if about.where else ""
    judged = analysis.words.rule(point.threshold) if analysis.has_scores else about.predicted
    return StillTable(
        f"Performance of {judged} against {about.label} (positive: {about.positive}){where}",
        "",
        ["Measure", "Estimate", "95% CI"],
        [
            *([name, numerals.count(size), ""] for name, size in sizes.items()),
            *measures(analysis, _NAMES),
        ],
    )


def table_html(table: StillTable) -> str:
    """With its style on each cell, which is the only style that survives a paste."""

    def row(cells: Sequence[str], tag: str, lines: str = "") -> View:
        style = f"padding: 2px 12px; text-align: left; {lines}"
        return el("tr", [el(tag, each, attrs={"style": style}) for each in cells])

    head = row(table.header, "th", f"border-top: {_RULED}; border-bottom: {_RULED}")
    rows = [row(each, "td") for each in table.rows[:-1]]
    rows.append(row(table.rows[-1], "td", f"border-bottom: {_RULED}"))
    style = {"style": "border-collapse: collapse"}
    return markup(
        el("p", el("b", table.title)),
        el("table", el("thead", head), el("tbody", rows), attrs=style),
    )


def table_text(table: StillTable) -> str:
    """Tab-separated, for whatever cannot take HTML. The user's words are only in the first line."""
    rows = ["\t".join(each) for each in (table.header, *table.rows)]
    return "\n".join([" ".join(table.title.split()), *rows])


def roc_svg(analysis: Analysis) -> str | None:
    figure = roc_figure(analysis)
    return markup(figure) if figure else None


def paper_html(analysis: Analysis) -> str:
    """All three parts in one page, which Word also opens."""
    body = table_html(paper_table(analysis)) + markup(
        el("p", el("b", "Methods. "), methods(analysis)), roc_figure(analysis)
    )
    style = "body { max-width: 44em; margin: 2em auto; font: 12pt/1.4 Times New Roman, serif; }"
    return document(analysis.settings.title or "Table, methods and figure", style, body)
