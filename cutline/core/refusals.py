"""What the plan allows, but the values in this data cannot serve."""

import math
from typing import TYPE_CHECKING

import numpy as np

from cutline.core.judged import unscored
from cutline.core.limits import limits_of
from cutline.data import numerals
from cutline.data.phrases import quoted
from cutline.data.refusal import Refusal
from cutline.metrics import METRICS
from cutline.reading.recipe import recipe_in
from cutline.settings import OPTIONS, flag_of

if TYPE_CHECKING:
    from cutline.core.analysis import Analysis

_NEED_EVERY_SCORE = ("prevalence", "volume", "weak_spots", "baseline", "folds")


def refuse_what_cannot_apply(analysis: "Analysis") -> None:
    settings = analysis.settings
    for part in analysis.split.parts.values() if analysis.split else [analysis.whole]:
        if not part.tally.total:
            raise Refusal("Every row has a weight or count of zero. Choose another column.")
        if settings.prevalence is not None and not part.tally.has_both_classes:
            raise Refusal(
                "Another prevalence needs cases of both classes, and the data"
                f"{', or a part of its split,' * bool(analysis.split)} has only one. "
                "Leave the prevalence out.",
                "prevalence",
            )
    _refuse_without_labels(analysis)
    _refuse_uncounted_cases(analysis)
    _refuse_past_infinity(analysis)
    if settings.review_threshold is not None and analysis.has_scores:
        _refuse_crossed(analysis, analysis.rule.threshold, "review_threshold")
    if settings.today_review is not None and analysis.today_rule:
        _refuse_crossed(analysis, analysis.today_rule.threshold, "today_review")


def _refuse_without_labels(analysis: "Analysis") -> None:
    if not (analysis.slice.unknown or analysis.tuning.unknown):
        return
    names = [each for each in analysis.settings.chosen() if each in _NEED_EVERY_SCORE]
    if (goal := analysis.goal) and analysis.settings.best:
        is_unknown = np.isnan(goal.metric.formula(analysis.tuning.sweep.candidates, goal.params))
        names += ["best"] * bool(goal.has_band or is_unknown.all())
    of_label = f" for {quoted(analysis.about.positive)}" * bool(analysis.about.labels)
    for name in names:
        raise Refusal(
            f"{OPTIONS[name].label} ({flag_of(name)}) needs labels from every range of scores, and "
            f"here one range has none{of_label}. Label a random sample of the cases in it, or "
            "leave that out.",
            name,
        )


def _refuse_uncounted_cases(analysis: "Analysis") -> None:
    """A limit must count the cases that lack a label or a score, or be told not to."""
    limits, about = limits_of(analysis.settings), analysis.about
    counts, slices = about.row_counts, (analysis.slice, analysis.tuning)
    if analysis.dataset.predictions is None:
        for limit in limits:
            if counts.no_score or (counts.no_label and not limit.at_least):
                raise Refusal(
                    f"{flag_of(limit.id)} must count the rows that lack a score or a label, and "
                    "with several models only the counts of the others were loaded. Choose one.",
                    "score",
                    about.scores,
                )
    counting = [each for each in limits if each.unscored]
    if counting and analysis.settings.unscored is None:
        for slice in (each for each in slices if each.dataset.about.unscored_doubt):
            if cases := sum(unscored(slice)):
                raise Refusal(
                    f"There is no prediction for {numerals.count(cases)} of the labelled cases. "
                    f"{slice.dataset.about.unscored_doubt} Say whether a limit on "
                    f"{METRICS[counting[0].quantity].mid_sentence} counts them as missed, or "
                    "ignores them.",
                    "unscored",
                    ("missed", "ignore"),
                )


def _refuse_past_infinity(analysis: "Analysis") -> None:
    """A finite number stands in for an infinite score, and a threshold must not pass it."""
    recipe = recipe_in(analysis.about, analysis.model)
    for end in recipe.infinite_at if recipe else ():
        sign = 1 if end >= analysis.whole.tally.range[1] else -1
        for setting in ("threshold", "review_threshold", "today"):
            given = getattr(analysis.settings, setting)
            if given is not None and sign * (given - end) > 0 and given not in analysis.plain_stops:
                raise Refusal(
                    f"The scores of {sign * math.inf} are shown as {numerals.exact(end)}, and "
                    f"{numerals.exact(given)} lies past that. To part them from all the others, "
                    "give a number between it and the nearest other score.",
                    setting,
                )


def _refuse_crossed(analysis: "Analysis", threshold: float, setting: str) -> None:
    review, is_lower = getattr(analysis.settings, setting), analysis.slice.lower_is_positive
    if review < threshold if is_lower else review > threshold:
        raise Refusal(
            f"The review threshold, {numerals.exact(review)}, must be at or "
            f"{'above' if is_lower else 'below'} the threshold for flagging, "
            f"{numerals.exact(threshold)}. Swap them, or move one.",
            setting,
        )
