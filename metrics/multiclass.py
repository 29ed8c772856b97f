"""The confusion matrix of many classes, with the truth in its rows."""

import numpy as np
from numpy.typing import NDArray

from .counts import CELLS, Counts, Floats, ratio
from .metric import Params
from .table import METRICS
from .tally import COUNT, Sums, Tally, mass_of


def class_matrix(
    truth: NDArray[np.integer], predicted: NDArray[np.integer], classes: int, mass: Floats | None
) -> Floats:
    cells = truth.astype(np.intp) * classes + predicted
    return np.bincount(cells, mass, classes**2).astype(np.float64).reshape(classes, classes)


def confused_pairs(
    truth: NDArray[np.integer], predicted: NDArray[np.integer], classes: int, mass: Floats | None
) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
    """The true class, predicted class and size of each kind of mistake made, commonest first."""
    wrong = truth != predicted
    cells = truth[wrong].astype(np.intp) * classes + predicted[wrong]
    cells, places = np.unique(cells, return_inverse=True)
    sizes = np.bincount(places, None if mass is None else mass[wrong]).astype(np.float64)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    return cells[order] // classes, cells[order] % classes, sizes[order]


def quadratic_kappa(truth: Floats, predicted: Floats, mass: Floats | None) -> float:
    """Cohen's kappa of ranks, in which a mistake weighs the square of its distance (Cohen, 1968).

    By chance alone, the mean squared distance is both variances plus the means' squared distance.
    """

    def mean(values: Floats) -> float:
        return float(np.average(values, weights=mass))

    spread = sum(mean((each - mean(each)) ** 2) for each in (truth, predicted))
    by_chance = spread + (mean(truth) - mean(predicted)) ** 2
    return 1 - mean((truth - predicted) ** 2) / by_chance if by_chance > 1e-20 else np.nan


def against_the_rest(
    truth: NDArray[np.integer], predicted: NDArray[np.integer], classes: int, sums: Sums
) -> list[Tally]:
    """Each class's tally, in which a case scores 1 when it is predicted to be of that class."""
    mass, right = mass_of(sums), truth == predicted
    sums = {COUNT: np.ones(len(truth)), **sums}
    if mass is not None:
        sums[COUNT] = sums[COUNT] * (mass > 0)
    cells = {}
    for name, each in sums.items():
        tp, fp, fn = (
            np.bincount(of, each * rows, classes)
            for of, rows in ((truth, right), (predicted, ~right), (truth, ~right))
        )
        cells[name] = np.stack([tp, fp, fn, each.sum() - tp - fp - fn], axis=1)
    # Subtracting weights leaves dust where there is no case. Subtracting counts is exact.
    cells = {name: each * (cells[COUNT] > 0) for name, each in cells.items()}
    is_class, called = np.array([True, False, True, False]), np.array([1.0, 1.0, 0.0, 0.0])
    return [
        Tally.of(is_class, called, {name: each[index].clip(0) for name, each in cells.items()})
        for index in range(classes)
    ]


def class_summary(classes: Counts) -> dict[str, float]:
    """The figures for all classes together, from each one's counts. NaN where undefined.

    As in scikit-learn, an average takes in every class that is true or predicted at least once,
    and a class whose own figure is 0/0 enters as 0.
    """
    every = Counts.of(*(getattr(classes, cell) / classes.total[0] for cell in CELLS))
    c = every[every.positives + every.flagged > 0]
    precision, recall, f1 = (
        np.nan_to_num(METRICS[each].formula(c, Params())) for each in ("precision", "recall", "f1")
    )
    beyond_luck = (c.tp * c.tn - c.fp * c.fn).sum()
    spread = np.sqrt((c.flagged * c.unflagged).sum() * (c.positives * c.negatives).sum())
    values = {
        "accuracy": ratio(classes.tp.sum(), classes.positives.sum()),
        "balanced_accuracy": recall[c.positives > 0].mean(),
        "mcc": np.clip(ratio(beyond_luck, spread), -1, 1),
        "kappa": ratio(beyond_luck, (c.positives * c.unflagged).sum()),
        "macro_precision": precision.mean(),
        "macro_recall": recall.mean(),
        "macro_f1": f1.mean(),
        "weighted_precision": np.average(precision, weights=c.positives),
        "weighted_recall": np.average(recall, weights=c.positives),
        "weighted_f1": np.average(f1, weights=c.positives),
    }
    return {name: float(value) for name, value in values.items()}
