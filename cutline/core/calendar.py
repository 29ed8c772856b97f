"""The day of each row, and the periods that days fall in."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cutline.core.slices import Slice, remembered, remembered_briefly
from cutline.data.notes import Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.metrics import COUNT, Floats
from cutline.reading.date_columns import MOST_COLUMNS_TRIED, are_dates, holds_dates
from cutline.reading.dates import read_dates
from cutline.reading.table import Table

Days = NDArray[np.datetime64]
PERIODS = ("day", "week", "month", "quarter", "year")
MOST_PERIODS = 1000
# The longest span, in days, for which each period is the usual one.
_SUITS = {"day": 35, "week": 125, "month": 1200, "quarter": 4000}
_NEAREST_STRAY, _DECADES = 90, 20 * 365
_MOST_STRAY, _FEWEST_FOR_A_STRAY = 0.02, 20


@dataclass(frozen=True)
class DateColumn:
    name: str
    order: str | None = None


@dataclass(frozen=True, eq=False)
class RowDays:
    """NaT where a date is missing or unreadable."""

    labelled: Days
    incomplete: Days
    """Of the cases that lack a label or a score."""
    strays: float = 0
    """How many cases had their date set aside."""

    @property
    def every(self) -> Days:
        return np.append(self.labelled, self.incomplete)


@dataclass(frozen=True, eq=False)
class Periods:
    """Consecutive periods. `starts` has one more entry, the day after the last."""

    kind: str
    starts: Days

    @staticmethod
    def over(first: np.datetime64, last: np.datetime64, kind: str | None) -> "Periods":
        span = int((last - first).astype(int))
        kind = kind or next((name for name, most in _SUITS.items() if span <= most), "year")
        unit, step = {
            "day": ("D", 1),
            "week": ("D", 7),
            "month": ("M", 1),
            "quarter": ("M", 3),
        }.get(kind, ("Y", 1))
        # Day 0 was a Thursday, and ISO weeks begin on Monday.
        offset = 3 * (kind == "week")
        low, high = (
            (int(each.astype(f"M8[{unit}]").astype(int)) + offset) // step for each in (first, last)
        )
        if high - low >= MOST_PERIODS:
            raise Refusal(
                f"The dates run from {first} to {last}, which is over {MOST_PERIODS:,} {kind}s. "
                "Choose a longer period.",
                "period",
                PERIODS[PERIODS.index(kind) + 1 :],
            )
        starts = np.arange(low, high + 2) * step - offset
        return Periods(kind, starts.astype(f"M8[{unit}]").astype("M8[D]"))

    @property
    def names(self) -> list[str]:
        """Such as 2026-03-01, 2026-W09, 2026-03, 2026-Q1, 2026, or 2026-03 to 2026-05."""
        forms = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m", "year": "%Y"}
        firsts, lasts = (
            [each.strftime(forms.get(self.kind, f"%Y-Q{(each.month + 2) // 3}")) for each in days]
            for days in (self.starts[:-1].tolist(), (self.starts[1:] - 1).tolist())
        )
        return [a if a == b else f"{a} to {b}" for a, b in zip(firsts, lasts, strict=True)]

    def is_pooled(self, place: int) -> bool:
        first, last = self.starts[place], self.starts[place + 1] - 1
        return len(Periods.over(first, last, self.kind).starts) > 2

    def pooled(self, days: Days, cases: Floats, fewest: int) -> "Periods":
        """A period with too few cases runs on into the next, and the last into the one before."""
        sizes = np.bincount(self.codes(days), cases, len(self.starts))[:-1]
        stays, held, opened, closed = np.ones(len(self.starts), np.bool_), 0.0, 0, 0
        for at in np.flatnonzero(sizes).tolist():
            opened = opened if held else at
            stays[opened + 1 : at + 1] = False
            if (held := held + sizes[at]) >= fewest:
                held, closed = 0.0, at
        if held:
            stays[closed + 1 : opened + 1] = False
        return Periods(self.kind, self.starts[stays])

    def in_words(self, place: int) -> str:
        """Such as "in August 2026" or "in the week of 3 August 2026"."""
        day = self.starts[place].item()
        return {
            "day": f"on {day.day} {day:%B %Y}",
            "week": f"in the week of {day.day} {day:%B %Y}",
            "month": f"in {day:%B %Y}",
            "quarter": f"in the quarter from {day:%B %Y}",
        }.get(self.kind, f"in {day:%Y}")

    def codes(self, days: Days) -> NDArray[np.intp]:
        """Each day's period. A missing day gets the place after the last."""
        first, after = self.starts[[0, -1]].astype(np.int64)
        of_day = (
            np.searchsorted(self.starts.astype(np.int64), np.arange(first, after + 1), "right") - 1
        )
        return np.asarray(of_day[np.where(np.isnat(days), after, days.astype(np.int64)) - first])


@remembered_briefly
def days_of(slice: Slice, column: DateColumn) -> RowDays:
    rows = slice.dataset.countable("Reading dates")
    names = rows.columns.names if rows.columns else ()
    if isinstance(rows.columns, Table):
        column = DateColumn(rows.columns.find(column.name, "date"), column.order)
    if rows.columns is None or column.name not in names:
        known = f" The columns are {listed(names, 30)}." if names else ""
        raise Refusal(f"There is no column {quoted(column.name)} of dates.{known}", "date", names)
    table, name = rows.columns, column.name
    # Typed dates are read as they are, which is much quicker than by way of their text.
    if isinstance(table, Table) and pa.types.is_temporal(table.sample[name].type):
        cells = table.fetch([name])[name]
    else:
        cells = table.text(name)
    dates = read_dates(name, cells, column.order)
    if not dates.are_dates:
        raise Refusal(f"{quoted(column.name)} does not hold dates. Choose another column.", "date")
    labelled = dates.values if rows.kept is None else dates.values[rows.kept]
    others = slice.rows.incomplete_in(rows)
    others = rows.incomplete.places[others] if rows.incomplete else others
    return RowDays(slice.rows.of(labelled), dates.values[others])


@remembered_briefly
def usual_days(slice: Slice, column: DateColumn) -> RowDays:
    """With NaT for strays such as 1900-01-01: a few cases far from the rest, or any decades off."""
    days, rows = days_of(slice, column), slice.dataset.countable()
    every = days.every
    distinct = np.unique(every[~np.isnat(every)].astype(np.int64))
    if len(distinct) < 3:
        return days
    low = -(-(len(distinct) - 1) // 10)
    high = len(distinct) - 1 - low
    gaps, far = np.diff(distinct), max(3 * int(distinct[high] - distinct[low]), _NEAREST_STRAY)
    if gaps.max() <= far:
        return days
    cases = np.append(
        slice.sums.get(COUNT, np.ones(len(days.labelled))), np.ones(len(days.incomplete))
    )
    if rows.incomplete and COUNT in rows.incomplete.sums:
        cases[len(days.labelled) :] = rows.incomplete.sums[COUNT][slice.rows.incomplete_in(rows)]
    few = max(_MOST_STRAY * cases.sum(), cases.sum() >= _FEWEST_FOR_A_STRAY)
    is_stray = np.zeros(len(every), np.bool_)
    for at in np.flatnonzero(gaps > far).tolist():
        if not low <= at < high:
            edge = np.datetime64(int(distinct[at]), "D")
            beyond = every <= edge if at < low else every > edge
            is_stray |= beyond & (gaps[at] > _DECADES or cases[beyond].sum() <= few)
    kept = np.where(is_stray, np.datetime64("NaT", "D"), every)
    return RowDays(kept[: len(days.labelled)], kept[len(days.labelled) :], cases[is_stray].sum())


@remembered
def date_columns(slice: Slice) -> tuple[str, ...]:
    """By a sample of each. Counts from an engine have only the columns that a setting named."""
    rows, about = slice.dataset.predictions, slice.dataset.about
    if rows is None or (table := rows.columns) is None:
        return ()
    return tuple(
        name
        for name in table.names[:MOST_COLUMNS_TRIED]
        if name not in about.measured_columns
        and (holds_dates(table, name) if isinstance(table, Table) else is_dated(slice, name))
    )


@remembered
def lone_date_column(slice: Slice, order: str | None) -> DateColumn | Note | None:
    """The table's one column of dates, or a note when it could be read two ways."""
    found = date_columns(slice)
    if len(found) != 1:
        return None
    try:
        days_of(slice, DateColumn(found[0], order))
    except Refusal as refusal:
        text = (
            "The dates in {name} were not used, because the day or the month could be first. "
            "Say which, with --date-order."
        )
        return Note(text, name=quoted(found[0])) if refusal.setting == "date_order" else None
    return DateColumn(found[0], order)


def is_dated(slice: Slice, name: str) -> bool:
    columns = slice.dataset.countable().columns
    return columns is not None and are_dates(name, columns.text(name)[:2000])
