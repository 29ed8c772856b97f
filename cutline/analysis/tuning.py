"""How firm a tuned threshold is, found by tuning it again on resamples."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.intervals import seen_at
from cutline.analysis.two_classes import TUNED, Analysis
from cutline.metrics import GOALS, TUNING_RESAMPLES, Bins, Floats, Metric, middle_95, retune

_NEAR_STEPS = 60


@dataclass(frozen=True)
class Spread:
    goal: Metric
    threshold: float
    interval: tuple[float, float] | None
    """Where 95% of the resamples put the threshold."""
    optimism: float | None
    """How much better the goal looks here than it will on new data, in the goal's own units."""
    breaks_limit: float | None
    """The share of resamples in which the threshold breaks a limit. None without limits."""


def recommendation_spread(analysis: Analysis) -> Spread | None:
    """For the goal's threshold, or the best-F1 default, wherever the user has dragged since.

    None when nothing was tuned, with one class, and when weights cannot be resampled.
    """
    if analysis.unmoved[1] != TUNED or analysis.conflict or not analysis.tally.has_both_classes:
        return None
    goal, settings = analysis.goal or GOALS["f1"], analysis.settings
    population = (analysis.sweep.sign, settings.prevalence, settings.volume)
    key = ("spread", analysis.model, goal.id, analysis.params, analysis.limits, population)
    return analysis.dataset.remember(key, lambda: _spread(analysis, goal))


def _spread(analysis: Analysis, goal: Metric) -> Spread | None:
    sweep, tuned = analysis.sweep, analysis.unmoved[0]
    thresholds = _thresholds(analysis, tuned.threshold)
    if (evidence := seen_at(analysis, thresholds)) is None:
        return None
    resamples = Bins.between(evidence).resample(TUNING_RESAMPLES, float(tuned.counts.total))
    place = int(np.flatnonzero(thresholds == tuned.threshold)[0])
    real = sweep.counts(thresholds)
    found = retune(real, resamples, place, goal, analysis.params, analysis.limits)
    interval = None
    if (ends := middle_95(thresholds[found.chosen])) is not None:
        written = [tuned.threshold, *(sweep.shortest(end) for end in ends)]
        interval = min(written), max(written)
    breaks = found.breaks_limit if analysis.limits else None
    return Spread(goal, tuned.threshold, interval, found.optimism, breaks)


def _thresholds(analysis: Analysis, tuned: float) -> Floats:
    """The stops, from fewest flagged to most, with finer ones around the tuned threshold.

    In a large file the threshold's whole interval can lie between two of the slider's stops.
    """
    sweep = analysis.sweep
    cuts = [sweep.sign * analysis.plain_stops, np.array([sweep.sign * tuned])]
    for scores in (sweep.oriented.positive.scores, sweep.oriented.negative.scores):
        steps = np.geomspace(1, len(scores), _NEAR_STEPS).astype(np.intp)
        places = np.searchsorted(scores, sweep.sign * tuned) + np.concatenate([-steps, steps])
        cuts.append(scores.take(places, mode="clip"))
    thresholds: Floats = sweep.sign * np.unique(np.concatenate(cuts))[::-1]
    return thresholds
