"""Weak spots, and what a new model changes, in words."""

from cutline.analysis import Analysis
from cutline.analysis.baseline import Changes, changes_of
from cutline.analysis.features import Where, features_of
from cutline.analysis.weak_spots import WeakSpot, find_weak_spots
from cutline.data import numerals
from cutline.data.phrases import counted
from cutline.data.words import OUTCOMES, Words
from cutline.metrics import CELLS, MOST_PAIRED
from cutline.settings.conditions import OPERATORS
from cutline.wording.comparisons import p_value
from cutline.wording.tables import StillTable

NO_WEAK_SPOT = "No weak spot stands out."


def where_in_words(where: Where) -> str:
    """Such as "channel is app and country is DE"."""
    said = (f"{each.column} {OPERATORS[each.operator]} {each.value or 'empty'}" for each in where)
    return " and ".join(said)


def spot_in_words(spot: WeakSpot, words: Words) -> str:
    wrong = {"recall": "fnr", "specificity": "fpr"}[spot.metric]
    here, there = (numerals.of_kind("share", m.value(wrong)) for m in (spot.inside, spot.elsewhere))
    what = f"Misses {here} of {words.positive.many}"
    if wrong == "fpr":
        what = f"Wrongly flags {here} of {words.negatives}"
    return f"{what} where {where_in_words(spot.where)}, against {there} elsewhere."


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
