"""One array, as `numpy.save` writes it."""

import io
import warnings
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.data.refusal import Refusal
from cutline.reading.formats.frames import flat_table, to_cells
from cutline.reading.limits import check_width
from cutline.reading.table import UNNAMED, ArrowTable, Origin, Table

SIGNATURE = b"\x93NUMPY"


def numpy_table(origin: Origin, data: bytes) -> Table:
    array = _load(origin.name, data)
    columns = [(name, to_cells(name, values)) for name, values in _columns(origin.name, array)]
    return ArrowTable(origin, flat_table(origin.name, columns))


def _load(name: str, data: bytes) -> NDArray[Any]:
    try:
        with warnings.catch_warnings(action="ignore"):
            array: NDArray[Any] = np.load(io.BytesIO(data), allow_pickle=False)
    except (ValueError, EOFError, MemoryError, OverflowError, SyntaxError, TypeError, TokenError):
        raise Refusal(
            f"{name} is damaged, or holds Python objects as a pickle, which could run code and is "
            "never opened. Save an array of numbers or strings, as with array.astype(float)."
        ) from None
    # Values of no size would let a few bytes claim any number of rows.
    if not 0 < array.ndim < 3 or not 0 < array.size <= len(data):
        raise Refusal(
            f"{name} holds an array of shape {array.shape}. Save one row for each case, with one "
            "score, or one for each class."
        )
    return array


def _columns(file: str, array: NDArray[Any]) -> list[tuple[str, NDArray[Any]]]:
    if array.dtype.names:
        return [(name, array[name]) for name in array.dtype.names]
    matrix = array.reshape(len(array), -1)
    check_width(file, matrix.shape[1])
    are_whole = np.ones(matrix.shape[1], np.bool_)
    if matrix.dtype.kind == "f":
        are_whole = ((matrix == np.round(matrix)) | np.isnan(matrix)).all(axis=0)
    if matrix.dtype.kind in "biuf" and matrix.shape[1] > 1 and _add_up_alike(matrix):
        return [("labels" if are_whole.all() else "scores", array)]
    if not are_whole.any():
        return [("score" if matrix.shape[1] == 1 else "scores", array)]
    return [(f"{UNNAMED}{place}", values) for place, values in enumerate(matrix.T, 1)]


def _add_up_alike(matrix: NDArray[Any]) -> bool:
    """Whether each row is one case's probabilities, or its one-hot label."""
    with np.errstate(all="ignore"):
        return bool(np.allclose(matrix.sum(axis=1, dtype=np.float64), 1, atol=0.01))
