"""Several labels for each case: each with its own threshold, and the whole."""

from functools import cached_property

import numpy as np

from cutline.core.analysis import Analysis
from cutline.core.choosing import is_flagged
from cutline.core.targets import Targets
from cutline.metrics import UNLABELLED, Counts, mass_of, ratio
from cutline.settings import Settings

_OVERALL = ("micro_f1", "macro_f1", "exact_match", "macro_roc_auc")


class Labels(Targets):
    noun = "label"

    def _analyses(self, settings: Settings) -> dict[str, Analysis]:
        own = settings.label_thresholds
        return {
            name: Analysis(each, settings.changed(threshold=own.get(name, settings.threshold)))
            for name, each in self.dataset.labels.items()
        }

    @cached_property
    def counts(self) -> Counts:
        return Counts.at([each.point for each in self.each.values()])

    @cached_property
    def cases(self) -> tuple[float, float, float]:
        """Of the cases that have every label's truth and score: all, flagged, and exactly right."""
        places = {}
        for name, each in self.each.items():
            rows = each.dataset.countable()
            places[name] = each.slice.rows.of(
                np.arange(len(rows.truth)) if rows.kept is None else rows.kept
            )
        size = 1 + max(int(each.max()) for each in places.values())
        seen, mass = np.zeros(size, np.intp), np.zeros(size)
        is_any, is_wrong = np.zeros(size, np.bool_), np.zeros(size, np.bool_)
        for name, each in self.each.items():
            at, flagged = places[name], is_flagged(each.slice, each.rule)
            seen[at] += 1
            is_any[at] |= flagged
            is_wrong[at] |= flagged != each.slice.is_positive
            own = mass_of(each.slice.sums)
            mass[at] = each.sweep.scale[0] * (1 if own is None else own)
        mass[seen < len(places)] = 0
        return float(mass.sum()), float(mass @ is_any), float(mass @ ~is_wrong)

    @cached_property
    def figures(self) -> dict[str, float | str]:
        """A label whose F1 is 0/0 enters the macro average as 0, as in scikit-learn."""
        caught, wrong = 2 * self.counts.tp, self.counts.fp + self.counts.fn
        total, _, right = self.cases
        none = "no label is true or flagged in any case"
        areas = [a for each in self.each.values() if (a := each.value("roc_auc")) is not None]
        if any(each.slice.unknown for each in self.each.values()):
            return dict.fromkeys(_OVERALL, UNLABELLED.reason)
        found: dict[str, float | str] = {
            "micro_f1": float(caught.sum() / both) if (both := (caught + wrong).sum()) else none,
            "macro_f1": float(np.nan_to_num(ratio(caught, caught + wrong)).mean()),
            "exact_match": right / total if total else "no case has every label's truth and score",
            "macro_roc_auc": float(np.mean(areas)) if areas else "no label has an AUC",
        }
        is_scaled = any(each.dataset.countable().strata is not None for each in self.each.values())
        if is_scaled or self.settings.prevalence is not None:
            found["exact_match"] = "each label's cases are weighted in their own way"
        return found
