"""Several measurements as the rows of one table, narrow enough for a terminal."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cutline.analysis import Analysis, ManyClassAnalysis
from cutline.analysis.comparisons import comparisons
from cutline.analysis.groups import GroupRates, by_group
from cutline.analysis.matching import matching
from cutline.analysis.measuring import Measurement
from cutline.data import numerals
from cutline.data.words import OUTCOMES
from cutline.metrics import CELLS, TERMS
from cutline.wording.comparisons import crossing
from cutline.wording.groups import largest_gaps
from cutline.wording.limits import conflict
from cutline.wording.matching import outcome
from cutline.wording.tables import StillTable, confused_table, has_matrix

_MOST_ROWS = 40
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


def side_by_side(name: str, parts: Mapping[str, Measurement], columns: Sequence[str]) -> StillTable:
    """A row for each part, without the columns in which no part has a value."""
    shown = list(parts.items())[:_MOST_ROWS]
    table = [[name, *(each for each, _ in shown)]]
    for column in columns:
        cells = [_cell(part, column) for _, part in shown]
        if set(cells) != {numerals.DASH}:
            named = OUTCOMES.get(column) or TERMS.get(column)
            table.append([named.name if named else column.capitalize(), *cells])
    header, *rows = zip(*table, strict=True)
    rest = f"{len(parts) - len(shown):,} more are in the JSON." * (len(parts) > len(shown))
    return StillTable("", "", header, rows, rest)


def today(analysis: Analysis) -> list[StillTable]:
    assert analysis.today_rule
    both = {"Today": analysis.under(analysis.today_rule), "Proposed": analysis}
    rows = {f"{n}: {analysis.words.rule(each.point.threshold)}": each for n, each in both.items()}
    return [side_by_side("Threshold", rows, (*CELLS, "cost", "profit"))]


def models(analysis: Analysis) -> list[StillTable]:
    columns = ("threshold", "tp", "fp", "recall", "precision", "cost", "profit", "roc_auc")
    said = [f"{n}: {conflict(each)}" for n, each in analysis.models.items() if _has_no_rule(each)]
    if (by := analysis.settings.compare_at) and analysis.tally.has_both_classes:
        said.append(outcome(analysis, matched := matching(analysis, by), matched.start))
    said += map(_verdict, comparisons(analysis))
    said += [crossing(analysis)] if analysis.tally.has_both_classes else []
    return [replace(side_by_side("Model", analysis.models, columns), sentence="\n".join(said))]


def groups(analysis: Analysis) -> list[StillTable]:
    columns = ("cases", "tp", "fp", "recall", "fpr", "precision", "flagged_share")
    table = side_by_side(str(analysis.settings.group), by_group(analysis), columns)
    gap = largest_gaps(GroupRates(analysis, [analysis.point.threshold]))[0]
    return [replace(table, sentence=gap)]


def classes(analysis: ManyClassAnalysis) -> list[StillTable]:
    columns = ("tp", "fn", "fp", "recall", "precision", "f1", "roc_auc")
    pairs = [] if has_matrix(analysis) else [confused_table(analysis)]
    return [side_by_side("Class", analysis.classes, columns), *pairs]


def _has_no_rule(part: Measurement) -> bool:
    return isinstance(part, Analysis) and part.settings.threshold is None and part.goal_is_unmet


def _cell(part: Measurement, column: str) -> str:
    if column != "roc_auc" and _has_no_rule(part):
        return numerals.DASH
    if column in TERMS:
        return numerals.of_kind(TERMS[column].kind, part.value(column))
    if column == "threshold":
        cut = part.words.cut if isinstance(part, Analysis) else numerals.exact
        return numerals.DASH if part.threshold is None else cut(part.threshold)
    return numerals.count(float(getattr(part.point.counts, {"cases": "total"}.get(column, column))))


def _verdict(test: dict[str, Any]) -> str:
    a, b, gap = test["a"], test["b"], test["auc_difference"]
    if test["p"] is None:
        return f"{a} and {b} cannot be tested against each other: {test['reason']}."
    low, high = map(numerals.index, test["interval"])
    figures = f"AUC difference {numerals.index(gap)}, from {low} to {high}; p = {test['p']:.2g}"
    if test["p"] >= 0.05:
        return f"Chance could explain the gap between {a} and {b} ({figures})."
    return f"{a} ranks the cases {'better' if gap > 0 else 'worse'} than {b} ({figures})."
