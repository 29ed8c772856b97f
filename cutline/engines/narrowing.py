"""A filter as an expression in the engine, so that rows left out never reach Python."""

from collections.abc import Sequence
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.data.phrases import quoted
from cutline.data.refusal import Refusal
from cutline.engines.backends import Engine, group_by
from cutline.engines.columns import Column, every
from cutline.engines.days import refuse_unseen_zone
from cutline.reading import Table, arrays
from cutline.reading.comparing import Bounds, Compared, text_key
from cutline.reading.dates import ISO_DAY
from cutline.reading.filtering import Filter, nothing_left
from cutline.settings.conditions import Condition, clauses

MOST_LISTED = 20_000
"""Up to this many distinct texts are judged by the reader's own rules, and sent back as a list."""


def narrow(engine: Engine, sample: Table, filter: Filter) -> Table:
    """Leave only the filter's rows in `engine.frame`. Gives a sample of those."""
    if not (conditions := filter.take_conditions(sample)):
        return sample
    names = dict.fromkeys(each.column for each in conditions)
    columns = {name: _Tested(engine, sample, name, filter.order) for name in names}
    tests = [
        nw.any_horizontal(*(columns[c.column].test(c) for c in clause), ignore_nulls=True)
        for clause in clauses(conditions)
    ]
    keep = every(tests)
    flags = {"kept": keep, "empty": every([each.column.is_blank for each in columns.values()])}
    flags |= {f"u{at}": c.unread for at, c in enumerate(columns.values()) if c.unread is not None}
    totals = (nw.col(name).fill_null(False).cast(nw.Int64()).sum() for name in flags)
    with engine.step("Filtering the rows"):
        query = engine.frame.select(**flags).select(*totals, rows=nw.len())
        found = {name: int(n or 0) for name, n in engine.collect(query).to_pylist()[0].items()}
    if not engine.is_narrowed:
        engine.check_rows(found["rows"])
    for at, each in enumerate(columns.values()):
        if found.get(f"u{at}"):
            raise each.too_varied()
        each.report(filter, conditions)
    if not found["kept"]:
        raise nothing_left(sample.name, {n: c.values for n, c in columns.items()}, conditions)
    filter.left_out = found["rows"] - found["kept"]
    if found["empty"]:
        blank = every([Column(engine, sample, name).is_blank for name in engine.aliases])
        with engine.step("Counting the blank rows"):
            query = engine.frame.filter(blank & ~keep.fill_null(False)).select(nw.len())
            filter.left_out -= int(engine.collect(query)[0][0].as_py())
    with engine.step("Finding the columns"):
        return engine.narrowed(keep, sample)


class _Tested:
    """`values` holds each distinct text when they are few, and otherwise the sample's cells."""

    def __init__(self, engine: Engine, sample: Table, name: str, order: str | None) -> None:
        self.column = Column(engine, sample, name)
        self.unread: nw.Expr | None = None
        self._kind = kind = engine.schema[engine.aliases[name]]
        self._text, cells = self.column.raw.cast(nw.String()), sample.sample[name]
        self._listed: pa.Table | None = None
        refuse_unseen_zone(engine, name, "where")
        if kind.is_nested():
            raise Refusal(f"{quoted(name)} holds lists, which a filter cannot compare.", "where")
        # Typed columns are compared directly, which lets an engine pass over whole files. Parquet's
        # numbers for pandas' periods are typed in the engine, but text to the reader.
        self._is_typed = not arrays.is_text(cells) and (kind.is_numeric() or kind.is_temporal())
        if not self._is_typed:
            key = self.column.raw if kind.is_numeric() or kind == nw.Boolean else self._text
            with engine.step(f"Listing the values in {quoted(name)}"):
                query = group_by(engine.frame, {"value": key}, {}).head(MOST_LISTED + 1)
                listed = engine.collect(query)
            if len(listed) <= MOST_LISTED:
                self._key, self._listed = key, listed
                cells = engine.for_reader({name: listed["value"]})[0]
        self.values = Compared(name, cells, sample.marks, order)

    def test(self, condition: Condition) -> nw.Expr:
        """True for the rows to keep, and false or null for the rest."""
        if self._listed is not None:
            return self._among(self._listed["value"].to_pylist(), self.values.meets(condition))
        found = self._directly(condition)
        return ~found.fill_null(False) if condition.operator == "!=" else found

    def _among(self, values: list[Any], met: arrays.Mask) -> nw.Expr:
        usual = bool(met.mean() > 0.5)
        rest = [value for value, each in zip(values, met, strict=True) if each != usual]
        named = [each for each in rest if each is not None]
        found = self._key.is_null() if None in rest else self._key.is_null() & nw.lit(False)
        if named:
            found |= ~self._key.is_null() & self._key.is_in(named)
        return ~found if usual else found

    def _directly(self, condition: Condition) -> nw.Expr:
        column, operator = self.column, condition.operator
        if (bounds := self.values.bounds(condition)) is None:
            if not text_key(condition.value):
                return column.is_blank
            tidy = self._text.str.replace_all(r"\s+", " ").str.strip_chars().str.to_lowercase()
            return tidy == " ".join(condition.value.lower().split())
        ends, cells = [bounds.low, bounds.high], column.raw
        if not bounds.is_span or self.values.days.numbering:
            numbering = self.values.days.numbering if bounds.is_span else None
            ends = [numbering.number(end) if numbering else column.as_stored(end) for end in ends]
            cells = column.number()
            # DuckDB, Polars and Spark all rank NaN above every number.
            cells = nw.when(~cells.is_nan()).then(cells) if self._kind.is_float() else cells
            if (unreadable := column.unreadable) is not None:
                self.unread = ~unreadable.is_null()
        elif self._kind.is_temporal():
            ends = [self._typed(end) for end in ends]
        else:
            self.unread = self._text.str.contains("[0-9]") & ~self._text.str.contains(ISO_DAY)
            cells = self._text.str.replace_all("T", " ", literal=True)
            # As text, a day comes before every time on it, and a minute before its seconds.
            ends = [str(end).replace("T", " ").removesuffix(":00") for end in ends]
            ends = [end.removesuffix(" 00:00") for end in ends]
            cells = nw.when(self._text.str.contains(ISO_DAY)).then(cells)
        test: nw.Expr = Bounds(ends[0], ends[1], bounds.is_span).met_by(operator, cells)
        return test

    def _typed(self, moment: np.datetime64) -> Any:
        if self._kind == nw.Date:
            return (moment + np.timedelta64(86_399, "s")).astype("M8[D]").item()
        if not (zone := getattr(self.values.cells.type, "tz", None)):
            return moment.item()
        local = pa.array([moment.item()], pa.timestamp("s"))
        there = pc.assume_timezone(local, zone, ambiguous="earliest", nonexistent="latest")
        return there[0].as_py()

    def too_varied(self) -> Refusal:
        return Refusal(
            f"{quoted(self.values.name)} has over {MOST_LISTED:,} different values, so a filter "
            "needs them to be plain numbers, or dates written as 2026-03-01. Convert it first.",
            "where",
        )

    def report(self, filter: Filter, conditions: Sequence[Condition]) -> None:
        if self._listed is None:
            # A sample cannot show that no row has a value.
            filter.observe(self.values, (), 0)
        else:
            rows = arrays.to_floats(self._listed["rows"])
            filter.observe(self.values, conditions, int(rows[self.values.unreadable].sum()))
