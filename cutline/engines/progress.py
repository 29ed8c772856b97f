"""Saying on standard error how a long pass is going."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator

from cutline.data.messages import printable

_EVERY = 0.2


@contextlib.contextmanager
def showing(doing: str, percent: Callable[[], float]) -> Iterator[None]:
    """One line for the pass. A terminal also sees the percentage rise."""
    line, done = f"cutline: {printable(doing)}...", threading.Event()
    if sys.stderr is None or not sys.stderr.isatty():
        _write(f"{line}\n")
        yield
        return

    def follow() -> None:
        while not done.wait(_EVERY):
            if (share := percent()) > 0:
                _write(f"\r{line} {share:3.0f}%")

    _write(line)
    follower = threading.Thread(target=follow, daemon=True)
    follower.start()
    try:
        yield
    finally:
        done.set()
        follower.join()
        _write(f"\r{line}     \n")


def _write(text: str) -> None:
    if sys.stderr is not None:
        with contextlib.suppress(OSError):
            print(text, end="", file=sys.stderr, flush=True)
