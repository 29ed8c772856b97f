"""How often a change is reported where there is none, and how well a real one is dated."""

from collections.abc import Iterator
from statistics import NormalDist

import numpy as np
import pyarrow as pa

from benchmarks.measure import Result
from cutline.analysis import Analysis
from cutline.analysis.over_time import Change
from cutline.loading import load
from cutline.settings import Settings

FILES, POSITIVES, NEGATIVES, FALL = 450, 200, 800, 0.15
_MONTH = np.repeat(np.arange(12), POSITIVES + NEGATIVES)
_TRUTH = np.tile(np.arange(POSITIVES + NEGATIVES) < POSITIVES, 12)
_DAY = (np.datetime64("2025-01") + _MONTH).astype("M8[D]") + np.arange(len(_MONTH)) % 28
_SETTINGS = Settings(label="label", score=("score",), threshold=0, date="day", period="month")


def _change(random: np.random.Generator, since: int) -> Change | None:
    """Recall starts near a half, where chance moves it most. It falls from the month `since`."""
    before, after = (NormalDist().inv_cdf(0.5 + each * FALL / 2) for each in (1, -1))
    means = np.where(_TRUTH, np.where(since > _MONTH, before, after), -1.5)
    table = pa.table({"label": _TRUTH, "score": random.normal(means), "day": _DAY})
    time = Analysis(load(table, _SETTINGS), _SETTINGS).over_time
    assert time
    return time.change


def run() -> Iterator[Result]:
    random = np.random.default_rng(0)
    false = sum(_change(random, 12) is not None for _ in range(FILES))
    yield Result("Files with no change that report one", 100 * false / FILES, "%", at_most=5)
    starts = np.resize(np.arange(2, 11), FILES)
    found = [(_change(random, since), since) for since in starts.tolist()]
    dated = np.array([bool(c and c.metric == "recall" and abs(c.since - s) <= 1) for c, s in found])
    at_ends = dated[np.isin(starts, (2, 10))].mean()
    yield Result(
        "Falls of 15 points dated to within a month",
        100 * dated.mean(),
        "%",
        at_least=90,
        detail=f"{at_ends:.0%} with only two months on one side",
    )
