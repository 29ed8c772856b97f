"""A value at every stop, already worded, so that JavaScript only looks it up."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cutline.data import numerals
from cutline.metrics import CELLS, UNLABELLED, Counts, Floats, Metric, Params


@dataclass(frozen=True, eq=False)
class Column:
    """On screen, one with a `field` carries `data-field` and an unrounded `data-value`.

    A reason, where there is one, says why that stop shows a dash.
    """

    texts: NDArray[np.object_]
    values: Floats | None = None
    field: str | None = None
    reasons: NDArray[np.object_] | None = None

    @staticmethod
    def of(values: ArrayLike, show: Callable[[float], str], field: str | None = None) -> "Column":
        numbers = np.asarray(values, dtype=np.float64)
        distinct, places = np.unique(numbers, return_inverse=True)
        texts = [
            show(each) if finite else numerals.DASH
            for each, finite in zip(distinct.tolist(), np.isfinite(distinct).tolist(), strict=True)
        ]
        return Column(np.array(texts, dtype=object)[places], numbers if field else None, field)

    @staticmethod
    def words(texts: Iterable[str]) -> "Column":
        return Column(np.array(list(texts), dtype=object))


def cell_columns(
    counts: Counts, prefix: str = "", show: Callable[[float], str] = numerals.count
) -> dict[str, Column]:
    return {cell: Column.of(getattr(counts, cell), show, prefix + cell) for cell in CELLS}


def metric_column(
    metric: Metric,
    counts: Counts,
    params: Params,
    undefined_as_zero: bool = False,
    prefix: str = "",
    money: Callable[[float], str] = numerals.money,
) -> Column:
    values = metric.formula(counts, params)
    reasons = metric.reasons(counts, params)
    if undefined_as_zero:
        is_empty = np.isnan(values) & ~UNLABELLED.holds(counts)
        reasons = np.where(is_empty, "0/0 is shown as 0: " + reasons, reasons)
        values = np.where(is_empty, 0.0, values)
    column = Column.of(
        values, (numerals.BY_KIND | {"money": money})[metric.kind], prefix + metric.id
    )
    return Column(column.texts, column.values, column.field, reasons if reasons.any() else None)
