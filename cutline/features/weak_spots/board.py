"""Where the model fails. The spots are sought at one threshold, and their figures follow all."""

from cutline.board.columns import Column
from cutline.board.views import View, el
from cutline.core import Analysis
from cutline.data import numerals
from cutline.features.weak_spots.document import NO_WEAK_SPOT, WRONG, searched, spot_sentence
from cutline.features.weak_spots.measure import WeakSpot, find_weak_spots
from cutline.metrics import METRICS


def weak_spots_section(analysis: Analysis, sought_at: float) -> View:
    spots = find_weak_spots(analysis, analysis.settings.date_order, sought_at)
    again = el(
        "span",
        f" They were sought at {analysis.words.cut(sought_at)}. ",
        el("button.cl-button", "Search again", action=("search", "")),
        when=analysis.stops != sought_at,
    )
    return el(
        "section.cl-spots",
        el("h2", "Where does it fail?"),
        [_spot(analysis, each) for each in spots] or el("p", NO_WEAK_SPOT),
        el("p.cl-caption", searched(analysis), again),
    )


def _spot(analysis: Analysis, spot: WeakSpot) -> View:
    wrong, parts = METRICS[WRONG[spot.metric]], (spot.inside, spot.elsewhere)
    rates = (wrong.formula(each.sweep.counts(analysis.stops), analysis.params) for each in parts)
    here, there = (el("b", Column.of(each, numerals.percent)) for each in rates)
    return el(
        "div.cl-spot",
        el("p", spot_sentence(spot, analysis.words, here, there)),
        el(
            "button.cl-button",
            "Show only these",
            action=("narrow", "\n".join(map(str, spot.where))),
        ),
    )
