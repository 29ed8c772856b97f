"""Which model does the same job better, in words."""

from collections.abc import Sized

from cutline.analysis import Analysis
from cutline.analysis.matching import OWN, RECALL, WORKLOAD, Matching
from cutline.data import numerals
from cutline.metrics import GOALS

_FAR = 0.1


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
