"""Two thresholds, in words."""

from cutline.analysis import Analysis
from cutline.data import numerals
from cutline.data.words import sentence_case
from cutline.wording.tables import StillTable

_NAMES = {"flag": "Flagged", "review": "Reviewed", "clear": "Cleared"}


def bands_table(analysis: Analysis) -> StillTable:
    words, bands = analysis.words, analysis.bands
    (caught, alarms), (found, spared), (missed, _) = (bands[each] for each in _NAMES)
    count = numerals.count
    return StillTable(
        "Where do the two thresholds send the cases?",
        f"Flags {words.case.counted(caught + alarms)}, {count(alarms)} wrongly. "
        f"Sends {count(found + spared)} to review, {count(found)} of them {words.positive.many}. "
        f"Clears the rest, missing {count(missed)}.",
        ["Band", sentence_case(words.positive.many), sentence_case(words.negatives)],
        [[name, *map(count, bands[band])] for band, name in _NAMES.items()],
    )
