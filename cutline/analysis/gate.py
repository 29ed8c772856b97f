"""Every check that the settings ask for: of which models, in which groups, and of AUC."""

import math
from dataclasses import replace
from statistics import NormalDist
from typing import TYPE_CHECKING

from cutline.analysis.dividing import group_slices
from cutline.analysis.limits import Check, check_skipped, limits_of
from cutline.analysis.measuring import Measurement
from cutline.metrics import Limit

if TYPE_CHECKING:
    from cutline.analysis.two_classes import Analysis


def checks_of(analysis: "Analysis") -> tuple[Check, ...]:
    """With a baseline the limits check every other model, and otherwise the first."""
    settings, found = analysis.given, []
    baseline = analysis.models.get(settings.baseline or "")
    models = [m for m in analysis.models.values() if m is not baseline] if baseline else [analysis]
    for model in models:
        name = model.model if len(analysis.about.scores) > 1 else None
        found += [replace(each, model=name) for each in _checks(model, model, baseline)]
        if settings.each_group and settings.group:
            for group, part in group_slices(model.slice, settings).items():
                old = baseline and baseline.on(replace(baseline.slice, rows=part.rows))
                own = _checks(model, model.on(part), old)
                found += [replace(each, model=name, group=group) for each in own]
    return (*found, *check_skipped(settings, analysis.about))


def _checks(
    analysis: "Analysis", measured: Measurement, baseline: Measurement | None
) -> list[Check]:
    settings, method = analysis.given, analysis.uncertainty
    confidence = settings.confidence
    found = [measured.check(limit, confidence, analysis.dates) for limit in limits_of(settings)]
    if settings.min_auc is not None:
        variance = method.auc_variance(measured.slice) if confidence else None
        limit = Limit("min_auc", "roc_auc", settings.min_auc, True)
        found.append(_of_auc(limit, measured.value("roc_auc"), variance, confidence))
    if settings.max_auc_drop is not None and baseline:
        old, new = baseline.value("roc_auc"), measured.value("roc_auc")
        drop, variance = None if old is None or new is None else old - new, None
        if (
            confidence
            and drop is not None
            and min(measured.tally.positive.cases, measured.tally.negative.cases) > 1
        ):
            paired = method.paired_variances([baseline.slice, measured.slice])
            variance = None if isinstance(paired, str) else paired[0]
        limit = Limit("max_auc_drop", "auc_drop", settings.max_auc_drop, False)
        found.append(_of_auc(limit, drop, variance, confidence))
    return found


def _of_auc(
    limit: Limit, value: float | None, variance: float | None, confidence: float | None
) -> Check:
    way, bound = 1 if limit.at_least else -1, None
    if confidence and value is not None and variance is not None:
        bound = value - way * NormalDist().inv_cdf(confidence) * math.sqrt(variance)
    judged = bound if confidence else value
    is_met = judged is not None and way * (judged - limit.wanted) >= -1e-12
    return Check(limit, value, is_met, bound, confidence)
