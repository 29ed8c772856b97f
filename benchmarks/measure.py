"""What every benchmark shares: timing and the form of a result."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    """One figure, usually a ratio of two times from the same run, and its target if it has one."""

    work: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    def __str__(self) -> str:
        target = ""
        if self.at_least is not None:
            target += f" [at least {self.at_least:g}: {_verdict(self.value >= self.at_least)}]"
        if self.at_most is not None:
            target += f" [at most {self.at_most:g}: {_verdict(self.value <= self.at_most)}]"
        detail = f" ({self.detail})" if self.detail else ""
        return f"{self.work}: {self.value:.4g} {self.unit}{target}{detail}"


def _verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The quickest of a few runs, which is the one least disturbed by other programs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
