"""JSON as records or columns, and JSON Lines."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import Any

import numpy as np
import pyarrow as pa

from cutline.data.budget import claim
from cutline.data.notes import Note, Private
from cutline.data.phrases import listed
from cutline.data.refusal import Refusal
from cutline.reading.arrays import Rows
from cutline.reading.formats.frames import CLASS_LISTS, flat_table, to_cells
from cutline.reading.formats.isolation import Result, isolated
from cutline.reading.formats.layout import HEAD_ROWS, find_start
from cutline.reading.limits import JSON_COPIES, MAX_COLUMNS, MAX_JSON_DEPTH, MEGABYTE, check_width
from cutline.reading.table import ArrowTable, Origin, Table, column_names

Columns = dict[str, list[Any]]
HARMLESS_TEXT = 2**15
"""So little JSON cannot fill much memory, even if every record has keys of its own."""
# An unclosed string matches too, or the search would begin again at each quotation mark in it.
STRING = re.compile(rb'"[^"\\]*+(?:\\[\s\S][^"\\]*+)*+"?')
COMMENT = re.compile(rb"(?m)^[ \t]*(//|#).*")
LAST_COMMA = re.compile(rb"(%s)|,(?=\s*[\]}])" % STRING.pattern)
NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
SPACE = re.compile(r"[\s,\x1e]*")


def is_json(text: bytes) -> bool:
    start = COMMENT.sub(b"", text[:4096]).lstrip()
    # A text file may begin with a vector, or with a name in square brackets.
    if re.match(rb"\[[^\[\]{}\r\n]*\][ ]*[,;\t|][^\r\n]", start):
        return False
    return bool(re.match(rb"""\{\s*["'}]|\[\s*(["\[\]{\d-]|true|false|null)""", start))


def json_table(origin: Origin, text: bytes, limit: int) -> Table:
    claim(origin.name, JSON_COPIES * len(text))
    data, lines, path = parsed_json(_parse, text, name=origin.name, size=len(text), limit=limit)
    if path:
        origin = origin.noting(Note("The rows were taken from {key}.", key=Private(".".join(path))))
    return ArrowTable(origin, data, lines)


def parsed_json(
    parse: Callable[[str, Any], Result], content: Any, *, name: str, size: int, limit: int
) -> Result:
    """Each key becomes a column of every row, so records can grow with the square of their size."""
    if size <= HARMLESS_TEXT:
        return parse(name, content)
    growth = "its records have too many different keys, and each key becomes a column"
    return isolated(parse, name, content, name=name, size=size, limit=limit, growth=growth)


def _parse(name: str, text: bytes) -> tuple[pa.Table, Rows | None, list[str]]:
    """The table, each row's line if it has one of its own, and the keys that lead to the rows."""
    _check_depth(name, text)
    lines, path = None, list[str]()
    if (quick := _regular_lines(text)) is not None:
        columns = list(zip(quick.column_names, quick.columns, strict=True))
    else:
        try:
            numbered = list(_documents(name, text.decode()))
        except Refusal:
            # JSON typed by hand has comments, and commas after the last item.
            text = LAST_COMMA.sub(rb"\1", COMMENT.sub(b"", text))
            numbered = list(_documents(name, text.decode()))
        documents = [document for _, document in numbered]
        found, path = _columns(name, documents if len(documents) > 1 else documents[0])
        columns = [(key, to_cells(key, values)) for key, values in found.items()]
        if columns and len(columns[0][1]) == len(documents):
            lines = np.array([line for line, _ in numbered], np.intp)
    tidy = [(key.encode(errors="replace").decode(), cells) for key, cells in columns]
    return flat_table(name, tidy), lines, path


def _check_depth(name: str, text: bytes) -> None:
    if _depth(text) > MAX_JSON_DEPTH and _depth(STRING.sub(b"", text)) > MAX_JSON_DEPTH:
        raise _too_deep(name)


def _too_deep(name: str) -> Refusal:
    return Refusal(
        f"{name} is nested more than the limit of {MAX_JSON_DEPTH} levels deep. "
        "Save a list of flat records, one for each case."
    )


def _depth(text: bytes) -> int:
    depth = deepest = 0
    for start in range(0, len(text), MEGABYTE):
        brackets = np.frombuffer(text[start : start + MEGABYTE].translate(None, NOT_BRACKETS), "u1")
        levels = depth + np.cumsum(np.where((brackets == ord("[")) | (brackets == ord("{")), 1, -1))
        if len(levels):
            depth, deepest = int(levels[-1]), max(deepest, int(levels.max()))
    return deepest


def _regular_lines(text: bytes) -> pa.Table | None:
    """Arrow reads long JSON Lines quickly, provided that each field keeps to one type."""
    if len(text) < MEGABYTE or not re.match(rb"\{[^\n]*\}\r?\n\{", text[:MEGABYTE]):
        return None
    if len(set(re.findall(rb'"[^"]{0,99}":', text[:MEGABYTE]))) > MAX_COLUMNS:
        return None
    from pyarrow import json as arrow_json

    try:
        table = arrow_json.read_json(pa.BufferReader(text))
    except pa.ArrowException:
        return None
    return table if len(table) == text.count(b"\n", 0, -1) + 1 else None


def _documents(name: str, text: str) -> Iterator[tuple[int, Any]]:
    decoder, place, line = json.JSONDecoder(strict=False), 0, 1
    counted_to = 0
    text = text if "\n" in text else text.replace("\r", "\n")
    while (place := SPACE.match(text, place).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", counted_to, place)
        counted_to = place
        try:
            document, place = decoder.raw_decode(text, place)
        except RecursionError:
            raise _too_deep(name) from None
        except ValueError as error:
            cause = re.sub(" (starting )?at$", "", getattr(error, "msg", "a number is too long"))
            raise Refusal(
                f"{name} is not valid JSON at line {getattr(error, 'lineno', line):,}: "
                f"{cause}. Mend it, or save it again."
            ) from None
        yield line, document


def _columns(name: str, value: Any) -> tuple[Columns, list[str]]:
    """The table in a document, and the keys that lead to it."""
    if isinstance(value, list):
        return _from_rows(name, value), []
    if not isinstance(value, dict) or not value:
        return {}, []
    if isinstance(header := value.get("columns"), list) and isinstance(value.get("data"), list):
        return _from_lists(name, [str(each) for each in header], value["data"]), []
    if all(isinstance(each, dict) for each in value.values()) and (keyed := _keyed(name, value)):
        return keyed, []
    lists = {key: each for key, each in value.items() if isinstance(each, list) and each}
    records = [key for key, each in lists.items() if isinstance(each[0], dict)]
    longest = max(map(len, lists.values()), default=0)
    columns = {key: each for key, each in lists.items() if len(each) == longest}
    tables = [key for key in records if key in columns]
    if len(records) > 1 and len({frozenset(lists[key][0]) for key in records}) < len(records):
        raise Refusal(f"{name} holds several tables ({listed(records)}). Save one of them alone.")
    if len(columns) == 1 and (tables or isinstance(next(iter(columns.values()))[0], list)):
        [(key, rows)] = columns.items()
        return _from_rows(name, rows), [key]
    if len(columns) > 1:
        widths = {len(each[0]) for each in columns.values() if isinstance(each[0], list)}
        # The classes, listed once, give the order of every row's scores.
        orders = [key for key in lists if key.lower().rstrip("_").endswith(CLASS_LISTS)]
        orders = [key for key in orders if key not in columns and len(lists[key]) in widths]
        return columns | {key.rstrip("_"): [lists[key]] * longest for key in orders[:1]}, []
    inner = [(key, *_columns(name, each)) for key, each in value.items() if isinstance(each, dict)]
    if tabular := [each for each in inner if any(len(cells) > 1 for cells in each[1].values())]:
        if len(tabular) > 1:
            keys = listed([key for key, _, _ in tabular])
            raise Refusal(f"{name} holds several tables ({keys}). Save one of them alone.")
        key, found, path = tabular[0]
        return found, [key, *path]
    return (lists if longest > 2 else _from_rows(name, [value])), []


def _keyed(name: str, value: dict[str, dict[str, Any]]) -> Columns | None:
    """A dict of columns, each keyed by row, or a dict of rows, each keyed by column."""
    inner = list(dict.fromkeys(key for each in value.values() for key in each))
    first = next(iter(value.values()))
    if len(value) == 1 and not all(key.isdigit() for key in inner):
        return None
    if not first.keys() & list(value.values())[-1].keys():
        return None
    numbered = [all(key.isdigit() for key in keys) for keys in (value, inner)]
    if numbered[1] if numbered[0] != numbered[1] else len(inner) > len(value):
        columns = {key: [each.get(row) for row in inner] for key, each in value.items()}
        return {"index": inner} | columns
    if any(isinstance(cell, list) and len(cell) > max(2, len(value)) for cell in first.values()):
        return None
    return {"index": list(value)} | _from_rows(name, list(value.values()))


def _from_rows(name: str, rows: list[Any]) -> Columns:
    rows = [row for row in rows if row is not None]
    if rows and all(isinstance(row, dict) for row in rows):
        keys = dict.fromkeys(key for row in rows for key in row)
        check_width(name, len(keys))
        return {key: [row.get(key) for row in rows] for key in keys}
    if rows and all(isinstance(row, list) and row for row in rows):
        if all(isinstance(row[0], dict) for row in rows):
            return {"scores": rows}
        start = find_start([[str(c) for c in row] for row in rows[:HEAD_ROWS]], len(rows[-1]))
        header = [""] * len(rows[-1]) if start.header is None else map(str, rows[start.header])
        return _from_lists(name, list(header), rows[start.first_row :])
    if any(isinstance(row, dict) for row in rows):
        raise Refusal(f"{name} mixes records with other values. Save one record for each case.")
    return {column_names([""])[0]: rows}


def _from_lists(name: str, header: list[str], rows: list[Any]) -> Columns:
    check_width(name, len(header))
    for place, row in enumerate(rows, 1):
        if not isinstance(row, list) or len(row) != len(header):
            raise Refusal(f"Row {place:,} of {name} needs one value for each of its columns.")
    columns = zip_longest(column_names(header), zip(*rows, strict=True), fillvalue=())
    return {str(key): list(cells) for key, cells in columns}
