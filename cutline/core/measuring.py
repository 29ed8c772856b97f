"""Measuring a rule on a slice. Each result is computed when first asked for."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from cutline.core.calendar import DateColumn
from cutline.core.choosing import Rule
from cutline.core.confidence import Evidence, evidence, in_units
from cutline.core.judged import own_rows, with_unscored, work_rows
from cutline.core.limits import Check
from cutline.core.slices import Slice, remembered
from cutline.core.tuning import flattery_of, widened
from cutline.core.uncertainty import Uncertainty
from cutline.core.workload import check_daily
from cutline.data import numerals
from cutline.metrics import (
    MATRIX_RESAMPLES,
    METRICS,
    PAIR_GOALS,
    SCORE_METRICS,
    TERMS,
    UNLABELLED,
    Bounds,
    Counts,
    Floats,
    Limit,
    Metric,
    Params,
    Point,
    Sweep,
    Tally,
    Z,
    closed_form,
    merit,
    middle_95,
)

NO_SCORES = "the file holds predicted labels and no scores"
ONE_CLASS = "the data has only one class"
_WITH_INTERVALS = [id for id in TERMS if id in METRICS or id == "roc_auc"]


@dataclass(frozen=True)
class Intervals:
    """95% intervals. A metric with no value is in neither mapping."""

    bounds: dict[str, tuple[float, float]]
    withheld: dict[str, str]
    """Why a metric that has a value has no interval."""


class Measurement:
    def __init__(self, slice: Slice, rule: Rule, params: Params, uncertainty: Uncertainty) -> None:
        self.slice, self.rule, self.params, self.uncertainty = slice, rule, params, uncertainty

    @property
    def tally(self) -> Tally:
        return self.slice.tally

    @property
    def sweep(self) -> Sweep:
        return self.slice.sweep

    @property
    def has_scores(self) -> bool:
        return self.slice.model is not None

    @cached_property
    def point(self) -> Point:
        return self.sweep.at(self.rule.threshold)

    @property
    def threshold(self) -> float | None:
        return self.point.threshold if self.has_scores else None

    @property
    def ranked(self) -> Slice:
        """Whose scores give AUC. One of many classes is counted as predicted, but has its own."""
        has_own = (rows := self.slice.dataset.predictions) and rows.class_scores is not None
        return replace(self.slice, model="class scores") if has_own else self.slice

    @cached_property
    def review_point(self) -> Point | None:
        """With a review band, the counts if everything reviewed were flagged too."""
        return None if self.rule.review is None else self.sweep.at(self.rule.review)

    @property
    def ended(self) -> Counts:
        """The counts once every review has ended right. Money is worked out from these."""
        counts = self.point.counts
        return counts.after_review(self.review_point.counts) if self.review_point else counts

    @property
    def bands(self) -> dict[str, tuple[float, float]]:
        """The positives and the negatives that are cleared, reviewed and flagged."""
        flag, wider = self.point, self.review_point or self.point
        review = (wider.tp - flag.tp, wider.fp - flag.fp)
        return {"clear": (wider.fn, wider.tn), "review": review, "flag": (flag.tp, flag.fp)}

    def reviewed(self, thresholds: ArrayLike) -> Floats:
        """How many the band holds as the flag threshold moves, and the review threshold stays."""
        assert self.review_point
        widest = self.review_point.counts.flagged
        return np.maximum(widest - self.sweep.counts(thresholds).flagged, 0)

    def on(self, slice: Slice) -> "Measurement":
        """The same rule on other rows."""
        rule = replace(self.rule, threshold=self.point.threshold)
        return Measurement(slice, rule, self.params, self.uncertainty)

    def under(self, rule: Rule) -> "Measurement":
        """Another rule on the same rows."""
        return Measurement(self.slice, rule, self.params, self.uncertainty)

    def figure(self, id: str) -> float | str:
        """Any metric's value, or the reason why it has none."""
        if metric := METRICS.get(id):
            counts = self.ended if metric.kind == "money" else self.point.counts
            value = metric.value(counts, self.params)
            return metric.reason(counts, self.params) if value is None else value
        if not SCORE_METRICS[id].follows_threshold:
            return score_figure(self.ranked, id)
        if self.ranked.model != self.slice.model:
            return "no one threshold decides what is flagged"
        return _score_figure(self.slice, id, self.point.threshold)

    def value(self, id: str) -> float | None:
        return None if isinstance(figure := self.figure(id), str) else figure

    def reason(self, id: str) -> str:
        """Why `value` is None; an empty string when it is not."""
        return figure if isinstance(figure := self.figure(id), str) else ""

    @property
    def money_metric(self) -> Metric | None:
        """Profit if a catch has a value, or else cost if the mistakes have prices."""
        priced = (METRICS[id] for id in ("profit", "cost"))
        return next((m for m in priced if not m.lacks(self.point.counts, self.params)), None)

    def gain_over(self, other: "Measurement", metric: Metric) -> tuple[float, float] | None:
        """The 95% interval of how much better this rule does than another on the same rows."""
        if self.uncertainty.obstacle(self.slice):
            return None
        points = [p for each in (self, other) for p in (each.point, each.review_point) if p]
        at = sorted({each.threshold for each in points}, reverse=self.sweep.sign > 0)
        drawn = self.uncertainty.resample(self.slice, at, MATRIX_RESAMPLES, padded=False)

        def merits(of: Measurement) -> Floats:
            counts = drawn[:, at.index(of.point.threshold)]
            if of.review_point:
                counts = counts.after_review(drawn[:, at.index(of.review_point.threshold)])
            return merit(counts, metric, self.params)

        if (ends := middle_95(merits(self) - merits(other))) is None:
            return None
        return ends[0] - abs(float(self._flattery(metric, self.point.threshold))), ends[1]

    def judged_point(self, limit: Limit) -> Point:
        return (limit.judges == "review" and self.review_point) or self.point

    def evidence(self, limit: Limit) -> Evidence:
        reviewed = float(PAIR_GOALS["review"].formula(self.ended, self.params))
        threshold = self.judged_point(limit).threshold
        return evidence(self.slice, self.uncertainty, limit, threshold, reviewed)

    def judging(self, limit: Limit) -> "Measurement":
        """The same rule on the rows that a limit counts."""
        rows = (own_rows if limit.at_least else work_rows)(self.slice)
        return self if rows is self.slice else self.on(rows)

    def check(
        self, limit: Limit, confidence: float | None = None, dates: DateColumn | None = None
    ) -> Check:
        judged, limit = self.judging(limit), with_unscored(self.slice, limit)
        added = judged.sweep.total - self.sweep.total + sum(limit.unscored or ())
        if limit.quantity != "per_day":
            return replace(judged._check_counts(limit, confidence), added=added)
        cut, review = (
            self.sweep.sign * (p or self.point).threshold for p in (None, self.review_point)
        )
        cuts = (cut, review) if self.review_point else (math.inf, cut)
        return replace(check_daily(self.slice, dates, limit, cuts, confidence), added=added)

    def _check_counts(self, limit: Limit, confidence: float | None) -> Check:
        counts = self.ended if limit.judges == "band" else self.judged_point(limit).counts
        if not math.isfinite(value := float(limit.value(counts))):
            metric = METRICS.get(limit.quantity)
            reason = metric.reason(counts, self.params) if metric else UNLABELLED.reason
            return Check(limit, None, False, confidence=confidence, reason=reason)
        check = Check(limit, value, bool(limit.met(counts)))
        if confidence is None:
            return check
        found = self.evidence(limit)
        lowest, is_sure = found.lowest(confidence), bool(found.shows(1 - confidence)[0])
        bound = None if lowest is None else in_units(self.slice, limit, lowest)
        return replace(check, is_sure=is_sure, bound=bound, confidence=confidence)

    @property
    def tuned_rule(self) -> Rule | None:
        """The rule that was tuned on these rows, which it therefore flatters."""
        return self.rule if self.rule.tuned_on is self.slice else None

    def _flattery(self, metric: Metric, thresholds: ArrayLike) -> Floats:
        """How far tuning has raised a metric at each threshold: 0 but where it was tuned."""
        rule, sweep, found = self.tuned_rule, self.sweep, np.zeros(np.shape(thresholds))
        if not (rule and rule.tuned_on):
            return found
        scale = sweep.total / rule.tuned_on.sweep.total if metric.kind == "money" else 1
        flagged = sweep.counts(thresholds).flagged
        for at, each in flattery_of(rule, self.uncertainty).items():
            is_tuned = flagged == sweep.counts(at).flagged
            found = np.where(is_tuned, scale * each.get(metric.id, 0), found)
        return found

    def _allowing_for_tuning(self, id: str, bounds: Bounds, thresholds: ArrayLike) -> Bounds:
        return widened(METRICS[id], bounds, self._flattery(METRICS[id], thresholds))

    def _resampled(self, id: str, resamples: Counts) -> tuple[float, float] | None:
        if (ends := middle_95(METRICS[id].formula(resamples, self.params))) is None:
            return None
        bounds = np.asarray(ends[0]), np.asarray(ends[1])
        low, high = self._allowing_for_tuning(id, bounds, self.point.threshold)
        return float(low), float(high)

    def intervals_at(self, thresholds: ArrayLike) -> dict[str, Bounds]:
        """The closed-form intervals, as low and high arrays; NaN where a metric has no value."""
        if self.uncertainty.obstacle(self.slice):
            return {}
        counts, found = self.sweep.counts(thresholds), {}
        for id, (low, high) in closed_form(self.uncertainty.seen(self.slice, thresholds)).items():
            value = METRICS[id].formula(counts, self.params)
            value = np.where(np.isfinite(value) & np.isfinite(low + high), value, np.nan)
            # Rounding must not leave a value of 0 or 1 just outside its own interval.
            bounds = np.minimum(low, value), np.maximum(high, value)
            found[id] = self._allowing_for_tuning(id, bounds, thresholds)
        return found

    def interval(self, id: str) -> tuple[float, float] | None:
        """One metric's. A plain share's takes no resampling, so a table of many parts is quick."""
        if id in METRICS and METRICS[id].parts:
            bounds = self.intervals_at(self.point.threshold).get(id)
            return bounds and (float(bounds[0]), float(bounds[1]))
        return self.intervals.bounds.get(id)

    @cached_property
    def intervals(self) -> Intervals:
        values = {id: value for id in _WITH_INTERVALS if (value := self.value(id)) is not None}
        if obstacle := self.uncertainty.obstacle(self.slice):
            return Intervals({}, dict.fromkeys(values, obstacle))
        at = [each.threshold for each in (self.point, self.review_point) if each]
        formulas = self.intervals_at(at[:1])
        drawn = self.uncertainty.resample(self.slice, at, MATRIX_RESAMPLES, padded=True)
        resamples = drawn[:, 0]
        ended = resamples.after_review(drawn[:, 1]) if self.review_point else resamples
        result = Intervals({}, {})
        for id, value in values.items():
            found: tuple[float, float] | str | None
            if id == "roc_auc":
                found = _auc_interval(self.ranked.unpooled, self.uncertainty, value)
            elif id in formulas:
                found = float(formulas[id][0][0]), float(formulas[id][1][0])
            elif id == "prevalence":
                found = "it was set by you"
            elif METRICS[id].kind == "money":
                found = self._resampled(id, ended)
            elif not self.tally.has_both_classes:
                found = ONE_CLASS
            else:
                found = self._resampled(id, resamples)
            if isinstance(found, tuple) and math.isfinite(sum(found)):
                result.bounds[id] = min(found[0], value), max(found[1], value)
            else:
                extreme = "the counts are too extreme"
                result.withheld[id] = found if isinstance(found, str) else extreme
        return result


def why_not_probabilities(slice: Slice) -> str | None:
    if slice.model is None:
        return NO_SCORES
    if slice.unknown:
        return UNLABELLED.reason
    if slice.dataset.about.has_ranks:
        return "the scores are ratings, so they are not probabilities"
    if slice.model in slice.dataset.about.logit_scores:
        return "the scores are logits, so they are not probabilities"
    if not (tally := slice.unpooled.tally).in_unit_range:
        low, high = map(numerals.exact, tally.range)
        return f"the scores run from {low} to {high}, so they are not probabilities"
    if slice.lower_is_positive:
        return "lower scores mean positive, so they are not probabilities of the positive class"
    return None


def score_figure(slice: Slice, id: str) -> float | str:
    """A metric that needs no threshold, or the reason why it has no value."""
    return _score_figures(slice.unpooled, SCORE_METRICS[id].needs_probabilities)[id]


@remembered
def _score_figures(slice: Slice, of_probabilities: bool) -> dict[str, float | str]:
    """All of one kind together, since they share their passes over the scores."""
    return {
        id: _score_figure(slice, id, math.nan)
        for id, each in SCORE_METRICS.items()
        if each.needs_probabilities == of_probabilities and not each.follows_threshold
    }


def _score_figure(slice: Slice, id: str, threshold: float) -> float | str:
    metric = SCORE_METRICS[id]
    if slice.unknown:
        return UNLABELLED.reason
    needs_more = metric.needs_probabilities or slice.model is None
    if needs_more and (reason := why_not_probabilities(slice)):
        return reason
    figure = metric.formula(slice.sweep, threshold)
    return ONE_CLASS if figure is None else figure


@remembered
def _auc_interval(slice: Slice, method: Uncertainty, auc: float) -> tuple[float, float] | str:
    if (variance := method.auc_variance(slice)) is None:
        return f"it needs at least two {method.draws} of each class"
    if variance == 0:
        cause = "every score is the same" if 0.25 < auc < 0.75 else "the classes do not overlap"
        return f"{cause}, so the interval would have no width and claim a false certainty"
    reach = Z * math.sqrt(variance)
    return max(auc - reach, 0.0), min(auc + reach, 1.0)
