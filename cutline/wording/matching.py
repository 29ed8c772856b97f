"""Models on different scales, each at the threshold that does the same job."""

from collections.abc import Sized
from dataclasses import dataclass

import numpy as np

from cutline.analysis.comparisons import model_analyses
from cutline.analysis.two_classes import Analysis
from cutline.data import numerals
from cutline.metrics import GOALS, Floats, Point

RECALL, WORKLOAD, OWN_BEST = "recall", "workload", "best"
_ROUNDING = 1e-13


@dataclass(frozen=True, eq=False)
class Matching:
    """At each share of the common quantity: every model's point, and the outcome in words."""

    shares: Floats
    start: int
    points: dict[str, list[Point]]
    sentences: list[str]


def matching(analysis: Analysis, by: str) -> Matching:
    """The data must have both classes and at least two models."""
    return {RECALL: _at_equal_recall, WORKLOAD: _at_equal_workload, OWN_BEST: _at_own_best}[by](
        analysis
    )


def _at_equal_recall(analysis: Analysis) -> Matching:
    wanted = analysis.settings.min_recall or 0.9
    shares = np.union1d(np.arange(1, 101) / 100, [wanted])
    points = {}
    for name, model in model_analyses(analysis).items():
        caught = model.sweep.candidates.tp
        places = np.searchsorted(caught, shares * caught[-1] * (1 - _ROUNDING))
        points[name] = [model.sweep.candidate(int(each)) for each in places]
    sentences = []
    for stop, share in enumerate(shares):
        (a, best), (b, next_best) = _leaders({n: -own[stop].fp for n, own in points.items()})
        aim = f"To catch {share_text(share)} of {analysis.words.positive.many}"
        if best == next_best:
            outcome = f"{a} and {b} raise as many false alarms: {numerals.count(-best)} each"
        else:
            fewer = best - next_best
            outcome = (
                f"{a} raises {numerals.count(fewer)} fewer false alarm{'' if fewer == 1 else 's'} "
                f"than {b}{_runner_up(points)}"
            )
        sentences.append(f"{aim}, {outcome}.")
    return Matching(shares, int(np.searchsorted(shares, wanted)), points, sentences)


def _at_equal_workload(analysis: Analysis) -> Matching:
    now, words = analysis.point.counts, analysis.words
    total = float(now.total)
    # Review teams look at the top few in a thousand, so the steps there are finer.
    steps = [np.arange(1, 10) / 10_000, np.arange(1, 20) / 1000, np.arange(2, 101) / 100]
    shares = np.concatenate(steps)
    shares = shares[shares * min(total, analysis.about.rows) >= 1 - _ROUNDING]
    limit = next((each for each in analysis.limits if each.id == "max_flagged"), None)
    if limit:
        wanted = min(1, limit.wanted / total if limit.quantity == "flagged" else limit.wanted)
        shares = np.union1d(shares, [wanted])
    else:
        wanted = float(now.positives) / total
        shares = np.union1d(shares, [1.0])
    points = {}
    for name, model in model_analyses(analysis).items():
        counts = model.sweep.candidates
        fits = np.searchsorted(counts.flagged, shares * total * (1 + _ROUNDING), side="right") - 1
        points[name] = [model.sweep.candidate(int(each)) for each in fits]
    sentences = []
    for stop, share in enumerate(shares):
        (a, best), (b, next_best) = _leaders({n: own[stop].tp for n, own in points.items()})
        aim = f"Flagging at most {share_text(share)} of {words.case.many}"
        if best == next_best:
            outcome = f"{a} and {b} each catch {words.positive.counted(best)}"
        else:
            more = best - next_best
            outcome = (
                f"{a} catches {numerals.count(more)} more {words.positive.form(more)} "
                f"than {b}{_runner_up(points)}"
            )
        sentences.append(f"{aim}, {outcome}.")
    return Matching(shares, int(abs(shares - wanted).argmin()), points, sentences)


def _at_own_best(analysis: Analysis) -> Matching:
    goal, models = analysis.goal or GOALS["f1"], model_analyses(analysis)
    found = {n: m.sweep.optimum(goal, m.params, m.limits) for n, m in models.items()}
    met = {name: point for name, point in found.items() if point}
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
    said += [f"No threshold of “{name}” meets the goal." for name in found if name not in met]
    points = {name: [point] for name, point in met.items()}
    return Matching(np.zeros(1), 0, points, [" ".join(said)])


def _leaders(merits: dict[str, float]) -> list[tuple[str, float]]:
    ranked = sorted(merits.items(), key=lambda each: -each[1])
    return [(f"“{name}”", merit) for name, merit in ranked[:2]]


def _runner_up(models: Sized) -> str:
    """Among three, the second changes with the slider, and the reader must know why it is named."""
    return ", the next best" if len(models) > 2 else ""


def share_text(share: float) -> str:
    return f"{share * 100:.4g}%"
