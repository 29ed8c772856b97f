"""Choosing a threshold on some rows, so that the others can confirm it."""

import re
from dataclasses import dataclass, replace

import numpy as np

from cutline.analysis.calendar import DateColumn, days_of, is_dated
from cutline.analysis.dividing import by_role, others
from cutline.analysis.slices import Slice, remembered_briefly
from cutline.data.dataset import Rows
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.metrics import mass_of
from cutline.reading.dates import ISO_DAY, read_span
from cutline.reading.detect.class_names import key_of

_MOST_PARTS = 100
BEFORE = "before "
"""With a day after it, as in "before 2026-09-01", it divides a column of dates in two."""


@dataclass(frozen=True, eq=False)
class Split:
    """`parts` has every part by name, and `tuned_on` names the one that is `tuning`."""

    tuned_on: str
    confirming: Slice
    parts: dict[str, Slice]

    @property
    def tuning(self) -> Slice:
        return self.parts[self.tuned_on]


def split_of(whole: Slice, tune_on: str | None, date_order: str | None = None) -> Split | None:
    dataset, column = whole.dataset, whole.dataset.about.roles.get("split")
    if (other := dataset.tuning) is not None:
        tuning = replace(whole, dataset=other, rows=other.all, target=other.target)
        return Split("tuning", whole, {"tuning": tuning, "confirming": whole})
    if column is None:
        return None
    if tune_on and re.fullmatch(BEFORE + ISO_DAY[1:], tune_on) and is_dated(whole, column):
        values = _by_date(whole.bare, DateColumn(column, date_order), tune_on.removeprefix(BEFORE))
    else:
        values = by_role(whole.bare, "split", _MOST_PARTS)
    alike = [name for name in values if tune_on is not None and key_of(name) == key_of(tune_on)]
    if (name := tune_on if tune_on in values else alike[0] if len(alike) == 1 else None) is None:
        lacks = "" if tune_on is None else f" and no {quoted(tune_on)}"
        raise Refusal(
            f"{quoted(column)} has {listed(list(values))}{lacks}. "
            "Say which of them to choose the threshold on.",
            "tune_on",
            list(values),
        )
    parts = {each: replace(whole, rows=rows) for each, rows in values.items()}
    rest = [rows for each, rows in values.items() if each != name]
    confirming = others(whole.bare, values[name]) if rest[1:] else rest[0]
    return Split(name, replace(whole, rows=confirming), parts)


@remembered_briefly
def _by_date(whole: Slice, column: DateColumn, day: str) -> dict[str, Rows]:
    """A row with no readable date is on neither side."""
    if (span := read_span(day, None)) is None:
        raise Refusal(f"{quoted(day)} is not a day. Write it as 2026-09-01.", "tune_on")
    days, mass = days_of(whole, column).labelled, mass_of(whole.sums)
    sides = {BEFORE + day: days < span[0], f"from {day}": days >= span[0]}
    for name, side in sides.items():
        if not (side if mass is None else mass[side]).any():
            message = f"{quoted(column.name)} has no labelled row {name}. Choose another day."
            raise Refusal(message, "tune_on")
    places = whole.rows.of(np.arange(len(whole.dataset.countable().truth)))
    return {name: Rows(places[side]) for name, side in sides.items()}
