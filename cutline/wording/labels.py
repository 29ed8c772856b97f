"""Several labels for each case, in words."""

from dataclasses import replace

from cutline.core import Labels
from cutline.core.choosing import SET_BY_YOU
from cutline.data import numerals
from cutline.data.phrases import listed
from cutline.document.table import ResultTable, measured_table
from cutline.metrics import FEW_CASES
from cutline.wording.decision import goal_in_words

_COLUMNS = {"prevalence": "How common", "recall": "Caught", "precision": "Right when flagged"}
_COLUMNS |= {"f1": "F1", "roc_auc": "AUC"}


def overall(analysis: Labels) -> str:
    if any(each.dataset.countable().strata is not None for each in analysis.each.values()):
        return "Which cases have a label depends on the score, so read each label by itself."
    total, flagged, right = analysis.cases
    return (
        f"Of {analysis.words.case.counted(total)}, it flags {numerals.count(flagged)} for at least "
        f"one label, and gets every label right on {numerals.count(right)}."
    )


def averages(analysis: Labels) -> str:
    micro, macro = (
        numerals.DASH if isinstance(each := analysis.figures[id], str) else numerals.index(each)
        for id in ("micro_f1", "macro_f1")
    )
    return f"F1 is {micro} over all decisions (micro), and {macro} for the average label (macro)."


def cautions(analysis: Labels) -> list[str]:
    labels = analysis.each.items()
    sizes = {name: each.tally.positive.cases for name, each in labels}
    found = {
        "No threshold meets the limits for {}, so the default stands there.": analysis.unmet,
        "There are too few positives of {} to trust a tuned threshold.": [
            name for name, each in labels if 0 < sizes[name] < FEW_CASES and each.rule.tuned_on
        ],
        "There is no case of {}. The macro F1 counts such a label as 0, and it has no AUC.": [
            name for name in sizes if not sizes[name]
        ],
        "The AUC of {} is worse than chance. Nothing was flipped.": [
            name
            for name, each in labels
            if (auc := each.value("roc_auc")) is not None and auc < 0.5
        ],
    }
    return [text.format(listed(names)) for text, names in found.items() if names]


def labels_table(analysis: Labels) -> ResultTable:
    weakest = sorted(analysis.each.items(), key=lambda each: each[1].value("f1") or 0)
    money = weakest[0][1].money_metric
    columns = {"threshold": "Threshold"} | _COLUMNS | ({money.id: money.name} if money else {})
    # A label with no threshold that meets the limits is shown at its default.
    rules = {name: each.under(each.rule) for name, each in weakest}
    return replace(
        measured_table("Label", rules, columns, analysis.words),
        title="How does each label fare?",
        sentence=" ".join([overall(analysis), averages(analysis), *cautions(analysis)]),
        key=" ".join(["The weakest by F1 comes first.", *_origins(analysis)]),
    )


def _origins(analysis: Labels) -> list[str]:
    """How the thresholds were chosen, unless all are the default."""
    own = [name for name, each in analysis.each.items() if each.rule.origin == SET_BY_YOU]
    said = [f"The threshold of {listed(own)} was set by hand."] if own else []
    if tuned := next((each for each in analysis.each.values() if each.rule.goal), None):
        which = "Each other threshold" if own else "Each threshold"
        aim = goal_in_words(tuned) or "get the best F1"
        said.append(
            f"{which} was tuned on other rows to {aim}."
            if tuned.split
            else f"{which} was tuned on this file to {aim}, so it may do less well on new cases."
        )
    return said
