"""Recognising a sample that was drawn by strata of score, as `cutline sample` and an audit are."""

from dataclasses import replace

import numpy as np

from cutline.data.notes import Note
from cutline.data.phrases import quoted
from cutline.data.predictions import Predictions
from cutline.data.rows import Rows
from cutline.metrics import COUNT, STRATA, WEIGHT
from cutline.reading.strata import has_sample_weight

_FEWEST_ROWS = 12
_MOST_WEIGHTS = STRATA + 2


def with_sampling(found: Predictions) -> Predictions:
    """Unchanged unless the weights say how many cases a row stands for, and step with the score."""
    if not (has_sample_weight(found.about) and found.scores) or COUNT in found.sums:
        return found
    weights = found.sums[WEIGHT].round(9)
    weights, truth = weights[counts := weights > 0], found.truth[counts]
    if len(weights) < _FEWEST_ROWS or weights.min() < 1 or weights.min() == weights.max():
        return found
    # Weights that balance the classes follow the score too, when the model makes no mistake.
    if all(np.ptp(weights[truth == each]) == 0 for each in np.unique(truth)):
        return found
    if len(np.unique(weights)) > _MOST_WEIGHTS:
        return found
    orders = (np.argsort(each[counts]) for each in found.scores.values())
    steps = min(np.count_nonzero(np.diff(weights[each])) for each in orders)
    if steps >= min(_MOST_WEIGHTS, 2 * len(np.unique(weights))):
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
