"""From a CSV's bytes to `Predictions`, beside `pandas.read_csv` alone."""

import io
from collections.abc import Iterator

import pandas as pd

from benchmarks.measure import Result, seconds
from cutline.reading import Source, open_table, read_predictions
from cutline.settings import ReadingSettings
from tests.rig.simulated import as_csv, simulated


def _read(data: bytes) -> None:
    settings = ReadingSettings()
    read_predictions(open_table(Source("simulated.csv", data), settings), settings)


def _beside_pandas(work: str, data: bytes, at_most: float, separator: str, mark: str) -> Result:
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
    yield _beside_pandas("Reading a clean CSV, 1M rows", clean, 1, ",", ".")
    european = clean.replace(b",", b";").replace(b".", b",")
    yield _beside_pandas("Reading semicolons and decimal commas, 1M rows", european, 2, ";", ",")
