"""How a text file is written: its separator, its header, and the span of its rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cutline.data.notes import Note
from cutline.data.phrases import counted
from cutline.data.refusal import Refusal
from cutline.reading.formats.layout import (
    HEAD_ROWS,
    WIDEST,
    Row,
    find_end,
    find_start,
    is_blank,
    is_header,
)
from cutline.reading.limits import MEGABYTE, UPLOAD_BYTES, check_size, check_width

SEPARATORS = "\t;,| "
NO_SEPARATOR = "\x1f"
NUMBER = re.compile(r"[-+]?(\d*+[.,])?\d++([eE][-+]?\d++)?%?")
QUOTED_LINE = re.compile(rb'"(?=.*[a-zA-Z])[^,;\t]*+[,;\t].*"\s*')
LONGEST_ROW = 4 * MEGABYTE

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))


@dataclass(frozen=True, kw_only=True)
class Dialect:
    separator: str
    header: list[str]
    start: int
    end: int
    """The rows are the bytes from `start` to `end`."""
    first_line: int
    notes: list[Note]


def _records(lines: Iterable[bytes], separator: str) -> tuple[list[Row], list[int]]:
    """The rows in some lines, and the line on which each begins, then the end."""
    texts = (line.decode(errors="replace") for line in lines)
    reader = csv.reader(texts, delimiter=separator)
    rows: list[Row] = []
    starts = [0]
    try:
        for row in reader:
            rows.append(row)
            starts.append(reader.line_num)
            if len(rows) == HEAD_ROWS:
                break
    except csv.Error:
        pass
    return rows, starts


def _head(name: str, data: bytes) -> list[bytes]:
    for size in (2**16, 2**20, 2 * LONGEST_ROW):
        lines = data[:size].splitlines(keepends=True)
        for number, line in enumerate(lines if size > LONGEST_ROW else (), 1):
            if len(line) > LONGEST_ROW:
                if number == 1:
                    check_width(name, max(line.count(each.encode()) for each in SEPARATORS))
                raise too_long(name, number)
        if size >= len(data):
            return lines[:2000]
        if len(lines) > 30:
            break
    return lines[:-1][:2000]


def too_long(name: str, line: int) -> Refusal:
    return Refusal(
        f"Line {line:,} of {name} is too long: a row may hold up to {LONGEST_ROW // MEGABYTE} MB. "
        "Save one row for each case, without any column of very long text."
    )


def _width(rows: list[Row]) -> tuple[int, int]:
    """The commonest number of cells above one, and how many rows have it."""
    widths = Counter(len(row) for row in reversed(rows) if len(row) > 1 and not is_blank(row))
    if not widths:
        return 1, 0
    most = max(widths.values())
    tied = (len(row) for row in rows if widths[len(row)] == most)
    # In a file of two lines the second is the data. In a longer one the first is the header.
    return (widths.most_common(1)[0][0] if len(rows) == 2 else next(tied)), most


def _single_spaced(text: bytes) -> bytes:
    text = re.sub(rb"[ \t]{2,}|\t", b" ", text)
    return re.sub(rb"(?m)^ | (?=\r?$)", b"", text)


def _with_names_quoted(data: bytes, lines: list[bytes]) -> bytes:
    """In aligned columns, a single space may lie inside a name."""
    names, cells = re.split(rb" {2,}", lines[0].strip()), len(lines[len(lines) // 2].split())
    if b'"' in lines[0] or not len(names) == cells < len(lines[0].split()):
        return data
    return b" ".join(b'"%s"' % name for name in names) + data[len(lines[0].rstrip()) :]


def _separator(lines: list[bytes]) -> str:
    """The one that cuts the most lines alike and leaves the most numbers whole."""
    found, headed = {}, ""
    every = [line for line in lines if line.strip()]
    filled = every[:HEAD_ROWS] or [b""]
    text = b"".join(filled)
    for each in (each for each in SEPARATORS if each.encode() in text):
        rows, starts = _records(map(_single_spaced, every) if each == " " else every, each)
        width, alike = _width(rows)
        # A quoted cell may run over many lines, so lines are counted and not rows.
        cut = sum(n for row, n in zip(rows, np.diff(starts), strict=True) if len(row) == width)
        cells = (cell.strip() for row in rows if len(row) == width for cell in row[:WIDEST])
        digits = sum(len(cell) for cell in cells if NUMBER.fullmatch(cell))
        single = sum(len(row) == 1 for row in rows[len(rows) // 2 :])
        sure = each != " " or digits or alike == len(rows)
        if alike == len(rows) > 1 and is_header(rows[0]) and each != " ":
            headed = each
        if alike and sure and single * 4 <= len(rows):
            found[each] = (digits, cut / starts[-1])
    if headed in found:
        # Another mark that the header lacks lies inside cells, as in a list such as 0.2;0.8.
        found = {s: fit for s, fit in found.items() if s == headed or s.encode() in filled[0]}
    if not found or all(re.fullmatch(rb"-?\d+,\d+%?\s*", line) for line in filled[1:]):
        # One column with decimal commas has a header without a comma, or begins 0,25.
        lone = b"," not in filled[0] or all(re.match(rb"0,\d\d", line) for line in filled[:5])
        if not found or lone:
            return NO_SEPARATOR
    spaced = found.keys() == {",", " "} and found[" "][1] == 1
    if spaced and b"," not in filled[0] and not re.search(rb"\D,|,\D", text):
        return " "
    most = max(alike for _, alike in found.values())
    if found.keys() - {" "} and max(found[s][1] for s in found if s != " ") >= 0.9 * most:
        found.pop(" ", None)
    return max((each for each in found if found[each][1] >= 0.5 * most), key=found.__getitem__)


def find_dialect(name: str, data: bytes, given: str | None = None) -> tuple[bytes, Dialect]:
    """The dialect, and the text made regular where it was not. Every line keeps its number."""
    if blank := re.match(rb"(?:\r?\n){50,}+", data):
        data, dialect = find_dialect(name, data[blank.end() :], given)
        return data, replace(dialect, first_line=dialect.first_line + blank[0].count(b"\n"))
    if declared := re.match(rb'"?sep=([ -~\t])"?[,;]*(?=[\r\n])', data, re.IGNORECASE):
        data = data[declared.end() :]
    lines = _head(name, data)
    if not any(line.strip() for line in lines):
        raise _empty(name)
    check_width(name, min(max(line.count(s.encode()) for s in "\t;,|") for line in lines[-2:]))
    notes = []
    if given and not any(given.encode() in line for line in lines):
        # It may be meant for another of several files.
        text = "--separator was not used for {name}, which lacks that character."
        given, notes = None, [Note(text, name=name)]
    stated = declared[1].decode() if declared and declared[1] != b'"' else None
    separator = given or stated or _separator(lines)
    if separator == NO_SEPARATOR and QUOTED_LINE.fullmatch(lines[0]):
        # A spreadsheet that opened the file as one column saves each whole line in quotes.
        bare = (
            re.sub(rb'^"(.*)"$', rb"\1", line).replace(b'""', b'"') for line in data.splitlines()
        )
        data = b"\n".join(bare)
        lines = _head(name, data)
        separator = _separator(lines)
    if separator == " ":
        data = re.sub(rb"\A# ", b"", _single_spaced(_with_names_quoted(data, lines)))
        # Weka's table has a column that is empty except for a + beside each mistake.
        if re.search(rb"(?m)^inst# actual predicted error ", data[:10_000]):
            data = data.replace(b" error ", b" ", 1).replace(b" + ", b" ")
        lines = _head(name, data)
    rows, starts = _records(lines, separator)
    if all(map(is_blank, rows)):
        raise _empty(name)
    width, _ = _width(rows)
    check_width(name, width)
    top = find_start(rows, width)
    if top.header is None and top.first_row and is_header(wider := rows[top.first_row - 1]):
        if len(wider) < width or separator == " " or not str(wider[-1]).strip():
            raise _mismatch(name, len(wider), width)
        start = sum(map(len, lines[: starts[top.first_row]]))
        padded = data[:start] + _padded(name, data[start:], separator, width, len(wider))
        if padded == data:
            raise _mismatch(name, len(wider), width)
        data, dialect = find_dialect(name, padded, given)
        note = Note("Rows shorter than the header were read as having their last cells empty.")
        return data, replace(dialect, notes=[*dialect.notes, note])
    body = [row for row in rows[top.first_row :] if len(row) == width]
    start = sum(map(len, lines[: starts[top.first_row]]))
    header, notes = [""] * width, [*notes, *top.notes]
    if top.header is not None:
        header = _fit_header(name, list(rows[top.header]), body, width, separator)
        again = lines[starts[top.header]].rstrip(b"\r\n")
        if width > 1 and len(again) < MEGABYTE // 4 and _recurs(data, again, start):
            rest, times = re.subn(rb"(?m)^" + re.escape(again) + rb"(?=\r?$)", b"", data[start:])
            data = data[:start] + rest
            notes += (
                [Note("Ignored the header where it is repeated among the rows.")] if times else []
            )
    end, below = _end(data, start, separator, body, width)
    first_line = starts[top.first_row] + 1
    return data, Dialect(
        separator=separator,
        header=header,
        start=start,
        end=end,
        first_line=first_line,
        notes=notes + below,
    )


def _recurs(data: bytes, header: bytes, start: int) -> bool:
    # Looking for one byte is far quicker, and rows of numbers lack the header's letters.
    letters = set(re.findall(rb"[a-zA-Z]", header)[:8])
    return all(data.find(each, start) >= 0 for each in letters) and data.find(header, start) >= 0


def _empty(name: str) -> Refusal:
    return Refusal(f"{name} is empty. It needs one row for each case, with a label and a score.")


def _fit_header(
    name: str, header: list[str], body: list[Row], width: int, separator: str
) -> list[str]:
    header[0] = re.sub(r"^\s*#\s*(?=\w)", "", header[0])
    if len(header) >= width:
        return header[:width]
    if not any(row[-1].strip() for row in body):
        return [*header, ""]
    columns = list(zip(*body, strict=True))
    split = separator == "," and any(
        set(units) <= {"0", "-0"} and all(cell.isdigit() for cell in fraction)
        for units, fraction in pairwise(columns)
    )
    # R leaves the column of row names out of the header.
    if not split and len(set(columns[0])) == len(body):
        return ["", *header]
    raise _mismatch(name, len(header), width)


def _padded(name: str, body: bytes, separator: str, least: int, width: int) -> bytes:
    mark, lines = separator.encode(), body.splitlines()
    check_size(name, len(lines) * (width - least), UPLOAD_BYTES, unpacked=True)
    for place, line in enumerate(lines):
        cells = re.sub(rb'"[^"]*"', b"", line).count(mark) + 1
        if least <= cells < width and line.count(b'"') % 2 == 0:
            lines[place] += mark * (width - cells)
    padded = b"\n".join(lines)
    return padded if len(padded) > sum(map(len, body.splitlines())) + len(lines) - 1 else body


def _mismatch(name: str, names: int, width: int) -> Refusal:
    return Refusal(
        f"The header of {name} names {counted(names, 'column')}, but its rows have {width} cells. "
        "If the numbers have decimal commas, save the file with semicolons between the columns. "
        "Otherwise name every column, or say which separator the file has.",
        "separator",
    )


def _end(
    data: bytes, start: int, separator: str, body: list[Row], width: int
) -> tuple[int, list[Note]]:
    end = len(data)
    filler = b"\r\n \t" + separator.encode()
    while end > start and not (kept := data[max(start, end - 2**16) : end].rstrip(filler)):
        end = max(start, end - 2**16)
    if end == start:
        return end, []
    end = max(start, end - 2**16) + len(kept)
    end += len(re.match(rb"[^\r\n]*", data[end : end + 2**16])[0])  # type: ignore[index]
    window = max(start, end - 2**16)
    lines = data[window:end].splitlines(keepends=True)[1:][-HEAD_ROWS:]
    # A line with an odd number of quotes may be the end of a cell that began above it.
    odd = [place for place, line in enumerate(lines) if line.count(b'"') % 2]
    lines = lines[odd[-1] + 1 :] if odd else lines
    last, _ = _records(lines, separator)
    earlier = body[:1] if len(lines) < HEAD_ROWS and not odd else body[: -HEAD_ROWS // 10]
    dropped, notes = find_end(last, earlier, width) if len(last) == len(lines) else (0, [])
    return end - sum(map(len, lines[len(lines) - dropped :])), notes
