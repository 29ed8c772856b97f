"""Counting the labels, apart from those that are headings or totals among the rows."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from cutline.reading.arrays import Floats, Mask
from cutline.reading.detect.class_names import key_of
from cutline.reading.vocabulary import TOTAL, may_be_gap


def count_labels(
    codes: NDArray[np.int32],
    texts: list[str],
    count: Floats | None,
    scored: Mask | None,
    multiplicity: Floats | None = None,
) -> dict[str, float]:
    """The number of cases with each label.

    With `multiplicity`, each entry stands for that many rows, and `count` is their sum.
    """
    if multiplicity is None:
        rows, last = _tallied(codes, len(texts)), codes[-1:]
    else:
        # An engine's rows have no order, so any of them may be the last.
        rows, last = np.bincount(codes, multiplicity, len(texts)).astype(np.intp), codes
    keys = {code: key_of(texts[code]) for code in np.flatnonzero(rows).tolist()}
    named = {code: key for code, key in keys.items() if not may_be_gap(key)}
    ignored = (
        _headings_and_totals(codes, rows, named, scored, last)
        if len(set(named.values())) > 2
        else []
    )
    cases = rows if count is None else np.bincount(codes, np.nan_to_num(count), len(texts))
    counts: dict[str, float] = defaultdict(float)
    for code in keys.keys() - ignored:
        counts[texts[code]] += float(cases[code])
    return counts


def _tallied(codes: NDArray[np.int32], distinct: int) -> NDArray[np.intp]:
    if distinct > 6:
        return np.bincount(codes, minlength=distinct)
    # With two classes, a pass for each is several times quicker than `bincount`.
    return np.array([np.count_nonzero(codes == code) for code in range(distinct)], np.intp)


def _headings_and_totals(
    codes: NDArray[np.int32],
    rows: NDArray[np.intp],
    keys: dict[int, str],
    scored: Mask | None,
    last: NDArray[np.int32],
) -> list[int]:
    if scored is None:
        return []
    seen = np.bincount(codes[scored], minlength=len(rows)) > 0
    real = {code: key for code, key in keys.items() if seen[code]}
    if len(set(real.values())) < 2:
        return []
    unscored = [code for code, key in keys.items() if key not in real.values()]
    extra = [code for code, key in real.items() if key not in ("0", "1")]
    if len(extra) != 1 or len(set(real.values())) != 3:
        return unscored
    # Among zeros and ones, a total is a word, or the number of ones in the last row.
    [code] = extra
    ones = sum(rows[each] for each, key in real.items() if key == "1")
    summed = code in last and rows[code] == 1 and keys[code] == str(ones) and ones > 2
    return [*unscored, code] if summed or TOTAL.fullmatch(keys[code]) else unscored
