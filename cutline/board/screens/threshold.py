"""What every board that moves the threshold shares: the control, its bar and its packing."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.board.columns import Column
from cutline.board.histograms import outcome_histograms
from cutline.board.matrix import matrix
from cutline.board.slider import slider, spread
from cutline.board.spec import Board, Control, Packed
from cutline.board.views import Child, View, el, entry, jump
from cutline.core import Analysis
from cutline.core.choosing import SET_BY_YOU
from cutline.core.slices import Slice, remembered
from cutline.data import numerals
from cutline.data.words import Words
from cutline.metrics import Counts, within
from cutline.settings import Settings
from cutline.wording import sentences

BoardPart = tuple[Callable[[Analysis, Any], View], Hashable]
"""A function that builds a part of a board, and its argument."""
NEXT_PAGE = "next-page"
"""The name that the button to the next step sends, with the page's address."""
ONE_THRESHOLD = "Below, cases in the review band count as not flagged."


def threshold_board(analysis: Analysis, *children: Child, counts_reviews: bool = False) -> Board:
    spoken = Column.of(analysis.stops, analysis.words.rule)
    control = Control("Threshold", analysis.stops, spoken, "threshold", analysis.about.caveat)
    if review := analysis.review_point:
        root = el("div", None if counts_reviews else el("p.cl-caption", ONE_THRESHOLD), *children)
        return Board(control, root, analysis.point.threshold, ((control, review.threshold),))
    return Board(control, el("div", *children), analysis.point.threshold)


def threshold_bar(
    analysis: Analysis,
    underlined: NDArray[np.bool_] | None = None,
    as_proposal: bool = False,
    shows_scores: bool = False,
    more_marks: Sequence[tuple[float, str]] = (),
) -> View | None:
    """The rule, with a box to type in and its origin, and the slider. It stays pinned at the top.

    `as_proposal` is for a reader who did not set the threshold, and needs a way back to it.
    With `shows_scores` the slider rides on the two classes' histograms.
    """
    if not analysis.has_scores:
        return None
    stops, words = analysis.stops, analysis.words
    threshold = Column.of(stops, words.cut, "threshold")
    default = analysis.default_rule
    home, origin, moved = analysis.under(default).point, default.origin, SET_BY_YOU
    if as_proposal:
        home, origin, moved = analysis.point, "as proposed", "only a trial"
    named = {home.threshold: origin}
    for beta, best in analysis.best_f.items():
        named.setdefault(best, f"the best F{numerals.exact(beta)} on this file")
    origins = Column.words(named.get(each, moved) for each in stops.tolist())
    box, unit = entry("Type a threshold", "threshold", threshold), f" {words.unit}".rstrip()
    subject: Child = f"{words.score} {words.sign} "
    value: Child = [el("span.cl-typed", threshold), box, unit]
    lead, ticks = "Flag when ", None
    if words.ratings:
        rated = Column.of(stops, partial(_rated, words), "threshold")
        lead, subject, value = "Flag ", [rated, " "], box
        at = {words.cut(each): each for each in stops.tolist()}
        ticks = [at[each] for each in words.ratings if each in at]
    marks = [(analysis.today.threshold, "today")] if analysis.today else []
    back = None
    if advised := analysis.recommended:
        marks.append((advised.threshold, "recommended"))
        back = jump("Recommended", advised.threshold, resets=True)
    if as_proposal:
        name = "recommended" if (home.threshold, "recommended") in marks else "the proposal"
        back = jump(f"Back to {name}", home.threshold)
        lead = "Try another threshold: "
        if not words.ratings:
            subject, value = "", [threshold, unit]
    rule = el("b", subject), el("span.cl-unbroken", el("b", value), el("span.cl-origin", ","))
    positions, counts = spread(stops, analysis.plain_stops), analysis.sweep.counts(stops)
    is_lower = analysis.slice.lower_is_positive
    track = slider(
        stops,
        ticks=ticks,
        show=words.cut,
        positions=positions,
        rides_on=outcome_histograms(positions, counts, words, is_lower) if shows_scores else None,
        marks=[*marks, *more_marks],
        pins=[each.threshold for each in analysis.pinned.values()],
        shaded=~within(counts, analysis.limits),
        underlined=underlined,
    )
    return el(
        "div.cl-bar",
        el("p.cl-rule", lead, rule, el("span.cl-origin", " ", origins)),
        el("div.cl-bar-tools.cl-way-back", back) if back else None,
        track,
    )


def _rated(words: Words, threshold: float) -> str:
    return words.flagged(threshold) if words.cut(threshold) in words.ratings else "nobody"


def matrix_section(analysis: Analysis, counts: Counts, lists_cases: bool = True) -> View:
    words, transpose = analysis.words, analysis.settings.transpose
    return el(
        "section.cl-outcomes",
        el("h2", "Confusion matrix"),
        matrix(counts, words, transpose, lists_cases=lists_cases, as_slider=True),
        el("p.cl-caption.cl-press-hint", f"Press a cell to list its {words.case.many}."),
    )


def onward(label: str, address: str) -> View:
    return el("button.cl-button.cl-next", label, action=(NEXT_PAGE, address))


def restatement(analysis: Analysis) -> View | None:
    """Why the counts are not the file's own, and how far a sample's may be out."""
    said: list[Child] = [sentences.restated(analysis.settings, analysis.words)]
    if analysis.about.sampled and not analysis.review_point:
        bounds = analysis.intervals_at(analysis.stops)
        for id, name in (("recall", "The share caught"), ("precision", "The share of right flags")):
            if id in bounds:
                low, high = (Column.of(each, numerals.percent) for each in bounds[id])
                likely: Child = [f" {name} is likely ", low, " to ", high, "."]
                said.append(el("span", likely, when=np.isfinite(bounds[id][0])))
    return el("p.cl-caption", said) if any(said) else None


def packed(analysis: Analysis, build: Callable[..., Board], *arguments: Hashable) -> Packed:
    """`build(analysis, *arguments)`, made once. It must depend on the threshold only as a stop."""
    settings = analysis.given
    is_shared = settings.review_threshold is not None or len(analysis.about.scores) > 1
    if not is_shared and analysis.threshold in analysis.usual_stops:
        settings = settings.changed(threshold=None)
    return _packed(analysis.whole, settings, build, *arguments)


@remembered
def _packed(slice: Slice, settings: Settings, build: Callable[..., Board], *more: object) -> Packed:
    return build(Analysis(slice, settings), *more).packed()
