"""The main board when a range of scores has no labels: what is known, and why the rest is not."""

import numpy as np

from cutline.board.columns import Column
from cutline.board.screens.threshold import matrix_section, threshold_bar, threshold_board
from cutline.board.spec import Board
from cutline.board.tiles import Tiles
from cutline.board.views import el
from cutline.core import Analysis
from cutline.data import numerals
from cutline.wording import unknown


def flags_only_board(analysis: Analysis, as_proposal: bool = False) -> Board:
    counts, words = analysis.sweep.counts(analysis.stops), analysis.words
    is_known = ~np.isnan(counts.flagged)
    tiles = Tiles(counts, analysis.params, words)
    likely = None
    if bounds := analysis.intervals_at(analysis.stops).get("precision"):
        low, high = (Column.of(end, numerals.percent) for end in bounds)
        likely = el("span", "likely ", low, " to ", high, when=np.isfinite(bounds[0]))
    return threshold_board(
        analysis,
        threshold_bar(analysis, as_proposal=as_proposal),
        el(
            "p.cl-answer",
            el("span", unknown.flags_alone(counts, analysis), when=is_known),
            el("span", unknown.unchecked_flags(analysis), when=~is_known),
        ),
        el(
            "div.cl-first",
            matrix_section(analysis, counts, lists_cases=False),
            el("section.cl-headline", tiles.tile("precision", likely), tiles.tile("recall")),
            el(
                "section",
                el("h2", "What was missed?"),
                el("p.cl-aside", unknown.why_unknown(analysis)),
            ),
        ),
    )
