"""Recall and precision before labels come, beside NannyML's CBPE on the same 240,000 rows.

Eight months have labels and four do not. The scores are not calibrated, and they drift upwards
while keeping their meaning, which is the case that such estimates are for.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from benchmarks.measure import Result, seconds
from benchmarks.peers import run_peer
from cutline.core import Analysis
from cutline.data.dataset import Dataset
from cutline.data.predictions import Predictions
from cutline.loading import load
from cutline.settings import Settings

ROWS, FILES, LABELLED_MONTHS, THRESHOLD = 240_000, 5, 8, 0.4
_DAY = np.datetime64("2025-01-01") + np.arange(ROWS) * 365 // ROWS
_MONTH = _DAY.astype("M8[M]").astype(int) % 12
_WAITS = _MONTH >= LABELLED_MONTHS
_SETTINGS = Settings(label="label", score=("score",), threshold=THRESHOLD, date="day")


def _from_table(table: pa.Table) -> list[list[float]]:
    """Also finds and checks the columns, which NannyML is told."""
    return _from_rows(load(table, _SETTINGS).countable())


def _from_rows(rows: Predictions) -> list[list[float]]:
    """Reads the dates, looks for a change, fits and estimates. Nothing is remembered."""
    time = Analysis(Dataset.of(rows), _SETTINGS).over_time
    assert time
    found = (time.estimated(each, THRESHOLD) for each in time.periods[LABELLED_MONTHS:])
    return [[float(c.tp / c.positives), float(c.tp / c.flagged)] for c in found if c]


def run() -> Iterator[Result]:
    random = np.random.default_rng(0)
    log_odds = random.normal(-4.5 + 0.2 * np.maximum(_MONTH - 7, 0), 2, (FILES, ROWS))
    truth = random.random(log_odds.shape) < 1 / (1 + np.exp(-log_odds))
    chance = 1 / (1 + np.exp(-0.7 * log_odds))
    real, ours, times = [], [], []
    for labels, scores in zip(truth, chance, strict=True):
        flags = scores >= THRESHOLD
        caught, positives, flagged = (
            np.bincount(_MONTH, x) for x in (labels & flags, labels, flags)
        )
        real.append(np.c_[caught / positives, caught / flagged][LABELLED_MONTHS:])
        table = pa.table({"label": pa.array(labels, mask=_WAITS), "score": scores, "day": _DAY})
        ours.append(_from_rows(rows := load(table, _SETTINGS).countable()))
        times.append(
            [seconds(w, 1) for w in (partial(_from_rows, rows), partial(_from_table, table))]
        )
    given = {"truth": truth, "chance": chance, "day": _DAY, "waits": _WAITS, "threshold": THRESHOLD}
    # NannyML imports statsmodels without declaring it.
    found = run_peer("nannyml_estimates.py", ["nannyml", "statsmodels"], **given)
    theirs, their_times = zip(*found, strict=True)
    errors = (100 * np.abs(np.subtract(each, real)).mean(axis=(0, 1)) for each in (ours, theirs))
    for name, own, other in zip(("recall", "precision"), *errors, strict=True):
        detail = f"{own:.2f} and {other:.2f} points"
        yield Result(f"Mean error in {name}", own / other, "times NannyML's", detail=detail)
    (fitting, whole), other = np.median(times, axis=0), np.median(their_times)
    detail = f"{fitting:.3f} s and {other:.2f} s"
    yield Result("Fitting and estimating", other / fitting, "times as fast", 20, detail=detail)
    yield Result("With our checks of the table too", other / whole, "times as fast", 20)
