"""The user's limits: as the search takes them, as checks, and in words when they conflict."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from cutline.data import numerals
from cutline.data.predictions import About
from cutline.data.words import Words, listed, sentence_case
from cutline.metrics import METRICS, Counts, Limit, Sweep, within
from cutline.settings import Settings, amount_of


@dataclass(frozen=True)
class Check:
    """One limit at one threshold. `limit` is its field in `Settings`."""

    limit: str
    wanted: float
    value: float | None
    met: bool
    sentence: str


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


def describe(limit: Limit) -> str:
    """Such as "recall of at least 90%"."""
    if limit.at_least:
        return f"{limit.quantity} of at least {numerals.exact_percent(limit.wanted)}"
    return f"at most {_shown(limit, limit.wanted)} flagged"


def keeping(limit: Limit, words: Words) -> str:
    """Such as "catching at least 90% of frauds"."""
    share = numerals.exact_percent(limit.wanted)
    return {
        "recall": f"catching at least {share} of {words.positive.many}",
        "precision": f"being right in at least {share} of flags",
        "specificity": f"clearing at least {share} of {words.negatives}",
        "flagged_share": f"flagging at most {share} of {words.case.many}",
        "flagged": f"flagging at most {words.case.counted(limit.wanted)}",
    }[limit.quantity]


def check(limit: Limit, counts: Counts) -> Check:
    value = float(limit.value(counts))
    known = value if np.isfinite(value) else None
    sentence = f"Wanted {describe(limit)}, and it is {_shown(limit, known)}."
    return Check(limit.id, limit.wanted, known, bool(limit.met(counts)), sentence)


def check_skipped(most: float | str, about: About) -> Check:
    wanted, is_share = amount_of(most)
    value = about.rows_skipped / (about.rows + about.rows_skipped if is_share else 1)
    show = numerals.percent if is_share else numerals.count
    sentence = f"Wanted at most {show(wanted)} of the rows skipped, and it is {show(value)}."
    return Check("max_skipped", wanted, value, value <= wanted, sentence)


def explain_conflict(sweep: Sweep, limits: tuple[Limit, ...], words: Words) -> str:
    """Name the fewest limits that cannot hold together, and how near each can come."""
    counts = sweep.candidates
    groups = (each for size in range(len(limits)) for each in combinations(limits, size + 1))
    clash = next(group for group in groups if not within(counts, group).any())
    named = [keeping(each, words) + (f" ({each.quantity})" * each.at_least) for each in clash]
    wanted = "these together" if len(clash) > 1 else "this"
    sentences = [f"No threshold gives {wanted}: {listed(named)}."]
    for limit in clash:
        others = [each for each in clash if each is not limit]
        values = np.where(within(counts, others), limit.value(counts), np.nan)
        if np.isnan(values).all():
            name = METRICS[limit.quantity].name
            sentences.append(f"{name} is undefined at every threshold that is left.")
            continue
        nearest = int(np.nanargmax(values if limit.at_least else -values))
        held = f"while {listed([keeping(each, words) for each in others])}, " if others else ""
        reach = {
            "recall": "the most caught",
            "precision": "the best share of right flags",
            "specificity": "the most cleared",
        }.get(limit.quantity, "the fewest flagged")
        rule = words.rule(sweep.candidate(nearest).threshold)
        value = _shown(limit, float(values[nearest]))
        sentences.append(sentence_case(f"{held}{reach} is {value} ({rule})."))
    return " ".join([*sentences, "Loosen a limit."])


def _shown(limit: Limit, value: float | None) -> str:
    if value is None:
        return "undefined"
    if limit.quantity == "flagged":
        return numerals.count(value)
    shown = numerals.percent(value)
    # 89.98% must not pass for a limit of 90%.
    if shown == numerals.percent(limit.wanted) and abs(value - limit.wanted) > 1e-12:
        return f"{value * 100:.8g}%"
    return shown
