"""Numbers that are no ordinary scores: codes for a missing one, and infinities."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from cutline.data import numerals
from cutline.data.notes import Note
from cutline.data.phrases import counted, quoted
from cutline.metrics import ROUNDING
from cutline.reading import vocabulary
from cutline.reading.arrays import Floats, Mask

Codes = Literal["likely", "sure", "never"]
"""Whether −999 among probabilities means no score: if the column shows it, always, or never."""
CODES = (-1, -9, -99, -999, -9999, -99999, 99, 999, 9999, 99999)
_FEWEST_VALUES = 4


def missing_codes(name: str, values: Floats, codes: Codes = "likely") -> Mask | None:
    """Where a code such as −999 stands among probabilities. None when there is no such code."""
    if codes == "never" or values.ndim != 1 or not len(values):
        return None
    if np.fmin.reduce(values) > -1 and np.fmax.reduce(values) < 99:
        return None
    is_named = not vocabulary.PROBABILITY.isdisjoint(vocabulary.words_of(name))
    for top in (1, 100) if is_named else (1,):
        is_code = np.isin(values, [each for each in CODES if not 0 <= each <= top])
        rest = values[~is_code & np.isfinite(values)] if is_code.any() else None
        if rest is None or (rest < -ROUNDING).any() or (rest > top * (1 + ROUNDING)).any():
            continue
        if codes == "sure" or len(np.unique(rest[:: len(rest) // 1000 + 1])) >= _FEWEST_VALUES:
            return is_code
        if is_named and (rest % 1 > 0).any():
            return is_code
    return None


def note_on_codes(name: str, codes: Floats, rows: int) -> Note:
    return Note(
        "{name} holds probabilities, so {codes} in {rows} was read as no score. {undo}",
        undo="If it is a score, use --score-means raw.",
        name=quoted(name),
        codes=" or ".join(f"{each:g}" for each in np.unique(codes)),
        rows=counted(rows),
    )


def note_on_rounding(name: str, low: float, high: float) -> list[Note]:
    """For probabilities that rounding took just past 0 or 1."""
    text = (
        "{name} reaches {value}, which was put down to rounding. It is read as a probability. "
        "Such a score is counted as it is, and taken as 0 or 1 in the Brier score and its like."
    )
    value = numerals.exact(float(high if high > 1 else low))
    return [Note(text, name=quoted(name), value=value)] if low < 0 or high > 1 else []


def with_finite_ends(
    name: str, score: Floats, also: Sequence[float] = ()
) -> tuple[Floats, tuple[float, ...], list[Note]]:
    """Scores with −inf and inf moved just past all others and `also`, and where they now lie."""
    if not (is_infinite := np.isinf(score)).any():
        return score, (), []
    low, high = _ends_past(np.append(score, also))
    signs = np.unique(score[is_infinite]).tolist()
    ends = tuple(low if each < 0 else high for each in signs)
    note = Note(
        "In {name}, {signs} ranks past every other score, and is shown as {ends}. "
        'To leave out the rows with {sign}, use --where "{column}!={sign}".',
        name=quoted(name),
        signs=" or ".join(map(str, signs)),
        ends=" or ".join(map(numerals.exact, ends)),
        column=name,
        sign=str(signs[0]),
    )
    return np.nan_to_num(score, nan=np.nan, neginf=low, posinf=high), ends, [note]


def _ends_past(score: Floats) -> tuple[float, float]:
    finite = score[np.isfinite(score)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (-1.0, 1.0)
    if low > -ROUNDING / 2 and high < 1 + ROUNDING / 2:
        # Probabilities stay probabilities, give or take rounding.
        return -ROUNDING / 2, 1 + ROUNDING / 2
    size = max(high / 2 - low / 2, abs(low) * 1e-6, abs(high) * 1e-6)
    step = 10.0 ** math.floor(math.log10(size))
    ends = (math.floor(low / step) - 1) * step, (math.ceil(high / step) + 1) * step
    low, high = (float(np.nan_to_num(float(f"{each:.12g}"))) for each in ends)
    return low, high
