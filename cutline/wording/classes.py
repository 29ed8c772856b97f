"""Many classes together, in words and tables."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.core import Classes
from cutline.data import numerals
from cutline.data.words import listed
from cutline.document.table import Cell, Number, ResultTable, measured_table, named
from cutline.metrics import TERMS

_MOST_NAMED = 3
_MOST_IN_A_PRINTED_MATRIX, _MOST_IN_A_MATRIX = 20, 40
_MOST_CLASSES_LISTED = 200
# The characters that the headings of its columns may take between them.
_ACROSS_A_MATRIX = 70
AVERAGES = {
    "macro_precision": ("Precision, mean of the classes", "share"),
    "macro_recall": ("Recall, mean of the classes", "share"),
    "macro_f1": ("F1, mean of the classes", "index"),
    "micro_f1": ("F1, over all labels together", "index"),
    "exact_match": ("Cases with every label right", "share"),
    "weighted_f1": ("F1, weighted by class size", "index"),
    "macro_roc_auc": ("AUC, mean of the classes", "index"),
    "quadratic_kappa": ("Weighted kappa (quadratic), for ordered classes", "index"),
}


def overall(analysis: Classes) -> str:
    counts, case = analysis.counts, analysis.words.case
    right, total = float(counts.tp.sum()), float(counts.positives.sum())
    return (
        f"Gets {numerals.count(right)} of {case.counted(total)} right "
        f"({numerals.percent(right / total)}), across {len(counts.tp):,} classes."
    )


def commonest(analysis: Classes) -> str:
    names, named = analysis.about.classes, []
    for truth, taken, size in analysis.confused[:_MOST_NAMED]:
        times = "once" if size == 1 else f"{numerals.count(size)} times"
        named.append(f"“{names[truth]}” for “{names[taken]}” ({times})")
    return f"Most often it mistakes {listed(named)}." if named else "It makes no mistakes."


def zeros_in_averages(analysis: Classes) -> str:
    """Which classes enter an average as 0 for want of a value. Empty when none does."""
    names = np.array(analysis.about.classes)
    true, predicted = analysis.counts.positives > 0, analysis.counts.flagged > 0
    said = []
    for metric, never, which in (
        ("Precision", "predicted", true & ~predicted),
        ("Recall", "true", predicted & ~true),
    ):
        if which.any():
            some = [f"“{each}”" for each in names[which][:_MOST_NAMED]]
            some += [f"{which.sum() - len(some):,} more"] * bool(which.sum() > len(some))
            said.append(f"{metric} is averaged as 0 for {listed(some)}: never {never}.")
    return " ".join(said)


def many_class_tables(analysis: Classes) -> list[ResultTable]:
    averages = averages_table(analysis)
    opening = f"{overall(analysis)} {averages.sentence}".strip()
    tables = [replace(averages, sentence=opening), classes_table(analysis)]
    if len(analysis.each) <= _MOST_IN_A_PRINTED_MATRIX:
        return [*tables, _matrix_table(analysis)]
    return [tables[0], confused_table(analysis), tables[1]]


def has_matrix(analysis: Classes) -> bool:
    """Whether the classes are few enough for their matrix to be read on a screen."""
    return len(analysis.about.classes) <= _MOST_IN_A_MATRIX


def confused_table(analysis: Classes) -> ResultTable:
    names, sizes = analysis.about.classes, analysis.counts.positives
    return ResultTable(
        "Which classes are confused most?",
        "" if analysis.confused else commonest(analysis),
        ["Really", "Predicted", "Times", "Share of the class"],
        [
            [names[truth], names[taken], Number(size), Number(size / sizes[truth], "share")]
            for truth, taken, size in analysis.confused
        ],
    )


def averages_table(analysis: Classes) -> ResultTable:
    rows, said = list[list[Cell]](), [zeros_in_averages(analysis)]
    for id, value in analysis.figures.items():
        average, _, rest = id.partition("_")
        metric = id if id in TERMS else rest
        how = {"macro": ", mean of the classes", "weighted": ", weighted by class size"}
        how["quadratic"] = ", weighted by the squared distance on the scale"
        shown = Number(None if isinstance(value, str) else value, TERMS[metric].kind)
        rows.append([named(metric) + how.get(average, ""), shown])
        if isinstance(value, str):
            said.append(f"{TERMS[metric].name} has no value, because {value}.")
    return ResultTable("How good is it overall?", " ".join(said).strip(), ["Figure", "Value"], rows)


def classes_table(analysis: Classes) -> ResultTable:
    shown, key = list(analysis.each.items()), ""
    if len(shown) > _MOST_CLASSES_LISTED:
        most = np.argsort(-analysis.counts.fn, kind="stable")[:_MOST_CLASSES_LISTED]
        key = (
            f"These are the {len(most)} classes with most misses. The JSON has all {len(shown):,}."
        )
        shown = [shown[at] for at in most]
    columns = ("tp", "fn", "fp", "recall", "precision", "f1", "roc_auc", "cost", "profit")
    table = measured_table("Class", dict(shown), (*columns, "amount_recall"), analysis.words)
    title = "How does each class fare against the rest?"
    return replace(table, title=title, sentence=commonest(analysis), key=key)


def matrix_headings(names: Sequence[str], longest: int) -> tuple[list[str], list[str]]:
    """Of the rows, and of the columns. Names cut short can look alike, so long ones get numbers."""
    if max(map(len, names)) <= longest:
        return list(names), list(names)
    numbers = [f"#{place + 1}" for place in range(len(names))]
    return [f"{n} {name}" for n, name in zip(numbers, names, strict=True)], numbers


def _matrix_table(analysis: Classes) -> ResultTable:
    matrix, classes = analysis.matrix, analysis.about.classes
    names, columns = matrix_headings(classes, _ACROSS_A_MATRIX // len(classes))
    down, across = ("Predicted", "true") if analysis.settings.transpose else ("True", "predicted")
    return ResultTable(
        "What is taken for what?",
        f"{down} classes run down the side, and {across} classes across the top.",
        [down, *columns],
        [
            [name, *map(Number, row)]
            for name, row in zip(
                names, matrix.T if analysis.settings.transpose else matrix, strict=True
            )
        ],
        is_matrix=True,
    )


def narrow_tables(analysis: Classes) -> list[ResultTable]:
    pairs = [] if has_matrix(analysis) else [confused_table(analysis)]
    return [replace(classes_table(analysis), title="", sentence=""), *pairs]
