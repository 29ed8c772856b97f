"""The program that `isolation` starts: it takes a call on standard input and writes its outcome."""

import contextlib
import pickle
import sys
from importlib.util import module_from_spec, spec_from_file_location
from typing import Any


def _set_limits(memory: int, seconds: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    # The limit on processor time ends a worker whose parent has gone.
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds, resource.RLIMIT_DATA: memory}
    for kind, most in limits.items():
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, most))


def _function(path: str, name: str) -> Any:
    """Loading a module by its path skips its package, whose imports are slow."""
    spec = spec_from_file_location("task", path)
    assert spec and spec.loader
    spec.loader.exec_module(module := module_from_spec(spec))
    return getattr(module, name)


def main(path: str, name: str, memory: str, seconds: str, most_bytes: str) -> None:
    _set_limits(int(memory), int(seconds))
    try:
        outcome = pickle.dumps(_function(path, name)(*pickle.load(sys.stdin.buffer)), 5)
        if len(outcome) > int(most_bytes):
            raise MemoryError
    except Exception as error:
        outcome = pickle.dumps(error)
    sys.stdout.buffer.write(outcome)


if __name__ == "__main__":
    main(*sys.argv[1:])
