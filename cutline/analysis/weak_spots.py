"""Where a model makes more mistakes than chance explains, among all of a table's other columns."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from cutline.analysis.choosing import Rule, is_flagged
from cutline.analysis.features import Features, Where, features_of, rows_where
from cutline.analysis.measuring import Measurement
from cutline.analysis.slices import Slice, remembered
from cutline.metrics import COUNT, Feature, Floats, looks, share_of, shares_differ, weak_spots

MOST_SPOTS = 5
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


def strongest(
    features: Features,
    among: NDArray[np.bool_],
    is_wrong: NDArray[np.bool_],
    cases: Floats,
    risk: float,
) -> list[tuple[float, Where]]:
    """Among some rows, where mistakes gather. Each comes with its log chance of being luck."""
    own = [Feature(each.codes[among], each.size, each.spans) for each in features.found]
    return [
        (spot.log_p, tuple(each for at, span in spot.parts for each in features.wheres[at][span]))
        for spot in islice(weak_spots(own, is_wrong[among], cases[among], risk), MOST_SPOTS)
    ]


def cases_of(slice: Slice) -> Floats:
    return slice.sums.get(COUNT, np.ones(len(slice.is_positive)))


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
