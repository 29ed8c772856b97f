"""Weak spots in words, in a table and in the JSON."""

from dataclasses import replace
from typing import TypeVar

from cutline.core import Analysis
from cutline.core.columns import features_of, table_of, where_in_words
from cutline.data import numerals
from cutline.data.phrases import counted
from cutline.data.words import Words
from cutline.document.json_parts import Json, counts
from cutline.document.section import Section
from cutline.document.table import ResultTable, measured_table
from cutline.features.weak_spots import Options
from cutline.features.weak_spots.measure import WeakSpot, find_weak_spots
from cutline.metrics import CELLS, MOST_PAIRED

NO_WEAK_SPOT = "No weak spot stands out."
WRONG = {"recall": "fnr", "specificity": "fpr"}
T = TypeVar("T")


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


def _table(analysis: Analysis) -> list[ResultTable]:
    spots = find_weak_spots(analysis, analysis.settings.date_order)
    parts = {where_in_words(each.where): each.inside for each in spots}
    said = " ".join(spot_in_words(each, analysis.words) for each in spots) or NO_WEAK_SPOT
    table = measured_table("Where", parts, CELLS, analysis.words)
    return [replace(table, title="Where does it fail?", sentence=said, key=searched(analysis))]


def _json(analysis: Analysis) -> list[Json]:
    return [
        {
            "where": [str(condition) for condition in each.where],
            "metric": each.metric,
            "value": each.inside.value(each.metric),
            "elsewhere": each.elsewhere.value(each.metric),
            "counts": counts(each.inside),
        }
        for each in find_weak_spots(analysis, analysis.settings.date_order)
    ]


SECTIONS = (
    Section(
        "weak_spots",
        lambda a: Options.of(a.settings).weak_spots,
        _json,
        empty=[],
        tables=_table,
        refuse=lambda a: table_of(a.slice),
        holds="`[{where, metric, value, elsewhere, counts}]`, the strongest first. `where` is a "
        "list of `--where` values.",
    ),
)
