"""What a model changes against a baseline, case by case, each at its own threshold."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cutline.core import Analysis
from cutline.core.choosing import is_flagged
from cutline.core.columns import Where, cases_of, features_of, rows_where, strongest
from cutline.core.measuring import Measurement
from cutline.metrics import upper_tail

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Changes:
    """Masks of the rows that only the new model gets right, and that only the baseline does."""

    new: Measurement
    is_fixed: Mask
    is_broken: Mask

    @staticmethod
    def of(new: Measurement, baseline: Measurement) -> "Changes":
        truth = new.slice.is_positive
        is_right, was_right = (is_flagged(m.slice, m.rule) == truth for m in (new, baseline))
        return Changes(new, is_right & ~was_right, was_right & ~is_right)

    def counts(self, positives: bool | None = None) -> tuple[float, float]:
        """The cases fixed and broken: of both classes, or of one. Weights are not used."""
        cases = cases_of(self.new.slice)
        if positives is not None:
            cases = cases * (self.new.slice.is_positive == positives)
        return float(cases @ self.is_fixed), float(cases @ self.is_broken)

    @property
    def p(self) -> float | str:
        """Of McNemar's exact two-sided test, or why there is none."""
        if self.new.uncertainty.draws != "cases" or self.new.tally.weighted:
            return "McNemar's test does not hold for weighted or clustered rows"
        fixed, broken = self.counts()
        return min(1.0, 2 * upper_tail(max(fixed, broken), fixed + broken, 0.5))

    def lost_most(self, order: str | None) -> Where | None:
        """Where it breaks more than it fixes, beyond chance."""
        slice, differs = self.new.slice, self.is_fixed | self.is_broken
        if isinstance(self.p, str) or not differs.any():
            return None
        net = np.zeros(len(slice.dataset.countable().truth))
        net[slice.rows.of(np.arange(len(net)))] = cases_of(slice) * (
            1.0 * self.is_broken - self.is_fixed
        )
        found = strongest(features_of(slice, order), differs, self.is_broken, cases_of(slice), 0.05)
        losing = (w for _, w in found if rows_where(slice.bare, w, order)[0].of(net).sum() > 0)
        return next(losing, None)


def changes_of(analysis: Analysis, baseline: str | None = None) -> dict[str, Changes]:
    """Of every model but the baseline, which is the settings' unless given."""
    models = analysis.models
    old = models.pop(baseline or analysis.settings.baseline or "")
    return {name: Changes.of(each, old) for name, each in models.items()}
