"""How sure the results are, in sentences for someone who has never heard of an interval."""

from bisect import bisect_left

import numpy as np

from cutline.core import Analysis
from cutline.core.measuring import Measurement
from cutline.core.tuning import Spread, recommendation_spread, share_breaking_limits
from cutline.data import numerals
from cutline.metrics import FEW_CASES, METRICS, share_of, wilson
from cutline.wording.over_time import since

_OFTEN = 0.1


def how_sure(analysis: Analysis) -> list[str]:
    if obstacle := analysis.uncertainty.obstacle(analysis.slice):
        return [f"No range can be given for these results, because {obstacle}."]
    sentences = [*too_few(analysis), *_ranges(analysis, analysis.outlook)]
    if analysis.value("roc_auc") == 1:
        sentences.append(
            "AUC is 1: the scores separate the classes perfectly here. That is rare in real use, "
            "so check that the answer has not leaked into the score, and that there is enough data."
        )
    is_tuned = analysis.settings.threshold is None or analysis.settings.best is not None
    if is_tuned and not analysis.split and (spread := recommendation_spread(analysis)):
        sentences += _tuning(analysis, spread)
    if analysis.settings.prevalence is not None or analysis.settings.volume is not None:
        sentences.append("The ranges rest on the rows actually seen, not on the rescaled counts.")
    return sentences


def chance_of_breaking(analysis: Analysis) -> str:
    """Empty when there is no limit, or one is not met even here."""
    if not (analysis.limits and all(each.met for each in analysis.checks)):
        return ""
    cases, limit = analysis.words.case.many, "a limit" if analysis.checks[1:] else "the limit"
    if sure := analysis.settings.confidence:
        chance = f"at most {numerals.exact_percent(round(1 - sure, 10))}"
        limit = "any one limit" if analysis.checks[1:] else limit
    elif (share := share_breaking_limits(analysis)) is None:
        return f"It meets every limit here, but new {cases} may not."
    elif share < 0.05:
        chance = "under 1 in 20"
    else:
        chance = f"about {round(share * 10)} in 10" if share > 0.07 else "about 1 in 20"
    return f"The chance that new {cases} break {limit} is {chance}."


def too_few(analysis: Analysis) -> list[str]:
    """A warning for each class that has too few cases to trust. It needs no resampling."""
    words, tally = analysis.words, analysis.tally
    seen = analysis.uncertainty.seen(analysis.slice, analysis.point.threshold)
    sentences, more = [], " Label more cases to narrow the ranges." * words.is_estimate
    for own, rate, one, many in (
        (tally.positive, "recall", words.positive.one, words.positive.many),
        (tally.negative, "specificity", f"other {words.case.one}", words.negatives),
    ):
        cases = f"{numerals.count(own.cases)} {one if own.cases == 1 else many}"
        if not own.cases:
            sentences.append(f"The data has no {many}, so it cannot show how they would fare.")
        elif own.cases < FEW_CASES and words.is_estimate:
            sentences.append(f"The labels hold only {cases}, too few to trust these results.{more}")
        elif own.cases < FEW_CASES:
            sentences.append(
                f"The data has only {cases}, too few to trust these results: a few more could "
                "change them a lot. Collect more before you rely on them."
            )
        elif tally.weighted and (worth := float(share_of(rate, seen).cases)) < FEW_CASES:
            sentences.append(
                f"The weights are so uneven that the {cases} tell only as much as "
                f"{max(worth, 1):.0f} would, too few to trust these results.{more}"
            )
    return sentences


def _ranges(analysis: Analysis, outlook: Measurement) -> list[str]:
    words, total = analysis.words, float(analysis.point.counts.total)
    per = words.per or f" for every {words.case.counted(total)}"
    catch = "flags alone, before any review, to catch " if analysis.review_point else "to catch "
    around = {
        "recall": (catch, f" of {words.positive.many}"),
        "precision": ("", " of flags to be right"),
        "cost": ("mistakes to cost ", per),
        "profit": ("to earn ", per),
    }
    sentences: list[str] = []
    for metric, (before, after) in around.items():
        if bounds := outlook.intervals.bounds.get(metric):
            kind = METRICS[metric].kind
            times = analysis.outlook_scale if kind == "money" else 1
            low, high = (words.of_kind(kind, end * times) for end in bounds)
            start = "Expect" if sentences else f"On new {words.case.many} like these, expect"
            sentences.append(f"{start} {before}between {low} and {high}{after}.")
    closing = "Ranges like these hold the true figure about 19 times in 20."
    return [since(analysis) + " ".join([*sentences, closing])] if sentences else []


def _tuning(analysis: Analysis, spread: Spread) -> list[str]:
    sentences = []
    if spread.interval and spread.interval[0] < spread.interval[1]:
        low, high = map(analysis.words.cut, spread.interval)
        unit = f" {analysis.words.unit}".rstrip()
        sentences.append(
            f"Another sample of this size could put the best threshold anywhere from {low} to "
            f"{high}{unit}."
        )
    tuned = f"The threshold {analysis.words.cut(spread.threshold)} was tuned on this file"
    if gap := _gap(analysis, spread):
        way = "lower" if spread.goal.better == "higher" else "higher"
        name = spread.goal.name
        name = name.lower() if spread.goal.kind in ("share", "money") else name
        sentences.append(
            f"{tuned}, so it looks better here than it will in use: expect {name} to be about "
            f"{gap} {way}."
        )
    else:
        sentences.append(f"{tuned}, so confirm it on data that played no part in the choice.")
    if not analysis.settings.confidence and (spread.breaks_limit or 0) >= _OFTEN:
        sentences.append(
            f"It sits close to a limit, and would break one in about {spread.breaks_limit:.0%} of "
            "samples like this one. If it must hold, take the safer one that 95% confidence gives."
        )
    return sentences


def _gap(analysis: Analysis, spread: Spread) -> str | None:
    """The optimism to two digits, all that the resamples can tell; None if it is slight."""
    goal, optimism = spread.goal, spread.optimism
    value = goal.value(analysis.sweep.counts(spread.threshold), analysis.params)
    if optimism is None or value is None or optimism <= 1e-4 * abs(value):
        return None
    rounded = float(f"{optimism:.1e}")
    if goal.kind == "share":
        return f"{numerals.count(rounded * 100)} percentage point{'' if rounded == 0.01 else 's'}"
    return analysis.words.money(rounded) if goal.kind == "money" else numerals.count(rounded)


def more_positives(analysis: Analysis, reach: float) -> str:
    """How many more it takes for recall's interval to be no wider than twice `reach`."""
    words, seen = (
        analysis.words,
        analysis.uncertainty.seen(analysis.slice, analysis.point.threshold),
    )
    recall, have = share_of("recall", seen), analysis.tally.positive.cases
    worth = float(recall.cases)

    def is_enough(cases: int) -> bool:
        low, high = wilson(recall.value, np.array(cases * worth / have))
        return bool(high - low <= 2 * reach)

    more = bisect_left(range(10**12), True, lo=1, key=is_enough) - have
    if more <= 0:
        return f"the {words.positive.counted(have)} here are enough."
    return f"collect about {numerals.count(more)} more {words.positive.form(more)}."
