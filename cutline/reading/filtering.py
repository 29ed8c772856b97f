"""Keeping only the rows that meet a filter's conditions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from cutline.data.ledger import RowCounts
from cutline.data.notes import Note
from cutline.data.phrases import counted, quoted
from cutline.data.predictions import DatasetInfo
from cutline.data.refusal import Refusal
from cutline.reading import arrays
from cutline.reading.arrays import Cells, Mask
from cutline.reading.comparing import Compared
from cutline.reading.selected import SelectedTable
from cutline.reading.table import Table
from cutline.settings import ReadingSettings
from cutline.settings.conditions import Condition, clauses, in_words, readings


def condition_on(table: Table, text: str) -> Condition:
    """With the column's name as the table has it."""
    refusals = []
    for each in readings(text):
        try:
            return each._replace(column=table.find(each.column))
        except Refusal as refusal:
            refusals.append(refusal.message)
    raise Refusal(f"The filter {quoted(text)} cannot be used. {refusals[0]}", "where")


def has_column(table: Table, text: str) -> bool:
    try:
        return bool(condition_on(table, text))
    except Refusal:
        return False


class Filter:
    """One reading's conditions, and what they have left out so far."""

    def __init__(self, settings: ReadingSettings) -> None:
        self._waiting, self.order = list(settings.where), settings.date_order
        self.applied: list[Condition] = []
        self.notes: list[Note] = []
        self.left_out, self.has_dates = 0, False

    def take_conditions(self, table: Table, *, only_its_own: bool = False) -> list[Condition]:
        """With `only_its_own`, those on other columns wait for a file that will be joined."""
        taken = [each for each in self._waiting if not only_its_own or has_column(table, each)]
        self._waiting = [each for each in self._waiting if each not in taken]
        found = [condition_on(table, each) for each in taken]
        self.applied += found
        return found

    def apply(self, table: Table, *, only_its_own: bool = False) -> Table:
        if not (conditions := self.take_conditions(table, only_its_own=only_its_own)):
            return table
        cells = table.fetch(list(dict.fromkeys(each.column for each in conditions)))
        columns = {n: Compared(n, each, table.marks, self.order) for n, each in cells.items()}
        kept = _meeting(columns, conditions)
        if not kept.any():
            raise nothing_left(table.name, columns, conditions)
        blank = np.ones(len(kept), np.bool_)
        for name, column in columns.items():
            self.observe(column, conditions, int(column.unreadable.sum()))
            blank &= _is_empty(cells[name])
        self.left_out += int((~kept).sum() - table.blank(np.flatnonzero(blank & ~kept)).sum())
        if isinstance(table, SelectedTable):
            return SelectedTable(table.base, table.rows[kept])
        return SelectedTable(table, np.flatnonzero(kept))

    def observe(self, column: Compared, conditions: Sequence[Condition], unread: int) -> None:
        """Note what may surprise: cells that could not be compared, and a value that no row has."""
        self.has_dates |= column.has_dates
        if unread:
            text = "The filter found no {kind} in {name} in {rows}."
            kind, rows = "date" if column.has_dates else "number", counted(unread)
            self.notes.append(Note(text, "warning", kind=kind, name=quoted(column.name), rows=rows))
        for name, operator, value in conditions:
            if name == column.name and operator in ("=", "!=") and value and not column.has(value):
                text = "The filter names {value}, but no row has that in {name}."
                self.notes.append(Note(text, "warning", value=quoted(value), name=quoted(name)))

    def recorded(self, about: DatasetInfo) -> DatasetInfo:
        if not self.applied:
            return about
        words = in_words(self.applied)
        text = "Only the rows where {words} are used. That leaves out {rows}."
        notes = (Note(text, words=words, rows=counted(self.left_out)), *self.notes, *about.notes)
        counts = about.row_counts + RowCounts(filtered=self.left_out)
        return replace(about, where=words, row_counts=counts, has_dates=self.has_dates, notes=notes)


def _is_empty(cells: Cells) -> Mask:
    if arrays.is_text(cells):
        return ~arrays.to_mask(pc.greater(pc.binary_length(pc.utf8_trim_whitespace(cells)), 0))
    return arrays.to_mask(cells.is_null(nan_is_null=True))


def _meeting(columns: Mapping[str, Compared], conditions: Sequence[Condition]) -> Mask:
    kept = np.ones(len(columns[conditions[0].column].cells), np.bool_)
    for clause in clauses(conditions):
        kept &= np.logical_or.reduce([columns[each.column].meets(each) for each in clause])
    return kept


def nothing_left(
    name: str, columns: Mapping[str, Compared], conditions: Sequence[Condition]
) -> Refusal:
    """Blames a clause that no row meets even alone, if there is one."""
    alone = next((c for c in clauses(conditions) if not _meeting(columns, c).any()), conditions)
    names = dict.fromkeys(each.column for each in alone)
    held = " ".join(f"{quoted(each)} has {columns[each].examples()}." for each in names)
    said = f"There is no row in {name} where {in_words(alone)}."
    return Refusal(f"{said} {held} Change the filter, or remove it.", "where")
