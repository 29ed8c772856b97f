"""Floats of 16 and 32 bits, as the doubles that they are printed as."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

_BLOCK = 2**14
_POWERS = np.array([float(10**power) for power in range(23)])
"""The powers of ten that a double holds exactly."""


def widened(values: NDArray[np.floating[Any]]) -> NDArray[np.float64]:
    """Each value as the shortest decimal that gives it back, which is what a CSV export holds.

    A plain cast turns a float32 of 0.7 into 0.69999999, which a threshold of 0.7 would not flag.
    Order and ties are kept.
    """
    flat = values.ravel()
    if values.itemsize == 2:
        distinct, places = np.unique(flat, return_inverse=True)
        return distinct.astype(str).astype(np.float64)[places].reshape(values.shape)
    with np.errstate(invalid="ignore"):  # A signalling NaN.
        result = flat.astype(np.float64)
    if values.itemsize == 4:
        for start in range(0, len(result), _BLOCK):
            _shorten(result[start : start + _BLOCK])
    return result.reshape(values.shape)


def _shorten(block: NDArray[np.float64]) -> None:
    """Arithmetic is several times quicker than printing, which is left for the awkward values."""
    narrow, size = block.astype(np.float32), np.abs(block)
    # At a power of two the gaps to the two neighbours differ, so the nearest decimal may not do.
    usual = (size > 1e-13) & (size < 1e5) & (narrow.view(np.uint32) << 9 != 0)
    exact = np.where(usual, block, 1)
    exponent = np.floor(np.log10(np.abs(exact))).astype(np.intp)
    for digits in (9, 8, 7, 6):
        scale = _POWERS[digits - 1 - exponent]
        rounded = np.rint(exact * scale) / scale
        block[:] = np.where(rounded.astype(np.float32) == narrow, rounded, block)
    if len(rest := np.flatnonzero(~usual & (size > 0) & (size != 1))):
        awkward = pa.Array.from_buffers(pa.float32(), len(rest), [None, pa.py_buffer(narrow[rest])])
        printed = awkward.cast(pa.string()).cast(pa.float64())
        block[rest] = np.frombuffer(printed.buffers()[1], np.float64, len(rest))
