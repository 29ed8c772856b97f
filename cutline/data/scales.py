"""The usual scales of words, such as low, medium and high."""

import re
from collections.abc import Iterable
from functools import cache

# Lowest first. Words of one level are parted by /, and a level with * counts even where it is
# absent, so that high is the third of low, medium and high in a file that has no medium.
_SCALES = (
    "none, info/informational, minimal/negligible/trivial, lowest, very low, *low/lo, "
    "medium low/low medium, *medium/med/mid/middle/moderate/intermediate/average/normal, "
    "elevated/medium high, *high/hi, very high, highest, severe, extreme/critical/urgent",
    "*l, *m, *h",
    "none/normal/absent/healthy/no, minimal/trace/very mild, *mild/slight, *moderate, "
    "moderately severe, *severe/marked, very severe, extreme/critical/profound/proliferative",
    "none, trivial, *minor, moderate, *major, *critical, blocker/catastrophic",
    "none, very weak, *weak, *moderate/medium, *strong, very strong",
    "very poor/terrible, *poor/bad, *fair/average/ok, *good, very good, excellent",
    "impossible, very unlikely/highly unlikely, *unlikely/improbable, "
    "possible/possibly/neutral/uncertain/unsure, *likely/probable/probably, "
    "very likely/highly likely, almost certain, certain/definite/definitely",
    "definitely not/definitely no, probably not/probably no, unsure/maybe/possibly/uncertain, "
    "probably/probably yes, definitely/definitely yes",
    "definitely normal/definitely negative/definitely absent/definitely benign, "
    "probably normal/probably negative/probably absent/probably benign, "
    "questionable/equivocal/uncertain/unsure/indeterminate, "
    "probably abnormal/probably positive/probably present/probably malignant, "
    "definitely abnormal/definitely positive/definitely present/definitely malignant",
    "strongly disagree, *disagree, somewhat disagree, neutral/neither agree nor disagree, "
    "somewhat agree, *agree, strongly agree",
    "very negative, *negative, *neutral, *positive, very positive",
    "never, rarely/seldom, sometimes/occasionally, often/frequently, usually, always",
    "*green, yellow, amber/orange, *red",
    "sehr niedrig/sehr gering, *niedrig/gering, *mittel, *hoch, sehr hoch",
    "très faible, *faible/bas, *moyen/modéré, *élevé/haut/fort, très élevé",
    "muy bajo, *bajo/baja/baixo, *medio/media/médio/moderado, *alto/alta, muy alto",
)


def word_key(cell: str) -> str:
    """Very_High, "very high risk" and "5 - Very high" are one word."""
    words = " ".join(re.sub(r"[-_]", " ", cell.casefold()).split())
    return re.sub(r"^\d[ .:)]+(?=\D)| (risk|priority|severity|probability)$", "", words)


def exact_key(cell: str) -> str:
    return " ".join(cell.casefold().split())


@cache
def _levels() -> list[tuple[dict[str, int], dict[int, str]]]:
    """For each scale: every word's level, and the name of each level that always counts."""
    found = []
    for scale in _SCALES:
        levels = [each.split("/") for each in scale.split(", ")]
        places = {word.lstrip("*"): at for at, words in enumerate(levels) for word in words}
        found.append((places, {at: w[0][1:] for at, w in enumerate(levels) if w[0][0] == "*"}))
    return found


def is_usual(word: str) -> bool:
    return any(word_key(word) in places for places, _ in _levels())


def usual_order(words: Iterable[str], strays: int = 0) -> tuple[str, ...]:
    """The scale that these words are on, spelled as they are, or nothing.

    Up to `strays` different words may be on no scale, if at least three others are on one.
    """
    spelled = {word_key(each): each.strip() for each in reversed(list(words))}
    places, always = max(_levels(), key=lambda scale: len(scale[0].keys() & spelled.keys()))
    known = [key for key in spelled if key in places]
    own = {places[key]: spelled[key] for key in known}
    allowed = strays if len(own) > 2 else 0
    # Two words of one level, such as average and normal, have no order between them.
    if not own or len(own) < len(known) or len(spelled) - len(known) > allowed:
        return ()
    return tuple(word for _, word in sorted((always | own).items()))


def rank_in(order: tuple[str, ...], cell: str) -> int | None:
    """Counting from 1."""
    for key in (exact_key, word_key):
        if len(ranks := [n for n, word in enumerate(order, 1) if key(word) == key(cell)]) == 1:
            return ranks[0]
    return None
