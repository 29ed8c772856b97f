"""From a CSV's bytes to `Predictions`, beside `pandas.read_csv` alone."""

import io
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.measure import Result, as_csv, seconds, simulated
from cutline.reading import Source, open_table, read_predictions
from cutline.settings import ReadingSettings

# The system's peak figure would include this process's own, which a child inherits.
READ_IN_A_NEW_PROCESS = """
import sys, threading, time, psutil
from cutline.reading import Source, open_table, read_predictions
from cutline.settings import ReadingSettings

settings, peak = ReadingSettings(), 0
read = lambda: read_predictions(open_table(Source.from_path(sys.argv[1]), settings), settings)
(worker := threading.Thread(target=read)).start()
while worker.is_alive():
    peak = max(peak, psutil.Process().memory_info().rss)
    time.sleep(0.002)
print(peak)
"""


def _read(data: bytes) -> None:
    settings = ReadingSettings()
    read_predictions(open_table(Source("simulated.csv", data), settings), settings)


def _beside_pandas(
    work: str, data: bytes, at_most: float | None, separator: str, mark: str
) -> Result:
    readers = (
        lambda: _read(data),
        lambda: pd.read_csv(io.BytesIO(data), sep=separator, decimal=mark),
    )
    # They take turns, so that a slow spell of the machine falls on both.
    rounds = [[seconds(each, 1) for each in readers] for _ in range(15)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    detail = f"{ours * 1000:.0f} ms against {theirs * 1000:.0f} ms"
    return Result(work, ours / theirs, "times pandas.read_csv", at_most=at_most, detail=detail)


def run() -> Iterator[Result]:
    clean = as_csv(*simulated(1_000_000))
    yield _beside_pandas("Reading a clean CSV, 1M rows", clean, 1.2, ",", ".")
    european = clean.replace(b",", b";").replace(b".", b",")
    yield _beside_pandas("Reading semicolons and decimal commas, 1M rows", european, None, ";", ",")

    large = as_csv(*simulated(10_000_000))
    growth = seconds(lambda: _read(large), 2) / seconds(lambda: _read(clean))
    yield Result("Reading ten times the rows, 1M to 10M", growth, "times the time", at_most=20)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "simulated.csv")).write_bytes(large)
        command = [sys.executable, "-c", READ_IN_A_NEW_PROCESS, str(path)]
        child = subprocess.run(command, capture_output=True, text=True, check=True)
    if child.stderr:
        raise RuntimeError(child.stderr)
    yield Result("Peak memory reading 10M rows", int(child.stdout) / 2**30, "GiB", at_most=1.5)
