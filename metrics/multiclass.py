"""The confusion matrix of many classes, with the truth in its rows."""

import numpy as np
from numpy.typing import NDArray

from .counts import Counts, Floats, ratio
from .metric import Params
from .table import METRICS


def class_matrix(
    truth: NDArray[np.integer], predicted: NDArray[np.integer], classes: int, mass: Floats | None
) -> Floats:
    cells = truth.astype(np.intp) * classes + predicted
    return np.bincount(cells, mass, classes**2).astype(np.float64).reshape(classes, classes)


def against_the_rest(matrix: Floats) -> Counts:
    """Each class's four counts. Cells are summed, since subtracting would leave dust for zero."""
    others = 1 - np.eye(len(matrix))
    mistakes = matrix * others
    cleared = ((others @ matrix) * others).sum(axis=1)
    return Counts.of(matrix.diagonal(), mistakes.sum(axis=0), mistakes.sum(axis=1), cleared)


def class_summary(matrix: Floats) -> dict[str, float]:
    """The figures for all classes together, NaN where undefined.

    As in scikit-learn, an average takes in every class that is true or predicted at least once,
    and a class whose own figure is 0/0 enters as 0.
    """
    every = against_the_rest(matrix / matrix.sum())
    c = every[every.positives + every.flagged > 0]
    precision, recall, f1 = (
        np.nan_to_num(METRICS[each].formula(c, Params())) for each in ("precision", "recall", "f1")
    )
    beyond_luck = (c.tp * c.tn - c.fp * c.fn).sum()
    spread = np.sqrt((c.flagged * c.unflagged).sum() * (c.positives * c.negatives).sum())
    values = {
        "accuracy": ratio(matrix.trace(), matrix.sum()),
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
