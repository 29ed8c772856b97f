"""The rows that cannot be used, why, and what their absence may do to the results."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cutline.data.ledger import RowCounts, Skipped
from cutline.data.notes import Level, Note
from cutline.data.phrases import counted, opening
from cutline.data.predictions import SkippedRow
from cutline.data.refusal import Refusal
from cutline.reading.arrays import Mask, Rows
from cutline.reading.counted import CountedTable, rows_in
from cutline.reading.table import SKIPPED_LISTED, Table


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
