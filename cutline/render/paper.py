"""For a paper: a table that pastes into Word, a methods paragraph and a figure."""

from collections.abc import Mapping, Sequence

from cutline.board.views import View, el
from cutline.core import Analysis
from cutline.core.measuring import Measurement
from cutline.data import numerals
from cutline.data.words import OUTCOMES, sentence_case
from cutline.document.table import Cell, Number, ResultTable
from cutline.metrics import CELLS, TERMS
from cutline.render.markup import document, markup
from cutline.render.methods import methods, tuned_for
from cutline.render.roc_figure import roc_figure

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
_MOST_PARTS = 4


def measures(analysis: Measurement, names: dict[str, str]) -> list[list[Cell]]:
    """For each metric: its name here, its value, and its interval or why it has none."""
    found, rows = analysis.intervals, list[list[Cell]]()
    for id, name in names.items():
        kind = TERMS[id].kind
        ends = " to ".join(numerals.of_kind(kind, end) for end in found.bounds.get(id, ()))
        reason = found.withheld.get(id) or analysis.reason(id)
        rows.append([name, Number(analysis.value(id), kind), ends or f"None: {reason}"])
    return rows


def paper_table(analysis: Analysis) -> ResultTable:
    """With a split, each part has its own two columns."""
    about, point = analysis.about, analysis.point
    where = f", where {about.where}" if about.where else ""
    judged = analysis.words.rule(point.threshold) if analysis.has_scores else about.predicted
    title = f"Performance of {judged} against {about.label} (positive: {about.positive}){where}"
    if not (split := analysis.split):
        sizes = {"Rows analysed": about.rows, "Rows excluded": about.rows_skipped}
        rows = _rows(analysis, analysis, sizes)
        return ResultTable(title, "", ["Measure", "Estimate", "95% CI"], rows)
    parts = analysis.parts
    if len(parts) > _MOST_PARTS:
        parts = {split.tuned_on: parts[split.tuned_on], "the rest": analysis}
    each = [
        _rows(analysis, part, {"Cases": part.tally.positive.cases + part.tally.negative.cases})
        for part in parts.values()
    ]
    rows = [[row[0][0], *(c for own in row for c in own[1:])] for row in zip(*each, strict=True)]
    header = ["Measure", *(cell for name in parts for cell in (f"Estimate, {name}", "95% CI"))]
    chosen = f"; threshold chosen on {split.tuned_on}" * bool(tuned_for(analysis))
    return ResultTable(title + chosen, "", header, rows)


def _rows(analysis: Analysis, part: Measurement, sizes: Mapping[str, float]) -> list[list[Cell]]:
    settings = analysis.settings
    is_rescaled = settings.prevalence is not None or settings.volume is not None
    scale = ", rescaled" if is_rescaled else ", weighted" * part.tally.weighted
    counts = {sentence_case(OUTCOMES[c].technical) + scale: getattr(part.point, c) for c in CELLS}
    if part.review_point:
        cut = analysis.words.rule(part.review_point.threshold)
        for name, size in zip(("Positives", "Negatives"), part.bands["review"], strict=True):
            counts[f"{name} not flagged but reviewed ({cut}){scale}"] = size
    shown: list[list[Cell]] = [
        [name, Number(size), ""] for name, size in {**sizes, **counts}.items()
    ]
    return [*shown, *measures(part, _NAMES)]


def table_html(table: ResultTable) -> str:
    """With its style on each cell, which is the only style that survives a paste."""

    def row(cells: Sequence[str], tag: str, lines: str = "") -> View:
        style = f"padding: 2px 12px; text-align: left; {lines}"
        return el("tr", [el(tag, each, attrs={"style": style}) for each in cells])

    head = row(table.header, "th", f"border-top: {_RULED}; border-bottom: {_RULED}")
    rows = [row(each, "td") for each in table.texts[:-1]]
    rows.append(row(table.texts[-1], "td", f"border-bottom: {_RULED}"))
    style = {"style": "border-collapse: collapse"}
    return markup(
        el("p", el("b", table.title)),
        el("table", el("thead", head), el("tbody", rows), attrs=style),
    )


def table_text(table: ResultTable) -> str:
    """Tab-separated, for whatever cannot take HTML. No cell begins with the user's words."""
    rows = [
        "\t".join(" ".join(cell.split()) for cell in each) for each in (table.header, *table.texts)
    ]
    return "\n".join([" ".join(table.title.split()), *rows])


def roc_svg(analysis: Analysis) -> str | None:
    figure = roc_figure(analysis, caption=analysis.about.caveat)
    return markup(figure) if figure else None


def paper_html(analysis: Analysis) -> str:
    """All three parts in one page, which Word also opens."""
    body = table_html(paper_table(analysis)) + markup(
        el("p", el("b", "Methods. "), methods(analysis)), roc_figure(analysis)
    )
    style = "body { max-width: 44em; margin: 2em auto; font: 12pt/1.4 Times New Roman, serif; }"
    return document(analysis.settings.title or "Table, methods and figure", style, body)
