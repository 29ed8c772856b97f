"""Where a table begins and ends among the rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cutline.data.notes import Note, Private
from cutline.data.phrases import counted
from cutline.reading.numbers import read_cell
from cutline.reading.vocabulary import ROLES, TOTAL, may_be_gap, polarity, words_of

Row = Sequence[str]
VECTOR = re.compile(r"\s*(\w+\()?[\[(]+\s*[-+.\d][-+.\deE]*\s*[-,;\d\])]")
ORANGE_TYPES = frozenset(["continuous", "discrete", "string", "time", "c", "d", "s", "t"])
ORANGE_ROLES = frozenset(["class", "meta", "ignore", "weight", "c", "m", "i", "w"])
HEAD_ROWS = 120
WIDEST = 60
"""Enough columns to tell a header from data."""


def is_blank(row: Row) -> bool:
    """Empty, or only a rule drawn across the table."""
    text = "".join(row).strip()
    return not text or bool(re.fullmatch(r"[-=+:|_\s]*", text) and re.search(r"[-=]{3}", text))


def _is_number(cell: str) -> bool:
    return read_cell(cell) is not None or bool(VECTOR.match(cell))


def _is_word(cell: str) -> bool:
    return not may_be_gap(cell) and not _is_number(cell)


def is_header(row: Row) -> bool:
    """Whether a row reads as the names of columns, whatever lies below it."""
    names = [words_of(cell) for cell in row]
    known = sum(len(words) <= 3 and not ROLES.isdisjoint(words) for words in names)
    return known > 1 and not any(map(_is_number, row))


@dataclass(frozen=True)
class Start:
    header: int | None
    first_row: int
    notes: list[Note]


class _Body:
    """What the cells of each column are like, judged by the later rows."""

    def __init__(self, rows: list[Row], width: int) -> None:
        self.width = width
        self.rows = [[cell.strip() for cell in row[:WIDEST]] for row in rows if len(row) == width]
        self.seen = [Counter(c.casefold() for c in cells) for cells in zip(*self.rows, strict=True)]
        later = list(zip(*self.rows[len(self.rows) // 2 :][-20:], strict=True))
        self.numeric = [sum(map(_is_number, c)) > sum(map(_is_word, c)) for c in later]
        self.used = sum(any(cells) for cells in later)

    def holds(self, row: Row) -> bool:
        """Whether this looks like a row of data."""
        numbers = (_is_number(c) for c, numeric in zip(row, self.numeric, strict=False) if numeric)
        return len(row) == self.width and any(numbers)

    def describes(self, row: Row) -> bool:
        """Whether this is a row of units or types: words, none of which the data uses."""
        cells = [(c.strip(), seen) for c, seen in zip(row, self.seen, strict=False) if c.strip()]
        over_numbers = any(c.strip() and n for c, n in zip(row, self.numeric, strict=False))
        cells = [(cell, seen) for cell, seen in cells if not may_be_gap(cell)]
        strange = all(_is_word(c) and polarity(c) is None and s[c.casefold()] < 2 for c, s in cells)
        return len(row) == self.width and over_numbers and bool(cells) and strange

    def as_header(self, row: Row) -> float:
        """How much this looks like the columns' names. At 2 it does."""
        cells = [cell.strip() for cell in row]
        if len(cells) == self.width - 1:
            cells = ["", *cells]
        filled = sum(map(bool, cells[:WIDEST]))
        if len(cells) < self.width or any(cells[self.width :]) or filled * 2 < self.used:
            return 0
        # Files that were run together repeat their header. Rows of text alone repeat anyway.
        named = any(ROLES.intersection(words_of(c)) and polarity(c) is None for c in cells[:WIDEST])
        copies = max(1, self.rows.count(cells[:WIDEST])) if named or any(self.numeric) else 1
        total = 0.0
        for cell, numeric, seen in zip(cells, self.numeric, self.seen, strict=False):
            recurs = seen[cell.casefold()] > copies
            if recurs or not _is_word(cell) or (len(cell) > 1 and polarity(cell) is not None):
                total += 0.5 if cell.lower() == "true" and not recurs else 0
                continue
            words = words_of(cell)
            known = len(words) <= 4 and bool(ROLES.intersection(words))
            lone = len(seen) <= max(3, len(self.rows) / 4) and not any(self.numeric)
            numbered = len(seen) > 3 and bool(re.search(r"\d", cell)) and not numeric
            total += (2 if numeric else 1 if lone else 0.25) + (2 if known and not numbered else 0)
        return total


def find_start(rows: list[Row], width: int) -> Start:
    """The header, if there is one, among the first rows. Titles above it are passed over."""
    places = [place for place, row in enumerate(rows) if not is_blank(row)]
    if len(places) > 3 and _describes_as_orange(*rows[places[0] + 1 : places[0] + 3]):
        note = Note("Ignored the two rows under the header, in which Orange describes the columns.")
        return Start(places[0], next(p for p in places if p > places[0] + 2), [note])
    body = _Body([rows[place] for place in places], width)
    header, best, data_above = None, 1.9, 0
    for place in places[:40]:
        row = rows[place]
        score = body.as_header(row) if body.rows else 0
        # Below rows with numbers, only clear names or a blank row can start the real table.
        apart = place - 1 not in places and score >= 4
        clear = not data_above or ((apart or score >= 6) and not body.holds(row))
        if clear and (score > best or (score == best and header is not None and not data_above)):
            header, best, data_above = place, score, 0
        elif body.holds(row) or (header is not None and best >= 4 and len(row) == width):
            data_above += 1
    if header is None:
        header = _unlikely_header(rows, places, body)
    if header is None:
        fitting = (p for p in places if len(rows[p]) == width and not _is_title(rows[p], body))
        first = top = next(fitting, places[0])
        notes = [Note("There is no header row, so the columns are named by their places.")]
    else:
        first, top, notes = next((p for p in places if p > header), header + 1), header, []
    if header is not None and body.rows:
        for place in [place for place in places if place > header][:2]:
            if place == places[-1] or not body.describes(rows[place]):
                break
            first = next(each for each in places if each > place)
            units = Private(" ".join(rows[place]).strip())
            notes.append(Note("Ignored {units} under the header.", units=units))
    if above := [place for place in places if place < top]:
        lines, top_line = counted(len(above), "line"), " ".join(rows[above[0]])
        title = Private(" ".join(top_line.split()))
        notes.append(
            Note("Ignored {lines} above the table, from {title}.", lines=lines, title=title)
        )
    return Start(header, first, notes)


def _describes_as_orange(types: Row, flags: Row) -> bool:
    """Orange gives each column's type or its list of values, and then its role."""
    roles = [cell.split()[0] for cell in flags if cell.strip()]
    kinds = [cell.strip() for cell in types if cell.strip()]
    if not kinds or not all(each in ORANGE_TYPES or len(each.split()) > 1 for each in kinds):
        return False
    if not all(each in ORANGE_ROLES or "=" in each for each in roles):
        return False
    spelt_out = [each for each in (*roles, *kinds) if len(each) > 1]
    return not (ORANGE_ROLES | ORANGE_TYPES).isdisjoint(spelt_out)


def _is_title(row: Row, body: _Body) -> bool:
    filled = [cell for cell in row if cell.strip()]
    return body.used > 1 and len(filled) == 1 and len(filled[0].split()) > 1


def _unlikely_header(rows: list[Row], places: list[int], body: _Body) -> int | None:
    """A first row of unfamiliar names, or pandas' names for unnamed columns: 0, 1, 2."""
    first = [cell.strip() for cell in rows[places[0]]]
    numbered = first[1:] if first[:1] == [""] else first
    if len(first) == body.width and numbered == [str(n) for n in range(len(numbered))]:
        columns = zip(*body.rows[1:], strict=True)
        unlike = any(c and not any(cell.isdigit() for cell in c) for c in columns)
        return places[0] if unlike or (first[0] == "" and len(first) > 2) else None
    if len(first) == body.width and all(map(_is_word, first)):
        unique = all(seen[c.casefold()] == 1 for c, seen in zip(first, body.seen, strict=False))
        return places[0] if unique else None
    return None


def find_end(last: list[Row], earlier: list[Row], width: int) -> tuple[int, list[Note]]:
    """How many of the last rows are totals, footnotes or blank. `earlier` are rows above them."""
    seen = Counter(c.strip().casefold() for row in (*earlier, *last) for c in row[:WIDEST])
    dropped, notes = 0, []
    for row in reversed(last):
        filled = [cell.strip() for cell in row if cell.strip()]
        rare = [cell for cell in filled[:2] if seen[cell.casefold()] <= 1]
        if is_blank(row):
            pass
        elif total := next((cell for cell in rare if TOTAL.fullmatch(cell.casefold())), None):
            notes.append(Note("Ignored the totals row {row} below the table.", row=Private(total)))
        elif width > 1 and _is_footnote(row, filled, rare, width):
            line = Private(" ".join(filled))
            notes.append(Note("Ignored the line {line} below the table.", line=line))
        else:
            break
        dropped += 1
    return dropped, notes[::-1]


def _is_footnote(row: Row, filled: list[str], rare: list[str], width: int) -> bool:
    if not rare or not all(map(_is_word, filled[:1])):
        return False
    sentence = len(filled[0].split()) > 1 or filled[0].startswith("#")
    return sentence and (len(filled) == 1 or (len(row) != width and not _is_number(filled[-1])))
