"""The confusion matrix, as a table whose colours mark the kind of outcome."""

from collections.abc import Sequence

from cutline.board.columns import cell_columns
from cutline.board.views import View, el
from cutline.charts.matrix import Heading
from cutline.data.words import OUTCOMES, Words, sentence_case
from cutline.metrics import Counts

_LONGEST = 26


def arrangement(
    words: Words, transpose: bool, as_slider: bool = False
) -> tuple[Heading, Heading, Sequence[Sequence[str]]]:
    """The headings down the side and across the top, and the cells row by row.

    With `as_slider` the columns run from low scores to high, as the slider does.
    """
    classes = {"Positives": words.positive.many, "Others": words.negatives}
    names = [
        sentence_case(own) if len(own) <= _LONGEST else plain for plain, own in classes.items()
    ]
    truth, model = ("Really", names), ("The model", ["Flagged", "Not flagged"])
    if transpose:
        return model, truth, (("tp", "fp"), ("fn", "tn"))
    if as_slider and words.sign == "≥":
        return truth, (model[0], model[1][::-1]), (("fn", "tp"), ("tn", "fp"))
    return truth, model, (("tp", "fn"), ("fp", "tn"))


def matrix(
    counts: Counts,
    words: Words,
    transpose: bool = False,
    prefix: str = "",
    lists_cases: bool = False,
    as_slider: bool = False,
) -> View:
    """The truth is in rows, unless transposed. `prefix` goes before each cell's `data-field`."""
    columns = cell_columns(counts, prefix, words.count)
    (down, row_names), (across, column_names), rows = arrangement(words, transpose, as_slider)

    def cell(name: str) -> View:
        outcome = OUTCOMES[name]
        inside = el(
            "div.cl-cell",
            el("span.cl-cell-name", outcome.name),
            el("span.cl-cell-count", columns[name]),
            el("span.cl-cell-term", outcome.technical),
            attrs={"data-cell": name},
            action=("cases", name) if lists_cases else None,
        )
        return el("td", inside)

    corner = el("td", attrs={"colspan": "2", "rowspan": "2"})
    head = el(
        "thead",
        el("tr", corner, el("th.cl-axis", across, attrs={"colspan": "2", "scope": "colgroup"})),
        el("tr", [el("th", name, attrs={"scope": "col"}) for name in column_names]),
    )
    side = el("th.cl-axis.cl-side", el("span", down), attrs={"rowspan": "2", "scope": "rowgroup"})
    body = [
        el(
            "tr",
            side if cells is rows[0] else None,
            el("th.cl-side", el("span", name), attrs={"scope": "row"}),
            [cell(each) for each in cells],
        )
        for name, cells in zip(row_names, rows, strict=True)
    ]
    widths = el("colgroup", el("col.cl-narrow"), el("col.cl-narrow"), el("col"), el("col"))
    label = {"aria-label": "Confusion matrix"}
    return el("table.cl-matrix", widths, head, el("tbody", body), attrs=label)
