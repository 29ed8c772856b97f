"""Amounts of money that are missing or negative. Neither may change a count of cases."""

import numpy as np

from cutline.data.notes import Level, Note
from cutline.data.phrases import counted, quoted
from cutline.reading import arrays
from cutline.reading.arrays import Floats, Mask
from cutline.reading.counted import rows_in
from cutline.reading.numbers import currencies_in
from cutline.reading.table import Table


def currency_of(table: Table, name: str) -> str:
    """The sign that the amounts are written with, if they have just one."""
    cells = arrays.as_text(table.sample[name]).drop_null().to_pylist()
    return signs[0] if len(signs := currencies_in(cells)) == 1 else ""


def sizes(table: Table, name: str, amounts: Floats, used: Mask) -> tuple[Floats, list[Note]]:
    """Each amount without its sign, or 0 where there is none. The notes count the `used` rows."""
    is_known, column, notes = np.isfinite(amounts), quoted(name), []
    if missing := rows_in(table, used & ~is_known):
        text = "{name} has no readable amount in {rows}. They count as cases, with an amount of 0."
        level: Level = "warning" if missing > rows_in(table, used) / 20 else "info"
        notes.append(Note(text, level, name=column, rows=counted(missing)))
    if negative := rows_in(table, used & is_known & (amounts < 0)):
        text = (
            "{name} is negative in {rows}. The sign was dropped, so −40 puts 40 at stake. "
            "To leave out refunds, filter on that column."
        )
        notes.append(Note(text, name=column, rows=counted(negative)))
    return np.where(is_known, np.abs(amounts), 0.0), notes
