"""What can be said when a range of scores has no labels, as when only the flags were checked."""

import numpy as np

from cutline.core import Analysis
from cutline.metrics import Counts
from cutline.wording.sentences import Blank, Sentence, as_text, wording

_AUDIT = 300
"""With no miss among this many, under 1% of such cases are misses, 19 times in 20."""


def flags_alone(counts: Counts, analysis: Analysis) -> Sentence:
    """Such as "Flags 227 payments. Catches 161 frauds; 66 flags are false alarms."."""
    words = analysis.words
    return [
        "Flags ",
        Blank(counts.flagged, words.count),
        wording(counts.flagged, lambda n: f" {words.case.form(words.whole(n))}. Catches "),
        Blank(counts.tp, words.count, "tp"),
        wording(counts.tp, lambda n: f" {words.positive.form(words.whole(n))}; "),
        Blank(counts.fp, words.count, "fp"),
        wording(
            counts.fp,
            lambda n: (
                " flag is a false alarm." if words.whole(n) == 1 else " flags are false alarms."
            ),
        ),
    ]


def unchecked_flags(analysis: Analysis) -> str:
    cases = analysis.words.case.many
    return f"This threshold flags {cases} that nobody has checked, so its results are unknown."


def what_is_known(analysis: Analysis) -> str:
    """At the threshold in force."""
    counts = analysis.point.counts
    is_known = not np.isnan(counts.flagged)
    return as_text(flags_alone(counts, analysis)) if is_known else unchecked_flags(analysis)


def why_unknown(analysis: Analysis) -> str:
    """The cause, what it hides, and what would reveal it."""
    words, sweep = (
        analysis.words,
        analysis.sweep if analysis.slice.unknown else analysis.tuning.sweep,
    )
    assert sweep.unknown
    which = "that were not flagged"
    if not analysis.has_scores:
        which = "that were flagged" if sweep.unknown[0] else which
    elif np.isfinite(sweep.unknown).all():
        # Rounded, so that the sentence gives away no case's exact score.
        low, high = sorted(float(f"{sweep.sign * each:.2g}") + 0.0 for each in sweep.unknown)
        which = f"with a {words.score} from about {words.cut(low)} to {words.cut(high)}"
    return (
        f"Nobody has checked the {words.case.many} {which}. So the {words.positive.many} missed, "
        f"the share caught (recall), AUC and the cost of misses are unknown. To reveal them, check "
        f"about {_AUDIT} of those {words.case.many}, picked at random, and add their labels."
    )
