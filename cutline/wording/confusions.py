"""The matrix of many classes, in words."""

import numpy as np

from cutline.analysis.many_classes import matrix_of
from cutline.data import numerals
from cutline.data.dataset import Dataset
from cutline.data.words import Words, listed
from cutline.settings import Settings

_MOST_NAMED = 3


def overall(dataset: Dataset, settings: Settings) -> str:
    matrix, case = matrix_of(dataset, settings), Words.of(settings, None, None).case
    right, total = float(matrix.trace()), float(matrix.sum())
    return (
        f"Gets {numerals.count(right)} of {case.counted(total)} right "
        f"({numerals.percent(right / total)}), across {len(matrix)} classes."
    )


def commonest(dataset: Dataset, settings: Settings) -> str:
    matrix, names = matrix_of(dataset, settings), dataset.about.classes
    mistakes = (matrix * (1 - np.eye(len(matrix)))).ravel()
    named = []
    for cell in np.argsort(-mistakes, kind="stable")[:_MOST_NAMED]:
        if size := float(mistakes[cell]):
            truth, taken = divmod(int(cell), len(matrix))
            times = "once" if size == 1 else f"{numerals.count(size)} times"
            named.append(f"“{names[truth]}” for “{names[taken]}” ({times})")
    return f"Most often it mistakes {listed(named)}." if named else "It makes no mistakes."


def zeros_in_averages(dataset: Dataset, settings: Settings) -> str:
    """Which classes enter an average as 0 for want of a value. Empty when none does."""
    matrix, names = matrix_of(dataset, settings), np.array(dataset.about.classes)
    true, predicted = matrix.sum(axis=1) > 0, matrix.sum(axis=0) > 0
    said = []
    for metric, never, which in (
        ("Precision", "predicted", true & ~predicted),
        ("Recall", "true", predicted & ~true),
    ):
        if which.any():
            some = [f"“{each}”" for each in names[which][:_MOST_NAMED]]
            some += [f"{which.sum() - len(some)} more"] * bool(which.sum() > len(some))
            said.append(f"{metric} is averaged as 0 for {listed(some)}: never {never}.")
    return " ".join(said)
