"""Which model ranks the cases better, in words."""

from collections.abc import Sized
from typing import Any

import numpy as np

from cutline.core import Analysis
from cutline.data import numerals
from cutline.data.words import Words
from cutline.features.models.baseline import Changes
from cutline.features.models.measure import OWN, RECALL, WORKLOAD, Matching, comparisons
from cutline.metrics import GOALS, Floats, ratio

# Any two curves weave a little. A lead counts from two points of recall and two positives.
_LEAD, _LEAD_IN_CASES = 0.02, 2
_FAR = 0.1


def verdict(analysis: Analysis) -> str:
    """The two models with the highest AUC, and what the paired test makes of their difference."""
    if not analysis.tally.has_both_classes:
        return "The models cannot be compared, because the data has only one class."
    (a, area_a), (b, area_b) = _top_two(analysis)
    test = next(each for each in comparisons(analysis) if {each["a"], each["b"]} == {a, b})
    areas = f"AUC {numerals.index(area_a)} against {numerals.index(area_b)}"
    if area_a == area_b:
        said = f"“{a}” and “{b}” rank {analysis.words.case.many} equally well ({areas})."
    else:
        said = f"Overall, “{a}” ranks {analysis.words.case.many} better than “{b}” ({areas})."
    if test["p"] is None:
        return f"{said} Chance was not tested, because {test['reason']}."
    low, high = test["interval"] if test["a"] == a else (-each for each in test["interval"][::-1])
    if test["p"] < 0.05:
        chance = "Chance is unlikely to explain the lead"
    else:
        said = f"This data cannot tell “{a}” from “{b}” ({areas})."
        chance = "Chance could explain the difference"
    span = f"{numerals.index(low)} to {numerals.index(high)}"
    return f"{said} {chance}: its 95% interval is {span} (paired DeLong test, {p_value(test)})."


def p_value(test: dict[str, Any]) -> str:
    p = test["p"]
    if p < 0.001:
        return "p < 0.001"
    # 0.0496 must not read as 0.05, on the other side of the line.
    return f"p = {p:.{4 if 0.0495 <= p < 0.0505 else 2}g}"


def crossing(analysis: Analysis) -> str:
    """Whether the two best models' ROC curves cross. Empty when neither leads anywhere."""
    models = analysis.models
    (a, _), (b, _) = _top_two(analysis)
    curves = [_roc(models[each]) for each in (a, b)]
    alarms = np.union1d(curves[0][0], curves[1][0])
    caught_a, caught_b = (np.interp(alarms, *each) for each in curves)
    lead, least = caught_a - caught_b, max(_LEAD, _LEAD_IN_CASES / analysis.tally.positive.cases)
    if lead.max() >= least and -lead.min() >= least:
        at_a, at_b = caught_a[lead.argmax()], caught_b[lead.argmin()]
        return (
            f"The curves cross, so neither wins everywhere: “{a}” is furthest ahead when catching "
            f"about {at_a:.0%} of {analysis.words.positive.many}, and “{b}” at about {at_b:.0%}."
        )
    if abs(lead).max() < least:
        return ""
    return f"“{a if lead.max() >= least else b}” is ahead or about level all along the curve."


def left_out(analysis: Analysis) -> str:
    if not (skipped := analysis.about.rows_skipped):
        return ""
    return (
        f"They are compared on the {analysis.about.rows:,} rows with a truth and every model's "
        f"score; {skipped:,} more {'was' if skipped == 1 else 'were'} left out."
    )


def _top_two(analysis: Analysis) -> list[tuple[str, float]]:
    found = {name: each.value("roc_auc") or 0 for name, each in analysis.models.items()}
    return sorted(found.items(), key=lambda each: -each[1])[:2]


def _roc(model: Analysis) -> tuple[Floats, Floats]:
    c = model.sweep.counts(model.plain_stops[:: -int(model.sweep.sign)])
    return ratio(c.fp, c.negatives), ratio(c.tp, c.positives)


def outcome(analysis: Analysis, matched: Matching, stop: int) -> str:
    if matched.by == OWN and (money := analysis.money_metric):
        show = analysis.words.of_kind
        each = (f"“{n}” {show('money', m.value(money.id))}" for n, m in analysis.models.items())
        return f"{money.name}, each at its own threshold: {', '.join(each)}."
    if matched.by == OWN:
        made = (f"“{n}” {numerals.count(p.fn + p.fp)}" for n, (p,) in matched.points.items())
        return f"Mistakes, each at its own threshold: {', '.join(made)}."
    word = {RECALL: _at_equal_recall, WORKLOAD: _at_equal_workload}.get(matched.by, _at_own_best)
    return word(analysis, matched, stop) + _unequal(matched, stop)


def _unequal(matched: Matching, stop: int) -> str:
    """Tied scores are flagged together, so a model with few grades may not come near the aim."""
    if matched.by not in (RECALL, WORKLOAD):
        return ""
    by_work = matched.by == WORKLOAD
    sizes = {n: own[stop].tp + own[stop].fp * by_work for n, own in matched.points.items()}
    most, least = max(sizes, key=sizes.__getitem__), min(sizes, key=sizes.__getitem__)
    if sizes[most] - sizes[least] <= max(1, _FAR * sizes[most]):
        return ""
    kind, verb = ("workloads", "flags") if by_work else ("catches", "catches")
    return (
        f" Tied scores leave the {kind} far from equal: “{most}” {verb} "
        f"{numerals.count(sizes[most])} and “{least}” {numerals.count(sizes[least])}."
    )


def _at_equal_recall(analysis: Analysis, matched: Matching, stop: int) -> str:
    (a, best), (b, next_best) = _leaders({n: -own[stop].fp for n, own in matched.points.items()})
    aim = f"To catch {share_text(matched.shares[stop])} of {analysis.words.positive.many}"
    if not (fewer := best - next_best):
        return f"{aim}, {a} and {b} raise as many false alarms: {numerals.count(-best)} each."
    return (
        f"{aim}, {a} raises {numerals.count(fewer)} fewer false alarm{'' if fewer == 1 else 's'} "
        f"than {b}{_runner_up(matched.points)}."
    )


def _at_equal_workload(analysis: Analysis, matched: Matching, stop: int) -> str:
    words = analysis.words
    (a, best), (b, next_best) = _leaders({n: own[stop].tp for n, own in matched.points.items()})
    aim = f"Flagging at most {share_text(matched.shares[stop])} of {words.case.many}"
    if not (more := best - next_best):
        return f"{aim}, {a} and {b} each catch {words.positive.counted(best)}."
    return (
        f"{aim}, {a} catches {numerals.count(more)} more {words.positive.form(more)} "
        f"than {b}{_runner_up(matched.points)}."
    )


def _at_own_best(analysis: Analysis, matched: Matching, stop: int) -> str:
    goal = analysis.goal.metric if analysis.goal else GOALS["f1"]
    met = {name: own[stop] for name, own in matched.points.items()}
    sign = 1 if goal.better == "higher" else -1
    merits = {n: sign * float(goal.formula(p.counts, analysis.params)) for n, p in met.items()}
    is_cost = goal.id == "cost"
    aim = "Each at its own " + (
        "cheapest threshold" if is_cost else f"best threshold for {goal.name}"
    )
    aim += " within your limits" if analysis.limits else ""
    said = []
    if len(met) > 1:
        (a, best), (b, next_best) = _leaders(merits)
        first, second = (numerals.of_kind(goal.kind, sign * each) for each in (best, next_best))
        if best == next_best:
            said.append(f"{aim}, {a} and {b} are level at {first}.")
        else:
            lead = f"the mistakes of {a} cost" if is_cost else f"{a} leads with"
            said.append(f"{aim}, {lead} {first}, against {second} for {b}{_runner_up(met)}.")
    elif met:
        said.append(f"Only “{next(iter(met))}” can meet your goal.")
    said += [
        f"No threshold of “{name}” meets the goal." for name in analysis.models if name not in met
    ]
    return " ".join(said)


def _leaders(merits: dict[str, float]) -> list[tuple[str, float]]:
    ranked = sorted(merits.items(), key=lambda each: -each[1])
    return [(f"“{name}”", merit) for name, merit in ranked[:2]]


def _runner_up(models: Sized) -> str:
    """Among three, the second changes with the slider, and the reader must know why it is named."""
    return ", the next best" if len(models) > 2 else ""


def share_text(share: float) -> str:
    return f"{share * 100:.4g}%"


def changes_in_words(changes: Changes, words: Words) -> str:
    fixed, broken = changes.counts()
    said = f"fixes {words.case.counted(fixed)} and breaks {numerals.count(broken)}"
    if isinstance(p := changes.p, str):
        return f"{said}. Chance was not tested, because {p}."
    chance = "is unlikely to" if p < 0.05 else "could"
    return f"{said}. Chance {chance} explain the difference (McNemar's test, {p_value({'p': p})})."


def changes_by_class(changes: Changes, words: Words) -> str:
    classes = {words.positive.many: True, words.negatives: False}
    each = {name: map(numerals.count, changes.counts(side)) for name, side in classes.items()}
    return " ".join(
        f"Of {n}, it fixes {fixed} and breaks {lost}." for n, (fixed, lost) in each.items()
    )
