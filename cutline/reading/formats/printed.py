"""Dicts and lists of classes that were printed into cells, opened into columns."""

import ast
import contextlib
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from cutline.data.budget import claim
from cutline.data.notes import Note, Private
from cutline.data.predictions import SkippedRow
from cutline.reading import arrays
from cutline.reading.arrays import Cells, Rows
from cutline.reading.formats.frames import CLASS_LISTS, flat_table, to_cells
from cutline.reading.formats.json_text import parsed_json
from cutline.reading.limits import COMMAND_BYTES, JSON_COPIES, MAX_CLASSES, MAX_JSON_DEPTH
from cutline.reading.table import Table, column_names
from cutline.reading.vocabulary import CONFIDENCE, PREDICTED, PROBABILITY, SCORE, words_of

DICT = re.compile(r"""\[*\s*\{\s*(["']|-?\d+\s*:|(True|False)\s*:)""")
NUMPY = re.compile(r"\b(?:np|numpy)\.\w+\(([^()]*)\)")
SCORING = PROBABILITY | SCORE | CONFIDENCE | PREDICTED
LONGEST_CELL = 40 * MAX_CLASSES
PROBE = 20
WIDEST = 200


def with_cells_opened(table: Table) -> Table:
    """The same table, unless its scores or their classes are printed inside cells."""
    head = table.sample[:PROBE]
    names = table.names if len(table.names) < WIDEST else table.names[-WIDEST:]
    first = {
        name: next((cell for cell in head[name].to_pylist() if cell), "")
        for name in names
        if arrays.is_text(head[name])
    }
    chosen = [name for name, cell in first.items() if DICT.match(cell) and _scores(name, cell)]
    lists = [name for name, cell in first.items() if cell.startswith("[") and name not in chosen]
    labels = [name for name in lists if name.lower().endswith(CLASS_LISTS)]
    labels = labels or [name for name in lists if _lists_the_same_words(head[name].to_pylist())]
    scores = [name for name in lists if SCORING.intersection(words_of(name)) and name not in labels]
    if len(labels) == len(scores) == 1 and labels != scores:
        sample = [_value(cell) for cell in table.sample[labels[0]].unique()[:PROBE].to_pylist()]
        numbers = _value(first[scores[0]])
        # Lists of words beside lists of words are a case's true and predicted labels.
        if _name_classes(sample) and numbers and not isinstance(numbers[0], str):
            chosen += [*labels, *scores]
    return OpenedTable(table, chosen) if chosen else table


def _lists_the_same_words(cells: list[str | None]) -> bool:
    lists = [_value(cell) for cell in cells if cell and cell[1:].lstrip().startswith(("'", '"'))]
    return len({frozenset(map(str, each)) for each in lists if each and len(each) > 1}) == 1


def _name_classes(cells: list[Any]) -> bool:
    """Lists of numbers that change from row to row are one-hot labels instead."""
    lists = [cell for cell in cells if isinstance(cell, list) and len(cell) > 1]
    worded = all(isinstance(each, str) for cell in lists for each in cell)
    fixed = all(cell == lists[0] for cell in lists)
    return bool(lists) and (worded or (fixed and len(set(map(str, lists[0]))) == len(lists[0])))


def _scores(name: str, cell: str) -> bool:
    """Whether a dict holds a model's output, and not some other record of the case."""
    keys = (word for key in re.findall(r"(\w+)['\"]\s*:", cell[:500]) for word in words_of(key))
    return not SCORING.isdisjoint((*words_of(name), *keys)) and _value(cell) is not None


def _value(cell: str | None) -> Any:
    """A literal is only parsed: nothing in it is looked up or called."""
    if not cell or len(cell) > LONGEST_CELL:
        return None
    text = NUMPY.sub(r"\1", cell) if "(" in cell else cell
    with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        try:
            value = json.loads(text if '"' in text else text.replace("'", '"'))
        except ValueError:
            with warnings.catch_warnings(action="ignore"):
                value = ast.literal_eval(text)
        return _keyed_by_text(value) if isinstance(value, dict | list) else None
    return None


def _keyed_by_text(value: Any, depth: int = 0) -> Any:
    if depth > MAX_JSON_DEPTH:
        raise RecursionError
    if isinstance(value, dict):
        return {str(key): _keyed_by_text(each, depth + 1) for key, each in value.items()}
    return [_keyed_by_text(each, depth + 1) for each in value] if isinstance(value, list) else value


def _fields(file: str, printed: dict[str, Cells]) -> pa.Table:
    columns = []
    for name, cells in printed.items():
        codes, texts = arrays.encode(cells)
        distinct = to_cells(name, [_value(text) for text in texts])
        columns.append((name, distinct.take(arrays.from_numpy(codes))))
    return flat_table(file, columns)


class OpenedTable(Table):
    """The columns `opened` give way to their fields. The others stay in the file."""

    def __init__(self, base: Table, opened: Sequence[str]) -> None:
        cells = base.fetch(opened)
        size = sum(each.nbytes for each in cells.values())
        claim(base.name, JSON_COPIES * size)
        limit = base.origin.source.limit if base.origin.source else COMMAND_BYTES
        fields = parsed_json(_fields, cells, name=base.name, size=size, limit=limit)
        self._base, self._kept = base, [name for name in base.names if name not in opened]
        note = Note(
            "What is printed in the cells of {columns} was read as separate columns.",
            columns=Private(*opened),
        )
        names = (*self._kept, *column_names([*self._kept, *fields.column_names])[len(self._kept) :])
        super().__init__(base.origin.noting(note), names)
        self._fields = fields.rename_columns(names[len(self._kept) :])

    def fetch(self, texts: Sequence[str] = (), numbers: Sequence[str] = ()) -> dict[str, Cells]:
        kept = [[name for name in names if name in self._kept] for names in (texts, numbers)]
        fields = {name: self._fields[name] for name in (*texts, *numbers) if name not in self._kept}
        return fields | (self._base.fetch(*kept) if any(kept) else {})

    def batches(self) -> Iterator[pa.Table]:
        start = 0
        for batch in self._base.batches():
            fields = self._fields.slice(start, len(batch)).columns
            yield pa.Table.from_arrays([*batch.select(self._kept).columns, *fields], self.names)
            start += len(batch)

    def __len__(self) -> int:
        return len(self._fields)

    @property
    def nbytes(self) -> int:
        return self._base.nbytes + int(self._fields.nbytes)

    def lines(self, rows: Rows) -> Rows:
        return self._base.lines(rows)

    def ragged(self) -> tuple[int, tuple[SkippedRow, ...]]:
        return self._base.ragged()

    def ragged_rows(self) -> dict[int, dict[str, str]]:
        return self._base.ragged_rows()
