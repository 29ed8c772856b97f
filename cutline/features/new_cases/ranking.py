"""A rule at work on new cases: whom it flags, in what order, and what to expect of them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cutline.core import Analysis
from cutline.core.choosing import Rule
from cutline.core.limits import Check
from cutline.core.measuring import Measurement
from cutline.data.refusal import Refusal
from cutline.data.words import DECISIONS
from cutline.features.new_cases.limits import checks_on, room
from cutline.metrics import (
    ROUNDING,
    Floats,
    Limit,
    cases_behind,
    draw_sample,
    outer_edges,
    ratio,
    shares_differ,
    shortest_between,
    wilson,
)
from cutline.reading.new_cases import NewCases
from cutline.settings import Settings

_ENOUGH_LABELLED, _ENOUGH_NEW = 30, 5
_OVERSHOOT = 0.25
"""How far past 0 or 1 a linear model may score on the same scale."""
_LOOKS = 5
"""A monthly job should seldom cry wolf, so a share must differ at 1% and not at 5%."""


class Ranking:
    """New cases from the most positive score down. Rows that tie keep the file's order."""

    def __init__(self, cases: NewCases, lower_is_positive: bool) -> None:
        self.cases, self.sign = cases, -1.0 if lower_is_positive else 1.0
        keys = -self.sign * cases.scores
        self.order = np.argsort(keys, kind="stable")
        self._keys = keys[self.order][: np.count_nonzero(~np.isnan(keys))]
        counts = np.ones(len(keys)) if cases.counts is None else cases.counts[self.order]
        self._running = np.concatenate([[0.0], np.cumsum(counts)])
        self.scored = float(self._running[len(self._keys)])
        self.skipped = float(self._running[-1]) - self.scored + len(cases.damaged)

    @property
    def scores(self) -> Floats:
        """In the list's order, without the missing."""
        return -self.sign * self._keys

    @property
    def rows(self) -> int:
        """The length of the whole list."""
        return len(self.order) + len(self.cases.damaged)

    def rows_flagged(self, thresholds: ArrayLike) -> NDArray[np.intp]:
        cuts = -self.sign * np.asarray(thresholds, dtype=np.float64)
        return np.asarray(np.searchsorted(self._keys, cuts, "right"))

    def flagged(self, thresholds: ArrayLike) -> Floats:
        return np.asarray(self._running[self.rows_flagged(thresholds)])

    def ranks(self, rows: int) -> NDArray[np.int64]:
        """Of the first rows that have a score: one more than the cases ahead, as in 1, 2, 2, 4."""
        return self._running[np.searchsorted(self._keys, self._keys[:rows])].astype(np.int64) + 1

    def top(self, most: float) -> float:
        """The threshold that flags this many, or fewer where a tie would be split."""
        keys = self._keys
        fit = int(np.searchsorted(self._running, most, "right")) - 1
        rows = len(keys) if fit >= len(keys) else int(np.searchsorted(keys, keys[fit]))
        low, high = outer_edges(-float(keys[-1]), -float(keys[0]))
        low = -float(keys[rows]) if rows < len(keys) else low
        high = -float(keys[rows - 1]) if rows else high
        return self.sign * shortest_between(low, high) + 0.0


@dataclass(frozen=True, eq=False)
class Applied:
    """`past` measures the labelled data, when there is any. `top` says that the rule is a top N."""

    ranking: Ranking
    rule: Rule
    settings: Settings
    past: Measurement | None = None
    top: int | None = None
    audit: int = 0
    """How many of the cases that are not flagged are to be checked too."""

    def highest(self, most: int) -> "Applied":
        threshold, review = self.ranking.top(most), self.rule.review
        if review is not None and self.ranking.sign * (threshold - review) < 0:
            review = threshold
        return replace(self, rule=Rule(threshold, review=review), top=most)

    @property
    def flagged(self) -> float:
        return float(self.ranking.flagged(self.rule.threshold))

    @property
    def reviewed(self) -> float:
        review = self.rule.review
        return 0 if review is None else max(0, float(self.ranking.flagged(review)) - self.flagged)

    @property
    def rows_to_act_on(self) -> int:
        """How many of the list's first rows are flagged or reviewed."""
        cuts = [each for each in (self.rule.threshold, self.rule.review) if each is not None]
        return int(self.ranking.rows_flagged(cuts).max())

    def with_audit(self, size: int | None) -> "Applied":
        cases = self.ranking.cases
        if size and (cases.counts is not None or "sample_weight" in cases.table.names):
            raise Refusal(
                f"An audit draws single cases, but the rows of {cases.table.name} stand for "
                "several, by a count or a sample_weight. Give a file with one row for each case."
            )
        return replace(self, audit=size or 0)

    @property
    def audited(self) -> int:
        return min(self.audit, len(self.ranking.scores) - self.rows_to_act_on)

    @cached_property
    def sample_weights(self) -> Floats:
        """In the list's order. A case that is not flagged weighs 0, unless it is audited."""
        ranking, first = self.ranking, self.rows_to_act_on
        weights = np.ones(len(ranking.order))
        weights[first : len(ranking.scores)] = 0
        if self.audited:
            places, own = draw_sample(ranking.sign * ranking.scores[first:], self.audit, np.inf)
            weights[first + places] = own
        return weights

    def decisions(self) -> NDArray[np.int8]:
        """Each row's place in `DECISIONS`, in the list's order. Damaged rows are not among them."""
        ranking, rule = self.ranking, self.rule
        ends = [int(ranking.rows_flagged(rule.threshold)), self.rows_to_act_on, len(ranking.scores)]
        sizes = np.diff([0, *ends, len(ranking.order)])
        return np.repeat(np.arange(len(DECISIONS), dtype=np.int8), sizes)

    def expected(self, thresholds: ArrayLike) -> tuple[Floats, Floats, Floats]:
        """How many flags should be right, with a 95% range. NaN where the past cannot tell.

        The range allows for chance twice: in the labelled precision, and among the new flags.
        """
        flagged = self.ranking.flagged(thresholds)
        unknown = np.full(flagged.shape, np.nan)
        if self.past is None:
            return unknown, unknown, unknown
        counts = self.past.sweep.counts(thresholds)
        precision = ratio(counts.tp, counts.flagged)
        bounds = self.past.intervals_at(thresholds).get("precision", (unknown, unknown))
        behind = cases_behind(precision, bounds)
        low, high = wilson(precision, ratio(behind * flagged, behind + flagged))
        return np.round(precision * flagged), np.floor(low * flagged), np.ceil(high * flagged)

    def shares(self, thresholds: ArrayLike) -> tuple[Floats, Floats, NDArray[np.bool_]]:
        """The share flagged in the past and now, and whether chance cannot explain the gap."""
        assert self.past is not None
        counts, tally = self.past.sweep.counts(thresholds), self.past.tally
        old = np.minimum(ratio(counts.flagged, counts.flagged + counts.fn + counts.tn), 1)
        cases = np.full(old.shape, tally.positive.cases + tally.negative.cases)
        if bounds := self.past.intervals_at(thresholds).get("flagged_share"):
            cases = np.fmin(cases, cases_behind(old, bounds))
        scored = np.full(old.shape, self.ranking.scored)
        new = ratio(self.ranking.flagged(thresholds), scored)
        return old, new, shares_differ(old, cases, new, scored, _LOOKS)

    @cached_property
    def strays(self) -> int:
        """How many new scores are outside 0 to 1, when no labelled one is."""
        if self.past is None or self.ranking.cases.recipe.ratings:
            return 0
        outside = np.abs(self.ranking.scores - 0.5) > 0.5 + ROUNDING
        return int(outside.sum()) if self.past.tally.in_unit_range else 0

    @cached_property
    def is_on_another_scale(self) -> bool:
        """A few stray scores are no scale, and nor is a file of only the likeliest cases."""
        if self.past is None or self.ranking.cases.recipe.ratings:
            return False
        new, tally = self.ranking.scores, self.past.tally
        if tally.in_unit_range:
            far = new[np.abs(new - 0.5) > 0.5 + _OVERSHOOT]
            # One value that repeats may be a code, such as −999.
            is_spread = len(far) > 0.01 * len(new) and len(np.unique(far)) > 2
            return is_spread or 2 * len(far) > len(new)
        if len(new) < _ENOUGH_NEW or tally.positive.cases + tally.negative.cases < _ENOUGH_LABELLED:
            return False
        old = tally.distinct_scores()
        low, high = sorted((float(new[0]), float(new[-1])))
        if not old[0] <= new[len(new) // 2] <= old[-1]:
            return True
        if low >= 0 and high <= 1:
            return bool(np.mean((old >= 0) & (old <= 1)) < 0.5)
        is_shrunk = 5 * np.abs(new).max() < np.abs(old).max()
        return bool(is_shrunk and len(new) >= _ENOUGH_LABELLED and high < old[len(old) // 2])

    def room(self, limit: Limit) -> int:
        return room(limit, self.ranking.scored)

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        """The limits that need no labels."""
        return checks_on(self)


def model_to_apply(analysis: Analysis) -> Analysis:
    """The first model that the limits check, which a baseline is not."""
    if analysis.model != analysis.settings.baseline:
        return analysis
    return next(iter(analysis.other_models.values()), analysis)


def applied_as(analysis: Analysis, ranking: Ranking) -> Applied:
    rule = replace(analysis.rule, threshold=analysis.point.threshold)
    return Applied(ranking, rule, analysis.settings, analysis.outlook)
