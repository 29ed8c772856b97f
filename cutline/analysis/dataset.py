"""Loaded data, and what has been worked out from it so far."""

import threading
from collections.abc import Callable, Hashable, Mapping
from typing import TypeVar

import numpy as np

from cutline.cache import Cache
from cutline.metrics import Tally
from cutline.reading.predictions import About, Predictions
from cutline.refusal import Refusal

T = TypeVar("T")
_MOST_REMEMBERED_BYTES = 8 * 2**20


class Dataset:
    """Rows, or only the tallies that a database made of them, one for each name in `about.scores`.

    Results are remembered here and nowhere else, so that they go when the data goes.
    """

    def __init__(
        self,
        about: About,
        predictions: Predictions | None = None,
        tallies: Mapping[str, Tally] | None = None,
    ) -> None:
        self.about = about
        self.predictions = predictions
        self._tallies = dict(tallies or {})
        self._tallying = threading.Lock()
        self._results = Cache(_MOST_REMEMBERED_BYTES)

    @staticmethod
    def of(predictions: Predictions) -> "Dataset":
        return Dataset(predictions.about, predictions)

    @property
    def has_many_classes(self) -> bool:
        """True when no class is the positive one, so that there is no threshold to analyse."""
        return self.about.positive is None

    def tally(self, model: str | None) -> Tally:
        """One model's tally. With None, that of the predicted labels, scored 1 when positive."""
        with self._tallying:
            if (model or "") not in self._tallies:
                self._tallies[model or ""] = self._tally_rows(model)
            return self._tallies[model or ""]

    def rows(self, purpose: str) -> Predictions:
        """The rows, for a purpose such as "Listing cases" that cannot do without them."""
        if self.predictions is None:
            raise Refusal(
                f"{purpose} needs the rows themselves, and only their counts were loaded. "
                "Load a file that fits in memory, or a sample of this one."
            )
        return self.predictions

    def scores(self, model: str | None) -> np.typing.NDArray[np.float64]:
        """Each row's score; with None, 1 where the predicted label is the positive class."""
        rows = self.rows("This")
        if model is not None:
            return rows.scores[model]
        positive = self.about.classes.index(self.about.positive)
        return np.asarray(rows.predicted == positive, dtype=np.float64)

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        """A small result, made once. The key must hold every setting that it depends on."""
        return self._results.get(key, make)

    def _tally_rows(self, model: str | None) -> Tally:
        rows = self.rows("Counting")
        tally = Tally.of(rows.is_positive, self.scores(model), rows.weight, rows.count)
        if not tally.total:
            raise Refusal("Every row has a weight or count of zero. Choose another column.")
        return tally
