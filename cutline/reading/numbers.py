"""Cells to numbers, however they were written. Each is the double nearest to its digits."""

import contextlib
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.data.notes import Note, Private
from cutline.data.phrases import counted, quoted
from cutline.data.refusal import Refusal
from cutline.reading import arrays
from cutline.reading.arrays import Cells, Floats, Mask
from cutline.reading.limits import check_gaps
from cutline.reading.vocabulary import may_be_gap

SIGNS = {"point": (".", ","), "comma": (",", ".")}
"""The decimal sign and the thousands sign."""
PROBE = 2000
EXACT_INTEGERS = 2**53
"""Past this, a double cannot hold every whole number."""
WITH_UNIT = re.compile(r"[-<>= ]*[\d.,]+ ([^\W\d_][\w/]{0,9})")
EITHER_WAY = r"^\D*[1-9]\d{0,2}[.,]\d{3}\D*$"
WRAPPER = re.compile(
    r"(?:tf\.Tensor|tensor|Tensor\w*|array|Array|DenseVector|(?:np|numpy)\.\w+|Decimal|c)"
    r"\((.*?)(?:,\s*(?:device|grad_fn|dtype|shape|requires_grad)=.*)?\)",
    re.DOTALL,
)
QUOTES = re.compile(r"""[b=]?(["'])(.*)\1|[“‘](.*)[”’]""", re.DOTALL)
_CODES = (
    "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SGD|HKD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|KRW|TRY"
    "|AED|ARS|CLP|COP|EGP|IDR|ILS|KES|MYR|NGN|PHP|PKR|RON|RUB|SAR|THB|TWD|UAH|VND"
)
CURRENCY = re.compile(rf"(?<![^\W\d])(?:{_CODES}|kr\.?|zł|Kč)(?![^\W\d])|[A-Z]{{0,2}}\$|[€£¥₹₩₽₺]")
_ANY_CURRENCY = re.compile(rf"{CURRENCY.pattern}|^[A-Z]{{3}}(?= ?-?\d)|(?<=\d) ?[A-Z]{{3}}$")
_STANDS_FOR = {
    sign: frozenset(codes.split("/"))
    for sign, codes in re.findall(
        r"(\S+)=(\S+)",
        "$=USD/CAD/AUD/NZD/SGD/HKD/MXN US$=USD C$=CAD CA$=CAD A$=AUD AU$=AUD NZ$=NZD S$=SGD "
        "HK$=HKD R$=BRL €=EUR £=GBP ¥=JPY/CNY ₹=INR ₩=KRW ₽=RUB ₺=TRY kr=SEK/NOK/DKK "
        "kr.=SEK/NOK/DKK zł=PLN Kč=CZK",
    )
}
BLANKS = " \t\r\n\xa0\u2009\u202f\u200b\u200e\u200f\ufeff\u3000"
TIDY = str.maketrans("−–‐＜＞≤≥％．０１２３４５６７８９", "---<><>%.0123456789", "*" + BLANKS[4:])


def _sure(mark: str) -> str:
    """Matches a number that can be read only with this decimal mark."""
    d, t = map(re.escape, SIGNS[mark])
    return (
        rf"(^|[^\d.,])0?{d}\d|{d}\d{{1,2}}($|[^\d.,])|{d}\d{{4}}|\d{{4}}{d}\d|{d}\d+[eE]"
        rf"|\d[{t} '\xa0]\d{{3}}{d}\d|{t}\d{{3}}{t}\d{{3}}"
    )


def _pattern(mark: str) -> re.Pattern[str]:
    d, t = map(re.escape, SIGNS[mark])
    grouped = rf"[1-9]\d{{0,2}}(?:[{t} '’_]\d{{2,3}})*[{t} '’_]\d{{3}}"
    return re.compile(
        rf"(?P<limit>[<>])?=? *+(?P<sign>[-+(])? *+(?=[{d}]?\d)(?P<units>{grouped}|\d*)"
        rf"(?:{d}(?P<fraction>\d*))?(?:[eE](?P<power>[-+]?\d{{1,4}}))?"
        r" *(?P<percent>%)?(?P<end>[-)])?",
        re.ASCII,
    )


PATTERNS = {mark: _pattern(mark) for mark in SIGNS}


@dataclass(frozen=True)
class Marks:
    """What is known about a file's decimal mark, apart from the column at hand."""

    chosen: str | None = None
    elsewhere: str | None = None
    semicolons: bool = False

    @property
    def points_are_safe(self) -> bool:
        """Whether 1.234 can only be a little over 1."""
        doubt = self.semicolons or self.elsewhere == "comma"
        return self.chosen == "point" or not (self.chosen or doubt)


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column with NaN for gaps. `unreadable` holds the rows with text that is no number."""

    values: Floats
    unreadable: dict[int, str] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()

    @property
    def is_numeric(self) -> bool:
        # The first few values nearly always answer, which spares a pass over the column.
        parts = (self.values[:PROBE], self.values)
        return any(np.count_nonzero(~np.isnan(each)) > len(self.unreadable) for each in parts)


def unwrapped(cell: str) -> str:
    """Without padding, quotes, and what a library prints around a value."""
    text = cell.strip(BLANKS)
    if text.endswith(")") and (found := WRAPPER.fullmatch(text)):
        text = found[1].strip()
    if found := QUOTES.fullmatch(text):
        text = (found[2] or found[3] or "").strip()
    if inner := re.fullmatch(r"\[+\s*([^\[\],\s]+)\s*\]+", text):
        text = inner[1].strip("'\"")
    return text


def read_cell(cell: str, mark: str = "point") -> tuple[float, str] | None:
    """A cell's number, and "<", ">" or "%" if it has one. None when it holds no number."""
    text = CURRENCY.sub("", unwrapped(cell)).translate(TIDY).lstrip("'").strip()
    if text.lower().lstrip("+-") in ("inf", "infinity", "∞"):
        return (-math.inf if text[0] == "-" else math.inf), ""
    other = "comma" if mark == "point" else "point"
    found = PATTERNS[mark].fullmatch(text) or PATTERNS[other].fullmatch(text)
    if not found or (found["sign"] == "(") != (found["end"] == ")"):
        return None
    sign = "-" if found["sign"] == "-" or found["end"] else ""
    power = int(found["power"] or 0) - (2 if found["percent"] else 0)
    units = re.sub(r"\D", "", found["units"])
    value = float(f"{sign}{units or 0}.{found['fraction'] or 0}e{power}")
    return value, found["limit"] or found["percent"] or ""


def _matching(cells: Cells, pattern: str) -> Mask:
    return arrays.to_mask(pc.match_substring_regex(cells, pattern))


def _first(cells: Cells, pattern: str) -> str | None:
    # The first few cells nearly always answer, which spares a search of the whole column.
    for part in (cells[:1000], cells[1000:]):
        if len(part) and (found := _matching(part, pattern)).any():
            return str(part[int(found.argmax())].as_py())
    return None


def marks_shown(cells: Cells) -> list[str]:
    """The decimal marks that some cell cannot be read without."""
    return [mark for mark in SIGNS if _first(cells, _sure(mark))]


def _decimal_mark(
    name: str, cells: Cells, marks: Marks, is_money: bool = False
) -> tuple[str, list[Note]]:
    if marks.chosen:
        # A comma chosen for the amounts must not turn a probability of 1.000 into a thousand.
        are_shares = _first(cells[:1000], r"^-?0\.\d") and not _first(cells[:1000], ",")
        return "point" if are_shares else marks.chosen, []
    shown, column = marks_shown(cells), quoted(name)
    if shown == ["comma"]:
        return "comma", [Note("{column} was read with decimal commas.", column=column)]
    if shown == ["point"]:
        return "point", []
    if (doubt := _first(cells, EITHER_WAY)) is None:
        mixed = Note(
            "{column} mixes decimal points and decimal commas. Both were read.", column=column
        )
        return "point", [mixed] if shown else []
    thousands_under = "point" if "," in doubt else "comma"
    if is_money and not shown and _first(cells, r"^[^\d.,]*[1-9]\d{0,2}[^\d.,]*$"):
        # Whoever writes 85 € with no decimals does not write 1.234 € with three.
        text = (
            "In {column}, the mark in {cell} was read as a thousands mark. "
            "If it is a decimal mark, use --decimal {other}."
        )
        other = "comma" if "," in doubt else "point"
        return thousands_under, [Note(text, column=column, cell=Private(doubt), other=other)]
    if not shown and not is_money and "," not in doubt and marks.points_are_safe:
        return "point", []
    if not shown and marks.elsewhere and (not is_money or marks.elsewhere == thousands_under):
        note = Note(
            "{column} was read with a decimal {mark}, like the other columns.",
            column=column,
            mark=marks.elsewhere,
        )
        return marks.elsewhere, [note]
    raise Refusal(
        f"In the column {column}, {quoted(doubt)} could have a decimal mark or a thousands "
        "mark. Say whether this file's decimal mark is a point or a comma.",
        "decimal",
        list(SIGNS),
    )


def _without_unit(name: str, cells: Cells) -> tuple[Cells, list[Note]]:
    """Drop a unit such as mg/L, when it is the only one among the first cells."""
    first = [cell for cell in cells[:50].to_pylist() if cell and not may_be_gap(cell)]
    units = [found[1] for cell in first if (found := WITH_UNIT.fullmatch(cell))]
    if len(set(units)) != 1 or len(units) * 2 <= len(first):
        return cells, []
    note = Note(
        "{column} was read without its unit, {unit}.", column=quoted(name), unit=Private(units[0])
    )
    return pc.replace_substring_regex(cells, f" {re.escape(units[0])}$", ""), [note]


def has_false_ties(cells: Cells, values: Floats) -> bool:
    """Whether whole numbers that differ became one double."""
    if pa.types.is_floating(cells.type) or values.ndim > 1:
        return False
    if not len(rows := np.flatnonzero(np.abs(values) >= EXACT_INTEGERS)):
        return False
    texts = pc.utf8_trim(arrays.as_text(cells.take(arrays.from_numpy(rows))), BLANKS)
    whole = _matching(texts, r"^-?[1-9]\d*$")
    distinct = pc.unique(texts.filter(arrays.from_numpy(whole)))
    return len(distinct) > len(np.unique(values[rows[whole]]))


def _with_decimal_commas(cells: Cells) -> Floats | None:
    """Swapping the marks in the column's bytes is quick, and any other cell fails the cast."""
    swapped = []
    for chunk in arrays.chunks(cells):
        valid, offsets, text = chunk.buffers()
        if b"." in (text := bytes(text or b"")):
            return None
        buffers = [valid, offsets, pa.py_buffer(text.replace(b",", b"."))]
        swapped.append(pa.Array.from_buffers(chunk.type, len(chunk), buffers, offset=chunk.offset))
    with contextlib.suppress(pa.ArrowInvalid):
        return arrays.to_floats(pa.chunked_array(swapped, cells.type))
    return None


def read_numbers(name: str, cells: Cells, marks: Marks) -> Numbers:
    if arrays.is_number(cells) or pa.types.is_boolean(cells.type):
        return Numbers(arrays.to_floats(cells))
    cells = arrays.as_text(cells)
    commas = marks.chosen == "comma" or (
        not marks.points_are_safe and marks_shown(cells[:1000]) == ["comma"]
    )
    if commas and (quick := _with_decimal_commas(cells)) is not None:
        return Numbers(quick, notes=tuple(_decimal_mark(name, cells[:1000], marks)[1]))
    cells = pc.utf8_trim(cells, BLANKS)
    if marks.points_are_safe:
        with contextlib.suppress(pa.ArrowInvalid):
            return Numbers(arrays.to_floats(cells))
    if len(cells) > 10 * PROBE:
        # Reading every cell of a long column of words would be slow, and for nothing.
        probe = read_numbers(name, cells[:: len(cells) // PROBE], replace(marks, chosen="point"))
        if len(probe.unreadable) > PROBE * 0.9:
            return Numbers(np.full(len(cells), np.nan), probe.unreadable)
    is_money = any(map(CURRENCY.search, cells[:50].drop_null().to_pylist()))
    cells, units = _without_unit(name, cells)
    mark, notes = _decimal_mark(name, cells, marks, is_money)
    notes += units
    sign = SIGNS[mark][0]
    values = np.full(len(cells), np.nan)
    simple = _matching(cells, rf"^-?\d+([{sign}]\d+)?([eE][-+]?\d{{1,3}}|%)?$")
    digits = cells.filter(arrays.from_numpy(simple))
    percent = np.zeros(len(cells), np.bool_)
    percent[simple] = arrays.to_mask(pc.ends_with(digits, "%"))
    # Moving the exponent keeps 57% equal to 0.57, which dividing need not.
    digits = pc.replace_substring(pc.replace_substring(digits, ",", "."), "%", "e-2")
    values[simple] = arrays.to_floats(digits)

    rest = np.flatnonzero(~simple)
    codes, texts = arrays.encode(cells.filter(arrays.from_numpy(~simple)))
    read = [read_cell(text, mark) for text in texts]
    values[rest] = np.array([each[0] if each else np.nan for each in read])[codes]
    kinds = np.array([each[1] if each else "" for each in read], "U1")[codes]
    percent[rest] = kinds == "%"
    if percent.any():
        notes.append(_percent_note(name, values[~percent & np.isfinite(values)]))
    for limit in "<>":
        if len(rows := rest[kinds == limit]):
            example = texts[codes[kinds == limit][0]]
            notes.append(_tie_past_the_rest(name, values, rows, example, below=limit == "<"))
    odd = np.array(
        [not n and not may_be_gap(unwrapped(t)) for n, t in zip(read, texts, strict=True)]
    )
    places = zip(rest[odd[codes]].tolist(), codes[odd[codes]].tolist(), strict=True)
    return Numbers(values, {row: texts[code] for row, code in places}, tuple(notes))


def try_numbers(name: str, cells: Cells, marks: Marks) -> Numbers | None:
    """For a look at a column that may never be used: a doubt about it is not worth a question."""
    try:
        try:
            numbers = read_numbers(name, cells, marks)
        except Refusal:
            numbers = read_numbers(name, cells, replace(marks, chosen="point"))
    except Refusal:
        return None
    return numbers if numbers.is_numeric else None


def currencies_in(texts: Iterable[str]) -> list[str]:
    """The signs and codes among some cells, or the first alone if all may be one, as € and EUR."""
    found = (_ANY_CURRENCY.search(each.strip()) for each in texts)
    signs = sorted({each[0].strip() for each in found if each})
    meant = [_STANDS_FOR.get(each, frozenset([each])) for each in signs]
    return signs[:1] if signs and frozenset.intersection(*meant) else signs


def _percent_note(name: str, others: Floats) -> Note:
    if len(large := others[others > 1]):
        raise Refusal(
            f"The column {quoted(name)} mixes percentages with plain numbers such as {large[0]:g}, "
            "which may lack their percent sign. Write all of them the same way."
        )
    return Note("{column} holds percentages, read as shares: 90% is 0.9.", column=quoted(name))


def _tie_past_the_rest(
    name: str, values: Floats, rows: arrays.Rows, example: str, *, below: bool
) -> Note:
    known = values[np.isfinite(values)]
    edge = float(known.min() if below else known.max()) if len(known) else 0.0
    step = 10.0 ** (math.floor(math.log10(abs(edge) or 1)) - 2)
    values[rows] = tied = float(f"{edge - step if below else edge + step:.15g}")
    return Note(
        "{column} has {values} past a limit of measurement, such as {example}: kept, and tied "
        "{side} every measured value, at {tied:g}.",
        column=quoted(name),
        values=counted(len(rows), "value"),
        example=Private(example),
        side="below" if below else "above",
        tied=tied,
    )


def read_vectors(cells: Cells) -> Floats | None:
    """Cells such as [0.1, 0.9] as the rows of a matrix, with NaN for a cell of another shape."""
    if arrays.is_number(cells):
        return None
    if not arrays.is_list(cells):
        cells = arrays.as_text(cells)
        inside = r"(?s)^\s*(?:[\w.]*\()?[\[({]+\s*([-+.\d][^\])}]*?)[\s,]*[\])}].*$"
        if _first(cells[:1000], r"[\[({]") is None:
            return None
        if _matching(cells[:1000], inside).sum() * 2 <= _matching(cells[:1000], r"\d").sum():
            return None
        bare = pc.replace_substring_regex(cells, r"(np|numpy)\.\w+\(([^)]*)\)", r"\2")
        bare = pc.replace_substring_regex(bare, inside, r"\1")
        decimal_commas = _first(bare[:1000], r"\d,\d+;") is not None
        cells = pc.split_pattern_regex(bare, r"[\s;]+" if decimal_commas else r"[\s,;]+")
    sizes = arrays.to_numpy(pc.list_value_length(cells), np.int64, 0)
    if not (sizes > 1).any() or (sizes > 1).sum() < (sizes == 1).sum():
        return None
    width = int(np.bincount(sizes[sizes > 1]).argmax())
    flat = pc.list_flatten(cells.filter(arrays.from_numpy(sizes == width)))
    if arrays.is_list(flat) or (numbers := try_numbers("", flat, Marks("point"))) is None:
        return None
    check_gaps("one column", len(sizes) * width - len(flat))
    matrix = np.full((len(sizes), width), np.nan)
    matrix[sizes == width] = numbers.values.reshape(-1, width)
    return matrix
