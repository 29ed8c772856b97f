"""Whether a planted weak spot is found and noise is not, and how fast, beside sliceline.

One case in ten is positive. The classes are 2 standard deviations apart, but only 0.8 in one pair
of values among 12 columns of 5.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.measure import Result, seconds
from benchmarks.peers import run_peer
from cutline.analysis import Analysis
from cutline.analysis.weak_spots import find_weak_spots
from cutline.loading import load
from cutline.settings import Settings

FILES, ROWS, MANY_ROWS, COLUMNS, THRESHOLD = 100, 20_000, 200_000, 12, 1.0
PLANTED = {"c3=v1", "c8=v4"}
_SETTINGS = Settings(label="label", score=("score",), threshold=THRESHOLD)


def _table(seed: int, rows: int, is_planted: bool) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    codes, truth = random.integers(0, 5, (rows, COLUMNS)), random.random(rows) < 0.1
    gap = np.where((codes[:, 3] == 1) & (codes[:, 8] == 4) & is_planted, 0.8, 2)
    values = np.array([f"v{each}" for each in range(5)])
    columns = {f"c{at}": values[codes[:, at]] for at in range(COLUMNS)}
    return pd.DataFrame(columns | {"label": truth, "score": random.normal(gap * truth)})


def _found(table: pd.DataFrame) -> list[set[str]]:
    analysis = Analysis(load(table, _SETTINGS), _SETTINGS)
    return [set(map(str, each.where)) for each in find_weak_spots(analysis, None)]


def run() -> Iterator[Result]:
    first = [_found(_table(seed, ROWS, True))[:1] == [PLANTED] for seed in range(FILES)]
    yield Result("planted spot comes first", 100 * float(np.mean(first)), "%", at_least=90)
    noise = [bool(_found(_table(FILES + seed, ROWS, False))) for seed in range(FILES)]
    yield Result("a spot is reported with none", 100 * float(np.mean(noise)), "%", at_most=5)

    table = _table(0, MANY_ROWS, True)
    codes = np.column_stack([table[f"c{at}"].str[1].astype(int) for at in range(COLUMNS)])
    errors = ((table["score"] >= THRESHOLD) != table["label"]).to_numpy(float)
    peer = run_peer("sliceline_spots.py", ["sliceline"], codes=codes, errors=errors)
    ours = seconds(lambda: _found(table))
    detail = f"{ours:.2f} s with reading, against {peer['seconds']:.1f} s"
    yield Result("200,000 rows", peer["seconds"] / ours, "x sliceline", at_least=20, detail=detail)
