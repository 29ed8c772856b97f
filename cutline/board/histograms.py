"""The two classes' scores along the slider's track, coloured by what becomes of them."""

from collections.abc import Sequence

import numpy as np

from cutline.board.views import Child, View, el, view
from cutline.data.words import FALSE_ALARM, Words
from cutline.metrics import Counts, Floats

_BARS = 64
_LONGEST_NOUN = 26


def histograms(
    positions: Floats, flagged: Sequence[Floats], regions: Sequence[Sequence[View]], cases: float
) -> View:
    """One class above the track and one below, each scaled to its own tallest bar.

    `flagged` has each class's count at every stop, so a bar between two stops is a difference.
    `regions` has each class's labels from left to right, and a label's `data-of` colours its bars.
    The first controls divide the regions: one for two labels, two for three. A bar that holds a
    handle is drawn as two.
    """
    has_bar_per_score = len(positions) <= _BARS
    bars = _BARS if cases >= 1000 else _BARS // 2
    edges = np.searchsorted(positions, np.linspace(0, 1, bars + 1)[1:-1])
    edges = np.union1d(edges, [0, len(positions) - 1])
    return view(
        "histograms",
        positions=positions.round(6),
        edges=np.arange(len(positions)) if has_bar_per_score else edges,
        # A bar's area is its count, unless it is narrower than this. At 1 its height is.
        leastWidth=1 if has_bar_per_score else 0.6 / bars,
        classes=[
            {"flagged": each, "regions": labels}
            for each, labels in zip(flagged, regions, strict=True)
        ],
    )


def outcome_histograms(positions: Floats, counts: Counts, words: Words, is_lower: bool) -> View:
    """For one threshold: missed and caught above the track, cleared and false alarms below."""
    fits = len(words.positive.many) <= _LONGEST_NOUN
    noun = el("span.cl-noun", f"{words.positive.many} ") if fits else None

    def label(cell: str, *said: Child) -> View:
        return el("span", *said, attrs={"data-of": cell})

    regions = [
        [label("fn", noun, "missed"), label("tp", noun, "caught")],
        [label("tn", "cleared"), label("fp", FALSE_ALARM.many)],
    ]
    ordered = [each[::-1] if is_lower else each for each in regions]
    return histograms(positions, (counts.tp, counts.fp), ordered, float(counts.total[0]))
