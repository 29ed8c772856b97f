"""Every check that the settings ask for: of which models, in which groups, and of AUC."""

import math
from collections.abc import Callable
from dataclasses import replace
from statistics import NormalDist
from typing import TYPE_CHECKING

from cutline.core.limits import Check, check_skipped, limits_of
from cutline.core.measuring import Measurement
from cutline.core.slices import Slice
from cutline.metrics import Limit
from cutline.registry import Hook

if TYPE_CHECKING:
    from cutline.core.analysis import Analysis


MORE_CHECKS = Hook[Callable[["Analysis", "Analysis | None"], list[Check]]]("measure", "checks")
"""Given a model and any baseline, a feature may check the limits in parts of the rows."""


def checks_of(analysis: "Analysis") -> tuple[Check, ...]:
    """With a baseline the limits check every other model, and otherwise the first."""
    settings, found = analysis.given, []
    baseline = analysis.models.get(settings.baseline or "")
    models = [m for m in analysis.models.values() if m is not baseline] if baseline else [analysis]
    for model in models:
        name = model.model if len(analysis.about.scores) > 1 else None
        found += [replace(each, model=name) for each in own_checks(model, baseline)]
        for checks in MORE_CHECKS.each():
            found += [replace(each, model=name) for each in checks(model, baseline)]
    return (*found, *check_skipped(settings, analysis.about))


def own_checks(
    analysis: "Analysis", baseline: "Analysis | None" = None, part: Slice | None = None
) -> list[Check]:
    """Of one model, on the rows that its limits are judged on or on a `part` of them."""
    rows = part or analysis.judged
    old = baseline and baseline.on(replace(baseline.slice, rows=rows.rows))
    since = analysis.fall.period if analysis.fall else ""
    return [
        replace(each, since=since if each.limit.at_least else "")
        for each in _checks(
            analysis, analysis if rows is analysis.slice else analysis.on(rows), old
        )
    ]


def _checks(
    analysis: "Analysis", measured: Measurement, baseline: Measurement | None
) -> list[Check]:
    settings, method = analysis.given, analysis.uncertainty
    confidence = settings.confidence
    found = [measured.check(limit, confidence, analysis.dates) for limit in limits_of(settings)]
    if settings.min_auc is not None:
        limit = Limit("min_auc", "roc_auc", settings.min_auc, True)
        own = measured.judging(limit)
        auc = own.value("roc_auc")
        variance = (
            method.auc_variance(own.ranked.unpooled) if confidence and auc is not None else None
        )
        found.append(
            replace(_of_auc(limit, auc, variance, confidence), reason=own.reason("roc_auc"))
        )
    if settings.max_auc_drop is not None and baseline:
        old, new = baseline.value("roc_auc"), measured.value("roc_auc")
        drop, variance = None if old is None or new is None else old - new, None
        if (
            confidence
            and drop is not None
            and min(measured.tally.positive.cases, measured.tally.negative.cases) > 1
        ):
            paired = method.paired_variances([baseline.slice.unpooled, measured.slice.unpooled])
            variance = None if isinstance(paired, str) else paired[0]
        limit = Limit("max_auc_drop", "auc_drop", settings.max_auc_drop, False)
        reason = measured.reason("roc_auc")
        found.append(replace(_of_auc(limit, drop, variance, confidence), reason=reason))
    return found


def _of_auc(
    limit: Limit, value: float | None, variance: float | None, confidence: float | None
) -> Check:
    way, bound = 1 if limit.at_least else -1, None
    if confidence and value is not None and variance is not None:
        bound = value - way * NormalDist().inv_cdf(confidence) * math.sqrt(variance)
    holds, is_sure = (x is not None and way * (x - limit.wanted) >= -1e-12 for x in (value, bound))
    return Check(limit, value, holds, bound, confidence, is_sure or not confidence)
