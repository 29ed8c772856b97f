"""Several files as one table, once their rows are linked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.data.notes import Note
from cutline.data.phrases import counted, opening, quoted
from cutline.data.predictions import SkippedRow
from cutline.data.refusal import Refusal
from cutline.reading import arrays
from cutline.reading.arrays import Cells, Mask, Rows
from cutline.reading.detect.class_names import key_of
from cutline.reading.detect.profile import profiles_of
from cutline.reading.joining import Link, id_keys
from cutline.reading.selected import SelectedTable, unselected
from cutline.reading.table import Table
from cutline.reading.vocabulary import may_be_gap


@dataclass(frozen=True, eq=False)
class Unmatched:
    """The rows that some file lacks. The last `strays` of them are not in the first file."""

    rows: Mask
    strays: int


class JoinedTable(Table):
    """The first table's rows, then the cases that only other tables have.

    A name that is already taken gains its file's name.
    """

    def __init__(self, base: Table, links: Sequence[Link]) -> None:
        self._base, self.links = base, links
        self.renamed: list[dict[str, str]] = []
        names, notes = list(base.names), list(base.origin.notes)
        for each in links:
            own = {}
            for name in (name for name in each.table.names if name != each.key):
                new, file = name, each.table.name
                while new in names:
                    new, file = f"{name} (from {file})", f"another {file}"
                own[name] = new
                names.append(new)
            self.renamed.append(own)
            theirs = each.table.origin.notes
            notes += [
                Note("{file}: {note}", note.level, file=each.table.name, note=note)
                for note in theirs
            ]
            notes += each.notes
        super().__init__(replace(base.origin, notes=tuple(notes)), tuple(names))
        tables = [base, *(each.table for each in links)]
        own_names = [{name: name for name in base.names}, *self.renamed]
        rows = _with_strays(len(base), links)
        self._parts = list(zip(tables, own_names, rows, strict=True))
        self.unmatched = Unmatched(np.min(rows, axis=0) < 0, len(rows[0]) - len(base))

    def check_same(self, name: str) -> None:
        """Refuse files that each hold the true labels `name`, and disagree about them."""
        for each, own in zip(self.links, self.renamed, strict=True):
            if own.get(name, name) == name or not profiles_of(each.table)[name].is_categorical:
                continue
            cells = self.fetch([name, own[name]])
            (a, ours), (b, theirs) = (arrays.encode(cells[n]) for n in (name, own[name]))
            keys = [None if may_be_gap(key_of(text)) else key_of(text) for text in ours + theirs]
            places = {key: place for place, key in enumerate(keys)}
            ids = np.array([-1 if key is None else places[key] for key in keys])
            left, right = ids[a], ids[len(ours) + b]
            if len(rows := np.flatnonzero((left != right) & (left >= 0) & (right >= 0))):
                raise Refusal(
                    f"{opening(self.name)} and {each.table.name} disagree about {quoted(name)} in "
                    f"{counted(len(rows))}, first on line {self.lines(rows[:1])[0]:,}. They may "
                    "hold other cases, or be in a different order. Give both an id for each case."
                )

    def fetch(self, texts: Sequence[str] = (), numbers: Sequence[str] = ()) -> dict[str, Cells]:
        found = {}
        for table, own, rows in self._parts:
            wanted = [
                [old for old, new in own.items() if new in names] for names in (texts, numbers)
            ]
            is_in_order = table is self._base and not self.unmatched.strays
            for old, cells in table.fetch(*wanted).items() if any(wanted) else ():
                found[own[old]] = (
                    cells if is_in_order else cells.take(pa.array(rows, mask=rows < 0))
                )
        return found

    def take(self, rows: Rows) -> pa.Table:
        rows, columns = rows[rows < len(self)], []
        for table, own, every in self._parts:
            theirs = every[rows]
            needed = np.unique(theirs[theirs >= 0])
            places = pa.array(np.searchsorted(needed, theirs), mask=theirs < 0)
            columns += table.take(needed).select(list(own)).take(places).columns
        return pa.Table.from_arrays(columns, self.names)

    def batches(self) -> Iterator[pa.Table]:
        yield self.take(np.arange(len(self)))

    def blank(self, rows: Rows) -> Mask:
        own = rows[rows < len(self._base)]
        return np.append(self._base.blank(own), np.zeros(len(rows) - len(own), np.bool_))

    def __len__(self) -> int:
        return len(self.unmatched.rows)

    @property
    def nbytes(self) -> int:
        return sum(table.nbytes + rows.nbytes for table, _, rows in self._parts)

    def lines(self, rows: Rows) -> Rows:
        """A case that the first file lacks has line 0."""
        lines, is_own = np.zeros(len(rows), np.intp), rows < len(self._base)
        lines[is_own] = self._base.lines(rows[is_own])
        return lines

    def ragged(self) -> tuple[int, tuple[SkippedRow, ...]]:
        return sum(table.ragged()[0] for table, _, _ in self._parts), self._base.ragged()[1]


def _with_strays(length: int, links: Sequence[Link]) -> list[Rows]:
    """For the first table and each link, its row in each joined row, or −1."""
    cases: list[Rows] = []
    known, count = pa.array([], pa.string()), 0
    for each in links:
        own = np.full(len(each.strays), -1)
        if len(own):
            assert each.key is not None
            ids = id_keys(each.table, each.key).take(each.strays)
            own = arrays.to_numpy(pc.index_in(ids, known, skip_nulls=True), np.intp, -1).copy()
            known = pa.concat_arrays([known, ids.filter(arrays.from_numpy(own < 0))])
            own[own < 0], count = np.arange(count, len(known)), len(known)
        cases.append(own)
    found = [np.append(np.arange(length), np.full(count, -1))]
    for each, own in zip(links, cases, strict=True):
        found.append(np.append(each.rows, np.full(count, -1)))
        found[-1][length + own] = each.strays
    return found


def joined_in(columns: object) -> JoinedTable | None:
    """The join behind some predictions' columns, whichever of its rows are in use."""
    table = unselected(columns) if isinstance(columns, Table) else None
    return table if isinstance(table, JoinedTable) else None


def unmatched_in(table: object) -> Unmatched | None:
    """None unless this is a join, or some rows of one."""
    if isinstance(table, JoinedTable):
        return table.unmatched
    if not isinstance(table, SelectedTable) or (whole := unmatched_in(table.base)) is None:
        return None
    strays = np.count_nonzero(table.rows >= len(whole.rows) - whole.strays)
    return Unmatched(whole.rows[table.rows], int(strays))
