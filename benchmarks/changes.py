"""How often a change is reported where there is none, and how well a real one is described."""

from collections.abc import Callable, Iterator
from statistics import NormalDist

import numpy as np
import pyarrow as pa

from benchmarks.measure import Result
from cutline.core import Analysis
from cutline.core.change import Change
from cutline.loading import load
from cutline.metrics import Floats
from cutline.settings import Settings

STEADY_FILES, FILES, POSITIVES, NEGATIVES = 450, 180, 200, 800
_MONTHS = np.arange(12)
_MONTH = np.repeat(_MONTHS, POSITIVES + NEGATIVES)
_TRUTH = np.tile(np.arange(POSITIVES + NEGATIVES) < POSITIVES, 12)
_DAY = (np.datetime64("2025-01") + _MONTH).astype("M8[D]") + np.arange(len(_MONTH)) % 28
_CHANNELS = {"app": 0.08, "web": 0.32, "shop": 0.3, "phone": 0.2, "post": 0.1}
_SETTINGS = Settings(label="label", score=("score",), threshold=0, date="day", period="month")


def _change(random: np.random.Generator, recall: Floats, only: str | None = None) -> Change | None:
    """`recall` has each month's. Outside the channel `only`, it stays at the first month's."""
    channel = random.choice(list(_CHANNELS), len(_MONTH), p=list(_CHANNELS.values()))
    means = np.array([NormalDist().inv_cdf(each) for each in recall])
    month = _MONTH * (channel == only) if only else _MONTH
    columns = {
        "label": _TRUTH,
        "score": random.normal(np.where(_TRUTH, means[month], -1.5)),
        "day": _DAY,
        "channel": channel,
        "region": random.integers(0, 10, len(_MONTH)),
        "age": random.integers(18, 90, len(_MONTH)),
    }
    time = Analysis(load(pa.table(columns), _SETTINGS), _SETTINGS).over_time
    assert time
    return time.change


def _is_fall(found: Change | None, since: int, months: int) -> bool:
    is_fall = found and found.metric == "recall" and found.is_fall
    return bool(found and is_fall and abs(found.since - since) <= months)


def _step(random: np.random.Generator) -> bool:
    """Recall is near a half, where chance moves it most."""
    since = int(random.integers(2, 11))
    found = _change(random, np.where(since > _MONTHS, 0.575, 0.425))
    return bool(found and _is_fall(found, since, 1) and found.until is None)


def _channel(random: np.random.Generator) -> bool:
    since, only = int(random.integers(3, 10)), str(random.choice(list(_CHANNELS)))
    found = _change(random, np.where(since > _MONTHS, 0.75, 0.3), only)
    is_named = found and [str(each) for each in found.where] == [f"channel={only}"]
    return bool(is_named) and _is_fall(found, since, 1)


def _outage(random: np.random.Generator) -> bool:
    since = int(random.integers(1, 10))
    found = _change(random, np.where(np.isin(_MONTHS, (since, since + 1)), 0.5, 0.75))
    return bool(found and _is_fall(found, since, 0) and found.until == since + 1)


def _decline(random: np.random.Generator) -> bool:
    since = int(random.integers(2, 7))
    found = _change(random, np.interp(_MONTHS, (since - 1, 11), (0.75, 0.35)))
    return bool(found and _is_fall(found, since, 2) and found.is_gradual)


_FALLS: dict[str, Callable[[np.random.Generator], bool]] = {
    "Falls of 15 points dated to within a month": _step,
    "Falls in one channel of five, named and dated to within a month": _channel,
    "Two-month outages with both months right": _outage,
    "Gradual declines called so, and dated to within two months": _decline,
}


def run() -> Iterator[Result]:
    random = np.random.default_rng(0)
    false = [_change(random, np.full(12, 0.575)) is not None for _ in range(STEADY_FILES)]
    yield Result("Files with no change that report one", 100 * np.mean(false), "%", at_most=5)
    for name, is_found in _FALLS.items():
        found = [is_found(random) for _ in range(FILES)]
        yield Result(name, 100 * np.mean(found), "%", at_least=90)
