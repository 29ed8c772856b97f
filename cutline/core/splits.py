"""Choosing a threshold on some rows, so that the others can confirm it."""

import re
from dataclasses import dataclass, replace

from cutline.core.calendar import DateColumn, days_of, is_dated
from cutline.core.dividing import by_role, others, pooled_values
from cutline.core.slices import Slice, remembered_briefly
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.data.rows import Rows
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
    is_by_date = bool(re.fullmatch(BEFORE + ISO_DAY[1:], tune_on or "")) and is_dated(whole, column)
    if tune_on and is_by_date:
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
    whole = replace(whole, workload=whole.rows)
    rest = [rows for each, rows in values.items() if each != name]
    is_only_other = not rest[1:] and (is_by_date or not dataset.countable().incomplete)
    confirming = rest[0] if is_only_other else others(whole.bare, values[name])
    if whole.fewest and rest[1:]:
        values = {name: values[name], **pooled_values(replace(whole.bare, rows=confirming), column)}
    parts = {each: replace(whole, rows=rows) for each, rows in values.items()}
    return Split(name, replace(whole, rows=confirming), parts)


@remembered_briefly
def _by_date(whole: Slice, column: DateColumn, day: str) -> dict[str, Rows]:
    """A row with no readable date is on neither side."""
    if (span := read_span(day, None)) is None:
        raise Refusal(f"{quoted(day)} is not a day. Write it as 2026-09-01.", "tune_on")
    days, rows = days_of(whole, column).every, whole.dataset.countable()
    sides = {BEFORE + day: days < span[0], f"from {day}": days >= span[0]}
    found = {name: whole.rows.where(rows, side) for name, side in sides.items()}
    for name, side in found.items():
        assert side.places is not None
        if not (len(side.places) if (mass := mass_of(side.sums(rows))) is None else mass.any()):
            message = f"{quoted(column.name)} has no labelled row {name}. Choose another day."
            raise Refusal(message, "tune_on")
    return found
