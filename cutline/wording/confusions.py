"""The matrix of many classes, in words."""

import numpy as np

from cutline.analysis import ManyClassAnalysis
from cutline.data import numerals
from cutline.data.words import listed

_MOST_NAMED = 3


def overall(analysis: ManyClassAnalysis) -> str:
    counts, case = analysis.counts, analysis.words.case
    right, total = float(counts.tp.sum()), float(counts.positives.sum())
    return (
        f"Gets {numerals.count(right)} of {case.counted(total)} right "
        f"({numerals.percent(right / total)}), across {len(counts.tp):,} classes."
    )


def commonest(analysis: ManyClassAnalysis) -> str:
    names, named = analysis.about.classes, []
    for truth, taken, size in analysis.confused[:_MOST_NAMED]:
        times = "once" if size == 1 else f"{numerals.count(size)} times"
        named.append(f"“{names[truth]}” for “{names[taken]}” ({times})")
    return f"Most often it mistakes {listed(named)}." if named else "It makes no mistakes."


def zeros_in_averages(analysis: ManyClassAnalysis) -> str:
    """Which classes enter an average as 0 for want of a value. Empty when none does."""
    names = np.array(analysis.about.classes)
    true, predicted = analysis.counts.positives > 0, analysis.counts.flagged > 0
    said = []
    for metric, never, which in (
        ("Precision", "predicted", true & ~predicted),
        ("Recall", "true", predicted & ~true),
    ):
        if which.any():
            some = [f"“{each}”" for each in names[which][:_MOST_NAMED]]
            some += [f"{which.sum() - len(some):,} more"] * bool(which.sum() > len(some))
            said.append(f"{metric} is averaged as 0 for {listed(some)}: never {never}.")
    return " ".join(said)
