"""How a threshold fares on rows that did not help to choose it, in words."""

import math
from dataclasses import replace

from cutline.analysis import Analysis
from cutline.analysis.confidence import USUAL_CONFIDENCE
from cutline.analysis.folds import by_fold, cross_validated, shown_folds
from cutline.analysis.gate import own_checks
from cutline.analysis.limits import Check
from cutline.data import numerals
from cutline.data.words import FALSE_ALARM, sentence_case
from cutline.wording.limits import behind, keeping, verdict
from cutline.wording.side_by_side import side_by_side
from cutline.wording.tables import StillTable

TITLE = "Does it hold on other rows?"
_COLUMNS = ("tp", "fn", "fp", "recall", "precision", "specificity", "cost", "profit")


def verdicts(analysis: Analysis) -> list[str]:
    """Each limit on the confirming rows, and what it would take to be sure of it."""
    checks = [each for each in own_checks(analysis) if each.limit.id != "min_auc"]
    return [
        f"{sentence_case(keeping(each.limit, analysis.words))}: {verdict(each).lower()}."
        + _to_be_sure(analysis, each)
        for each in checks
    ]


def _to_be_sure(analysis: Analysis, check: Check) -> str:
    confidence, limit = check.confidence or USUAL_CONFIDENCE, check.limit
    measured = analysis.on(analysis.judged)
    if not check.holds or measured.check(limit, confidence, analysis.dates).met:
        return ""
    sure = f" To be {numerals.exact_percent(confidence)} sure of it on new cases"
    if limit.quantity == "per_day":
        return f"{sure} would take more days."
    found = measured.judging(limit).evidence(limit)
    if (needed := found.cases_needed(confidence)) is None:
        return " It has no room to spare."
    short = max(1, math.ceil(needed - float(found.cases)))
    more = f"{numerals.count(short)} more {behind(limit, analysis.words).form(short)}"
    return f"{sure} would take about {more}, at this rate."


def origin(analysis: Analysis) -> str:
    assert analysis.split
    tuning = analysis.dataset.tuning
    where = f"“{tuning.about.name if tuning else analysis.split.tuned_on}”"
    rest = f"“{analysis.about.name}”" if tuning else "the other rows"
    if analysis.rule.tuned_on:
        return f"The threshold was chosen on {where}, and then locked. Results are those of {rest}."
    return f"Results are those of {rest}, without {where}."


def splits_table(analysis: Analysis) -> StillTable:
    said = [origin(analysis), *verdicts(analysis)]
    table = side_by_side("Rows", analysis.parts, (*_COLUMNS, "roc_auc"))
    return replace(table, title=TITLE, sentence=" ".join(said))


def folds_table(analysis: Analysis) -> StillTable:
    folds, together = by_fold(analysis), cross_validated(analysis)
    cuts = [each.point.threshold for each in folds.values()]
    low, high = analysis.words.cut(min(cuts)), analysis.words.cut(max(cuts))
    caught = numerals.of_kind("share", together.value("recall"))
    said = f"Every fold is judged at {low}."
    if analysis.rule.goal:
        said = (
            f"Tuned on the other folds, the threshold runs from {low} to {high}. "
            f"Judged that way it catches {caught} of "
            f"{analysis.words.positive.many}, with {FALSE_ALARM.counted(together.point.fp)}."
        )
    rows = {**shown_folds(analysis), "All folds": together}
    table = side_by_side("Fold", rows, ("threshold", *_COLUMNS))
    return replace(table, title="Does it hold from fold to fold?", sentence=said)
