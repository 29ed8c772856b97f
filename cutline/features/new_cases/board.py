"""The board for new cases: how many the threshold flags, and whether to trust it on them."""

from collections.abc import Callable
from copy import copy

import numpy as np

from cutline.board.columns import Column
from cutline.board.screens.threshold import threshold_bar, threshold_board
from cutline.board.spec import Board
from cutline.board.views import Child, View, chart, el, rule
from cutline.core import Analysis
from cutline.data import numerals
from cutline.features.new_cases import wording as applying
from cutline.features.new_cases.charts import both_distributions
from cutline.features.new_cases.ranking import Applied, Ranking, applied_as

BUTTON_ON_CHOOSE = el("button.cl-button", "Apply to new cases", action=("apply", "open"))


def new_cases_board(analysis: Analysis, held: Callable[[], Ranking]) -> Board:
    """`held` is a weak reference, so that a cached board keeps no viewer's file in memory."""
    applied, stops = applied_as(analysis, held()), analysis.stops
    figure = both_distributions(analysis, applied)
    return threshold_board(
        analysis,
        # The grey band is where the labelled cases break a limit, which would mislead here.
        threshold_bar(_without_limits(analysis)),
        el("p.cl-answer", _answer(analysis, applied)),
        el("div.cl-new-warnings", _over_the_limit(analysis, applied), _doubt(analysis, applied)),
        el(
            "div.cl-new-scores",
            chart("Do the new scores resemble the old?", figure, rule(stops), pick=(stops, None)),
        ),
        counts_reviews=True,
    )


def _without_limits(analysis: Analysis) -> Analysis:
    twin = copy(analysis)
    twin.limits = ()
    return twin


def _answer(analysis: Analysis, applied: Applied) -> Child:
    stops, ranking, review = analysis.stops, applied.ranking, applied.rule.review
    flagged = ranking.flagged(stops)
    said: list[Child] = [
        "Flags ",
        Column.of(flagged, numerals.count, "applied.flagged"),
        f" of {applying.new_cases(applied, analysis.words)}",
    ]
    if review is not None:
        reviewed = np.maximum(ranking.flagged(review) - flagged, 0)
        said += [", and sends ", Column.of(reviewed, numerals.count), " to review"]
    if applied.is_on_another_scale:
        return [said, "."]
    each_stop = zip(flagged.tolist(), *(e.tolist() for e in applied.expected(stops)), strict=True)
    texts = (applying.expectation(*figures) if some else "" for some, *figures in each_stop)
    return [said, ". ", Column.words(texts)]


def _over_the_limit(analysis: Analysis, applied: Applied) -> View | None:
    check = next((each for each in applied.checks if each.limit.id == "max_flagged"), None)
    if check is None:
        return None
    room, flagged = applied.room(check.limit), applied.ranking.flagged(analysis.stops)
    top = applied.highest(room)
    tie = f" The top {room:,} would split cases with equal scores." * (top.flagged < room)
    offer = f"Flag only the top {numerals.count(top.flagged)}"
    return el(
        "div.cl-verdict.cl-conflict",
        el(
            "p",
            Column.of(flagged, lambda each: applying.too_many(each, room)),
            " Keep this threshold and list them all, or flag fewer.",
            el("span.cl-caption", tie) if tie else None,
        ),
        el("button.cl-button", offer, action=("threshold", repr(top.rule.threshold))),
        when=flagged > room,
    )


def _doubt(analysis: Analysis, applied: Applied) -> View:
    if note := applying.other_scale(applied):
        return el("p.cl-warning", note.text)
    old, new, differ = applied.shares(analysis.stops)
    each_stop = zip(old.tolist(), new.tolist(), differ.tolist(), strict=True)
    texts = (applying.other_share(*shares).text if shown else "" for *shares, shown in each_stop)
    return el("p.cl-warning", Column.words(texts), when=differ)
