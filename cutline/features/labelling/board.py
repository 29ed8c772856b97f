"""What stands beside the case that is being labelled. It has no chart, so it never delays a key."""

from bisect import bisect_left
from dataclasses import replace

import numpy as np

from cutline.board.screens.threshold import restatement, threshold_bar, threshold_board
from cutline.board.spec import Board
from cutline.board.views import el
from cutline.core import Analysis
from cutline.data.predictions import DatasetInfo
from cutline.data.words import Noun, Words, sentence_case
from cutline.document.table import ResultTable, measured_table
from cutline.features.labelling.review import Review
from cutline.metrics import share_of, wilson
from cutline.reading.vocabulary import SURELY_TRUTH, TRUTH, words_of
from cutline.wording import sentences, unknown

_BARE_YES = ("1", "1.0", "yes", "y", "true", "t")


def question(positive: Noun, about: DatasetInfo | None = None) -> str:
    """Such as "Fraud?". A class that is only a 1 or a yes is named by its column: "Churned?"."""
    name = "" if positive.one == Words.positive.one else positive.one
    if not name and about and str(about.positive).casefold() in _BARE_YES:
        plain = {*SURELY_TRUTH, *TRUTH, "class", "is"}
        name = " ".join(each for each in words_of(about.label) if each not in plain)
    return f"{sentence_case(name)}?" if name else "Should it be flagged?"


def estimates_board(analysis: Analysis) -> Board:
    counts = analysis.sweep.counts(analysis.stops)
    if analysis.slice.unknown:
        said = [el("p.cl-aside", unknown.why_unknown(analysis))]
        return threshold_board(analysis, threshold_bar(analysis), said)
    return threshold_board(
        analysis,
        threshold_bar(analysis, shows_scores=True),
        el("p.cl-answer", sentences.headline(counts, analysis.words)),
        restatement(analysis),
    )


def labels_needed(analysis: Analysis, metric: str, reach: float) -> int | None:
    """How many more would narrow a share's interval to twice `reach`, if they go as these did."""
    share = share_of(metric, analysis.uncertainty.seen(analysis.slice, analysis.point.threshold))
    have, (down, up) = analysis.about.rows, share.sides or (share.cases, share.cases)
    if analysis.value(metric) is None or not np.isfinite(share.cases):
        return None

    def is_enough(labels: int) -> bool:
        low, high = (wilson(share.value, each * labels / have) for each in (down, up))
        return bool(high[1] - low[0] <= 2 * reach)

    return bisect_left(range(10**9), True, lo=have, key=is_enough) - have


def more_labels(analysis: Analysis, reach: float) -> str:
    about, said = analysis.about, []
    left = about.sampled[1] - about.rows if about.sampled else 0
    for metric, name in (("recall", "the share caught"), ("precision", "right flags")):
        if (more := labels_needed(analysis, metric, reach)) is not None:
            about_that = f"about {int(float(f'{more:.2g}')):,} more" if more else "no more"
            said.append(f"{'all the rest' if more > left else about_that} for {name}")
    return f"That takes {', and '.join(said)}." if said and left else ""


def before_and_after(review: Review, analysis: Analysis) -> ResultTable:
    before = Analysis(review.original, analysis.given.changed(threshold=analysis.threshold))
    parts = {"Before": before, "After": analysis}
    columns = {"recall": "Caught", "precision": "Right flags", "fn": "Missed", "fp": "False alarms"}
    table = measured_table("Labels", parts, columns, analysis.words)
    (other, doubtful), (others, all_doubtful) = (
        np.bincount(review.is_doubtful[each], minlength=2)
        for each in (review.changed, review.reviewed)
    )
    said = (
        f"You changed {doubtful:,} of {all_doubtful:,} labels that the model disputed, and "
        f"{other:,} of {others:,} that it agreed with."
    )
    if not len(review.reviewed):
        said = "Each label that you change corrects these results."
    if other:
        said += (
            " So wrong labels also lie among the cases that it seems to get right, most of which "
            "nobody has reviewed. The corrected results flatter the model."
        )
    return replace(table, title="Before and after the corrections", sentence=said)
