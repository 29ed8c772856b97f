"""What the table of metrics records about each entry."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from .counts import CELLS, Counts, Floats

if TYPE_CHECKING:
    from .engine import Sweep


@dataclass(frozen=True)
class Params:
    """What a formula needs beyond the counts."""

    beta: float = 1.0
    cost_fn: float | None = None
    cost_fp: float | None = None
    cost_fn_share: float | None = None
    cost_fp_share: float | None = None
    cost_review: float | None = None
    value_tp: float | None = None
    cost_flag: float | None = None

    @property
    def has_costs(self) -> bool:
        """Whether both kinds of mistake have a price."""
        prices = ((self.cost_fn, self.cost_fn_share), (self.cost_fp, self.cost_fp_share))
        return (None, None) not in prices


@dataclass(frozen=True)
class Gap:
    """A state of the matrix that leaves some metrics without a value."""

    reason: str
    holds: Callable[[Counts], NDArray[np.bool_]]


NO_CASES = Gap("there are no cases", lambda c: np.equal(c.total, 0))
UNLABELLED = Gap("it needs cases that nobody has labelled", lambda c: np.isnan(c.total))
NO_POSITIVES = Gap("the data has no positives", lambda c: np.equal(c.positives, 0))
NO_NEGATIVES = Gap("the data has no negatives", lambda c: np.equal(c.negatives, 0))
NONE_FLAGGED = Gap("nothing is flagged", lambda c: np.equal(c.flagged, 0))
ALL_FLAGGED = Gap("everything is flagged", lambda c: np.equal(c.unflagged, 0))
NO_FALSE_ALARMS = Gap("there are no false alarms, so it is infinite", lambda c: np.equal(c.fp, 0))
NONE_CLEARED = Gap("no negative is cleared, so it is infinite", lambda c: np.equal(c.tn, 0))
ONLY_CLEARED = Gap(
    "there are no positives and nothing is flagged", lambda c: np.equal(c.positives + c.fp, 0)
)


@dataclass(frozen=True, kw_only=True)
class Term:
    """One entry. It gives the tile, the tooltip, the glossary and the JSON key."""

    id: str
    name: str
    plain: str
    """A name for someone who has never heard the technical one."""
    also: tuple[str, ...] = ()
    question: str
    written: str
    """The formula. In a `Metric` it is a template, to be filled with counts and parameters."""
    better: Literal["higher", "lower"] | None
    kind: Literal["share", "index", "ratio", "money"]
    """How it is shown: as a percentage, on a scale that ends at 1, as a multiple, or as a sum."""
    use_when: str
    misleads: str

    @property
    def mid_sentence(self) -> str:
        """The name as it is written inside a sentence."""
        keeps_capital = ("AUC", "Brier", "Cohen", "F1", "F-", "Fowlkes", "KS", "Matthews", "Youden")
        return self.name if self.name.startswith(keeps_capital) else self.name.lower()


@dataclass(frozen=True, kw_only=True)
class ScoreMetric(Term):
    """A function of all the scores, and of the threshold only if it `follows_threshold`."""

    formula: Callable[["Sweep", float], float | str | None]
    """Text is the reason for having no value. None means that there is only one class."""
    needs_probabilities: bool = True
    follows_threshold: bool = False


@dataclass(frozen=True, kw_only=True)
class Metric(Term):
    """A function of the confusion matrix. Where it has no value it is NaN or infinite."""

    formula: Callable[[Counts, Params], Floats]
    undefined_when: tuple[Gap, ...]
    parts: Callable[[Counts], tuple[Floats, Floats]] | None = None
    """For a plain proportion: the cases counted, and those they are counted among."""
    lacks: Callable[[Counts, Params], str | None] = lambda _c, _p: None
    """What the user has not given, without which the metric does not apply at all."""
    written_with: Callable[[Counts, Params], str] | None = None
    """In place of `written`, when the formula's terms depend on what was given."""

    @property
    def cells(self) -> tuple[str, ...]:
        return tuple(cell for cell in CELLS if f"{{{cell}}}" in self.written)

    def written_for(self, counts: Counts, params: Params) -> str:
        return self.written_with(counts, params) if self.written_with else self.written

    def value(self, counts: Counts, params: Params) -> float | None:
        """At one threshold; None where it is undefined or infinite."""
        value = float(self.formula(counts, params))
        return value if np.isfinite(value) else None

    def reasons(self, counts: Counts, params: Params) -> NDArray[np.object_]:
        """Why there is no value, at each threshold; an empty string where there is one."""
        if lacking := self.lacks(counts, params):
            return np.full(np.shape(counts.tp), lacking, dtype=object)
        found = np.full(np.shape(counts.tp), "the counts are too extreme", dtype=object)
        for gap in reversed((UNLABELLED, NO_CASES, *self.undefined_when)):
            found = np.where(gap.holds(counts), gap.reason, found)
        return np.where(np.isfinite(self.formula(counts, params)), "", found)

    def reason(self, counts: Counts, params: Params) -> str:
        return str(self.reasons(counts, params).item())
