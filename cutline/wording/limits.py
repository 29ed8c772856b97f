"""The user's limits in words: as asked for, as checked, and when they conflict."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from cutline.core import Analysis
from cutline.core.choosing import Goal, choose, search_limits, slider_stops
from cutline.core.confidence import evidence, times_as_many
from cutline.core.limits import Check
from cutline.core.loosening import nearest
from cutline.core.workload import SPARE_SHARE
from cutline.data import numerals
from cutline.data.words import Noun, Words, listed, sentence_case
from cutline.metrics import METRICS, Limit, cases_to_show, within
from cutline.settings import flag_of
from cutline.wording.unknown import why_unknown

_IN_FULL = {
    "per_day": "at most {} a day, on 19 days in 20",
    "roc_auc": "an AUC of at least {}",
    "auc_drop": "a drop in AUC of at most {}",
}
_REACH = {
    "recall": "the most caught",
    "precision": "the best share of right flags",
    "specificity": "the most cleared",
    "npv": "the best share of right all-clears",
    "reviewed": "the fewest reviewed",
    "per_day": "the lowest limit for a day",
}


def describe(limit: Limit) -> str:
    """Such as "recall of at least 90%"."""
    if limit.quantity in _IN_FULL:
        return _IN_FULL[limit.quantity].format(numerals.exact(limit.wanted))
    if limit.at_least:
        name = "NPV" if limit.quantity == "npv" else limit.quantity
        return f"{name} of at least {numerals.exact_percent(limit.wanted)}"
    return f"at most {_shown(limit, limit.wanted)} {limit.quantity.removesuffix('_share')}"


def keeping(limit: Limit, words: Words) -> str:
    """Such as "catching at least 90% of frauds"."""
    if limit.quantity in _IN_FULL:
        return f"keeping to {describe(limit)}"
    share = numerals.exact_percent(limit.wanted)
    return {
        "recall": f"catching at least {share} of {words.positive.many}",
        "precision": f"being right in at least {share} of flags",
        "specificity": f"clearing at least {share} of {words.negatives}",
        "npv": f"being right in at least {share} of all-clears",
        "reviewed_share": f"reviewing at most {share} of {words.case.many}",
        "reviewed": f"reviewing at most {words.case.counted(limit.wanted)}",
        "flagged_share": f"flagging at most {share} of {words.case.many}",
        "flagged": f"flagging at most {words.case.counted(limit.wanted)}",
    }[limit.quantity]


def behind(limit: Limit, words: Words) -> Noun:
    """The kind of case whose number decides how sure a limit is."""
    return {
        "recall": words.positive,
        "specificity": Noun(f"other {words.case.one}", words.negatives),
        "precision": Noun("flag", "flags"),
        "npv": Noun("all-clear", "all-clears"),
    }.get(limit.quantity, words.case)


def verdict(check: Check) -> str:
    """Every page and message takes its word for a check from here."""
    return {"met": "Met", "broken": "Broken", "not_shown": "Not shown"}[check.verdict]


def unmet(check: Check) -> str:
    """Such as "Broken limit --min-recall (min_recall).", for a log that someone will search."""
    kind = "Broken limit" if check.verdict == "broken" else f"Limit {verdict(check).lower()}:"
    return f"{kind} {flag_of(check.limit.id)} ({check.limit.id})."


def checked(check: Check) -> str:
    """What was wanted, what was found, and on which cases."""
    limit = check.limit
    if limit.id == "max_skipped" and check.value is not None:
        show = numerals.count if limit.quantity == "skipped" else numerals.percent
        wanted = f"at most {show(limit.wanted)} of the rows skipped"
        return f"Wanted {wanted}, and it is {show(check.value)}."
    whose = f" of “{check.model}”" * bool(check.model) + f" in “{check.group}”" * bool(check.group)
    said = f"Wanted{whose} {describe(limit)}"
    if check.is_withheld:
        return f"{said}. They have too few cases for their figures to be shown."
    if check.value is None:
        return f"{said}, but it has no value{f': {check.reason}' * bool(check.reason)}."
    said += ". The lowest limit that holds so often" if limit.quantity == "per_day" else ", and it"
    said += f" is {_shown(limit, check.value)}"
    if check.since:
        said += f" since the fall that began in {check.since}"
    if check.added >= 0.5:
        kind = "that lack a score" if limit.at_least else "that the results leave out"
        said += f", counting {numerals.count(check.added)} more {kind}"
    if check.confidence is None or check.bound is None:
        return f"{said}."
    return (
        f"{said}. With {numerals.exact_percent(check.confidence)} confidence, on new cases "
        f"it is at {'least' if limit.at_least else 'most'} {_shown(limit, check.bound)}."
    )


def judged(check: Check) -> str:
    return f"{verdict(check)}: {checked(check)}"


def conflict(analysis: Analysis) -> str | None:
    """Why the goal has no threshold: the limits that clash, and how near each can come."""
    if not (analysis.goal and analysis.goal_is_unmet):
        return None
    goal, counts = analysis.goal, analysis.goal_rows.sweep.candidates
    if analysis.goal_rows.unknown and (unknown := _unknown_limits(analysis, goal)):
        return unknown
    limits = search_limits(analysis.goal_rows, replace(goal, confidence=None))
    if goal.confidence and choose(analysis.goal_rows, replace(goal, confidence=None)):
        return _too_few(analysis, goal, goal.confidence)
    if goal.has_band:
        wanted = listed([keeping(each, analysis.words) for each in limits])
        near = [each for limit in goal.limits if (each := _nearest_pair(analysis, goal, limit))]
        loosen = "Loosen a limit." if near or len(limits) < 3 else "Loosen more than one limit."
        return " ".join([f"No pair of thresholds gives these together: {wanted}.", *near, loosen])
    if within(counts, limits).any():
        where = "every threshold within the limits" if limits else "every threshold"
        return f"{analysis.goal.metric.name} is undefined at {where}. Choose another goal."
    groups = (each for size in range(len(limits)) for each in combinations(limits, size + 1))
    failing = [group for group in groups if not within(counts, group).any()]
    clashes = [each for each in failing if not any(set(other) < set(each) for other in failing)]
    said = [_clash(analysis, each, place == 0) for place, each in enumerate(clashes)]
    return " ".join([*said, "Loosen a limit" + (" in each clash." if said[1:] else ".")])


def _nearest_pair(analysis: Analysis, goal: Goal, limit: Limit) -> str:
    if not (found := nearest(analysis.on(analysis.goal_rows), goal, limit)):
        return ""
    (value, there), words = found, analysis.words
    reach = _REACH.get(limit.quantity.removesuffix("_share"), "the fewest flagged")
    review = words.cut((there.review_point or there.point).threshold)
    rule = f"{words.rule(there.point.threshold)}, review from {review}"
    held = "with the other limits kept, " * (len(goal.limits) > 1)
    return sentence_case(f"{held}{reach} is {_shown(limit, value)} ({rule}).")


def _unknown_limits(analysis: Analysis, goal: Goal) -> str:
    counts = analysis.goal_rows.sweep.candidates
    unknown = [x for x in goal.limits if x.at_least and np.isnan(x.value(counts)).all()]
    wanted = listed([keeping(each, analysis.words) for each in unknown])
    return f"No threshold can be shown to be {wanted}. {why_unknown(analysis)}" if unknown else ""


def _too_few(analysis: Analysis, goal: Goal, confidence: float) -> str:
    """When the limits can be met on these rows, but not surely enough."""
    sure, words, slice = numerals.exact_percent(confidence), analysis.words, analysis.goal_rows
    wanted = listed([keeping(each, words) for each in goal.limits])
    data = "data" if slice is analysis.tuning else "data since the model fell"
    said = [f"The {data} is too small to be {sure} sure of {wanted} on new cases."]
    for limit in goal.limits:
        if limit.quantity == "per_day":
            days = cases_to_show(1, 1 - SPARE_SHARE, confidence)
            said.append(f"A daily limit takes at least {days} days with none over it.")
            continue
        # Each limit has the most cases behind it at one end of the scores.
        end = (1 if limit.quantity == "npv" else -1) * slice.sweep.sign * np.inf
        most = evidence(slice, goal.uncertainty, limit, end)
        needed = cases_to_show(1, most.wanted, confidence)
        if needed is None:
            said.append(f"No amount of data can promise {keeping(limit, words)}.")
        elif needed > most.cases:
            said.append(
                f"{sentence_case(keeping(limit, words))} takes at least "
                f"{behind(limit, words).counted(needed)} with no mistake, and it has "
                f"{numerals.count(float(most.cases))}."
            )
    stops = slider_stops(slice)
    if not said[1:] and (
        times := times_as_many(slice, goal.uncertainty, goal.limits, confidence, stops)
    ):
        said.append(f"If they went as these did, about {times} times as many cases would do.")
    return " ".join([*said, "Collect more cases, loosen a limit, or lower the confidence."])


def _clash(analysis: Analysis, clash: tuple[Limit, ...], is_first: bool) -> str:
    sweep, words, counts = (
        analysis.goal_rows.sweep,
        analysis.words,
        analysis.goal_rows.sweep.candidates,
    )
    named = [keeping(each, words) + (f" ({each.quantity})" * each.at_least) for each in clash]
    wanted = "these together" if len(clash) > 1 else "this"
    opening = "No threshold gives" if is_first else "Nor does any give"
    sentences = [f"{opening} {wanted}: {listed(named)}."]
    for limit in (each for each in clash if each.quantity != "per_day" and not each.by_spans_alone):
        others = [each for each in clash if each is not limit]
        values = np.where(within(counts, others), limit.value(counts), np.nan)
        if np.isnan(values).all():
            name = METRICS[limit.quantity].name
            sentences.append(f"{name} is undefined at every threshold that is left.")
            continue
        place = int(np.nanargmax(values if limit.at_least else -values))
        held = f"while {listed([keeping(each, words) for each in others])}, " if others else ""
        reach = _REACH.get(limit.quantity, "the fewest flagged")
        rule = words.rule(sweep.candidate(place).threshold)
        value = _shown(limit, float(values[place]))
        sentences.append(sentence_case(f"{held}{reach} is {value} ({rule})."))
    return " ".join(sentences)


def _shown(limit: Limit, value: float | None) -> str:
    if value is None:
        return "undefined"
    if limit.quantity in ("flagged", "reviewed", "per_day"):
        return numerals.count(value)
    if limit.quantity in _IN_FULL:
        return f"{value:.4f}"
    shown = numerals.percent(value)
    # 89.98% must not pass for a limit of 90%, so it gets as many decimals as tell the two apart.
    if shown == numerals.percent(limit.wanted) and abs(value - limit.wanted) > 1e-12:
        places = next(n for n in range(2, 14) if f"{value:.{n}%}" != f"{limit.wanted:.{n}%}")
        return f"{value:.{places}%}"
    return shown
