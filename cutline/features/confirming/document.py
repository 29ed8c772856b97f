"""How a threshold fares on rows that did not help to choose it, in words."""

import math
from dataclasses import replace

from cutline.core import Analysis
from cutline.core.confidence import USUAL_CONFIDENCE
from cutline.core.gate import own_checks
from cutline.core.limits import Check
from cutline.data import numerals
from cutline.data.words import FALSE_ALARM, sentence_case
from cutline.document.json_parts import at_threshold, measured
from cutline.document.section import Section
from cutline.document.table import ResultTable, measured_table
from cutline.features.confirming.measure import by_fold, cross_validated, shown_folds
from cutline.wording.limits import behind, keeping, verdict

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


def splits_table(analysis: Analysis) -> ResultTable:
    said = [origin(analysis), *verdicts(analysis)]
    table = measured_table("Rows", analysis.parts, (*_COLUMNS, "roc_auc"), analysis.words)
    return replace(table, title=TITLE, sentence=" ".join(said))


def folds_table(analysis: Analysis) -> ResultTable:
    folds, together = by_fold(analysis), cross_validated(analysis)
    cuts = [each.point.threshold for each in folds.values()]
    low, high = analysis.words.cut(min(cuts)), analysis.words.cut(max(cuts))
    caught = numerals.of_kind("share", together.value("recall"))
    said = f"Every fold is judged at {low}." * analysis.has_scores
    if analysis.rule.goal:
        said = (
            f"Tuned on the other folds, the threshold runs from {low} to {high}. "
            f"Judged that way it catches {caught} of "
            f"{analysis.words.positive.many}, with {FALSE_ALARM.counted(together.point.fp)}."
        )
    rows = {**shown_folds(analysis), "All folds": together}
    table = measured_table("Fold", rows, ("threshold", *_COLUMNS), analysis.words)
    return replace(table, title="Does it hold from fold to fold?", sentence=said)


def _has_folds(analysis: Analysis) -> bool:
    return "folds" in analysis.about.roles


SECTIONS = (
    Section(
        "splits",
        lambda a: a.split,
        lambda a: {name: measured(each) for name, each in a.parts.items()},
        empty={},
        tables=lambda a: [splits_table(a)],
        holds="`{value: results}` for each part of a split. With `--confirm-file` they are "
        "`tuning` and `confirming`.",
    ),
    Section(
        "folds",
        _has_folds,
        lambda a: {name: at_threshold(each) for name, each in shown_folds(a).items()},
        empty={},
        tables=lambda a: [folds_table(a)],
        refuse=by_fold,
        holds="`{value: results}`, each with that fold's `threshold`.",
    ),
    Section(
        "cross_validated",
        _has_folds,
        lambda a: measured(cross_validated(a)),
        holds="The results of the folds' summed counts.",
    ),
)
