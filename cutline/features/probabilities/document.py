"""Whether the probabilities can be believed, and what acting on them is worth, in words."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cutline.core import Analysis
from cutline.core.measuring import why_not_probabilities
from cutline.data import numerals
from cutline.data.notes import Note
from cutline.document.section import Section
from cutline.document.table import Number, ResultTable, named
from cutline.features.probabilities.correction import fit_intervals, margin_of
from cutline.features.probabilities.measure import Bands, bands, benefits
from cutline.metrics import (
    SCORE_METRICS,
    TERMS,
    Floats,
    Z,
    cases_behind,
    ratio,
    share_strays,
)

# With enough rows every gap is beyond chance. One under 5% of the rarer outcome is not a fault.
_CLOSE = 0.05
_LEAST_SLOPE = 0.85


def verdict(analysis: Analysis) -> str:
    """Whether the probabilities can be taken at face value, with the worst band as the example."""
    found, words = bands(analysis.slice, analysis.uncertainty), analysis.words
    said, seen = found.of.predicted, found.of.observed
    cases = cases_behind(seen, (found.low, found.high))
    gap, off = seen - said, _is_off(seen, cases, said)
    if not off.any():
        return _on_the_whole(analysis, found, cases)
    too_high = gap[off] < 0
    if tilt := _tilt(analysis, said, cases):
        fault = tilt
    elif too_high.all() or not too_high.any():
        fault = "run too high" if too_high.all() else "run too low"
    elif np.count_nonzero(too_high[1:] != too_high[:-1]) == 1:
        fault = "are too extreme" if too_high[-1] else "are too timid"
    else:
        fault = "are off in places"
    worst = np.where(off, abs(gap), 0).argmax()
    return (
        f"The probabilities {fault}. Among {words.case.many} rated near "
        f"{numerals.percent(said[worst])}, the share of {words.positive.many} is "
        f"{numerals.percent(seen[worst])}."
    )


def certainty_notes(analysis: Analysis) -> list[Note]:
    """When a probability of 0 or 1 was moved, because log loss would be infinite."""
    if why_not_probabilities(analysis.slice) or not (margin := margin_of(analysis.slice.unpooled)):
        return []
    text = (
        "{cases} had a probability of exactly 0 or 1 and went the other way. So for log loss and "
        "the calibration fit, 0 counts as {margin} and 1 as that much less: half as far from "
        "certain as the nearest other probability."
    )
    wrong = float(analysis.sweep.calibration["certain_and_wrong"])
    return [Note(text, cases=analysis.words.case.counted(wrong), margin=numerals.exact(margin))]


def _tilt(analysis: Analysis, said: Floats, cases: Floats) -> str | None:
    """With rare positives only the low bands are large enough to fail, so the slope must tell."""
    slope, inside = analysis.value("calibration_slope"), (said > 0) & (said < 1)
    if slope is None or _LEAST_SLOPE <= slope <= 1 / _LEAST_SLOPE or inside.sum() < 2:
        return None
    p = said[inside]
    log_odds, information = np.log(p / (1 - p)), np.nan_to_num(cases[inside]) * p * (1 - p)
    spread = information @ (log_odds - ratio(information @ log_odds, information.sum())) ** 2
    if not abs(slope - 1) * np.sqrt(spread) > Z:
        return None
    return "are too extreme" if 0 < slope < 1 else "are too timid" if slope > 1 else None


def _on_the_whole(analysis: Analysis, found: Bands, cases: Floats) -> str:
    """Bands that each pass may still all lean one way."""
    words, size = analysis.words, found.of.size
    said, seen = (float(each @ size) for each in (found.of.predicted, found.of.observed))
    total = size.sum(keepdims=True)
    if _is_off(seen / total, total**2 / (size**2 / cases).sum(), said / total)[0]:
        return (
            f"The probabilities run too {'high' if said > seen else 'low'} on the whole: they add "
            f"up to {words.positive.counted(said)}, against {numerals.count(seen)} in fact."
        )
    rows = analysis.tally.positive.cases + analysis.tally.negative.cases
    return f"The probabilities match what happened, as far as {words.case.counted(rows)} can show."


def _is_off(seen: Floats, cases: Floats, said: Floats) -> NDArray[np.bool_]:
    beyond_chance = share_strays(seen, cases, said, len(said)) | np.isnan(cases)
    return beyond_chance & (abs(seen - said) > _CLOSE * np.minimum(said, 1 - said))


def worth(analysis: Analysis, thresholds: ArrayLike) -> list[str]:
    """At each threshold, whether following the model beats the better of the two blind policies."""
    sentences = []
    for model, everybody in zip(*benefits(analysis.slice, thresholds), strict=True):
        if not np.isfinite(model):
            sentences.append("Net benefit needs a threshold of at least 0 and under 1.")
            continue
        rival = "flagging everybody" if everybody > 0 else "flagging nobody"
        lead = 1000 * float(model - max(everybody, 0))
        if abs(lead) < 1e-9:
            sentences.append(f"At this threshold the model does no better than {rival}.")
            continue
        sentences.append(
            f"At this threshold the model {'beats' if lead > 0 else 'does worse than'} {rival} by "
            f"{numerals.count(abs(lead))} {'catch' if abs(lead) == 1 else 'catches'} per 1,000 "
            f"{analysis.words.case.many}, after paying for false alarms."
        )
    return sentences


def probabilities_table(analysis: Analysis, with_threshold: bool = True) -> ResultTable:
    shown = [
        id
        for id, each in SCORE_METRICS.items()
        if each.needs_probabilities and (with_threshold or not each.follows_threshold)
    ]
    ranges = fit_intervals(analysis.slice, analysis.uncertainty)
    return ResultTable(
        "Can the probabilities be believed?",
        verdict(analysis),
        ["Figure", "Value", "What it asks"],
        [
            [
                named(id),
                Number(analysis.value(id), TERMS[id].kind, ranges.get(id)),
                f"No value: {reason}."
                if (reason := analysis.reason(id))
                else analysis.words.adapt(TERMS[id].question),
            ]
            for id in shown
        ],
    )


SECTIONS = (
    Section(
        None,
        lambda a: not why_not_probabilities(a.slice),
        tables=lambda a: [probabilities_table(a)],
        summary=lambda _: [],
        notes=certainty_notes,
        for_each_target=False,
    ),
)
