"""The user's limits in words: as asked for, as checked, and when they conflict."""

from itertools import combinations

import numpy as np

from cutline.analysis import Analysis
from cutline.analysis.limits import Check
from cutline.data import numerals
from cutline.data.words import Words, listed, sentence_case
from cutline.metrics import METRICS, Limit, within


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


def checked(check: Check) -> str:
    limit = check.limit
    if limit.id != "max_skipped" or check.value is None:
        return f"Wanted {describe(limit)}, and it is {_shown(limit, check.value)}."
    show = numerals.count if limit.quantity == "skipped" else numerals.percent
    return (
        f"Wanted at most {show(limit.wanted)} of the rows skipped, and it is {show(check.value)}."
    )


def conflict(analysis: Analysis) -> str | None:
    """Why the goal has no threshold: the limits that clash, and how near each can come."""
    if not (analysis.goal and analysis.goal_is_unmet):
        return None
    limits, counts = analysis.limits, analysis.sweep.candidates
    if within(counts, limits).any():
        where = "every threshold within the limits" if limits else "every threshold"
        return f"{analysis.goal.metric.name} is undefined at {where}. Choose another goal."
    groups = (each for size in range(len(limits)) for each in combinations(limits, size + 1))
    failing = [group for group in groups if not within(counts, group).any()]
    clashes = [each for each in failing if not any(set(other) < set(each) for other in failing)]
    said = [_clash(analysis, each, place == 0) for place, each in enumerate(clashes)]
    return " ".join([*said, "Loosen a limit" + (" in each clash." if said[1:] else ".")])


def _clash(analysis: Analysis, clash: tuple[Limit, ...], is_first: bool) -> str:
    sweep, words, counts = analysis.sweep, analysis.words, analysis.sweep.candidates
    named = [keeping(each, words) + (f" ({each.quantity})" * each.at_least) for each in clash]
    wanted = "these together" if len(clash) > 1 else "this"
    opening = "No threshold gives" if is_first else "Nor does any give"
    sentences = [f"{opening} {wanted}: {listed(named)}."]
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
    return " ".join(sentences)


def _shown(limit: Limit, value: float | None) -> str:
    if value is None:
        return "undefined"
    if limit.quantity == "flagged":
        return numerals.count(value)
    shown = numerals.percent(value)
    # 89.98% must not pass for a limit of 90%, so it gets as many decimals as tell the two apart.
    if shown == numerals.percent(limit.wanted) and abs(value - limit.wanted) > 1e-12:
        places = next(n for n in range(2, 14) if f"{value:.{n}%}" != f"{limit.wanted:.{n}%}")
        return f"{value:.{places}%}"
    return shown
