"""Opening a result in the app, from Python.

The app runs in a process of its own, because Streamlit starts only once in a process and never
beside a notebook's event loop. The data goes there through a pipe, and so never touches the disk.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading

from cutline.data.dataset import Dataset
from cutline.data.refusal import Refusal
from cutline.settings import Settings


def show(
    dataset: Dataset, settings: Settings, port: int | None, browser: bool, has_labels_file: bool
) -> None:
    if port is not None and not (isinstance(port, int) and 0 < port < 2**16):
        raise Refusal(f"The port must be a whole number from 1 to 65535, not {port!r}.")
    how = {"port": port, "browser": browser, "has_labels_file": has_labels_file}
    command = [sys.executable, "-u", "-m", __name__]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT) as app:
        assert app.stdin and app.stdout
        try:
            # A closed pipe is `BrokenPipeError`, but on Windows a plain `OSError`.
            with contextlib.suppress(OSError):
                pickle.dump((dataset, settings, how), app.stdin)
                app.stdin.flush()
            # Passed on by hand, since a notebook shows only what its own process prints.
            for line in app.stdout:
                print(line.decode(errors="replace"), end="", flush=True)
            if app.wait():
                raise Refusal("The app could not run, for the reason printed above.")
        except KeyboardInterrupt:
            pass
        finally:
            app.terminate()
            with contextlib.suppress(OSError):
                app.stdin.close()


def _end_with_the_caller() -> None:
    """The pipe closes however the caller ends, even when it is killed."""
    # On Windows a native library inspects standard input as it loads, and would wait for our read.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        with contextlib.suppress(OSError):
            os.read(pipe, 1)
        signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=wait, daemon=True).start()


if __name__ == "__main__":
    from cutline.server.launch import launch

    dataset, settings, how = pickle.load(sys.stdin.buffer)
    _end_with_the_caller()
    try:
        sys.exit(launch(dataset, settings, host="localhost", **how))
    except Refusal as refusal:
        sys.exit(refusal.message)
