"""Limits that hold on new cases, with a stated confidence."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cutline.core.slices import Slice, remembered
from cutline.core.uncertainty import Uncertainty
from cutline.metrics import (
    METRICS,
    Floats,
    Limit,
    cases_to_show,
    lower_bound,
    ratio,
    share_of,
    shows_at_least,
)

USUAL_CONFIDENCE = 0.95
_NOT_MONOTONE = ("precision", "npv")
_STARTS = 4
_GRID_STEP = 1.005


@dataclass(frozen=True, eq=False)
class Evidence:
    """For a limit: the share of cases that went well, how many cases say so, and the share wanted.

    With weights or clusters, `cases` is the effective number (Korn and Graubard, 1998).
    """

    share: Floats
    cases: Floats
    wanted: float

    def shows(self, risk: float) -> NDArray[np.bool_]:
        share, cases = np.atleast_1d(np.nan_to_num(self.share), np.nan_to_num(self.cases))
        return shows_at_least(share * cases, cases, self.wanted, risk)

    def lowest(self, confidence: float) -> float | None:
        hits = float(self.share * self.cases)
        return lower_bound(hits, float(self.cases), confidence) if math.isfinite(hits) else None

    def cases_needed(self, confidence: float) -> int | None:
        """In all, if further cases go as these did. None when these fall short of the limit."""
        return cases_to_show(float(self.share), self.wanted, confidence)


def evidence(
    slice: Slice, method: Uncertainty, limit: Limit, at: ArrayLike, reviewed: float = 0
) -> Evidence:
    """At some thresholds. A limit on reviews takes the number `reviewed` instead."""
    if limit.at_least:
        found = share_of(limit.quantity, method.seen(slice, at))
        if not any(limit.unscored or ()):
            return Evidence(found.value, found.cases, limit.wanted)
        counts, parts = slice.sweep.labelled_counts(at), METRICS[limit.quantity].parts
        assert parts
        growth = ratio(parts(limit.with_unscored(counts))[1], parts(counts)[1])
        return Evidence(limit.value(counts), found.cases * growth, limit.wanted)
    total = slice.sweep.total
    wanted = 1 - limit.wanted / (1 if limit.quantity.endswith("share") else total)
    if limit.judges == "band":
        # With nobody flagged the effective size is at its most cautious.
        cases = share_of("flagged_share", method.seen(slice, slice.sweep.sign * np.inf)).cases
        return Evidence(np.asarray(1 - reviewed / total), cases, wanted)
    found = share_of("flagged_share", method.seen(slice, at))
    return Evidence(1 - found.value, found.cases, wanted)


def in_units(slice: Slice, limit: Limit, share: float) -> float:
    """An `Evidence` share, as the limit states its own value."""
    total = 1 if limit.quantity.endswith("share") else slice.sweep.total
    return share if limit.at_least else (1 - share) * total


@remembered
def tightened(slice: Slice, method: Uncertainty, limit: Limit, confidence: float) -> Limit:
    """A limit on these rows that only thresholds which can be trusted on new ones will meet."""
    sweep, risk = slice.sweep, 1 - confidence
    if limit.quantity == "per_day":
        return limit
    if limit.judges == "band":
        return _fewer_reviews(slice, method, limit, risk)
    thresholds = sweep.sign * np.append(sweep.oriented.distinct_scores(), np.inf)
    # From the safe end: everybody flagged for recall, and the fewest cases behind NPV.
    ordered = thresholds if limit.quantity in ("recall", "npv") else thresholds[::-1]
    search = _in_sequence if limit.quantity in _NOT_MONOTONE else _until_it_fails
    return search(slice, method, limit, ordered, risk)


def times_as_many(
    slice: Slice, method: Uncertainty, limits: tuple[Limit, ...], confidence: float, at: Floats
) -> int | None:
    """About how many times this data would make one of some thresholds sure of every limit."""
    if any(each.judges == "band" or each.quantity == "per_day" for each in limits):
        return None
    found = {each: evidence(slice, method, each, at) for each in limits}
    for times in (2, 3, 5, 10, 20, 50, 100, 1000):
        shown = [
            replace(own, cases=own.cases * times).shows(
                (1 - confidence) / (_STARTS if limit.quantity in _NOT_MONOTONE else 1)
            )
            for limit, own in found.items()
        ]
        if np.all(shown, axis=0).any():
            return times
    return None


def _until_it_fails(
    slice: Slice, method: Uncertainty, limit: Limit, thresholds: Floats, risk: float
) -> Limit:
    """The true value only worsens along the thresholds, so trying them all costs nothing."""

    def fails(threshold: float) -> bool:
        return not evidence(slice, method, limit, threshold).shows(risk)[0]

    if not (safe := bisect_left(thresholds, True, key=fails)):
        return replace(limit, spans=())
    return replace(
        limit, wanted=float(limit.value(slice.sweep.labelled_counts(thresholds[safe - 1])))
    )


def _fewer_reviews(slice: Slice, method: Uncertainty, limit: Limit, risk: float) -> Limit:
    total, first = slice.sweep.total, evidence(slice, method, limit, 0)
    cases = math.ceil(first.cases)

    def fails(reviewed: int) -> bool:
        return not replace(first, share=np.asarray(1 - reviewed / cases)).shows(risk)[0]

    most = bisect_left(range(cases + 1), True, key=fails) - 1
    return replace(limit, quantity="reviewed", wanted=most * total / cases)


def _in_sequence(
    slice: Slice, method: Uncertainty, limit: Limit, thresholds: Floats, risk: float
) -> Limit:
    """Precision and NPV rise and fall, so some threshold could pass by luck.

    From each of a few starts, thresholds are tested in order until one fails, and the starts
    share the risk (Angelopoulos and others, "Learn then Test", 2021).
    """
    steps = math.ceil(math.log(len(thresholds)) / math.log(_GRID_STEP))
    places = np.unique(np.geomspace(1, len(thresholds) - 1, steps + 1).round().astype(np.intp))
    found, counts = (
        evidence(slice, method, limit, thresholds[places]),
        slice.sweep.labelled_counts(thresholds[places]),
    )
    passes = np.append(found.shows(risk / _STARTS), False)
    # The starts lie between a few times the least that could pass and well under the most.
    least = cases_to_show(1, limit.wanted, 1 - risk / _STARTS) or 1
    sizes = np.maximum.accumulate(np.nan_to_num(found.cases))
    top = max(0.4 * sizes[-1] * min(1, found.share[-1] / max(limit.wanted, 1e-9)), 1.5 * least)
    starts = np.searchsorted(sizes, np.geomspace(min(2 * least, top), top, _STARTS))
    spans = set()
    for start in starts[passes[starts]].tolist():
        ends = counts.flagged[[start, start + int(np.argmin(passes[start:])) - 1]]
        spans.add((float(ends.min()), float(ends.max())))
    return replace(limit, spans=tuple(sorted(spans)))
