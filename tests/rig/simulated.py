"""Simulated predictions of any size."""

import numpy as np
from numpy.typing import NDArray


def simulated(
    rows: int, positives: float = 0.01, seed: int = 0
) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    """True labels and distinct scores in (0, 1), with an AUC near 0.86."""
    random = np.random.default_rng(seed)
    truth = random.random(rows) < positives
    return truth, 1 / (1 + np.exp(-(random.normal(size=rows) + 1.5 * truth - 1.5)))


def as_csv(truth: NDArray[np.bool_], score: NDArray[np.float64]) -> bytes:
    import pyarrow as pa
    from pyarrow import csv

    sink = pa.BufferOutputStream()
    csv.write_csv(pa.table({"label": truth.astype(np.int8), "score": score}), sink)
    return bytes(sink.getvalue())
