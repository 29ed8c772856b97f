"""The rule that a returned list followed, and what the earlier data promised of it."""

from dataclasses import replace

import numpy as np

from cutline.core import Analysis
from cutline.core.measuring import Measurement
from cutline.core.slices import Population, Slice, remembered
from cutline.data.words import DECISIONS
from cutline.metrics import cases_behind, shares_differ, shortest_between
from cutline.reading import Table, arrays

_FLAGGED, _REVIEW, _NOT_FLAGGED, _ = (each.casefold() for each in DECISIONS)


@remembered
def listed_cuts(whole: Slice) -> tuple[float, float | None] | None:
    """The threshold and any review threshold, of a list whose decisions follow the score."""
    rows, sign = whole.dataset.predictions, -1 if whole.lower_is_positive else 1
    table = rows.columns if rows and not whole.dataset.is_counted else None
    if not (rows and whole.model in rows.scores and isinstance(table, Table)):
        return None
    names = [each for each in table.names if each.replace("cutline_", "") == "decision"]
    if not (names and "rank" in table.names):
        return None
    every, (codes, texts) = rows.with_incomplete, arrays.encode(table.text(names[-1]))
    said = np.array([each.strip().casefold() for each in texts])[codes[every.places]]
    scores = sign * every.scores[str(whole.model)]
    flagged, reviewed, rest = (
        scores[(said == each) & ~np.isnan(scores)] for each in (_FLAGGED, _REVIEW, _NOT_FLAGGED)
    )
    if not len(flagged) or flagged.min() <= np.append(reviewed, rest).max(initial=-np.inf):
        return None

    def cut(last: float) -> float:
        if len(below := scores[scores < last]):
            return sign * shortest_between(float(below.max()), last) + 0.0
        return whole.sweep.shortest(sign * last)

    return cut(float(flagged.min())), cut(float(reviewed.min())) if len(reviewed) else None


def exact_thresholds(analysis: Analysis) -> list[float]:
    return [each for each in listed_cuts(analysis.whole.unpooled) or () if each is not None]


def as_listed(analysis: Analysis) -> Analysis | None:
    """The analysis under the list's own rule, whatever the threshold is now."""
    if not (cuts := listed_cuts(analysis.whole.unpooled)):
        return None
    rule = {"threshold": cuts[0], "review_threshold": cuts[1], "model_threshold": ()}
    return Analysis(analysis.whole, analysis.given.changed(**rule))


def expected(listed: Analysis) -> Measurement | None:
    """The earlier data under the same rule, scaled to as many flags as have an outcome."""
    if not listed.dataset.tuning:
        return None
    past = listed.on(replace(listed.tuning, population=Population()))
    then, now = float(past.point.counts.flagged), float(listed.point.counts.flagged)
    if not (then > 0 and now > 0):
        return None
    return past.on(replace(past.slice, population=Population(volume=past.sweep.total * now / then)))


def beyond_chance(before: Measurement, after: Measurement, metric: str) -> bool:
    """Whether a share differs between them by more than the luck of both samples."""
    sides = []
    for each in (before, after):
        if (value := each.value(metric)) is None or not (bounds := each.interval(metric)):
            return False
        low, high, share = np.array([*bounds, value])
        sides += [share, cases_behind(share, (low, high))]
    return bool(shares_differ(sides[0], sides[1], sides[2], sides[3], 1))
