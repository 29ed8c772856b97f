"""The thresholds that a slider can rest on."""

from itertools import pairwise

import numpy as np

from .counts import Floats
from .engine import Sweep
from .shortest import outer_edges, shortest_between
from .tally import ClassTally, Tally

MOST_STOPS = 2000


def stop_thresholds(sweep: Sweep, most: int = MOST_STOPS) -> Floats:
    """Ascending thresholds from one extreme to the other: one for every split, when they fit."""
    low, high = outer_edges(*sweep.oriented.range)
    edges = [low, *_anchors(sweep.oriented, most).tolist(), high]
    cuts = np.array([shortest_between(*gap) for gap in pairwise(edges)])
    return np.unique(sweep.sign * sweep.oriented.kept(cuts) + 0.0)


def _anchors(tally: Tally, most: int) -> Floats:
    positives, negatives = tally.positive.scores, tally.negative.scores
    if max(len(positives), len(negatives)) <= most:
        every = np.union1d(positives, negatives)
        if len(every) <= most:
            return every
    lowest, highest = tally.range
    along = np.linspace(0, 1, most // 5)
    even = np.clip(lowest * (1 - along) + highest * along, lowest, highest)
    by_rank = [_by_rank(each, most * 2 // 5) for each in (tally.positive, tally.negative)]
    return np.unique(np.concatenate([even, *by_rank]))


def _by_rank(one_class: ClassTally, most: int) -> Floats:
    """Even steps in rank, and finer ones at the top, where the first false alarms appear."""
    last = len(one_class.scores) - 1
    if last < most:
        return one_class.scores
    even = np.linspace(0, last, most * 3 // 4)
    top = last - np.geomspace(1, last, most // 4)
    return one_class.scores[np.concatenate([even, top]).round().astype(np.intp)]
