"""Recognising a sample that was drawn by strata of score, as `cutline sample` and an audit are."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cutline.data.notes import Note
from cutline.data.phrases import quoted
from cutline.data.predictions import Predictions
from cutline.data.refusal import Refusal
from cutline.data.rows import Rows
from cutline.metrics import COUNT, STRATA, WEIGHT, Floats
from cutline.reading.strata import has_sample_weight
from cutline.settings import ReadingSettings

_FEWEST_ROWS, _MOST_SAMPLES = 12, 10
_MOST_WEIGHTS = STRATA + 2


def with_sampling(found: Predictions, settings: ReadingSettings) -> Predictions:
    """Unchanged unless the weights say how many cases a row stands for, and step with the score."""
    if not (has_sample_weight(found.about) and found.scores) or COUNT in found.sums:
        return found
    if not settings.weight:
        _refuse_stacked(found)
    weights = found.sums[WEIGHT].round(9)
    weights, truth = weights[counts := weights > 0], found.truth[counts]
    if len(weights) < _FEWEST_ROWS or weights.min() < 1 or weights.min() == weights.max():
        return found
    # Weights that balance the classes follow the score too, when the model makes no mistake.
    if all(np.ptp(weights[truth == each]) == 0 for each in np.unique(truth)):
        return found
    if len(np.unique(weights)) > _MOST_WEIGHTS:
        return found
    if not any(_steps_with(each[counts], weights) for each in found.scores.values()):
        return found
    rows = Rows()
    waiting = found.incomplete.sums[WEIGHT][rows.hidden(found)].sum() if found.incomplete else 0
    about = replace(
        found.about, sampled=(len(weights), round(rows.sums(found)[WEIGHT].sum() + waiting))
    )
    text = (
        "The results are {estimated}, which were drawn by ranges of score and are weighted by "
        "{name}. To count the rows as they stand, give --weight none."
    )
    note = Note(text, estimated=about.estimated, name=quoted(about.roles["weight"]))
    # It says all that the notes on weights and scaling do, unless some range has no labels.
    rest = (each for each in about.notes if waiting or "--weight none" not in each.text)
    return replace(found, about=replace(about, notes=(note, *rest)))


def _steps_with(scores: Floats, weights: Floats) -> bool:
    steps = np.count_nonzero(np.diff(weights[np.argsort(scores)]))
    return bool(steps < min(_MOST_WEIGHTS, 2 * len(np.unique(weights))))


def _refuse_stacked(found: Predictions) -> None:
    """Samples of the same cases, one below another, have weights with the same total."""
    every = found.with_incomplete
    weights = every.sums[WEIGHT][order := np.argsort(every.places, kind="stable")]
    if not weights.min() >= 1:
        return
    running = np.cumsum(weights)

    def is_whole_sample(rows: NDArray[np.intp], size: float) -> bool:
        own = weights[rows].round(9)
        if not np.isclose(own.sum(), size, rtol=1e-7):
            return False
        each, counts = np.unique(own, return_counts=True)
        # A stratum is a whole number of cases. With whole weights, that could be chance.
        strata = each * counts
        is_drawn = int(np.count_nonzero(each % 1)) > 1 and np.allclose(strata, strata.round(), 1e-7)
        return is_drawn and any(_steps_with(x[order[rows]], own) for x in every.scores.values())

    for count in range(2, _MOST_SAMPLES + 1):
        size = running[-1] / count
        ends = np.searchsorted(running, size * np.arange(1, count) + 0.5)
        if all(is_whole_sample(each, size) for each in np.split(np.arange(len(order)), ends)):
            raise Refusal(
                f"{found.about.name} holds {count} samples that each stand for {size:,.0f} cases, "
                "so a case would count more than once. Keep one sample. To add to it, draw a "
                "larger one with the same seed. If they were drawn from different cases, confirm "
                "the weight.",
                "weight",
                [found.about.roles["weight"]],
            )
