"""The arrays that describe some cases, and ways to pick from them and add to them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.metrics import Floats, Sums

NO_STRATUM = -1


@dataclass(frozen=True, kw_only=True, eq=False)
class Cases:
    """Every array has one entry for each case. A missing class is −1, and a missing score NaN."""

    truth: NDArray[np.integer]
    """Indices into `DatasetInfo.classes`, which always holds the positive class."""
    scores: Mapping[str, Floats] = field(default_factory=dict)
    """Each model's score for the positive class."""
    predicted: NDArray[np.integer] | None = None
    """Indices into `DatasetInfo.classes`. Present whenever `scores` is empty."""
    sums: Sums = field(default_factory=dict)
    """What each row adds to a tally, before it is scaled up for rows that have no label."""
    labels: Mapping[str, Floats] = field(default_factory=dict)
    """For each role that holds labels, a code that rows with the same label share."""
    kept: NDArray[np.intp] | None = None
    """Each case's row in the table. None when no row was left out."""
    strata: NDArray[np.intp] | None = None
    """Where labels depend on the score: within a stratum, labelled cases stand for the others."""

    @property
    def places(self) -> NDArray[np.intp]:
        return np.arange(len(self.truth)) if self.kept is None else self.kept

    def has_output(self, model: str | None) -> NDArray[np.bool_]:
        """Whether each case has this model's score or, with no model, a predicted label."""
        if model is not None:
            return ~np.isnan(self.scores[model])
        assert self.predicted is not None
        return self.predicted >= 0

    def output(self, model: str | None, target: int) -> Floats:
        """A model's scores or, with no model, 1 where the class `target` is the predicted one."""
        return self.scores[model] if model else np.asarray(self.predicted == target, np.float64)

    def arrays(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(Cases)}

    def some(self, chosen: NDArray[Any]) -> "Cases":
        return _combined(lambda own: own[chosen], self)

    def plus(self, other: "Cases") -> "Cases":
        return _combined(lambda *both: np.concatenate(both), self, other)


def _combined(combine: Callable[..., Any], *parts: Cases) -> Cases:
    def one(*values: Any) -> Any:
        if isinstance(values[0], Mapping):
            return {name: combine(*(each[name] for each in values)) for name in values[0]}
        return None if values[0] is None else combine(*values)

    arrays = [each.arrays() | {"kept": each.places} for each in parts]
    return Cases(**{name: one(*(each[name] for each in arrays)) for name in arrays[0]})
