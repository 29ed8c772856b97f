"""The sweep: exact counts at every threshold, from running totals."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .calibration import calibration
from .counts import CELLS, Counts, Floats, Point, ratio
from .metric import Metric, Params
from .search import Limit, best_index
from .shortest import outer_edges, shortest_between
from .table import GOALS, goal_named
from .tally import AMOUNT, WEIGHT, Tally


class Sweep:
    """Only `roc_auc`, `average_precision`, `at` and `best` are public.

    `prevalence` reweights the classes and keeps the total; `volume` then rescales the total.
    `oriented` is the tally turned so that higher always means positive, and a score there is
    `sign` times the user's. `unknown` is a range of such scores whose cases have no labels and
    are not in the tally. A cell that would hold any of them is NaN.
    """

    def __init__(
        self,
        tally: Tally,
        lower_is_positive: bool = False,
        prevalence: float | None = None,
        volume: float | None = None,
        unknown: tuple[float, float] | None = None,
    ) -> None:
        self.tally, self.unknown = tally, unknown
        self.sign = -1.0 if lower_is_positive else 1.0
        self.oriented = (tally.mirrored() if lower_is_positive else tally).floored()
        total = tally.total if volume is None else volume
        self.scale = (1.0, 1.0) if volume is None else (total / tally.total,) * 2
        if prevalence is not None:
            self.scale = (
                prevalence * total / tally.positive.total,
                (1 - prevalence) * total / tally.negative.total,
            )

    def at(self, threshold: float) -> Point:
        """The counts when a case is flagged at or beyond the threshold."""
        if math.isnan(threshold):
            raise ValueError("The threshold must be a number, not NaN.")
        threshold = self._kept(threshold)
        c = self.counts(threshold)
        amounts = tuple(float(getattr(c.amounts, cell)) for cell in CELLS) if c.amounts else ()
        return Point(float(threshold), float(c.tp), float(c.fp), float(c.fn), float(c.tn), amounts)

    def best(
        self,
        metric: str,
        *,
        beta: float = 1.0,
        cost_fn: float | None = None,
        cost_fp: float | None = None,
    ) -> Point:
        """The best of all thresholds for a metric, such as "f1", as a number short to write."""
        goal, params = goal_named(metric), Params(beta, cost_fn, cost_fp)
        if goal.id not in GOALS:
            raise ValueError(f"“{metric}” chooses two thresholds. Use cutline.evaluate for it.")
        if (found := self.optimum(goal, params)) is None:
            reason = goal.reason(self.candidates[-1], params)
            raise ValueError(f"{goal.name} has no best threshold, because {reason}.")
        return found

    @cached_property
    def roc_auc(self) -> float | None:
        """The area under the ROC curve, or None with one class."""
        if not self.tally.has_both_classes:
            return None
        positive, negative = self.oriented.positive, self.oriented.negative
        beaten = self.oriented.outscored_by_positives()
        return min(1.0, positive.weighted_sum(beaten) / positive.total / negative.total)

    @cached_property
    def average_precision(self) -> float | None:
        """The step sum of precision over recall, or None with no positives."""
        positive = self.oriented.positive
        if not positive.total:
            return None
        corners = self.candidates[-len(positive.scores) :]
        precision = ratio(corners.tp, corners.flagged)
        precision *= positive.weight[::-1]
        return min(1.0, float(precision.sum()) / positive.total)

    @property
    def ks(self) -> float | None:
        """The most that recall exceeds the false positive rate, or None with one class."""
        if not self.tally.has_both_classes:
            return None
        c = self.candidates
        gaps = c.tp / c[0].positives
        gaps -= c.fp / c[0].negatives
        return float(gaps.max())

    @cached_property
    def calibration(self) -> dict[str, float | str]:
        return calibration(self)

    @property
    def total(self) -> float:
        return float(self.labelled_counts(0).total)

    def counts(self, thresholds: ArrayLike) -> Counts:
        return self._masked(self.labelled_counts(thresholds), self.sign * np.asarray(thresholds))

    def labelled_counts(self, thresholds: ArrayLike) -> Counts:
        """Of the tally alone, as if there were no `unknown` cases."""
        cuts = self.sign * np.asarray(thresholds, dtype=np.float64)
        return self._counts(
            np.asarray(np.searchsorted(self.oriented.positive.scores, cuts)),
            np.asarray(np.searchsorted(self.oriented.negative.scores, cuts)),
        )

    def optimum(self, metric: Metric, params: Params, limits: Sequence[Limit] = ()) -> Point | None:
        index = best_index(self.candidates, metric, params, limits)
        return None if index is None else self.candidate(index)

    @cached_property
    def candidates(self) -> Counts:
        """Every split that can be best, from fewest flagged to most.

        Flagging more negatives and no more positives helps no metric and no limit. That leaves
        each positive's score, flagging nobody, and the top score, where precision first exists.
        """
        positives, negatives = self.oriented.positive.scores, self.oriented.negative.scores
        first = np.searchsorted(negatives, self._leading_cuts)
        found = self._counts(
            np.concatenate([np.full(len(first), len(positives)), np.arange(len(positives))[::-1]]),
            np.concatenate([first, self.oriented.places[::-1]]),
        )
        if self.unknown is None:
            return found
        return self._masked(found, np.append(self._leading_cuts, positives[::-1]))

    def every_split(self) -> tuple[Floats, Counts]:
        """A threshold for each split, from flagging nobody to everybody, and the counts there."""
        positives, negatives = self.oriented.positive.scores, self.oriented.negative.scores
        both = np.concatenate([positives, negatives, [math.inf]])
        order = np.argsort(both, kind="stable")
        scores, is_positive = both[order], order < len(positives)
        firsts = np.flatnonzero(np.concatenate([[True], scores[1:] != scores[:-1]]))[::-1]
        under: NDArray[np.intp] = (np.cumsum(is_positive) - is_positive)[firsts]
        counts = self._masked(self._counts(under, firsts - under), scores[firsts])
        return self.sign * scores[firsts], counts

    def candidate(self, index: int) -> Point:
        leading = self._leading_cuts
        positives = self.oriented.positive.scores
        cut = leading[index] if index < len(leading) else positives[len(leading) - index - 1]
        return self.at(self.shortest(self.sign * float(cut)))

    def shortest(self, threshold: float) -> float:
        """The threshold with the fewest digits that makes the same split as this one."""
        low, high = outer_edges(*self.oriented.range)
        for scores in (self.oriented.positive.scores, self.oriented.negative.scores):
            place = int(np.searchsorted(scores, self.sign * threshold))
            low = max(low, float(scores[place - 1])) if place else low
            high = min(high, float(scores[place])) if place < len(scores) else high
        if self.unknown and self.unknown[1] < min(self.sign * threshold, high):
            low = max(low, self.unknown[1])
        return self._kept(self.sign * shortest_between(low, high)) + 0.0

    @property
    def nobody(self) -> Point:
        return self.at(self.shortest(self.sign * math.inf))

    @property
    def everybody(self) -> Point:
        return self.at(self.shortest(-self.sign * math.inf))

    def _kept(self, threshold: float) -> float:
        if self.tally.edges is None:
            return threshold
        return self.sign * float(self.oriented.kept(self.sign * threshold)) + 0.0

    @cached_property
    def _leading_cuts(self) -> list[float]:
        positives, top = self.oriented.positive.scores, self.oriented.range[1]
        return [math.inf] if len(positives) and positives[-1] == top else [math.inf, top]

    def _masked(self, counts: Counts, cuts: Floats) -> Counts:
        if self.unknown is None:
            return counts
        low, high = self.unknown
        flagged, rest = (np.where(each, np.nan, 1) for each in (cuts <= high, cuts > low))
        found = Counts.of(
            counts.tp * flagged, counts.fp * flagged, counts.fn * rest, counts.tn * rest
        )
        return replace(found, amounts=counts.amounts and self._masked(counts.amounts, cuts))

    def _counts(self, among_positive: NDArray[np.intp], among_negative: NDArray[np.intp]) -> Counts:
        found = self._cells(self.oriented, among_positive, among_negative)
        if not self.tally.has_amounts:
            return found
        money = self.oriented.weighing(AMOUNT)
        return replace(found, amounts=self._cells(money, among_positive, among_negative))

    def _cells(
        self, tally: Tally, among_positive: NDArray[np.intp], among_negative: NDArray[np.intp]
    ) -> Counts:
        positive, negative = tally.positive, tally.negative
        tp, fn = positive.above(among_positive), positive.below(among_positive)
        fp, tn = negative.above(among_negative), negative.below(among_negative)
        if self.scale == (1.0, 1.0):
            return Counts.of(tp, fp, fn, tn)
        by_positive, by_negative = self.scale
        return Counts.of(tp * by_positive, fp * by_negative, fn * by_positive, tn * by_negative)


def sweep(y_true: ArrayLike, y_score: ArrayLike, sample_weight: ArrayLike | None = None) -> Sweep:
    """Count every threshold at once. `y_true` holds booleans, or 1 against 0 or −1."""
    truth, scores = np.asarray(y_true), np.asarray(y_score, dtype=np.float64)
    if truth.ndim != 1 or truth.shape != scores.shape or not len(truth):
        raise ValueError(
            f"y_true and y_score must be flat, of one length and not empty, but their shapes are "
            f"{truth.shape} and {scores.shape}."
        )
    is_positive = truth if truth.dtype == np.bool_ else truth == 1
    if truth is not is_positive and not any((is_positive | (truth == n)).all() for n in (0, -1)):
        raise ValueError(
            "y_true must hold booleans, or 1 against 0 or −1. Pass `y_true == positive_class`."
        )
    if not np.isfinite(scores).all():
        raise ValueError("y_score holds a missing or infinite value. Leave those rows out.")
    sums = {} if sample_weight is None else {WEIGHT: _checked_weights(sample_weight, len(truth))}
    return Sweep(Tally.of(is_positive, scores, sums))


def _checked_weights(sample_weight: ArrayLike, length: int) -> Floats:
    weight = np.asarray(sample_weight, dtype=np.float64)
    if weight.shape != (length,) or not (weight.min() >= 0 and 0 < weight.max() < math.inf):
        raise ValueError(
            "sample_weight must hold one finite number for each row, none negative, not all zero."
        )
    return weight
