"""A metric on screen: its value, its question, and its formula in today's numbers."""

from dataclasses import dataclass
from functools import cached_property
from string import Formatter

import numpy as np

from cutline.board.columns import Column, metric_column
from cutline.board.views import Child, View, el
from cutline.data import numerals
from cutline.data.words import Words, sentence_case
from cutline.metrics import CELLS, METRICS, Counts, Params


@dataclass(frozen=True, eq=False)
class Tiles:
    """Makes tiles for the counts at every stop."""

    counts: Counts
    params: Params
    words: Words
    undefined_as_zero: bool = False

    def column(self, metric_id: str) -> Column:
        return metric_column(
            METRICS[metric_id],
            self.counts,
            self.params,
            self.undefined_as_zero,
            money=self.words.money,
        )

    def formula(self, metric_id: str) -> list[Child]:
        """Such as 634 / (634 + 353), each count in its cell's colour."""
        parts: list[Child] = []
        for literal, name, _, _ in Formatter().parse(
            METRICS[metric_id].written_for(self.counts, self.params)
        ):
            parts.append(literal)
            if name in CELLS:
                parts.append(el("span.cl-count", self._cells[name], attrs={"data-of": name}))
            elif name:
                parts.append(numerals.exact(getattr(self.params, name)))
        return parts

    def tile(self, metric_id: str, beside: Child = None) -> View:
        """`beside` goes under the value."""
        metric, column = METRICS[metric_id], self.column(metric_id)
        reason = None
        if column.reasons is not None:
            said = {each: sentence_case(self.words.adapt(each)) for each in set(column.reasons)}
            why = (f"{said[each]}." for each in column.reasons)
            reason = el("p.cl-reason", Column.words(why), when=np.not_equal(column.reasons, ""))
        meter = None
        if column.values is not None and metric.kind in ("share", "index"):
            meter = el("div.cl-meter", variables={"value": column.values.clip(0, 1).round(3)})
        return el(
            "div.cl-tile",
            meter,
            el("p.cl-tile-name", el("b", metric.plain), f" ({metric.mid_sentence})"),
            el("p.cl-tile-value", column),
            el(
                "div.cl-tile-lines",
                reason,
                el("p.cl-question", self.words.adapt(metric.question)),
                el("p.cl-formula", self.formula(metric_id)),
            ),
            el("div.cl-tile-beside", beside) if beside else None,
            attrs={"data-metric": metric_id},
            lights=metric.cells,
        )

    @cached_property
    def _cells(self) -> dict[str, Column]:
        return {cell: Column.of(getattr(self.counts, cell), self.words.count) for cell in CELLS}
