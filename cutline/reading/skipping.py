"""The rows that cannot be used, why, and what their absence may do to the results."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cutline.data import numerals
from cutline.data.ledger import RowCounts, Skipped
from cutline.data.notes import Level, Note
from cutline.data.phrases import counted, opening, quoted
from cutline.data.predictions import SkippedRow
from cutline.data.refusal import Refusal
from cutline.reading.arrays import Floats, Mask, Rows
from cutline.reading.counted import CountedTable, rows_in
from cutline.reading.detect.profile import lie_within
from cutline.reading.table import SKIPPED_LISTED, Table

Ends = tuple[float, float]
_MISSING_VALUE_CODES = (-1, -9, -99, -999, -9999, 99, 999, 9999)


@dataclass(frozen=True, eq=False)
class Fault:
    """`summary` follows a number of rows. `detail` gives one row's own reason, if it has one."""

    rows: Mask
    summary: str
    detail: Callable[[int], Note | None] = lambda _: None
    kind: Skipped = "damaged"

    def reason(self, row: int) -> Note:
        return self.detail(row) or Note("it has {fault}", fault=self.summary)


@dataclass(frozen=True, eq=False)
class Usable:
    kept: Rows | None
    """None when no row is left out."""
    counts: RowCounts
    first_skipped: tuple[SkippedRow, ...] = ()
    notes: tuple[Note, ...] = ()


def usable_rows(table: Table, faults: list[Fault], strays: int = 0) -> Usable:
    """Each skipped row is counted under its first fault. A wholly blank row is no row.

    The last `strays` rows come from a joined file, and so have no line in this one.
    """
    ragged, first_ragged = table.ragged()
    bad = np.logical_or.reduce([fault.rows for fault in faults])
    used, own = rows_in(table, ~bad), len(bad) - strays
    if not ragged and not bad.any():
        return Usable(None, RowCounts(used))
    kept, blank = np.flatnonzero(~bad), 0
    gaps = [fault.rows[:own] for fault in faults if fault.kind in ("no_score", "no_label")]
    empty = np.flatnonzero(np.logical_and.reduce(gaps))
    if not isinstance(table, CountedTable):
        bad[empty[table.blank(empty)]] = False
    elif len(empty):
        blank = table.count_blank()
    listed = np.flatnonzero(bad[:own])[:SKIPPED_LISTED]
    reasons = [next(f for f in faults if f.rows[row]).reason(row) for row in listed.tolist()]
    counts = RowCounts(used, damaged=ragged)
    said = [f"{ragged:,} with the wrong number of cells"] if ragged else []
    for fault in faults:
        count = rows_in(table, fault.rows & bad)
        if fault.kind == "no_score":
            count, blank = count - blank, 0
        if count:
            said.append(f"{count:,} with {fault.summary}")
            counts += RowCounts(**{fault.kind: count})
        bad = bad & ~fault.rows
    if not (skipped := counts.skipped):
        if not used:
            raise Refusal(f"{opening(table.name)} has no rows. Add one row for each case.")
        return Usable(kept, counts)
    account, first = Note("{counts}.", counts=", ".join(said)), list[tuple[int, Note | str]]()
    if not isinstance(table, CountedTable) and (first_ragged or reasons):
        first += [(each.line, each.reason) for each in first_ragged]
        first += zip(table.lines(listed).tolist(), reasons, strict=True)
        first.sort(key=lambda each: each[0])
        line, why = first[0]
        account = Note(
            "{counts} The first is line {line:,}: {why}.", counts=account, line=line, why=why
        )
    if not used or ragged > used:
        share = "most rows cannot" if used else "no rows can"
        raise Refusal(
            f"In {table.name}, {share} be used: {account} Mend them, or choose other columns."
        )
    # A label that has not come is ordinary, and a join has a warning of its own.
    lost = counts.no_score + counts.damaged
    serious = ragged or lost > used / 20 or any(each.level == "warning" for each in reasons)
    level: Level = "warning" if serious else "info"
    note = Note("Skipped {rows}: {account}", level, rows=counted(skipped), account=account)
    lines = tuple(SkippedRow(line, str(why)) for line, why in first[:SKIPPED_LISTED])
    return Usable(kept, counts, lines, (note,))


def odd_extremes(table: Table, name: str, score: Floats) -> list[Note]:
    """What the lowest and the highest score may really mean."""
    ends = np.fmin.reduce(score), np.fmax.reduce(score)
    return _missing_value_code(table, name, score, ends) + _past_the_ends(table, name, score, ends)


def _missing_value_code(table: Table, name: str, score: Floats, ends: Ends) -> list[Note]:
    """Warn of a code such as −999 among probabilities, which some systems write for no value."""
    for code in ends:
        if code in _MISSING_VALUE_CODES:
            rest = score[(score != code) & np.isfinite(score)]
            if len(np.unique(rest[:1000])) > 3 and rest.min() >= 0 and rest.max() <= 1:
                text = (
                    "{name} lies between 0 and 1, except for {code:g} in {rows}. That was read "
                    "as a score. If it means no score, empty those cells."
                )
                rows = counted(rows_in(table, score == code))
                return [Note(text, "warning", name=quoted(name), code=code, rows=rows)]
    return []


def _past_the_ends(table: Table, name: str, score: Floats, ends: Ends) -> list[Note]:
    """Mention a probability that rounding took just past 0 or 1, and warn of a skipped −inf."""
    (low, high), notes = ends, []
    if low == -np.inf:
        text = (
            "{name} is −inf in {rows}, which is usually the logarithm of a probability of 0. "
            "Leaving out those rows flatters the model if any is a positive case that it ruled "
            "out. To keep them, write a number below every other score."
        )
        rows = counted(rows_in(table, score == low))
        notes.append(Note(text, "warning", name=quoted(name), rows=rows))
    if np.isinf([low, high]).any() and np.isfinite(score).any():
        low, high = (end(score[np.isfinite(score)]) for end in (np.min, np.max))
    if (low < 0 or high > 1) and lie_within(np.array([low, high]), 0, 1):
        text = (
            "{name} reaches {value}, which was put down to rounding. It is read as a probability. "
            "Such a score is counted as it is, and taken as 0 or 1 in the Brier score and its like."
        )
        value = numerals.exact(float(high if high > 1 else low))
        notes.append(Note(text, name=quoted(name), value=value))
    return notes
