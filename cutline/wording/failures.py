"""Weak spots, and what a new model changes, in words."""

from itertools import groupby
from typing import TypeVar

from cutline.analysis import Analysis
from cutline.analysis.baseline import Changes, changes_of
from cutline.analysis.features import Where, features_of
from cutline.analysis.weak_spots import WeakSpot, find_weak_spots
from cutline.data import numerals
from cutline.data.phrases import counted
from cutline.data.words import OUTCOMES, Words
from cutline.metrics import CELLS, MOST_PAIRED
from cutline.wording.comparisons import p_value
from cutline.wording.tables import StillTable

NO_WEAK_SPOT = "No weak spot stands out."
WRONG = {"recall": "fnr", "specificity": "fpr"}
T = TypeVar("T")


def where_in_words(where: Where) -> str:
    """Such as "channel is app or web and country is DE"."""
    runs = groupby(where, lambda each: f"{each.column} {each.verb} ")
    return " and ".join(
        start + " or ".join(each.value or "empty" for each in run) for start, run in runs
    )


def spot_sentence(spot: WeakSpot, words: Words, here: T, there: T) -> list[T | str]:
    """With the rate of mistakes in the spot and elsewhere."""
    verb, whom = "Misses ", words.positive.many
    if spot.metric == "specificity":
        verb, whom = "Wrongly flags ", words.negatives
    where = f" of {whom} where {where_in_words(spot.where)}, against "
    return [verb, here, where, there, " elsewhere."]


def spot_in_words(spot: WeakSpot, words: Words) -> str:
    rates = (each.value(WRONG[spot.metric]) for each in (spot.inside, spot.elsewhere))
    return "".join(spot_sentence(spot, words, *(numerals.of_kind("share", r) for r in rates)))


def searched(analysis: Analysis) -> str:
    """What the search tried, and what it left out."""
    features = features_of(analysis.slice, analysis.settings.date_order)
    tried = len(features.found)
    pairs = "their pairs" if tried <= MOST_PAIRED else f"the pairs of the likeliest {MOST_PAIRED}"
    said = f"Searched {counted(tried, 'column')}{f' and {pairs}' * (tried > 1)}."
    if features.untried:
        said += f" The last {counted(features.untried, 'column')} were left out, to bound the work."
    return said


def weak_spots_table(analysis: Analysis) -> StillTable:
    spots = find_weak_spots(analysis, analysis.settings.date_order)
    return StillTable(
        "Where does it fail?",
        " ".join(spot_in_words(each, analysis.words) for each in spots) or NO_WEAK_SPOT,
        ["Where", *(OUTCOMES[cell].name for cell in CELLS)],
        [
            [
                where_in_words(each.where),
                *(numerals.count(getattr(each.inside.point, c)) for c in CELLS),
            ]
            for each in spots
        ],
        searched(analysis),
    )


def changes_in_words(changes: Changes, words: Words) -> str:
    fixed, broken = changes.counts()
    said = f"fixes {words.case.counted(fixed)} and breaks {numerals.count(broken)}"
    if isinstance(p := changes.p, str):
        return f"{said}. Chance was not tested, because {p}."
    chance = "is unlikely to" if p < 0.05 else "could"
    return f"{said}. Chance {chance} explain the difference (McNemar's test, {p_value({'p': p})})."


def changes_by_class(changes: Changes, words: Words) -> str:
    classes = {words.positive.many: True, words.negatives: False}
    each = {name: map(numerals.count, changes.counts(side)) for name, side in classes.items()}
    return " ".join(
        f"Of {n}, it fixes {fixed} and breaks {lost}." for n, (fixed, lost) in each.items()
    )


def changes_table(analysis: Analysis) -> StillTable:
    words, found = analysis.words, changes_of(analysis)
    classes = {True: words.positive.many, False: words.negatives}
    said = [f"“{name}” {changes_in_words(each, words)}" for name, each in found.items()]
    return StillTable(
        f"What changes against “{analysis.settings.baseline}”?",
        " ".join(said),
        [
            "Model",
            "Threshold",
            *(f"{way}: {n}" for n in classes.values() for way in ("Fixed", "Broken")),
        ],
        [
            [
                name,
                analysis.words.cut(each.new.point.threshold),
                *(numerals.count(size) for positives in classes for size in each.counts(positives)),
            ]
            for name, each in found.items()
        ],
    )
