"""Some rows, one model and one class: what a rule is chosen on, and measured on."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, fields, replace
from functools import cached_property, wraps
from typing import Concatenate, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from cutline.data.cache import Cache
from cutline.data.dataset import Dataset
from cutline.data.pooled import FEWEST, Pooled
from cutline.data.rows import Rows
from cutline.metrics import COUNT, WEIGHT, Floats, Sums, Sweep, Tally

P = ParamSpec("P")
T = TypeVar("T")
_LAST_STEPS = 11


@dataclass(frozen=True)
class Population:
    """The cases that results are stated for, when they are not the rows as they stand."""

    prevalence: float | None = None
    volume: float | None = None
    scale: tuple[float, float] = (1.0, 1.0)
    """For a part of a restated whole: what the whole multiplies its positives and others by."""


@dataclass(frozen=True, eq=False)
class Slice:
    """`target` is the place of the positive class. With no `model`, predicted labels are judged."""

    dataset: Dataset
    rows: Rows
    model: str | None
    target: int
    lower_is_positive: bool = False
    population: Population = Population()
    workload: Rows | None = None
    """The rows whose flags are work, if more than these. With a split, it is both sides."""

    @cached_property
    def tally(self) -> Tally:
        tally = self.dataset.tally(self.model, self.target, self.rows)
        if (stops := self.pooled_stops) is not None:
            tally = replace(tally, edges=stops)
        by_positive, by_negative = self.population.scale
        return tally if by_positive == by_negative else tally.reweighted(by_positive, by_negative)

    @cached_property
    def sweep(self) -> Sweep:
        volume, (by_positive, by_negative) = self.population.volume, self.population.scale
        if by_positive == by_negative != 1 and self.tally.total:
            volume = self.tally.total * by_positive
        prevalence = self.population.prevalence
        return Sweep(self.tally, self.lower_is_positive, prevalence, volume, self.unknown)

    @cached_property
    def unknown(self) -> tuple[float, float] | None:
        """The range of scores, turned so that higher means positive, that nobody has labelled."""
        rows, about = self.dataset.predictions, self.dataset.about
        sign = -1 if self.lower_is_positive else 1
        if about.is_flagged_only:
            if self.model != about.scores[0]:
                return -math.inf, math.inf
            # The list's own threshold lies under its last score, within a few more steps.
            tally = self.unpooled.dataset.tally(self.model)
            last = np.sort(sign * tally.distinct_scores())[:_LAST_STEPS]
            return -math.inf, math.nextafter(2 * last[0] - last[-1], -math.inf)
        if not (rows and rows.incomplete and len(hidden := self.rows.hidden(rows))):
            return None
        scores = sign * rows.incomplete.output(self.model, self.target)[hidden]
        return float(scores.min()), float(scores.max())

    @property
    def pooled_stops(self) -> Floats | None:
        """Where the scores are pooled, the only thresholds that there are."""
        if isinstance(self.dataset, Pooled) and self.model and self.model in self.dataset.pools:
            return self.dataset.pools[self.model].stops_for(self.lower_is_positive)
        return None

    @property
    def unpooled(self) -> "Slice":
        """With each case's own score, for a figure of all the scores that singles nobody out."""
        if not isinstance(dataset := self.dataset, Pooled):
            return self
        rows, work = dataset.exact_rows(self.rows), self.workload
        return replace(
            self, dataset=dataset.exact, rows=rows, workload=work and dataset.exact_rows(work)
        )

    @property
    def fewest(self) -> int:
        """How many cases a part of these rows must have, to be shown by itself."""
        return FEWEST if isinstance(self.dataset, Pooled) else 0

    @property
    def cases(self) -> Floats:
        """How many cases each row stands for in the results, whatever they weigh."""
        sums = self.sums
        count = sums.get(COUNT, np.ones(len(self.is_positive)))
        return count * (sums[WEIGHT] > 0) if WEIGHT in sums else count

    @property
    def may_be_probabilities(self) -> bool:
        """A rank is none, even when every case has the rank 1."""
        about = self.dataset.about
        is_other_scale = about.has_ranks or self.model in about.logit_scores
        return self.unpooled.tally.in_unit_range and not is_other_scale

    @property
    def is_positive(self) -> NDArray[np.bool_]:
        return np.asarray(self.rows.of(self.dataset.countable().truth) == self.target)

    @property
    def scores(self) -> Floats:
        """Each row's score, turned so that higher means positive."""
        scores: Floats = self.rows.of(self.dataset.scores(self.model, self.target))
        return -scores if self.lower_is_positive else scores

    @property
    def sums(self) -> Sums:
        return self.rows.sums(self.dataset.countable())

    @property
    def bare(self) -> "Slice":
        """The same rows with no model, for a result that depends on the rows alone."""
        return Slice(self.dataset, self.rows, None, 0)

    def part(self, rows: Rows) -> "Slice":
        """Some of these rows, on this slice's scale, so that the parts add up to the whole."""
        own = self.population
        is_restated = own.prevalence is not None or own.volume is not None
        scale = self.sweep.scale if is_restated else own.scale
        return replace(self, rows=rows, population=Population(scale=scale), workload=None)


def _remembering(
    cache_of: Callable[[Dataset], Cache], function: Callable[Concatenate[Slice, P], T]
) -> Callable[Concatenate[Slice, P], T]:
    @wraps(function)
    def recall(slice: Slice, /, *arguments: P.args, **named: P.kwargs) -> T:
        key = (function, _identity((slice, arguments, tuple(named.items()))))
        return cache_of(slice.dataset).get(key, lambda: function(slice, *arguments, **named))

    return recall


def remembered(function: Callable[Concatenate[Slice, P], T]) -> Callable[Concatenate[Slice, P], T]:
    """Keep a function's small results, one for each slice and set of further arguments.

    A result must not hold a slice, or the dataset would hold itself and outlive its viewer.
    """
    return _remembering(lambda dataset: dataset.results, function)


def remembered_briefly(
    function: Callable[Concatenate[Slice, P], T],
) -> Callable[Concatenate[Slice, P], T]:
    """The same for results as large as the data, of which only the latest few are kept."""
    return _remembering(lambda dataset: dataset.large_results, function)


def _identity(value: object) -> Hashable:
    """The same for equal values, and holding none of the data."""
    if isinstance(value, Slice):
        value = tuple(getattr(value, each.name) for each in fields(value)[1:])
    if isinstance(value, tuple):
        return tuple(map(_identity, value))
    return value.identity if isinstance(value, Rows) else value
