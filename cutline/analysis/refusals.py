"""Settings that are each valid, but cannot go together on this data."""

from typing import TYPE_CHECKING

from cutline.data import numerals
from cutline.data.refusal import Refusal
from cutline.settings import flag_of

if TYPE_CHECKING:
    from cutline.analysis.two_classes import Analysis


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
    if settings.max_per_day is not None and analysis.sweep.scale != (1.0, 1.0):
        raise Refusal(
            "--max-per-day counts the file's own days, so it cannot go with --prevalence or "
            "--volume. Leave out one of them.",
            "max_per_day",
        )
    if settings.confidence is not None and settings.prevalence is not None:
        for limit in analysis.limits:
            if limit.quantity not in ("recall", "specificity"):
                raise Refusal(
                    f"With --prevalence, {flag_of(limit.id)} mixes two shares and has no exact "
                    "bound, so --confidence cannot promise it. Limit recall or specificity "
                    "instead, or leave out one of the two.",
                    "confidence",
                )
    if settings.review_threshold is not None and analysis.has_scores:
        _refuse_crossed(analysis, analysis.rule.threshold, "review_threshold")
    if settings.today_review is not None and analysis.today_rule:
        _refuse_crossed(analysis, analysis.today_rule.threshold, "today_review")
    if "folds" in analysis.about.roles and analysis.goal and analysis.goal.has_band:
        raise Refusal(
            "--folds tunes one threshold, and this goal chooses two. Confirm them with --split "
            "instead, or leave out the folds.",
            "folds",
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
