"""Whether the scores can be believed as probabilities."""

import math

from cutline.analysis.many_classes import ClassAnalysis
from cutline.analysis.two_classes import NO_SCORES, Analysis
from cutline.data import numerals
from cutline.metrics import calibration, net_benefit

FIGURES = (
    "brier",
    "log_loss",
    "net_benefit",
    "calibration_slope",
    "calibration_intercept",
    "oe_ratio",
)


def why_not_probabilities(analysis: Analysis) -> str | None:
    if not analysis.has_scores:
        return NO_SCORES
    if not analysis.tally.in_unit_range:
        low, high = map(numerals.exact, analysis.tally.range)
        return f"the scores run from {low} to {high}, so they are not probabilities"
    if analysis.settings.lower_is_positive:
        return "lower scores mean positive, so they are not probabilities of the positive class"
    return None


def probability_metrics(analysis: Analysis) -> tuple[dict[str, float | None], dict[str, str]]:
    """Each of `FIGURES`, and the reason for each that is None."""
    found = _figures(analysis)
    values = {name: None if isinstance(v := found[name], str) else v for name in FIGURES}
    return values, {name: v for name in FIGURES if isinstance(v := found[name], str)}


def _figures(analysis: Analysis) -> dict[str, float | str]:
    if isinstance(analysis, ClassAnalysis) and (scored := analysis.scored()):
        return _figures(scored) | {"net_benefit": "the predicted class is chosen by no threshold"}
    if reason := why_not_probabilities(analysis):
        return dict.fromkeys(FIGURES, reason)
    key = ("calibration", analysis.model, analysis.sweep.scale)
    fitted = analysis.dataset.remember(key, lambda: calibration(analysis.sweep))
    benefit = float(net_benefit(analysis.point.counts, analysis.point.threshold))
    no_odds = "it needs a threshold of at least 0 and under 1"
    return fitted | {"net_benefit": benefit if math.isfinite(benefit) else no_odds}
