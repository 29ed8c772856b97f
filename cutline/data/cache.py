"""A cache bounded in bytes, in which each value is made once however many threads ask."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, cast

from cachetools import LRUCache, cached

T = TypeVar("T")
_LEAST_CHARGE = 2048


def _size(value: Any) -> int:
    """The bytes in arrays and texts, however they are nested."""
    if hasattr(value, "nbytes"):
        return int(value.nbytes)
    if isinstance(value, str | bytes):
        return len(value)
    if isinstance(value, dict):
        return _size(list(value.items()))
    if is_dataclass(value):
        return _size([getattr(value, each.name) for each in fields(value)])
    return sum(map(_size, value)) if isinstance(value, list | tuple) else 0


class Cache:
    """Keeps the most recently used values. An entry's size is that of its key and its value."""

    def __init__(self, most_bytes: int) -> None:
        self._entries = LRUCache[Hashable, Any](most_bytes, lambda e: max(_size(e), _LEAST_CHARGE))
        keeping = cached(self._entries, lambda key, _: key, condition=threading.Condition())
        self._entry = keeping(lambda key, make: (key, make()))

    @property
    def nbytes(self) -> int:
        return int(self._entries.currsize)

    def emptied(self) -> "Cache":
        """Another of the same size."""
        return Cache(int(self._entries.maxsize))

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        return cast(T, self._entry(key, make)[1])
