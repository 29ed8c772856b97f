"""Several labels for each case, in words."""

from cutline.analysis import Analysis, LabelsAnalysis
from cutline.data import numerals
from cutline.data.phrases import listed
from cutline.metrics import FEW_CASES, TERMS
from cutline.wording.tables import StillTable

_COLUMNS = {"prevalence": "How common", "recall": "Caught", "precision": "Right when flagged"}
_COLUMNS |= {"f1": "F1", "roc_auc": "AUC"}


def overall(analysis: LabelsAnalysis) -> str:
    total, flagged, right = analysis.cases
    return (
        f"Flags {numerals.count(flagged)} of {analysis.words.case.counted(total)} with at least "
        f"one label, and gets every label right on {numerals.count(right)}."
    )


def averages(analysis: LabelsAnalysis) -> str:
    micro, macro = (
        numerals.DASH if isinstance(each := analysis.figures[id], str) else numerals.index(each)
        for id in ("micro_f1", "macro_f1")
    )
    return f"F1 is {micro} over all decisions (micro), and {macro} for the average label (macro)."


def cautions(analysis: LabelsAnalysis) -> list[str]:
    labels = analysis.labels.items()
    sizes = {name: each.tally.positive.cases for name, each in labels}
    found = {
        "No threshold meets the limits for {}, so the default stands there.": [
            name for name, each in labels if each.goal_is_unmet and each.settings.threshold is None
        ],
        "There are too few positives of {} to trust a tuned threshold.": [
            name for name, each in labels if 0 < sizes[name] < FEW_CASES and each.rule.tuned_on
        ],
        "No case has {}. The macro F1 counts such a label as 0, and the mean AUC leaves it out.": [
            name for name in sizes if not sizes[name]
        ],
        "The AUC of {} is worse than chance. Nothing was flipped.": [
            name
            for name, each in labels
            if (auc := each.value("roc_auc")) is not None and auc < 0.5
        ],
    }
    return [text.format(listed(names)) for text, names in found.items() if names]


def labels_table(analysis: LabelsAnalysis) -> StillTable:
    weakest = sorted(analysis.labels.items(), key=lambda each: each[1].value("f1") or 0)
    return StillTable(
        "How does each label fare?",
        " ".join([overall(analysis), averages(analysis), *cautions(analysis)]),
        ["Label", "Threshold", *_COLUMNS.values()],
        [
            [name, _cut(each), *(numerals.of_kind(TERMS[c].kind, each.value(c)) for c in _COLUMNS)]
            for name, each in weakest
        ],
        "The weakest by F1 comes first.",
    )


def _cut(label: Analysis) -> str:
    return numerals.DASH if label.threshold is None else label.words.cut(label.threshold)
