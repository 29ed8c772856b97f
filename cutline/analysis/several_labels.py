"""Several labels for each case: each with its own threshold, and the whole."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from cutline.analysis.choosing import is_flagged
from cutline.analysis.limits import Check, check_skipped, limits_of
from cutline.analysis.many_classes import ManyClassAnalysis
from cutline.analysis.measuring import Intervals
from cutline.analysis.slices import Population, Slice
from cutline.analysis.two_classes import Analysis
from cutline.data.dataset import Dataset
from cutline.data.phrases import quoted
from cutline.data.refusal import Refusal
from cutline.metrics import UNLABELLED, Counts, mass_of, ratio
from cutline.settings import Settings
from cutline.settings.rules import unused, unused_notes

_OVERALL = ("micro_f1", "macro_f1", "exact_match", "macro_roc_auc")
_OF_A_BAND = ("review_threshold", "cost_review", "max_reviewed")
_FOR_ONE_LABEL = (*_OF_A_BAND, "weak_spots", "baseline", "model_threshold", "today", "today_review")


def for_every_label(settings: Settings) -> Settings:
    """Without the settings that can only be about one of them."""
    return settings.changed(**dict.fromkeys(_FOR_ONE_LABEL))


class LabelsAnalysis(ManyClassAnalysis):
    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self.dataset, self.settings, self.about = dataset, settings, dataset.about
        self.slice = Slice(dataset, dataset.all, None, 0, False, Population(None, None))
        for name in settings.label_thresholds.keys() - dataset.labels.keys():
            known = self.about.labels
            raise Refusal(f"There is no label called {quoted(name)}.", "label_threshold", known)
        # A band changes what each limit means, so it cannot be set aside while they are checked.
        has_band = any(getattr(settings, each) is not None for each in _OF_A_BAND)
        if (settings.best or "").lower() == "review" or (has_band and limits_of(settings)):
            raise Refusal(
                "A review band is for one label. Choose it.", "positive", dataset.about.labels
            )
        shared, own = for_every_label(settings), settings.label_thresholds
        self.labels = {
            name: Analysis(each, shared.changed(threshold=own.get(name, settings.threshold)))
            for name, each in dataset.labels.items()
        }
        self.words = next(iter(self.labels.values())).words
        why = "it is for one label, and none was chosen with --positive"
        dropped = [unused(name, why) for name in settings.chosen() if name in _FOR_ONE_LABEL]
        self.notes = (*self.about.notes, *unused_notes(shared, self.about), *dropped)

    @cached_property
    def checks(self) -> tuple[Check, ...]:  # type: ignore[override]
        own = (
            replace(check, model=name)
            for name, each in self.labels.items()
            for check in each.checks
            if check.limit.id != "max_skipped"
        )
        return (*own, *check_skipped(self.settings, self.about))

    @property
    def unmet(self) -> list[str]:
        """The labels that follow the goal, and have no threshold that meets its limits."""
        labels = self.labels.items()
        return [name for name, x in labels if x.goal_is_unmet and x.settings.threshold is None]

    @cached_property
    def counts(self) -> Counts:
        return Counts.at([each.point for each in self.labels.values()])

    @cached_property
    def cases(self) -> tuple[float, float, float]:
        """Of the cases that have every label's truth and score: all, flagged, and exactly right."""
        places = {}
        for name, each in self.labels.items():
            rows = each.dataset.countable()
            places[name] = each.slice.rows.of(
                np.arange(len(rows.truth)) if rows.kept is None else rows.kept
            )
        size = 1 + max(int(each.max()) for each in places.values())
        seen, mass = np.zeros(size, np.intp), np.zeros(size)
        is_any, is_wrong = np.zeros(size, np.bool_), np.zeros(size, np.bool_)
        for name, each in self.labels.items():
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
        areas = [a for each in self.labels.values() if (a := each.value("roc_auc")) is not None]
        if any(each.slice.unknown for each in self.labels.values()):
            return dict.fromkeys(_OVERALL, UNLABELLED.reason)
        found: dict[str, float | str] = {
            "micro_f1": float(caught.sum() / both) if (both := (caught + wrong).sum()) else none,
            "macro_f1": float(np.nan_to_num(ratio(caught, caught + wrong)).mean()),
            "exact_match": right / total if total else "no case has every label's truth and score",
            "macro_roc_auc": float(np.mean(areas)) if areas else "no label has an AUC",
        }
        is_scaled = any(
            each.dataset.countable().strata is not None for each in self.labels.values()
        )
        if is_scaled or self.settings.prevalence is not None:
            found["exact_match"] = "each label's cases are weighted in their own way"
        return found

    @cached_property
    def intervals(self) -> Intervals:
        return Intervals({}, {})
