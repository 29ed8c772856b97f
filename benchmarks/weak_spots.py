"""Whether a planted weak spot is found and noise is not, and how fast, beside sliceline.

One case in ten is positive. The classes are 2 standard deviations apart, but only 0.8 in one pair
of values among 12 columns of 5.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.measure import Result, seconds
from benchmarks.peers import run_peer
from cutline.core import Analysis
from cutline.features.weak_spots.measure import find_weak_spots
from cutline.loading import load
from cutline.settings import Settings

FILES, ROWS, MANY_ROWS, COLUMNS, THRESHOLD = 100, 20_000, 200_000, 12, 1.0
PEER_FILES = 10
PLANTED = {"c3=v1", "c8=v4"}
_SETTINGS = Settings(label="label", score=("score",), threshold=THRESHOLD)


def _table(seed: int, rows: int, is_planted: bool, width: int = COLUMNS) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    codes, truth = random.integers(0, 5, (rows, width)), random.random(rows) < 0.1
    gap = np.where((codes[:, 3] == 1) & (codes[:, 8] == 4) & is_planted, 0.8, 2)
    values = np.array([f"v{each}" for each in range(5)])
    columns = {f"c{at}": values[codes[:, at]] for at in range(width)}
    return pd.DataFrame(columns | {"label": truth, "score": random.normal(gap * truth)})


def _found(table: pd.DataFrame) -> list[set[str]]:
    analysis = Analysis(load(table, _SETTINGS), _SETTINGS)
    return [set(map(str, each.where)) for each in find_weak_spots(analysis, None)]


def _searching(table: pd.DataFrame) -> float:
    """The search's seconds from an open file, with its columns still to be cut into values."""
    analyses = [Analysis(load(table, _SETTINGS), _SETTINGS) for _ in range(3)]
    return seconds(lambda: find_weak_spots(analyses.pop(), None), 3)


def _sliceline(tables: list[pd.DataFrame]) -> list[tuple[list[set[str]], float]]:
    """It is given each row's error, and values that are already numbered."""
    codes = [[each[f"c{at}"].str[1].astype(int) for at in range(COLUMNS)] for each in tables]
    errors = [(each["score"] >= THRESHOLD) != each["label"] for each in tables]
    arrays = {"codes": np.transpose(codes, (0, 2, 1)), "errors": np.array(errors, float)}
    found = run_peer("sliceline_spots.py", ["sliceline"], **arrays)
    return [([set(each) for each in spots], took) for spots, took in found]


def run() -> Iterator[Result]:
    planted = [_table(seed, ROWS, True) for seed in range(FILES)]
    plain = [_table(FILES + seed, ROWS, False) for seed in range(FILES)]
    peer = [spots for spots, _ in _sliceline(planted[:PEER_FILES] + plain[:PEER_FILES])]
    first = np.mean([_found(each)[:1] == [PLANTED] for each in planted])
    detail = f"sliceline: {sum(each[:1] == [PLANTED] for each in peer[:PEER_FILES])}"
    of = f" of {PEER_FILES}"
    yield Result("The planted spot comes first", 100 * first, "%", 90, detail=detail + of)
    noise = np.mean([bool(_found(each)) for each in plain])
    detail = f"sliceline: {sum(map(bool, peer[PEER_FILES:]))}"
    yield Result("A spot is reported with none", 100 * noise, "%", None, 5, detail + of)

    table = _table(0, MANY_ROWS, True)
    theirs, ours = _sliceline([table])[0][1], _searching(table)
    detail = f"{ours:.2f} s and {theirs:.1f} s"
    yield Result("200,000 rows", theirs / ours, "times as fast as sliceline", 20, detail=detail)
    longer = _searching(_table(0, 5 * MANY_ROWS, True))
    yield Result("Five times the rows", longer / ours, "times as long")
    wide, wider = (_searching(_table(0, ROWS, True, columns)) for columns in (200, 1000))
    yield Result(
        "1,000 columns, beside 200", wider / wide, "times as long", detail=f"{wider:.1f} s"
    )
