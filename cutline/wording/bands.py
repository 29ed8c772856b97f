"""Two thresholds, in words."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from cutline.core import Analysis
from cutline.data.words import sentence_case
from cutline.document.table import Number, ResultTable

BANDS = ("clear", "review", "flag")
CELLS_OF = {"clear": ("fn", "tn"), "review": ("review_tp", "review_fp"), "flag": ("tp", "fp")}
"""The names of each band's positives and negatives."""
FLAGS_ALONE = "The matrix and rates count flags alone. Cases sent to review count as not flagged."
BANDS_TITLE = "Where do the two thresholds send the cases?"
T = TypeVar("T")


def band_names(analysis: Analysis) -> dict[str, str]:
    given = analysis.settings.band_names or BANDS
    return {band: sentence_case(name) for band, name in zip(BANDS, given, strict=True)}


def own_names(analysis: Analysis) -> dict[str, str]:
    """The user's name for each band, as it was typed. Empty without names, or without a band."""
    given = analysis.settings.band_names if analysis.review_point else ()
    return dict(zip(BANDS, given, strict=False))


def named_rule(analysis: Analysis) -> str:
    """Such as "“block” when risk ≥ 0.8, “check” from 0.3, otherwise “allow”". Empty if unnamed."""
    if not ((names := own_names(analysis)) and (review := analysis.review_point)):
        return ""
    flag, start = (
        analysis.words.rule(analysis.point.threshold),
        analysis.words.cut(review.threshold),
    )
    return (
        f"“{names['flag']}” when {flag}, “{names['review']}” from {start}, "
        f"otherwise “{names['clear']}”"
    )


def cell_rule(analysis: Analysis, cell: str) -> str:
    """What the scores of a cell's cases have in common, such as "score < 0.3"."""
    words, flag = analysis.words, analysis.point.threshold
    start = (analysis.review_point or analysis.point).threshold

    def short_of(threshold: float) -> str:
        if words.ratings:
            return f"{words.score} is not {words.flagged(threshold)}"
        return replace(words, sign="<" if words.sign == "≥" else ">").rule(threshold)

    if cell in CELLS_OF["review"]:
        return f"{words.rule(start)} and {short_of(flag)}"
    return words.rule(flag) if cell in CELLS_OF["flag"] else short_of(start)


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


def bands_table(analysis: Analysis) -> ResultTable:
    words, bands, names = analysis.words, analysis.bands, band_names(analysis)

    def count(band: str, side: int | None) -> str:
        return words.count(sum(bands[band]) if side is None else bands[band][side])

    return ResultTable(
        BANDS_TITLE,
        "".join(bands_sentence(analysis, count)),
        ["Band", sentence_case(words.positive.many), sentence_case(words.negatives)],
        [[names[band], *map(Number, bands[band])] for band in BANDS[::-1]],
    )
