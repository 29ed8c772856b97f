"""How a threshold fares on rows that did not help to choose it, in words."""

import math
from dataclasses import replace

from cutline.analysis import Analysis
from cutline.analysis.confidence import USUAL_CONFIDENCE
from cutline.analysis.folds import by_fold, cross_validated
from cutline.data import numerals
from cutline.data.words import FALSE_ALARM, sentence_case
from cutline.metrics import Limit
from cutline.wording.limits import behind, keeping
from cutline.wording.side_by_side import side_by_side
from cutline.wording.tables import StillTable

TITLE = "Does it hold on other rows?"
_COLUMNS = ("tp", "fn", "fp", "recall", "precision", "specificity", "cost", "profit")


def verdict(analysis: Analysis, limit: Limit) -> str:
    """Whether the confirming rows confirm a limit, break it, or are too few to show it."""
    confidence = analysis.settings.confidence or USUAL_CONFIDENCE
    aim = sentence_case(keeping(limit, analysis.words))
    if analysis.check(limit, confidence, analysis.dates).met:
        return f"{aim}: confirmed."
    if not analysis.check(limit, None, analysis.dates).met:
        return f"{aim}: broken."
    if limit.quantity == "per_day":
        return f"{aim}: not yet shown. It would take more days."
    found = analysis.evidence(limit)
    if (needed := found.cases_needed(confidence)) is None:
        return f"{aim}: not yet shown, and it has no room to spare."
    short = max(1, math.ceil(needed - float(found.cases)))
    more = f"{numerals.count(short)} more {behind(limit, analysis.words).form(short)}"
    return f"{aim}: not yet shown. At this rate it would take about {more}."


def origin(analysis: Analysis) -> str:
    assert analysis.split
    tuning = analysis.dataset.tuning
    where = f"“{tuning.about.name if tuning else analysis.split.tuned_on}”"
    rest = f"“{analysis.about.name}”" if tuning else "the other rows"
    if analysis.rule.tuned_on:
        return f"The threshold was chosen on {where}, and then locked. Results are those of {rest}."
    return f"Results are those of {rest}, without {where}."


def splits_table(analysis: Analysis) -> StillTable:
    said = [origin(analysis), *(verdict(analysis, each) for each in analysis.limits)]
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
    table = side_by_side("Fold", {**folds, "All folds": together}, ("threshold", *_COLUMNS))
    return replace(table, title="Does it hold from fold to fold?", sentence=said)
