"""A table whose cells are still values. Only a renderer turns them into text."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cutline.core import Analysis
from cutline.core.measuring import Measurement
from cutline.data import numerals
from cutline.data.words import OUTCOMES, Words
from cutline.metrics import TERMS


@dataclass(frozen=True)
class Number:
    """`kind` is "count", "threshold", or a metric's kind such as "share"."""

    value: float | None
    kind: str = "count"
    bounds: Sequence[float] | None = None
    is_estimate: bool = False

    def text(self, words: Words) -> str:
        if self.value is None or math.isnan(self.value):
            return numerals.DASH
        own = {"count": words.count, "threshold": words.cut}.get(self.kind)
        shown = own(float(self.value)) if own else words.of_kind(self.kind, self.value)
        return "≈ " * self.is_estimate + shown

    def interval(self, words: Words) -> str:
        """Such as "(61% to 74%)", or nothing."""
        if self.bounds is None or math.isnan(sum(self.bounds)):
            return ""
        return f"({' to '.join(words.of_kind(self.kind, each) for each in self.bounds)})"


Cell = str | Number


@dataclass(frozen=True)
class ResultTable:
    """Every string is plain text and may hold the user's own. The first column names the row."""

    title: str
    sentence: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    key: str = ""
    """How to read the table. Unlike the sentence, it makes no sense without it."""
    is_matrix: bool = False
    words: Words = field(default_factory=Words)
    """For the currency, and the ratings that thresholds stand for."""

    @property
    def texts(self) -> list[list[str]]:
        def text(cell: Cell) -> str:
            if isinstance(cell, str):
                return cell
            return f"{cell.text(self.words)} {cell.interval(self.words)}".rstrip()

        return [[text(cell) for cell in row] for row in self.rows]


def named(metric: str) -> str:
    """Such as "Caught (recall)"."""
    return f"{TERMS[metric].plain} ({TERMS[metric].mid_sentence})"


def figure(part: Measurement, column: str, with_interval: bool = False) -> Number:
    """A column is a metric, a cell of the matrix, "cases", "flagged", "reviewed" or "threshold"."""
    has_no_rule = isinstance(part, Analysis) and part.has_no_rule
    if has_no_rule and column not in ("roc_auc", "average_precision"):
        return Number(None)
    if column in TERMS:
        bounds = part.interval(column) if with_interval else None
        return Number(part.value(column), TERMS[column].kind, bounds)
    if column == "threshold":
        return Number(part.threshold, column)
    if column == "reviewed":
        return Number(sum(part.bands["review"]) if part.review_point else None)
    return Number(float(getattr(part.point.counts, {"cases": "total"}.get(column, column))))


def measured_table(
    name: str,
    parts: Mapping[str, Measurement],
    columns: Sequence[str] | Mapping[str, str],
    words: Words,
    with_intervals: bool = False,
) -> ResultTable:
    """A row for each part, without the columns that no part has a value in.

    `columns` may give each its heading. The title and sentence are left for the caller.
    """
    header, found = [name], []
    for column in columns:
        cells = [figure(each, column, with_intervals) for each in parts.values()]
        if not cells or any(each.text(words) != numerals.DASH for each in cells):
            term = OUTCOMES.get(column) or TERMS.get(column)
            usual = term.name if term else column.capitalize()
            header.append(columns[column] if isinstance(columns, Mapping) else usual)
            found.append(cells)
    return ResultTable("", "", header, list(zip(parts, *found, strict=True)), words=words)
