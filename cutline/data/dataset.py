"""Loaded data, and what has been worked out from it so far."""

import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cutline.data.cache import Cache
from cutline.data.predictions import DatasetInfo, Predictions
from cutline.data.refusal import Refusal
from cutline.data.rows import BYTES_A_ROW, Rows
from cutline.metrics import Floats, Tally, against_the_rest

MOST_REMEMBERED_BYTES = 8 * 2**20


class Dataset:
    """Rows, or only the tallies that a database made of them, one for each name in `about.scores`.

    With `is_counted`, each of the `predictions` is a row of a GROUP BY, and stands for many.
    Results are remembered here and nowhere else, so that they go when the data goes.
    """

    def __init__(
        self,
        about: DatasetInfo,
        predictions: Predictions | None = None,
        tallies: Mapping[str, Tally] | None = None,
        is_counted: bool = False,
    ) -> None:
        self.about = about
        self.predictions = predictions
        self.is_counted = is_counted
        self.target = 0 if about.positive is None else about.classes.index(about.positive)
        self.all = Rows()
        self.all.tallies = {(name, self.target): each for name, each in (tallies or {}).items()}
        self.results = Cache(MOST_REMEMBERED_BYTES)
        size = len(predictions.truth) if predictions else 0
        self.large_results = Cache(MOST_REMEMBERED_BYTES + 4 * BYTES_A_ROW * size)
        self.tuning: Dataset | None = None
        """Another file, on which thresholds are chosen so that this one can confirm them."""
        each = predictions.each if predictions else {}
        self.labels: dict[str, Dataset] = {name: Dataset.of(own) for name, own in each.items()}
        self.widened: dict[tuple[str | None, bool], Dataset] = {}
        """Copies that take in some of the incomplete cases, for judging limits."""
        self._tallying = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        tallies = {name: self.tally(name) for name in self.about.scores}
        parts = (self.about, self.predictions, tallies, self.is_counted)
        return Dataset, parts, {"tuning": self.tuning}

    def __copy__(self) -> "Dataset":
        vars(twin := object.__new__(Dataset)).update(vars(self))
        return twin

    @staticmethod
    def of(predictions: Predictions) -> "Dataset":
        return Dataset(predictions.about, predictions)

    def with_rows(self, rows: Predictions, model: str | None) -> "Dataset":
        """A dataset of this kind, with other rows that this model has scored."""
        return Dataset(self.about, rows)

    @property
    def has_many_classes(self) -> bool:
        """True when no class is the positive one, so that there is no threshold to analyse."""
        return self.about.positive is None

    @property
    def remembered_bytes(self) -> int:
        below = sum(
            each.remembered_bytes for each in (*self.labels.values(), *self.widened.values())
        )
        return self.results.nbytes + self.large_results.nbytes + below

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

    def scores(self, model: str | None, target: int | None = None) -> Floats:
        """Each row's score for a class. With no model, 1 where that class is the predicted one."""
        rows, target = self.countable(), self.target if target is None else target
        if model is None or rows.class_scores is None:
            return rows.output(model, target)
        return rows.class_scores[:, target]

    def tally(self, model: str | None, target: int | None = None, of: Rows | None = None) -> Tally:
        """Of one class against the rest: unless given, the positive class in all the rows."""
        of, target = of or self.all, self.target if target is None else target
        with self._tallying:
            if known := of.tallies.get((model, target)):
                return known
            rows = self.countable()
            truth, sums = of.of(rows.truth), of.sums(rows)
            if model is None:
                each = against_the_rest(truth, of.of(rows.predicted), len(self.about.classes), sums)
                of.tallies |= {(None, index): tally for index, tally in enumerate(each)}
                return each[target]
            tally = Tally.of(truth == target, of.of(self.scores(model, target)), sums)
            if whole := self.all.tallies.get((model, target)):
                tally = replace(tally, edges=whole.edges)
            # A tally for each of many classes would take four times the memory of their scores.
            if not self.has_many_classes:
                of.tallies[model, target] = tally
            return tally


def _only_counts(purpose: str) -> Refusal:
    return Refusal(
        f"{purpose} needs the rows themselves, and only their counts were loaded. "
        "Load a file that fits in memory, or a sample of this one."
    )
