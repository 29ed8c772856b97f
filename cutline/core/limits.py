"""The user's limits, as the search takes them and as checks."""

from dataclasses import dataclass
from typing import Literal

from cutline.data.predictions import DatasetInfo
from cutline.metrics import Limit
from cutline.settings import Settings, amount_of

Verdict = Literal["met", "broken", "not_shown"]


@dataclass(frozen=True)
class Check:
    """One limit at one threshold. The limit's id is its field in `Settings`."""

    limit: Limit
    value: float | None
    holds: bool
    """Whether the value is within the limit."""
    bound: float | None = None
    """With a confidence: the worst that the value may be on new cases, in the limit's units."""
    confidence: float | None = None
    is_sure: bool = True
    """With a confidence: whether the bound is within the limit too."""
    model: str | None = None
    """Set when there are several."""
    group: str | None = None
    reason: str = ""
    """Why there is no value."""
    added: float = 0
    """How many cases it counts that are not in the matrix."""
    since: str = ""
    """The period from which it was judged, after a fall."""
    is_withheld: bool = False
    """Whether it had a value, which would have told of too few cases."""

    @property
    def verdict(self) -> Verdict:
        if (self.value is None and not self.is_withheld) or (self.holds and not self.is_sure):
            return "not_shown"
        return "met" if self.holds else "broken"

    @property
    def met(self) -> bool:
        return self.verdict == "met"


def limits_of(settings: Settings) -> tuple[Limit, ...]:
    unscored = {} if settings.unscored == "ignore" else dict.fromkeys(("recall", "npv"), (0.0, 0.0))
    limits = [
        Limit(f"min_{metric}", metric, wanted, at_least=True, unscored=unscored.get(metric))
        for metric in ("recall", "precision", "specificity", "npv")
        if (wanted := getattr(settings, f"min_{metric}")) is not None
    ]
    for quantity in ("flagged", "reviewed"):
        if (most := getattr(settings, f"max_{quantity}")) is not None:
            wanted, is_share = amount_of(most)
            limits.append(Limit(f"max_{quantity}", quantity + "_share" * is_share, wanted, False))
    if settings.max_per_day is not None:
        limits.append(Limit("max_per_day", "per_day", settings.max_per_day, False))
    return tuple(limits)


def check_skipped(settings: Settings, about: DatasetInfo) -> tuple[Check, ...]:
    if settings.max_skipped is None:
        return ()
    wanted, is_share = amount_of(settings.max_skipped)
    value = about.rows_skipped / (about.row_counts.used + about.rows_skipped if is_share else 1)
    limit = Limit("max_skipped", "skipped_share" if is_share else "skipped", wanted, False)
    return (Check(limit, value, value <= wanted),)
