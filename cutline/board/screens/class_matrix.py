"""Many classes: the matrix or the most confused pairs, and each class's figures."""

from cutline.board.spec import Board, Packed
from cutline.board.still import scrolling, still_board, still_table
from cutline.board.views import View, el
from cutline.core import Classes, Targets
from cutline.core.slices import Slice, remembered
from cutline.data import numerals
from cutline.metrics import ratio
from cutline.settings import Settings
from cutline.wording import classes
from cutline.wording.limits import judged

OPEN_CLASS = "open_class"
_MOST_VERDICTS = 6
_LONGEST_LEVEL_NAME, _LONGEST_UPRIGHT_NAME = 4, 16


def classes_board(analysis: Classes) -> Board:
    averages = classes.averages_table(analysis)
    each = classes.classes_table(analysis)
    is_wide = len(analysis.about.classes) > 12 and classes.has_matrix(analysis)
    return still_board(
        el("p.cl-answer", classes.overall(analysis)),
        el("p", each.sentence),
        verdicts(analysis),
        el(
            "div.cl-classes" + ".cl-wide" * is_wide,
            _mistakes(analysis),
            el(
                "section",
                el("h2", averages.title),
                still_table(averages),
                el("p.cl-caption", averages.sentence),
            ),
        ),
        el(
            "section.cl-section",
            el("h2", each.title),
            el("p.cl-caption", each.key) if each.key else None,
            still_table(each, opener),
        ),
    )


def verdicts(targets: Targets, tag: str = "p.cl-warning") -> list[View]:
    """Only the limits that are not met, since each target has its own."""
    if not (unmet := [each for each in targets.checks if not each.met]):
        return [el("p", "Every limit is met.")] * bool(targets.checks)
    more = [f"{len(unmet) - _MOST_VERDICTS:,} more are not met."] * (len(unmet) > _MOST_VERDICTS)
    return [el(tag, each) for each in (*map(judged, unmet[:_MOST_VERDICTS]), *more)]


def _mistakes(analysis: Classes) -> View:
    if classes.has_matrix(analysis):
        title, shown = "What is taken for what?", _matrix(analysis)
        how = "The diagonal is right, and the rest are mistakes."
    else:
        pairs = classes.confused_table(analysis)
        title, shown = pairs.title, still_table(pairs, opener)
        how = pairs.sentence or "There are too many classes for a matrix."
    caption = el("p.cl-caption", f"{how} Press a class to open it against the rest.")
    return el("section", el("h2", title), caption, shown)


@remembered
def packed_classes(slice: Slice, settings: Settings) -> Packed:
    return classes_board(Classes(slice.dataset, settings)).packed()


def opener(name: str, shown: str | None = None) -> View:
    attrs = {"type": "button", "title": f"Open “{name}” against the rest"}
    return el("button.cl-opens", shown or name, attrs=attrs, action=(OPEN_CLASS, name))


def _matrix(analysis: Classes) -> View:
    matrix, names = analysis.matrix, analysis.about.classes
    # Shades follow the share of the true class, or the commonest class would take all the colour.
    shares = ratio(matrix, matrix.sum(axis=1, keepdims=True))

    def cell(row: int, column: int) -> View:
        truth, taken = (column, row) if analysis.settings.transpose else (row, column)
        if not (size := float(matrix[truth, taken])):
            return el("td.cl-diagonal", "0") if row == column else el("td")
        share, shown = float(shares[truth, taken]), numerals.count(size)
        told = f"Really “{names[truth]}”, predicted “{names[taken]}”: {shown}"
        return el(
            "td.cl-diagonal" if row == column else "td",
            shown,
            attrs={
                "data-of": "tp" if row == column else "fn",
                "style": f"--depth: {share**0.5:.2f}",
                "title": f"{told} ({numerals.percent(share)} of “{names[truth]}”)",
            },
        )

    down, across = (
        ("Predicted", "Really") if analysis.settings.transpose else ("Really", "Predicted")
    )
    rows, columns = classes.matrix_headings(names, _LONGEST_UPRIGHT_NAME)
    upright = ".cl-upright" * (len(names) > 6 and max(map(len, columns)) > _LONGEST_LEVEL_NAME)
    head = el(
        "thead",
        el("tr", el("td"), el("th.cl-axis", across, attrs={"colspan": str(len(names))})),
        el(
            "tr",
            el("th.cl-axis", down),
            [
                el("th", el(f"span{upright}", shown), attrs={"scope": "col", "title": name})
                for name, shown in zip(names, columns, strict=True)
            ],
        ),
    )
    body = [
        el(
            "tr",
            el("th", opener(name, rows[row]), attrs={"scope": "row"}),
            [cell(row, column) for column in range(len(names))],
        )
        for row, name in enumerate(names)
    ]
    return scrolling("Confusion matrix", el("table.cl-class-matrix", head, el("tbody", body)))
