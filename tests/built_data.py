"""Datasets made straight from arrays, so that a test of the analysis needs no file."""

import numpy as np
import pyarrow as pa

from cutline.core import Analysis
from cutline.data.dataset import Dataset
from cutline.data.predictions import DatasetInfo, Predictions
from cutline.metrics import row_sums
from cutline.settings import Settings


class Cells:
    def __init__(self, columns):
        self._columns = columns
        self.names = tuple(columns)

    def text(self, name):
        return pa.array([None if v is None else str(v) for v in self._columns[name]], pa.string())

    def numbers(self, name):
        try:
            return np.array([np.nan if v is None else float(v) for v in self._columns[name]])
        except ValueError:
            return None


def _floats(values):
    return None if values is None else np.asarray(values, dtype=float)


def two_classes(truth, scores, weight=None, count=None, columns=None, kept=None, **settings):
    scores = scores if isinstance(scores, dict) else {"score": scores}
    about = DatasetInfo(
        name="made",
        rows=len(truth),
        label="label",
        scores=tuple(scores),
        classes=("0", "1"),
        positive="1",
    )
    rows = Predictions(
        about=about,
        truth=np.asarray(truth, dtype=np.int8),
        scores={name: _floats(each) for name, each in scores.items()},
        sums=row_sums(_floats(weight), _floats(count)),
        columns=columns and Cells(columns),
        kept=kept,
    )
    return Analysis(Dataset.of(rows), Settings(**settings))


def several_classes(truth, predicted, names, class_scores=None, weight=None, count=None):
    about = DatasetInfo(
        name="made", rows=len(truth), label="label", classes=tuple(names), positive=None
    )
    rows = Predictions(
        about=about,
        truth=np.asarray(truth, dtype=np.uint8),
        predicted=np.asarray(predicted, dtype=np.uint8),
        class_scores=class_scores,
        sums=row_sums(_floats(weight), _floats(count)),
    )
    return Dataset.of(rows)


def long_named_classes():
    """A file of 20 classes, whose names differ only at the end."""
    names = [f"A complaint about the delivery of product {n}" for n in range(20)]
    rows = [f"{truth},{names[n * step % 20]}\n" for n, truth in enumerate(names) for step in (1, 3)]
    return ("label,predicted\n" + "".join(rows) * 12).encode()
