"""More than two classes: the full matrix, each class against the rest, and their averages."""

import math
from dataclasses import replace

import numpy as np

from cutline.analysis.groups import without_goal
from cutline.analysis.two_classes import NO_SCORES, Analysis
from cutline.data.dataset import Dataset
from cutline.data.refusal import Refusal
from cutline.metrics import (
    COUNT,
    WEIGHT,
    Floats,
    Tally,
    against_the_rest,
    class_matrix,
    class_summary,
)
from cutline.settings import Settings

MOST_CLASSES = 200
_RANKING = ("roc_auc", "average_precision")
_UNDEFINED = {
    "mcc": "the truth or the predictions hold only one class",
    "kappa": "the truth and the predictions hold only one class",
}


class ClassAnalysis(Analysis):
    """One class against the rest. Counts follow the predicted label, and the areas its scores."""

    def __init__(self, whole: Dataset, settings: Settings, index: int, tally: Tally) -> None:
        self._whole, self._index = whole, index
        about = replace(whole.about, positive=whole.about.classes[index], scores=(), notes=())
        plain = without_goal(settings).changed(
            threshold=None, prevalence=None, group=None, lower_is_positive=False
        )
        super().__init__(Dataset(about, tallies={"": tally}), plain)

    def scored(self) -> Analysis | None:
        """The same class by its own column of probabilities. It sorts the rows on each call."""
        rows = self._whole.countable("Ranking a class")
        if rows.class_scores is None:
            return None
        scores = rows.class_scores[:, self._index]
        tally = Tally.of(rows.truth == self._index, scores, rows.sums)
        dataset = Dataset(replace(self.about, scores=("score",)), tallies={"score": tally})
        return Analysis(dataset, self.settings)

    def value(self, metric: str) -> float | None:
        return self._areas()[metric][0] if metric in _RANKING else super().value(metric)

    def reason(self, metric: str) -> str:
        return self._areas()[metric][1] if metric in _RANKING else super().reason(metric)

    def _areas(self) -> dict[str, tuple[float | None, str]]:
        def measure() -> dict[str, tuple[float | None, str]]:
            if (scored := self.scored()) is None:
                return dict.fromkeys(_RANKING, (None, NO_SCORES))
            return {each: (scored.value(each), scored.reason(each)) for each in _RANKING}

        return self._whole.remember(("class areas", self._index), measure)


def matrix_of(dataset: Dataset, settings: Settings) -> Floats:
    """The truth in rows and predictions in columns, both in the order of `about.classes`."""
    matrix: Floats = _matrices(dataset)[0]
    return matrix if settings.volume is None else matrix * (settings.volume / matrix.sum())


def many_classes(
    dataset: Dataset, settings: Settings
) -> tuple[dict[str, float | None], dict[str, str], dict[str, Analysis]]:
    """The overall figures, the reason for each that is None, and each class against the rest."""
    matrix, cases = _matrices(dataset)
    weighted = dataset.countable().weight is not None
    by_weight, by_case = against_the_rest(matrix), against_the_rest(cases)
    truth, called = np.array([True, False, True, False]), np.array([1.0, 1.0, 0.0, 0.0])
    classes: dict[str, Analysis] = {}
    for index, name in enumerate(dataset.about.classes):
        mass, count = (
            np.array([c.tp, c.fp, c.fn, c.tn]) for c in (by_weight[index], by_case[index])
        )
        tally = _tally(truth, called, mass, count if weighted else None)
        classes[name] = ClassAnalysis(dataset, settings, index, tally)

    summary = class_summary(matrix)
    values = {name: value if math.isfinite(value) else None for name, value in summary.items()}
    reasons = {name: _UNDEFINED[name] for name, value in values.items() if value is None}
    present = [each for each in classes.values() if each.tally.positive.total]
    areas = [area for each in present if (area := each.value("roc_auc")) is not None]
    values["macro_roc_auc"] = float(np.mean(areas)) if areas else None
    if not areas:
        reasons["macro_roc_auc"] = present[0].reason("roc_auc")
    return values, reasons, classes


def _tally(
    truth: np.typing.NDArray[np.bool_], called: Floats, mass: Floats, count: Floats | None
) -> Tally:
    sums = {COUNT: mass} if count is None else {COUNT: count, WEIGHT: mass}
    return Tally.of(truth, called, sums)


def _matrices(dataset: Dataset) -> Floats:
    """The matrix of weights, and the matrix of cases."""
    about = dataset.about
    if len(about.classes) > MOST_CLASSES:
        raise Refusal(
            f"“{about.label}” has {len(about.classes):,} different values, so it is probably not "
            "the column of true labels. Choose another.",
            "label",
        )

    def count() -> Floats:
        rows = dataset.countable("A matrix of many classes")
        assert rows.predicted is not None
        cases, mass = rows.count, rows.count
        if rows.weight is not None:
            mass = rows.weight if rows.count is None else rows.weight * rows.count
            cases = np.where(mass > 0, 1.0 if rows.count is None else rows.count, 0.0)
        if mass is not None and not mass.any():
            raise Refusal("Every row has a weight or count of zero. Choose another column.")
        size = len(about.classes)
        return np.array([class_matrix(rows.truth, rows.predicted, size, m) for m in (mass, cases)])

    return dataset.remember("class matrices", count)
