"""Loaded data, and what has been worked out from it so far."""

import threading
from collections.abc import Callable, Hashable, Mapping
from typing import TypeVar

import numpy as np

from cutline.data.cache import Cache
from cutline.data.predictions import About, Predictions
from cutline.data.refusal import Refusal
from cutline.metrics import Tally

T = TypeVar("T")
MOST_REMEMBERED_BYTES = 8 * 2**20


class Dataset:
    """Rows, or only the tallies that a database made of them, one for each name in `about.scores`.

    With `is_counted`, each of the `predictions` is a row of a GROUP BY, and stands for many.
    Results are remembered here and nowhere else, so that they go when the data goes.
    """

    def __init__(
        self,
        about: About,
        predictions: Predictions | None = None,
        tallies: Mapping[str, Tally] | None = None,
        is_counted: bool = False,
    ) -> None:
        self.about = about
        self.predictions = predictions
        self.is_counted = is_counted
        self._tallies = dict(tallies or {})
        self._tallying = threading.Lock()
        self._results = Cache(MOST_REMEMBERED_BYTES)

    @staticmethod
    def of(predictions: Predictions) -> "Dataset":
        return Dataset(predictions.about, predictions)

    @property
    def has_many_classes(self) -> bool:
        """True when no class is the positive one, so that there is no threshold to analyse."""
        return self.about.positive is None

    @property
    def remembered_bytes(self) -> int:
        return self._results.nbytes

    def tally(self, model: str | None) -> Tally:
        """One model's tally. With None, that of the predicted labels, scored 1 when positive."""
        with self._tallying:
            if (model or "") not in self._tallies:
                self._tallies[model or ""] = self._tally_rows(model)
            return self._tallies[model or ""]

    def rows(self, purpose: str) -> Predictions:
        """The user's own rows, for a purpose such as "Listing cases" that needs each one."""
        if self.is_counted:
            raise _only_counts(purpose)
        return self.countable(purpose)

    def countable(self, purpose: str = "Counting") -> Predictions:
        """The rows or a GROUP BY of them, for a purpose that only adds them up."""
        if self.predictions is None:
            raise _only_counts(purpose)
        return self.predictions

    def scores(self, model: str | None) -> np.typing.NDArray[np.float64]:
        """Each row's score; with None, 1 where the predicted label is the positive class."""
        rows = self.countable()
        if model is not None:
            return rows.scores[model]
        positive = self.about.classes.index(self.about.positive)
        return np.asarray(rows.predicted == positive, dtype=np.float64)

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        """A small result, made once. The key must hold every setting that it depends on."""
        return self._results.get(key, make)

    def _tally_rows(self, model: str | None) -> Tally:
        rows = self.countable()
        tally = Tally.of(rows.is_positive, self.scores(model), rows.sums)
        if not tally.total:
            raise Refusal("Every row has a weight or count of zero. Choose another column.")
        return tally


def _only_counts(purpose: str) -> Refusal:
    return Refusal(
        f"{purpose} needs the rows themselves, and only their counts were loaded. "
        "Load a file that fits in memory, or a sample of this one."
    )
