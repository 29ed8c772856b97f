"""More than two classes: the full matrix, each class against the rest, and their averages."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cutline.core.analysis import Analysis
from cutline.core.measuring import NO_SCORES, Intervals
from cutline.core.slices import Population, Slice, remembered
from cutline.core.targets import Targets
from cutline.data.dataset import Dataset
from cutline.data.phrases import listed
from cutline.data.refusal import Refusal
from cutline.data.scales import rank_in
from cutline.metrics import (
    METRICS,
    SCORE_METRICS,
    Bounds,
    Counts,
    Floats,
    Seen,
    class_matrix,
    class_summary,
    closed_form,
    confused_pairs,
    mass_of,
    quadratic_kappa,
    wilson,
)
from cutline.settings import Settings, flag_of

MOST_PAIRS = 20
_MOST_ONE_BY_ONE = 200
_UNDEFINED = {
    "mcc": "the truth or the predictions hold only one class",
    "kappa": "the truth and the predictions hold only one class",
    "quadratic_kappa": "the truth and the predictions hold only one class",
}


class Confusion(NamedTuple):
    """Two places in `about.classes`, and how often the first was taken for the second."""

    truth: int
    taken: int
    size: float


@dataclass(frozen=True)
class _Together:
    """Every class's metrics and closed-form intervals, as arrays."""

    values: dict[str, Floats]
    bounds: dict[str, Bounds]


class _OneOfThousands(Analysis):
    """It looks its figures up, since working them out class by class would take a minute."""

    together: _Together
    over_time = None

    def figure(self, id: str) -> float | str:
        values = self.together.values.get(id)
        if values is not None and math.isfinite(value := values[self.slice.target]):
            return float(value)
        if id in SCORE_METRICS and self.slice.dataset.countable().class_scores is None:
            return NO_SCORES
        return super().figure(id)

    @cached_property
    def intervals(self) -> Intervals:
        found, at = Intervals({}, {}), self.slice.target
        for id in (*self.together.values, "roc_auc"):
            if (value := self.value(id)) is None:
                continue
            ends = [float(each[at]) for each in self.together.bounds.get(id, ())]
            if ends and math.isfinite(sum(ends)):
                found.bounds[id] = min(ends[0], value), max(ends[1], value)
            else:
                found.withheld[id] = "among so many classes it is given only for a positive class"
        return found


class Classes(Targets):
    """Each class against the rest, counted by the predicted class."""

    def _analyses(self, settings: Settings) -> dict[str, Analysis]:
        names, dataset = self.about.classes, self.dataset
        _refuse_unchecked_classes(dataset)
        whole = Slice(dataset, dataset.all, None, 0, False, Population(None, settings.volume))
        settings = settings.changed(**dict.fromkeys(self.plan.unusable))
        slices = [replace(whole, target=at) for at in range(len(names))]
        if len(names) <= _MOST_ONE_BY_ONE:
            return {
                name: Analysis(each, settings) for name, each in zip(names, slices, strict=True)
            }
        for name in {*settings.dividing, *self.about.roles.keys() & {"split", "folds"}}:
            raise Refusal(
                f"{flag_of(name)} works for up to {_MOST_ONE_BY_ONE} classes, and the data has "
                f"{len(names):,}. Leave it out, or choose one class.",
                "positive",
            )
        classes = [_OneOfThousands(each, settings) for each in slices]
        params = classes[0].params
        counts = Counts.at([each.point for each in classes])
        plain = not whole.tally.weighted and settings.volume is None
        plain &= "cluster" not in self.about.roles
        together = _Together(
            {
                id: m.formula(counts, params)
                for id, m in METRICS.items()
                if not m.lacks(counts, params)
            },
            closed_form(Seen(counts)) if plain else {},
        )
        for each in classes:
            each.together = together
        return dict(zip(names, classes, strict=True))

    @property
    def slice(self) -> Slice:
        return self.first.slice

    @cached_property
    def counts(self) -> Counts:
        return Counts.at([each.point for each in self.each.values()])

    @property
    def matrix(self) -> Floats:
        """The truth in rows and predictions in columns, both in the order of `about.classes`."""
        return _matrix(self.slice)

    @property
    def confused(self) -> list[Confusion]:
        """The commonest mistakes. Unlike the matrix, they take no cell for each pair of classes."""
        return _confused(self.slice)

    @cached_property
    def figures(self) -> dict[str, float | str]:
        summary = class_summary(self.counts)
        if self.about.score_order:
            summary["quadratic_kappa"] = _quadratic_kappa(self.slice)
        figures = {id: v if math.isfinite(v) else _UNDEFINED[id] for id, v in summary.items()}
        present = [each for each in self.each.values() if each.tally.positive.total]
        areas = [area for each in present if (area := each.value("roc_auc")) is not None]
        mean = float(np.mean(areas)) if areas else present[0].reason("roc_auc")
        return {**figures, "macro_roc_auc": mean}

    @cached_property
    def intervals(self) -> Intervals:
        """Accuracy's. The averages have none."""
        if (tally := self.slice.tally).weighted or "cluster" in self.about.roles:
            why = "it is not worked out for many classes with weights or clusters"
            return Intervals({}, {"accuracy": why})
        low, high = wilson(np.asarray(self.figures["accuracy"]), np.asarray(tally.total))
        return Intervals({"accuracy": (float(low), float(high))}, {})


def _refuse_unchecked_classes(dataset: Dataset) -> None:
    rows, names = dataset.predictions, dataset.about.classes
    if not (rows and rows.incomplete and len(hidden := dataset.all.hidden(rows))):
        return
    assert rows.incomplete.predicted is not None
    unchecked = {names[at] for at in np.unique(rows.incomplete.predicted[hidden]).tolist()}
    raise Refusal(
        f"Nobody has checked the cases predicted as {listed(sorted(unchecked))}, so no class's "
        "misses are known. Label a random sample of them, or choose a class that was checked, to "
        "see its precision.",
        "positive",
        [name for name in names if name not in unchecked],
    )


@remembered
def _matrix(slice: Slice) -> Floats:
    rows, size = slice.dataset.countable(), len(slice.dataset.about.classes)
    truth, predicted = slice.rows.of(rows.truth), slice.rows.of(rows.predicted)
    return class_matrix(truth, predicted, size, mass_of(slice.sums)) * slice.sweep.scale[0]


@remembered
def _confused(slice: Slice) -> list[Confusion]:
    rows, size = slice.dataset.countable(), len(slice.dataset.about.classes)
    truth, predicted = slice.rows.of(rows.truth), slice.rows.of(rows.predicted)
    found = confused_pairs(truth, predicted, size, mass_of(slice.sums))
    first = zip(*(each[:MOST_PAIRS].tolist() for each in found), strict=True)
    return [Confusion(true, taken, size * slice.sweep.scale[0]) for true, taken, size in first]


@remembered
def _quadratic_kappa(slice: Slice) -> float:
    rows, about = slice.dataset.countable(), slice.dataset.about
    ranks = np.array([rank_in(about.score_order, each) for each in about.classes], np.float64)
    truth, predicted = (ranks[slice.rows.of(each)] for each in (rows.truth, rows.predicted))
    return quadratic_kappa(truth, predicted, mass_of(slice.sums))
