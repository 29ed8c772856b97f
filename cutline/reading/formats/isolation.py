"""Reading in a separate process, where a file that explodes cannot take the server with it.

Bytes go through pipes, never the disk. Only Linux enforces the limit on memory. Elsewhere the
limit on time still holds, and a crash still ends only the worker.
"""

import inspect
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from cutline.data.budget import NoRoom, claim
from cutline.data.refusal import Refusal
from cutline.reading.limits import MEGABYTE, READING_COPIES

Result = TypeVar("Result")

WORKER = Path(__file__).with_name("worker.py")
INTERPRETER_BYTES = 300 * MEGABYTE
SPARE_BYTES = 500 * MEGABYTE
COPIES = 20
"""Python's objects for short JSON records take up to this many times their text."""
LEAST_SECONDS = 20
_OUT_OF_MEMORY = (b"memory allocation", b"MemoryError", b"bad_alloc", b"out of memory")
# Each thread's stack counts against the limit, and so does what Arrow's allocator reserves.
_FRUGAL = {
    "OMP_NUM_THREADS": "2",
    "OPENBLAS_NUM_THREADS": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}
_turns = threading.Semaphore(2)


def isolated(
    function: Callable[..., Result], *arguments: Any, name: str, size: int, limit: int, growth: str
) -> Result:
    """What `function(*arguments)` returns or raises. It must be a module's own function.

    `size` is the file's unpacked size and `limit` the largest allowed. `growth` says what makes
    this format grow, for the refusal when it does.
    """
    if getattr(sys, "frozen", False) or not sys.executable:
        return function(*arguments)  # There is no Python to start.
    seconds = LEAST_SECONDS + size // MEGABYTE
    memory = INTERPRETER_BYTES + min(limit, SPARE_BYTES) + COPIES * size
    limits = (memory, 2 * seconds, max(limit, 4 * size))
    task = (inspect.getfile(function), function.__name__, *map(str, limits))
    done = _run(name, task, pickle.dumps(arguments, 5), seconds)
    if done.returncode == 0:
        claim(name, READING_COPIES * len(done.stdout))
        outcome = pickle.loads(done.stdout)
    elif any(sign in done.stderr for sign in _OUT_OF_MEMORY):
        outcome = MemoryError()
    else:
        raise Refusal(
            f"{name} made its reader stop: it may be damaged, or need more memory than there is. "
            "Save it again as CSV, with only the true labels and the scores."
        )
    if isinstance(outcome, MemoryError):
        raise too_large(name, growth)
    if isinstance(outcome, Exception):
        raise outcome
    result: Result = outcome
    return result


def too_large(name: str, growth: str) -> Refusal:
    return Refusal(
        f"{name} is too large once it is read: {growth}. Save only the columns with the true "
        "labels and the scores."
    )


def _run(
    name: str, task: tuple[str, ...], request: bytes, seconds: int
) -> subprocess.CompletedProcess[bytes]:
    # Unlike multiprocessing, this never runs the user's own script again.
    command = [sys.executable, "-B", "-P", str(WORKER), *task]
    env = os.environ | _FRUGAL | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    try:
        with _turns:
            return subprocess.run(
                command, input=request, capture_output=True, timeout=seconds, env=env
            )
    except subprocess.TimeoutExpired:
        raise Refusal(
            f"{name} could not be read within the limit of {seconds:,} seconds. Save it as CSV, "
            "with only the true labels and the scores."
        ) from None
    except OSError as error:
        raise NoRoom(
            f"The process that reads {name} could not be started: {error.strerror}. Try again, "
            "or save the file as CSV."
        ) from None
