"""A whole board, and the bytes that carry it to a browser."""

import gzip
import hashlib
import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.board.columns import Column
from cutline.board.views import View
from cutline.metrics import Floats
from cutline.reading.arrays import from_numpy


@dataclass(frozen=True, eq=False)
class Control:
    """A thing that moves. `values` ascend, and `spoken` words each for a screen reader.

    On release its value goes to Python under the name `sends`. Without one it stays on the board.
    """

    name: str
    values: Floats
    spoken: Column
    sends: str | None = None
    caption: str = ""
    """What a saved image must say besides, such as the filter."""
    stays: int = 0
    """Of two controls on the same stops: 1 stays at or above the other, and -1 at or below."""


@dataclass(frozen=True)
class Packed:
    """A board as gzipped JSON. Equal boards have equal ids."""

    id: str
    data: bytes

    @property
    def nbytes(self) -> int:
        return len(self.data)


@dataclass(frozen=True, eq=False)
class Board:
    """`start` is where the control stands unless whoever mounts the board says otherwise.

    `others` are further controls, each with its start. `views.following` binds a view to one.
    """

    control: Control
    root: View
    start: float
    others: tuple[tuple[Control, float], ...] = ()

    def packed(self) -> Packed:
        arrays: dict[str, int] = {}
        seen: dict[int, tuple[NDArray[Any], int]] = {}

        def shared(value: Any) -> Any:
            """Many views show one array, so each is written once and referred to by its place."""
            if not isinstance(value, np.ndarray):
                return value.item()
            if id(value) not in seen:
                seen[id(value)] = value, arrays.setdefault(_array_json(value), len(arrays))
            return {"$": seen[id(value)][1]}

        controls, starts = zip((self.control, self.start), *self.others, strict=True)
        listed = [vars(each) | {"spoken": each.spoken.texts} for each in controls]
        body = _json({"controls": listed, "starts": starts, "root": self.root}, shared)
        text = f'{{"arrays":[{",".join(arrays)}],"spec":{body}}}'.encode()
        return Packed(hashlib.sha256(text).hexdigest()[:16], gzip.compress(text, 3, mtime=0))


def _json(value: Any, default: Any = None) -> str:
    return json.dumps(value, default=default, allow_nan=False, separators=(",", ":"))


def _array_json(array: NDArray[Any]) -> str:
    if array.dtype.kind != "f":
        return _json((array.astype(np.int8) if array.dtype == np.bool_ else array).tolist())
    if array.ndim > 1:
        return f"[{','.join(map(_array_json, array))}]"
    # Arrow writes a float's shortest digits several times faster than Python does.
    texts = from_numpy(np.where(np.isfinite(array), array, np.inf).astype(np.float64) + 0.0)
    return f"[{','.join(texts.cast('string').to_pylist()).replace('inf', 'null')}]"
