"""A choice in words: the goal, what is nearly as good, and what changes from today."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cutline.core import Analysis
from cutline.core.choosing import search_limits
from cutline.data import numerals
from cutline.data.words import FALSE_ALARM, Noun, Words, listed
from cutline.metrics import METRICS, Counts, Point, merit, within
from cutline.wording.limits import keeping
from cutline.wording.sentences import Blank, Sentence, wording

NEARLY = 0.02


@dataclass(frozen=True, eq=False)
class NearlyBest:
    """The unbroken run of stops around the recommendation that do almost as well."""

    stops: NDArray[np.bool_]
    sentence: str


def goal_in_words(analysis: Analysis) -> str | None:
    """Such as "spend the least, while flagging at most 6,000 payments"."""
    if analysis.goal is None:
        return None
    goal, words = analysis.goal.metric, analysis.words
    name = f"F{numerals.exact(analysis.params.beta)}" if goal.id == "fbeta" else goal.mid_sentence
    aim = {
        "cost": "spend the least",
        "profit": "earn the most",
        "review": "review the fewest",
        "amount_recall": "catch the most money",
        **dict.fromkeys(("recall", "caught"), f"catch the most {words.positive.many}"),
        "specificity": "raise the fewest false alarms",
    }.get(goal.id, f"get the best {name}")
    limits = [keeping(each, words) for each in analysis.limits]
    return f"{aim}, while {listed(limits)}" if limits else aim


def nearly_best(analysis: Analysis) -> NearlyBest | None:
    """Within 2% of the best cost or ratio; for other goals, of its distance to 0 or to 1."""
    if analysis.goal is None or analysis.goal.has_band or (best := analysis.recommended) is None:
        return None
    goal, stops = analysis.goal.metric, analysis.stops
    counts, place = (
        analysis.goal_rows.sweep.counts(stops),
        int(np.searchsorted(stops, best.threshold)),
    )
    limits = search_limits(analysis.goal_rows, analysis.goal)
    merits = merit(counts, goal, analysis.params)
    size = abs(float(merits[place]))
    room = size if goal.kind in ("money", "ratio") else min(size, 1 - size)
    floor = merits[place] - (NEARLY * room if np.isfinite(room) else 0)
    breaks = np.flatnonzero(~((merits >= floor) & within(counts, limits)))
    first = int(breaks[breaks < place].max(initial=-1)) + 1
    last = int(breaks[breaks > place].min(initial=len(stops))) - 1
    run = (np.arange(len(stops)) >= first) & (np.arange(len(stops)) <= last)
    if not best.tp + best.fp:
        return NearlyBest(run, "That flags nobody: no threshold that flags anyone does better.")
    if (counts.flagged[run] == counts.flagged[place]).all():
        return NearlyBest(run, "No threshold close by does nearly as well.")
    worst = counts[first + int(np.argmin(merits[run]))]
    value = analysis.words.of_kind(goal.kind, goal.value(worst, analysis.params))
    stays = {
        "recall": f"it catches at least {analysis.words.positive.counted(float(worst.tp))}",
        "specificity": f"it raises at most {FALSE_ALARM.counted(float(worst.fp))}",
    }.get(goal.id, f"{goal.mid_sentence} is no worse than {value}")
    ends = f"from {analysis.words.cut(stops[first])} to {analysis.words.cut(stops[last])}"
    detail = (
        "" if value == numerals.DASH or analysis.goal_rows is not analysis.slice else f": {stays}"
    )
    return NearlyBest(run, f"Anything {ends} is nearly as good{detail}.")


def earnings(counts: Counts, analysis: Analysis) -> Sentence:
    """Such as "Act on 500 of 4,000 customers and earn €6,000. That reaches 200 of 600 leavers"."""
    words, profit = analysis.words, METRICS["profit"].formula(counts, analysis.params)
    total, positives = float(counts.total.flat[0]), float(counts.positives.flat[0])
    return [
        "Act on ",
        Blank(counts.flagged, words.count),
        f" of {words.case.counted(total)} and ",
        wording(profit, lambda each: "lose " if each < 0 else "earn "),
        Blank(profit, lambda each: words.money(abs(each)), "profit"),
        f"{words.per}. That catches ",
        Blank(counts.tp, words.count, "tp"),
        f" of {words.positive.counted(words.whole(positives))}.",
    ]


def nothing_earned(analysis: Analysis) -> str | None:
    """When the goal is profit, and the best is to flag nobody."""
    goal, best = analysis.goal, analysis.recommended
    if not (goal and best and goal.metric.id == "profit") or best.tp + best.fp:
        return None
    limited = " within your limits" * bool(analysis.limits)
    said = f"No threshold{limited} earns anything, so act on nobody."
    value, cost = analysis.params.value_tp, analysis.params.cost_flag
    if not (value and cost):
        return said
    if cost >= value:
        return f"{said} Acting on one costs at least what a catch is worth."
    return f"{said} To pay, more than {numerals.percent(cost / value)} of the flags must be right."


def change_from_today(counts: Counts, analysis: Analysis) -> Sentence:
    """Empty when today's threshold was not given."""
    if (today := analysis.today) is None:
        return []
    opening = f"Against today's {analysis.words.cut(today.threshold)}: "
    return [opening, *difference(counts, today, analysis), "."]


def difference(counts: Counts, other: Point, analysis: Analysis) -> Sentence:
    """Such as "112 more frauds caught, 3,900 more false alarms, 24,800 saved"."""
    words = analysis.words
    parts: Sentence = [
        wording(counts.tp - other.tp, lambda n: f"{more(words.whole(n), words.positive)} caught, "),
        wording(counts.fp - other.fp, lambda n: more(words.whole(n), FALSE_ALARM)),
    ]
    if metric := analysis.money_metric:
        gain = merit(counts, metric, analysis.params) - merit(other.counts, metric, analysis.params)
        parts.append(wording(gain, lambda each: _gained(each, metric.id, analysis.words)))
    return parts


def broken_limits(counts: Counts, analysis: Analysis) -> list[tuple[str, NDArray[np.bool_]]]:
    """A sentence for each limit, and the thresholds at which it applies."""
    return [
        (f"Breaks your limit: {keeping(each, analysis.words)}.", ~each.met(counts))
        for each in analysis.limits
    ]


def today_breaks(analysis: Analysis) -> str:
    """Empty when today's threshold is unknown, or meets every limit."""
    if (today := analysis.today) is None:
        return ""
    broken = [
        keeping(each, analysis.words) for each in analysis.limits if not each.met(today.counts)
    ]
    if not broken:
        return ""
    limits = "limits" if broken[1:] else "limit"
    return f"Today's {analysis.words.cut(today.threshold)} breaks your {limits}: {listed(broken)}."


def more(change: float, noun: Noun) -> str:
    if change == 0:
        return f"no more {noun.many}"
    way = "more" if change > 0 else "fewer"
    return f"{numerals.count(abs(change))} {way} {noun.form(abs(change))}"


def _gained(gain: float, metric: str, words: Words) -> str:
    if gain == 0:
        return f", the same {metric}"
    better, worse = ("saved", "more spent") if metric == "cost" else ("more earned", "less earned")
    return f", {words.money(abs(gain))} {better if gain > 0 else worse}"
