"""A cache bounded in bytes, in which each value is made once however many threads ask."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, cast

T = TypeVar("T")
_LEAST_CHARGE = 16_384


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
        self._most_bytes = most_bytes
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._making: dict[Hashable, threading.Lock] = {}
        self._lock = threading.Lock()
        self.nbytes = 0

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            turn = self._making.setdefault(key, threading.Lock())
        try:
            with turn:
                with self._lock:
                    if key in self._entries:
                        self._entries.move_to_end(key)
                        return cast(T, self._entries[key][0])
                value = make()
                self._keep(key, value)
                return value
        finally:
            with self._lock:
                self._making.pop(key, None)

    def _keep(self, key: Hashable, value: object) -> None:
        size = max(_size(key) + _size(value), _LEAST_CHARGE)
        with self._lock:
            if size > self._most_bytes or key in self._entries:
                return
            self._entries[key] = (value, size)
            self.nbytes += size
            while self.nbytes > self._most_bytes:
                self.nbytes -= self._entries.popitem(last=False)[1][1]
