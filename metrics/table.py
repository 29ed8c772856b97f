"""The table of metrics, in the order of the JSON result."""

from . import blends, money, overall, rates
from .counts import Counts
from .metric import Metric, Params, ScoreMetric, Term

TERMS: dict[str, Term] = {
    each.id: each
    for each in (
        rates.ACCURACY,
        rates.PRECISION,
        rates.RECALL,
        rates.SPECIFICITY,
        rates.FPR,
        rates.FNR,
        rates.FDR,
        rates.NPV,
        blends.F1,
        blends.FBETA,
        blends.FOWLKES_MALLOWS,
        blends.BALANCED_ACCURACY,
        blends.MCC,
        blends.KAPPA,
        blends.YOUDEN,
        blends.LR_PLUS,
        blends.LR_MINUS,
        rates.PREVALENCE,
        rates.FLAGGED_SHARE,
        overall.ROC_AUC,
        overall.AVERAGE_PRECISION,
        overall.KS,
        money.COST,
        money.PROFIT,
        money.AMOUNT_RECALL,
        overall.BRIER,
        overall.LOG_LOSS,
        overall.NET_BENEFIT,
        overall.CALIBRATION_SLOPE,
        overall.CALIBRATION_INTERCEPT,
        overall.OE_RATIO,
    )
}
METRICS: dict[str, Metric] = {id: each for id, each in TERMS.items() if isinstance(each, Metric)}
SCORE_METRICS = {id: each for id, each in TERMS.items() if isinstance(each, ScoreMetric)}
GOALS: dict[str, Metric] = {id: each for id, each in METRICS.items() if each.better}
PAIR_GOALS = {each.id: each for each in (money.COST, money.PROFIT, money.REVIEWED)}
"""The goals that can choose two thresholds."""


def metrics_for(counts: Counts, params: Params) -> list[str]:
    """Without those that need a price or a column that was not given."""
    return [id for id, each in METRICS.items() if not each.lacks(counts, params)]


def goal_named(name: str) -> Metric:
    """The metric to make best, by its id or any of its names."""

    def plain(text: str) -> str:
        return "".join(each for each in text.casefold() if each.isalnum() or each == "+")

    for metric in (GOALS | PAIR_GOALS).values():
        # F2 and F0.5 are kinds of F-beta, but taking them as it would ignore their β.
        names = () if metric is blends.FBETA else metric.also
        if plain(name) in map(plain, (metric.id, metric.name, *names)):
            return metric
    known = ", ".join(GOALS | PAIR_GOALS)
    raise ValueError(
        f"“{name}” is not a metric that a threshold can make best. Choose from {known}."
    )
