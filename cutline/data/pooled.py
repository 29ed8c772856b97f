"""A dataset in which no result can be traced to one case."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from cutline.data.cache import Cache
from cutline.data.dataset import MOST_REMEMBERED_BYTES, Dataset
from cutline.data.predictions import Predictions
from cutline.data.rows import Rows
from cutline.metrics import ClassTally, Floats, Sweep, Tally

FEWEST = 5
"""The fewest cases in a step of the slider, a group or a period."""


@dataclass(frozen=True, eq=False)
class Pools:
    """One model's scores, between ascending `stops` from flagging everybody to nobody."""

    exact: Tally
    stops: Floats
    lower_is_positive: bool

    def of(self, scores: Floats) -> Floats:
        """Each score as the mean of its pool. One outside every pool of labelled cases stays."""
        means = self._means[self._places(scores)]
        return np.where(np.isnan(means), scores, means)

    def stops_for(self, lower_is_positive: bool) -> Floats:
        return self.stops if lower_is_positive == self.lower_is_positive else self._turned

    def tally(self, of: Tally) -> Tally:
        positive, negative = (
            ClassTally.of(self.of(each.scores), each.sums) for each in (of.positive, of.negative)
        )
        return Tally(positive, negative)

    @cached_property
    def _turned(self) -> Floats:
        """The same splits for the other direction, in which a score on a stop changes sides."""
        sweep = Sweep(self.exact, not self.lower_is_positive)
        return np.unique([*map(sweep.shortest, np.nextafter(self.stops, sweep.sign * np.inf))])

    @cached_property
    def _means(self) -> Floats:
        classes, size = (self.exact.positive, self.exact.negative), len(self.stops) + 1
        scores = np.concatenate([each.scores for each in classes])
        weight, places = np.concatenate([each.weight for each in classes]), self._places(scores)
        means = np.bincount(places, scores * (weight / np.bincount(places, weight)[places]), size)
        # Rounding must not carry a mean across a stop.
        least, most = np.full((2, size), np.nan)
        np.fmin.at(least, places, scores)
        np.fmax.at(most, places, scores)
        return np.asarray(means.clip(least, most))

    def _places(self, scores: Floats) -> NDArray[np.intp]:
        return np.searchsorted(self.stops, scores, "left" if self.lower_is_positive else "right")


class Pooled(Dataset):
    """Every case has its pool's score, so the counts are exact at a stop and tell nothing between.

    `exact` is for figures of all the scores together, such as AUC, which single nobody out.
    """

    def __init__(self, exact: Dataset, pools: Mapping[str, Pools]) -> None:
        vars(self).update(vars(exact))
        self.exact, self.pools, self.all = exact, pools, Rows()
        self.all.tallies = {(n, self.target): own.tally(exact.tally(n)) for n, own in pools.items()}
        self.widened = {}
        self.results = Cache(MOST_REMEMBERED_BYTES)
        self.large_results = exact.large_results.emptied()
        self._tallying = threading.Lock()
        self._scores: dict[str, Floats] = {}
        self._twins = WeakKeyDictionary({self.all: exact.all})

    def with_rows(self, rows: Predictions, model: str | None) -> Dataset:
        pools = {name: each for name, each in self.pools.items() if name == model}
        return Pooled(self.exact.with_rows(rows, model), pools)

    def scores(self, model: str | None, target: int | None = None) -> Floats:
        if model is None or model not in self.pools:
            return super().scores(model, target)
        if model not in self._scores:
            self._scores[model] = self.pools[model].of(super().scores(model, target))
        return self._scores[model]

    def exact_rows(self, rows: Rows) -> Rows:
        """The same rows of `exact`, where they have tallies of their own."""
        return self._twins.setdefault(rows, Rows(rows.places, rows.incomplete))
