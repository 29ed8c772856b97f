"""The user's limits, as the search takes them and as checks."""

from dataclasses import dataclass

import numpy as np

from cutline.data.predictions import About
from cutline.metrics import Counts, Limit
from cutline.settings import Settings, amount_of


@dataclass(frozen=True)
class Check:
    """One limit at one threshold. The limit's id is its field in `Settings`."""

    limit: Limit
    value: float | None
    met: bool


def limits_of(settings: Settings) -> tuple[Limit, ...]:
    limits = [
        Limit(f"min_{metric}", metric, wanted, at_least=True)
        for metric in ("recall", "precision", "specificity")
        if (wanted := getattr(settings, f"min_{metric}")) is not None
    ]
    if settings.max_flagged is not None:
        wanted, is_share = amount_of(settings.max_flagged)
        quantity = "flagged_share" if is_share else "flagged"
        limits.append(Limit("max_flagged", quantity, wanted, at_least=False))
    return tuple(limits)


def check(limit: Limit, counts: Counts) -> Check:
    value = float(limit.value(counts))
    return Check(limit, value if np.isfinite(value) else None, bool(limit.met(counts)))


def check_skipped(settings: Settings, about: About) -> tuple[Check, ...]:
    if settings.max_skipped is None:
        return ()
    wanted, is_share = amount_of(settings.max_skipped)
    value = about.rows_skipped / (about.rows + about.rows_skipped if is_share else 1)
    limit = Limit("max_skipped", "skipped_share" if is_share else "skipped", wanted, False)
    return (Check(limit, value, value <= wanted),)
