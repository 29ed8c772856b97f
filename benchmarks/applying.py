"""Applying a threshold to a CSV and writing the ranked list, beside the same job in pandas."""

import contextlib
import io
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Result, seconds
from cutline.cli.commands import main
from tests.rig.simulated import simulated

_ROWS = 1_000_000


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        new, out = Path(folder, "new.csv"), Path(folder, "list.csv")
        plans = np.resize(["monthly", "yearly", "two years"], _ROWS)
        columns = {"id": np.arange(_ROWS), "plan": plans, "score": simulated(_ROWS)[1].round(6)}
        pd.DataFrame(columns).to_csv(new, index=False)

        def with_cutline() -> None:
            with contextlib.redirect_stdout(io.StringIO()):
                status = main(["apply", str(new), "-o", str(out), "--threshold", "0.5", "--force"])
            assert status == 0

        def with_pandas() -> None:
            pd.read_csv(new).sort_values("score", ascending=False).to_csv(out, index=False)

        rounds = [[seconds(each, 1) for each in (with_cutline, with_pandas)] for _ in range(3)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    detail = f"{ours:.2f} s against {theirs:.2f} s"
    yield Result(
        "A ranked list of 1M rows", ours / theirs, "times pandas", at_most=1, detail=detail
    )
