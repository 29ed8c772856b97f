"""Two thresholds, in words."""

from collections.abc import Callable
from typing import TypeVar

from cutline.analysis import Analysis
from cutline.data import numerals
from cutline.data.words import sentence_case
from cutline.wording.tables import StillTable

BANDS = ("clear", "review", "flag")
CELLS_OF = {"clear": ("fn", "tn"), "review": ("review_tp", "review_fp"), "flag": ("tp", "fp")}
"""The names of each band's positives and negatives."""
FLAGS_ALONE = "The matrix and rates count flags alone. Cases sent to review count as not flagged."
T = TypeVar("T")


def band_names(analysis: Analysis) -> dict[str, str]:
    given = analysis.settings.band_names or BANDS
    return {band: sentence_case(name) for band, name in zip(BANDS, given, strict=True)}


def bands_sentence(analysis: Analysis, count: Callable[[str, int | None], T]) -> list[T | str]:
    """`count` gives a band's positives (0), its negatives (1) or both (None)."""
    words, names = analysis.words, band_names(analysis)
    flags, sends, to, clears = "Flags ", "Sends ", " to review", "Clears "
    if analysis.settings.band_names:
        flags, sends, clears = (f"{names[each]}: " for each in BANDS[::-1])
        to = ""
    return [
        *(flags, count("flag", None), f" {words.case.many}, ", count("flag", 1), " wrongly. "),
        *(sends, count("review", None), f"{to}, ", count("review", 0)),
        *(f" of them {words.positive.many}. {clears}the rest, missing ", count("clear", 0), "."),
    ]


def bands_table(analysis: Analysis) -> StillTable:
    words, bands, names = analysis.words, analysis.bands, band_names(analysis)

    def count(band: str, side: int | None) -> str:
        return numerals.count(sum(bands[band]) if side is None else bands[band][side])

    return StillTable(
        "Where do the two thresholds send the cases?",
        "".join(bands_sentence(analysis, count)),
        ["Band", sentence_case(words.positive.many), sentence_case(words.negatives)],
        [[names[band], count(band, 0), count(band, 1)] for band in BANDS[::-1]],
    )
