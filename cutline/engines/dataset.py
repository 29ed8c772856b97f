"""A `Dataset` made of counts."""

from collections.abc import Callable, Hashable
from typing import TypeVar, cast

import numpy as np

from cutline.analysis import Dataset
from cutline.metrics import Floats, Tally
from cutline.reading import Predictions

T = TypeVar("T")
# Any other purpose, such as listing cases, would take a cell for one of the user's rows.
_SERVED_BY_CELLS = {
    "This",
    "Counting",
    "Checking groups",
    "Ranking a class",
    "A matrix of many classes",
}


class Counted(Dataset):
    """Its `predictions` are the cells, when one GROUP BY held every model, and never the rows."""

    def rows(self, purpose: str) -> Predictions:
        if purpose not in _SERVED_BY_CELLS or self.predictions is None:
            return Dataset(self.about).rows(purpose)
        return self.predictions

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        match key:
            case ("stops", str(model), float(sign)):
                # The slider may rest only where rounded scores have exact counts.
                tally = self.tally(model)
                return cast(
                    T, super().remember(key, lambda: _kept(tally, cast(Floats, make()), sign))
                )
        return super().remember(key, make)


def _kept(tally: Tally, stops: Floats, sign: float) -> Floats:
    return np.unique(sign * (tally if sign > 0 else tally.mirrored()).kept(sign * stops) + 0.0)
