"""Which model ranks the cases better, in words."""

from typing import Any

import numpy as np

from cutline.analysis.comparisons import comparisons
from cutline.analysis.two_classes import Analysis
from cutline.data import numerals
from cutline.metrics import Floats, ratio

# Any two curves weave a little. A lead counts from two points of recall and two positives.
_LEAD, _LEAD_IN_CASES = 0.02, 2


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
