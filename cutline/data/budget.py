"""The memory that all viewers' uploads may take together. Sizes are estimates, made beforehand."""

import os
import re
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Protocol
from weakref import WeakSet

from cutline.data.refusal import Refusal

VARIABLE = "CUTLINE_UPLOAD_MEMORY"
DEFAULT = "2GB"
_UNITS = {"m": 2**20, "g": 2**30}
# Where Linux states a container's memory limit, in versions 2 and 1 of its control groups.
LIMIT_FILES = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)
# Cutline itself, with its samples open.
_OWN_BYTES = 384 * _UNITS["m"]
_LEAST_DEFAULT_BYTES = 16 * _UNITS["m"]


class NoRoom(Refusal):
    """Nothing is wrong with the file, so there is no question to ask about it."""


class Holder(Protocol):
    """A viewer, whose bytes count until it is collected."""

    viewer: str

    @property
    def nbytes(self) -> int: ...


class Budget:
    def __init__(self, most_bytes: int | None = None) -> None:
        self.most_bytes = most_bytes or bytes_of(DEFAULT)
        self.waiting: Callable[[], int] = lambda: 0
        """The bytes that the web server holds: files not yet read, and downloads."""
        self._holders: WeakSet[Holder] = WeakSet()
        self._leases: dict[object, int] = {}
        self._lock = threading.RLock()

    @property
    def size(self) -> str:
        megabytes = self.most_bytes / _UNITS["m"]
        return f"{megabytes / 1024:.3g} GB" if megabytes >= 1024 else f"{megabytes:.4g} MB"

    def used(self, apart_from: str | None = None) -> int:
        with self._lock:
            held = sum(each.nbytes for each in self._holders if each.viewer != apart_from)
            return held + sum(self._leases.values()) + self.waiting()

    def hold(self, holder: Holder) -> None:
        with self._lock:
            self._holders.add(holder)

    @contextmanager
    def lease(self, viewer: str) -> Iterator[None]:
        """Grant each `claim` made inside, or raise `NoRoom`. The viewer's own data is left out,
        since what is being read will replace it."""
        parts: dict[Hashable, int] = {}
        key = object()

        def grant(part: Hashable, nbytes: int) -> None:
            parts[part] = max(parts.get(part, 0), nbytes)
            with self._lock:
                self._leases.pop(key, None)
                self._check(wanted := sum(parts.values()), self.used(viewer))
                self._leases[key] = wanted

        token = _grant.set(grant)
        try:
            yield
        finally:
            _grant.reset(token)
            with self._lock:
                self._leases.pop(key, None)

    def _check(self, wanted: int, used: int) -> None:
        if wanted + used <= self.most_bytes:
            return
        alone = wanted > self.most_bytes
        cause = "reading it needs more" if alone else "other uploads have taken too much of it"
        remedy = "Save" if alone else "Try again in a few minutes, or save"
        raise NoRoom(
            f"There is no room for this file. The server keeps {self.size} of memory for "
            f"uploads, and {cause}. {remedy} only the columns with the true labels and the "
            "scores, or fewer rows. Whoever runs Cutline can allow more with --upload-memory."
        )


_grant: ContextVar[Callable[[Hashable, int], None] | None] = ContextVar("grant", default=None)


def claim(part: Hashable, nbytes: int) -> None:
    """Say what one part of the work is about to take. Outside a lease, anything goes."""
    if grant := _grant.get():
        grant(part, nbytes)


def bytes_of(text: str) -> int:
    found = re.fullmatch(r"(\d{1,7}(?:\.\d+)?) *([mg])(?:i?b)?", text.strip().lower(), re.ASCII)
    size = int(float(found[1]) * _UNITS[found[2]]) if found else 0
    if size < _UNITS["m"]:
        raise Refusal(
            f"The memory for uploads (--upload-memory or {VARIABLE}) must be a size of at least "
            f"1MB, such as 500MB or 4GB, not “{text[:60]}”."
        )
    return size


def chosen_bytes(typed: str | None = None) -> int:
    """The flag's size, or else the environment's, or else the default."""
    chosen = typed if typed is not None else os.environ.get(VARIABLE) or None
    return _default_bytes() if chosen is None else bytes_of(chosen)


def _default_bytes() -> int:
    """In a container, half of what Cutline leaves: the rest is for a served file and for error."""
    room = [bytes_of(DEFAULT)]
    for file in LIMIT_FILES:
        # With no limit the file is missing, or holds "max".
        with suppress(OSError, ValueError):
            room.append((int(file.read_text()) - _OWN_BYTES) // 2)
    return max(_LEAST_DEFAULT_BYTES, min(room))


uploads = Budget()
"""This process's own."""
