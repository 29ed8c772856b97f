"""Where a model makes more mistakes than chance explains, among all of a table's other columns."""

from dataclasses import dataclass

from cutline.core.choosing import Rule, is_flagged
from cutline.core.columns import (
    MOST_SPOTS,
    Where,
    cases_of,
    features_of,
    rows_where,
    strongest,
)
from cutline.core.measuring import Measurement
from cutline.core.slices import Slice, remembered
from cutline.metrics import looks, share_of, shares_differ

_RISK = 0.05


@dataclass(frozen=True, eq=False)
class WeakSpot:
    where: Where
    metric: str
    """Recall for misses among the positives, or specificity for false alarms among the others."""
    inside: Measurement
    elsewhere: Measurement


def find_weak_spots(
    whole: Measurement, order: str | None, threshold: float | None = None
) -> list[WeakSpot]:
    """Sought at `threshold`, or at the rule's own, and measured at the rule's."""
    searched = whole if threshold is None else whole.under(Rule(threshold))
    tried, spots = 2 * looks(features_of(whole.slice, order).found), []
    for where, metric in _search(whole.slice, searched.point.threshold, order):
        parts = [whole.slice.part(rows) for rows in rows_where(whole.slice.bare, where, order)]
        is_large = all(each.cases.sum() >= max(each.fewest, 1) for each in parts)
        if is_large and _holds(searched, parts, metric, tried):
            spots.append(WeakSpot(where, metric, *map(whole.on, parts)))
    return spots[:MOST_SPOTS]


@remembered
def _search(slice: Slice, threshold: float, order: str | None) -> list[tuple[Where, str]]:
    features, truth = features_of(slice, order), slice.is_positive
    is_wrong, cases = is_flagged(slice, Rule(threshold)) != truth, cases_of(slice)
    found = [
        (log_p, where, metric)
        for metric, among in (("recall", truth), ("specificity", ~truth))
        for log_p, where in (
            strongest(features, among, is_wrong, cases, _RISK / 2) if among.any() else ()
        )
    ]
    return [(where, metric) for _, where, metric in sorted(found)]


def _holds(whole: Measurement, parts: list[Slice], metric: str, tried: int) -> bool:
    """The search counts cases. Weights and clusters must pass at their effective sizes too."""
    method = whole.uncertainty
    inside, outside = (share_of(metric, method.seen(each, whole.point.threshold)) for each in parts)
    if not inside.value < outside.value:
        return False
    is_plain = method.draws == "cases" and not whole.tally.weighted
    return is_plain or bool(
        shares_differ(inside.value, inside.cases, outside.value, outside.cases, tried)
    )
