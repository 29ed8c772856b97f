"""The rows that cannot be used, why, and what their absence may do to the results."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cutline.data.notes import Note
from cutline.data.phrases import counted, opening, quoted
from cutline.data.predictions import SkippedRow
from cutline.data.refusal import Refusal
from cutline.reading.arrays import Floats, Mask, Rows
from cutline.reading.detect import agreement
from cutline.reading.table import SKIPPED_LISTED, Table

STAND_INS = (-1, -9, -99, -999, -9999, 99, 999, 9999)


@dataclass(frozen=True, eq=False)
class Fault:
    """`summary` follows a number of rows. `detail` gives one row's own reason, if it has one."""

    rows: Mask
    summary: str
    detail: Callable[[int], str | None] = lambda _: None


@dataclass(frozen=True, eq=False)
class Sifted:
    kept: Rows | None
    skipped: int
    first: tuple[SkippedRow, ...]
    notes: list[Note]


def sift(table: Table, faults: list[Fault]) -> Sifted:
    ragged, first_ragged = table.ragged()
    bad = np.logical_or.reduce([fault.rows for fault in faults])
    if not ragged and not bad.any():
        return Sifted(None, 0, (), [])
    kept = np.flatnonzero(~bad)
    empty = np.flatnonzero(np.logical_and.reduce([fault.rows for fault in faults]))
    bad[empty[table.blank(empty)]] = False
    rows = np.flatnonzero(bad)
    reasons = [f"{ragged:,} with the wrong number of cells"] if ragged else []
    for fault in faults:
        if count := np.count_nonzero(fault.rows & bad):
            reasons.append(f"{count:,} with {fault.summary}")
            bad &= ~fault.rows
    first = list(first_ragged)
    listed = rows[:SKIPPED_LISTED]
    for row, line in zip(listed.tolist(), table.lines(listed).tolist(), strict=True):
        fault = next(fault for fault in faults if fault.rows[row])
        first.append(SkippedRow(line, fault.detail(row) or f"it has {fault.summary}"))
    first.sort(key=lambda each: each.line)
    skipped = ragged + len(rows)
    if not skipped:
        if not len(kept):
            raise Refusal(f"{opening(table.name)} has no rows. Add one row for each case.")
        return Sifted(kept, 0, (), [])
    account = f"{', '.join(reasons)}. The first is line {first[0].line:,}: {first[0].reason}."
    if not len(kept) or ragged > len(kept):
        share = "most rows cannot" if len(kept) else "no rows can"
        raise Refusal(
            f"In {table.name}, {share} be used: {account} Mend them, or choose other columns."
        )
    serious = ragged or skipped > len(kept) / 20 or any("not a number" in r.reason for r in first)
    note = Note(f"Skipped {counted(skipped)}: {account}", "warning" if serious else "info")
    return Sifted(kept, skipped, tuple(first[:SKIPPED_LISTED]), [note])


def stand_ins(name: str, score: Floats) -> list[Note]:
    """Warn of a code such as −999 among probabilities, which some systems write for no value."""
    for code in (np.fmin.reduce(score), np.fmax.reduce(score)):
        if code in STAND_INS:
            rest = score[(score != code) & np.isfinite(score)]
            if len(np.unique(rest[:1000])) > 3 and rest.min() >= 0 and rest.max() <= 1:
                text = (
                    f"{quoted(name)} lies between 0 and 1, except for {code:g} in "
                    f"{counted(int((score == code).sum()))}. That was read as a score. If it "
                    "means no score, empty those cells."
                )
                return [Note(text, "warning")]
    return []


def missing_truth(score: Floats, unlabelled: Mask, one_class: bool) -> list[Note]:
    """Warn when labels are missing mostly at one end, as when only flagged cases were checked."""
    scored = np.isfinite(score)
    without, known = score[unlabelled & scored], score[~unlabelled & scored]
    if not len(without) or not len(known):
        return []
    lean, chance = agreement.lean(without, known)
    if len(without) >= 3 and abs(lean) >= min(0.5, max(0.15, 2.5 * chance)):
        where = f"mostly among the {'lowest' if lean < 0 else 'highest'} scores"
        cause = "If only flagged cases were checked"
    elif one_class:
        where, cause = "and the rest are all of one class", "If only positives were marked"
    else:
        return []
    text = (
        f"The true label is missing in {counted(len(without))}, {where}. {cause}, the misses are "
        "hidden and recall may be overstated. Those rows can be counted as negative instead."
    )
    return [Note(text, "warning", "missing_as_negative")]
