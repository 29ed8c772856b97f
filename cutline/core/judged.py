"""The rows that a limit is judged on, which can be more than the matrix holds."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cutline.core.slices import Slice, remembered, remembered_briefly
from cutline.data.predictions import Predictions
from cutline.data.rows import Rows
from cutline.metrics import Limit, mass_of


def own_rows(slice: Slice) -> Slice:
    """With the labelled cases that this model scored and another did not."""
    return _widened(slice, for_work=False) if len(slice.dataset.about.scores) > 1 else slice


def work_rows(slice: Slice) -> Slice:
    """Every case that the model scored, labelled or not. Only its counts of flags mean anything.

    Counts that were restated for another prevalence or volume stand for all the cases already.
    """
    if slice.sweep.scale != (1.0, 1.0):
        return slice
    if slice.workload is not None:
        slice = replace(slice, rows=slice.workload, workload=None)
    return _widened(slice, for_work=True)


def with_unscored(slice: Slice, limit: Limit) -> Limit:
    """A limit that counts the labelled cases with no score, told how many this slice has."""
    if limit.unscored is None:
        return limit
    scales = zip(slice.sweep.scale, slice.population.scale, strict=True)
    by_positive, by_negative = (own if own != 1 else whole for own, whole in scales)
    positives, negatives = unscored(slice)
    return replace(limit, unscored=(positives * by_positive, negatives * by_negative))


@remembered
def unscored(slice: Slice) -> tuple[float, float]:
    """The positives and the negatives to which the model gave no score."""
    rows = slice.dataset.predictions
    if not (rows and rows.incomplete):
        return 0.0, 0.0
    cases = rows.incomplete.some(slice.rows.incomplete_in(rows))
    mass = np.ones(len(cases.truth)) if (own := mass_of(cases.sums)) is None else own
    mass = mass * ((cases.truth >= 0) & ~cases.has_output(slice.model))
    return float(mass @ (cases.truth == slice.target)), float(mass @ (cases.truth != slice.target))


def _widened(slice: Slice, for_work: bool) -> Slice:
    rows, key = slice.dataset.predictions, (slice.model, for_work)
    if not (rows and rows.incomplete and (added := _added(rows, *key)).any()):
        return slice
    if key not in slice.dataset.widened:
        cases = rows.plus(rows.incomplete.some(added))
        wider = replace(rows, **cases.arrays(), incomplete=None)
        if for_work:
            wider = replace(wider, strata=None, truth=np.maximum(wider.truth, 0))
        else:
            wider = replace(wider, incomplete=rows.incomplete.some(~added))
        slice.dataset.widened[key] = slice.dataset.with_rows(wider, slice.model)
    dataset = slice.dataset.widened[key]

    def within(some: Rows) -> Rows:
        own = replace(slice, rows=some, workload=None)
        return dataset.all if some.places is None else _rows_in_wider(own, for_work)

    workload = slice.workload and within(slice.workload)
    return replace(slice, dataset=dataset, rows=within(slice.rows), workload=workload)


def _added(rows: Predictions, model: str | None, for_work: bool) -> NDArray[np.bool_]:
    assert rows.incomplete
    return rows.incomplete.has_output(model) & (for_work | (rows.incomplete.truth >= 0))


@remembered_briefly
def _rows_in_wider(slice: Slice, for_work: bool) -> Rows:
    rows = slice.dataset.countable()
    added, incomplete = _added(rows, slice.model, for_work), slice.rows.incomplete_in(rows)
    places = len(rows.truth) + (np.cumsum(added) - 1)[incomplete[added[incomplete]]]
    assert slice.rows.places is not None
    left = (np.cumsum(~added) - 1)[incomplete[~added[incomplete]]]
    is_known = slice.rows.incomplete is not None and not for_work
    return Rows(np.append(slice.rows.places, places), left if is_known else None)
