"""Some periods' figures at many thresholds, for a screen that follows the slider."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cutline.core.over_time import OverTime, Period
from cutline.metrics import METRICS, Floats


@dataclass(frozen=True, eq=False)
class Trend:
    """A row for each threshold and a column for each period. NaN where there is no figure."""

    id: str
    value: Floats
    estimated: NDArray[np.bool_]
    low: Floats | None = None
    high: Floats | None = None


class Trends:
    """Estimates rest on the complete periods from the one at `since`."""

    def __init__(
        self, time: OverTime, periods: Sequence[Period], thresholds: Floats, since: int
    ) -> None:
        self.time, self.periods, self._thresholds = time, periods, thresholds
        self._unknown = np.full(len(thresholds), np.nan)
        self._exact = np.zeros(len(periods), np.bool_)
        known = time.complete_from(since)
        self._guesses = [time.estimated(p, thresholds, known) if known else None for p in periods]
        own = [time.measured(each) for each in periods]
        self._counts = [each.sweep.counts(thresholds) if each else None for each in own]
        self._bounds = [
            each.intervals_at(thresholds) if each and not guess else {}
            for each, guess in zip(own, self._guesses, strict=True)
        ]

    def rate(self, id: str) -> Trend:
        counts = (guess or own for guess, own in zip(self._guesses, self._counts, strict=True))
        params = self.time.whole.params
        value = [METRICS[id].formula(c, params) if c else self._unknown for c in counts]
        ends = np.array([each.get(id, (self._unknown, self._unknown)) for each in self._bounds])
        estimated = np.array([each is not None for each in self._guesses])
        return Trend(id, np.transpose(value), estimated, ends[:, 0].T, ends[:, 1].T)

    @property
    def flagged(self) -> Trend:
        each = [self.time.flagged(period, self._thresholds) for period in self.periods]
        return Trend("flagged", np.transpose(each), self._exact)

    @property
    def reviewed(self) -> Trend:
        each = [self.time.reviewed(period, self._thresholds) for period in self.periods]
        return Trend("reviewed", np.transpose(each), self._exact)

    @property
    def money_missed(self) -> Trend:
        """Unknown until a period's labels have come."""
        each = [
            c.amounts.fn if c and c.amounts and period.is_complete else self._unknown
            for period, c in zip(self.periods, self._counts, strict=True)
        ]
        return Trend("amounts.fn", np.transpose(each), self._exact)
