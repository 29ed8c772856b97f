"""The board for scores with no labels: their histogram, and how many a threshold flags."""

import numpy as np

from cutline.board.columns import Column
from cutline.board.histograms import histograms
from cutline.board.slider import slider, spread
from cutline.board.spec import Board, Control
from cutline.board.views import el, entry
from cutline.data import numerals
from cutline.features.new_cases.job import Job
from cutline.metrics import Sweep, Tally, stop_thresholds


def scores_board(job: Job) -> Board:
    ranking, words, start = job.applied.ranking, job.words, job.applied.rule.threshold
    tally = Tally.of(np.ones(len(ranking.scores), np.bool_), ranking.scores, {})
    plain = stop_thresholds(Sweep(tally, ranking.sign < 0))
    stops = np.union1d(plain, [start])
    flagged, positions = ranking.flagged(stops), spread(stops, plain)
    threshold, count = Column.of(stops, words.cut, "threshold"), Column.of(flagged, numerals.count)
    left = Column.of(ranking.scored - flagged, numerals.count)
    regions = [
        el("span", el("b", left), " not flagged", attrs={"data-of": "tn"}),
        el("span", el("b", count), " flagged", attrs={"data-of": "tp"}),
    ]
    bars = histograms(positions, [flagged], [regions[:: int(ranking.sign)]], ranking.scored)
    box = entry("Type a threshold", "threshold", threshold)
    rule = el("b", f"{words.score} {words.sign} ", el("span.cl-typed", threshold), box)
    root = el(
        "div",
        el(
            "div.cl-bar",
            el("p.cl-rule", "Flag when ", rule),
            slider(stops, positions=positions, show=words.cut, rides_on=bars),
        ),
        el(
            "p.cl-answer",
            ["Flags ", Column.of(flagged, numerals.count, "applied.flagged")],
            f" of {words.case.counted(ranking.scored)}. ",
            "Without labels, nobody knows how many are right.",
        ),
    )
    return Board(
        Control("Threshold", stops, Column.of(stops, words.rule), "threshold"), root, start
    )
