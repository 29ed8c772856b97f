"""A column's cells to days, however they were saved.

A time counts as it is written: 23:30 on 1 March is on 1 March, whatever zone follows it. A typed
time counts in its column's zone, and a Unix time in UTC. Each distinct day is parsed once, so a
million rows cost little more than 365.
"""

import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cutline.data.phrases import quoted
from cutline.data.refusal import Refusal
from cutline.reading import arrays
from cutline.reading.arrays import Cells, Floats, Mask
from cutline.reading.calendar_text import has_short_year, leading_pair, span_of
from cutline.reading.numbers import BLANKS, Marks, try_numbers
from cutline.reading.vocabulary import UNKNOWN_ZONE, may_be_gap

Moments = NDArray[np.datetime64]
ORDERS = ("dmy", "mdy")
ISO_DAY = r"^\d{4}-\d\d-\d\d"
_PROBE = 200
_DAY = 86_400
_MANY_DAYS = 20
"""So many values in the last of three fields are days of a month, rather than years."""
_NAT = np.iinfo(np.int64).min
_SPACE = "[\\s\xa0\u2009\u202f]"
"""Spelt out, since Arrow's patterns know only ASCII spaces. Browsers put a narrow one before AM."""
_CLOCK = (
    r"(?i)(?:^|\D)(?P<h>\d\d?):(?P<m>\d\d)(?::(?P<s>\d\d))?(?:[.,]\d+)?"
    rf"{_SPACE}*(?P<half>[ap]\.?m\b)?"
)
TIME_OF_DAY = (
    rf"(?i)(?:(?:[T,:]|{_SPACE})+|\s+at\s+)\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?:{_SPACE}*[ap]\.?m\b\.?)?"
    r"\s*[a-z/_]*\s*(?:[-+]\d\d(?::?\d\d)?)?|T\d{6}Z?$"
)


@dataclass(frozen=True)
class Numbering:
    """A way to write a moment as a number from `low` up to `high`."""

    low: float
    high: float
    per_day: float = 0
    """Zero for numbers that spell the date, as 20260301 does."""
    in_1970: float = 0
    clock_digits: int = 0
    """How many digits follow a spelt date: 6 in 20260301043000."""

    def seconds(self, numbers: Floats) -> NDArray[np.int64]:
        inside = (numbers >= self.low) & (numbers < self.high)
        numbers = np.where(inside, numbers, self.low)
        if self.per_day:
            # A spreadsheet's fraction of a day may fall a hair short of its second.
            exact = (numbers - self.in_1970) * (_DAY / self.per_day)
            return np.where(inside, np.floor(exact + 1e-4).astype(np.int64), _NAT)
        days, clock = np.divmod(numbers.astype(np.int64), 10**self.clock_digits)
        codes, texts = arrays.encode(arrays.from_numpy(days))
        starts, clock = _starts(texts, ORDERS[0])[codes], clock * 10 ** (6 - self.clock_digits)
        since = clock // 10_000 * 3600 + clock // 100 % 100 * 60 + clock % 100
        return np.where(inside & (starts != _NAT), starts + since, _NAT)

    def number(self, moment: np.datetime64) -> float:
        if self.per_day:
            return _seconds(moment) * self.per_day / _DAY + self.in_1970
        if self.clock_digits:
            return float(re.sub(r"\D", "", str(moment.astype("M8[s]")))[: 8 + self.clock_digits])
        return float(str(moment + np.timedelta64(_DAY - 1, "s"))[:10].replace("-", ""))


_EXCEL = Numbering(10_000, 80_000, 1, 25_569)
_NUMBERINGS = (
    _EXCEL,
    Numbering(1900_01_01, 2200_01_01),
    Numbering(1900_01_01e6, 2200_01_01e6, clock_digits=6),
    Numbering(1990_01_01e4, 2100_01_01e4, clock_digits=4),
    *(Numbering(1e8 * each, 5e9 * each, _DAY * each) for each in (1, 1e3, 1e6, 1e9)),
)


@dataclass(frozen=True, eq=False)
class Dates:
    values: Moments
    """NaT for an empty cell, and for an unreadable one."""
    unreadable: Mask
    """The rows that hold something which is no date."""
    order: str | None = None
    """Whether the day or the month came first, where that mattered."""
    numbering: Numbering | None = None
    """Set for a column of numbers. Any amount or id may look like one, so do not guess by this."""

    @property
    def are_dates(self) -> bool:
        return bool(np.count_nonzero(~np.isnat(self.values)) > np.count_nonzero(self.unreadable))


def read_dates(
    name: str, cells: Cells, order: str | None = None, unit: Literal["D", "s"] = "D"
) -> Dates:
    """Days, or seconds. Without `order`, 03/04/2026 is refused unless another cell settles it."""
    unreadable, numbering = np.zeros(len(cells), np.bool_), None
    if pa.types.is_temporal(cells.type) and str(cells.type).startswith(("date", "timestamp")):
        seconds, order = _typed(cells), None
    elif (numbers := _numbers(name, cells)) is not None:
        middle = np.median(known) if len(known := numbers[np.isfinite(numbers)][:10_000]) else 0
        numbering = next((each for each in _NUMBERINGS if each.low <= middle < each.high), _EXCEL)
        seconds, order = numbering.seconds(numbers), None
        unreadable = seconds == _NAT
        texts = arrays.as_text(cells.filter(arrays.from_numpy(unreadable)))
        unreadable[unreadable] = _filled(*arrays.encode(texts))
    else:
        seconds, unreadable, order = _written(name, arrays.as_text(cells), order, unit == "s")
    return Dates(seconds.view("M8[s]").astype(f"M8[{unit}]"), unreadable, order, numbering)


def read_span(text: str, order: str | None) -> tuple[np.datetime64, np.datetime64] | None:
    """The first second of a typed date, period or time, and the first second after it."""
    day = re.sub(TIME_OF_DAY, " ", text)
    if (span := span_of(day, _order("the filter", [day], order) or ORDERS[0])) is None:
        return None
    start, end = (np.datetime64(each, "s") for each in span)
    if clock := re.search(_CLOCK, text):
        start += np.timedelta64(int(_clock(pa.array([text]))[0]), "s")
        end = start + np.timedelta64(1 if clock["s"] else 60, "s")
    return start, end


def _seconds(moment: np.datetime64) -> int:
    return int(moment.astype("M8[s]").astype(np.int64))


def _typed(cells: Cells) -> NDArray[np.int64]:
    if pa.types.is_date(cells.type):
        cells = cells.cast(pa.timestamp("s"), safe=False)
    elif cells.type.tz:
        cells = pc.local_timestamp(cells)
    ticks = arrays.to_numpy(cells.cast(pa.int64()), np.int64, _NAT)
    return ticks.view(f"M8[{cells.type.unit}]").astype("M8[s]").view(np.int64)


def _probe(cells: Cells) -> list[str]:
    filled = cells.drop_null()
    some = filled.take(arrays.from_numpy(np.arange(0, len(filled), len(filled) // _PROBE + 1)))
    gaps = set(filter(may_be_gap, set(texts := some.to_pylist())))
    return [each.strip() for each in texts if each not in gaps]


def _numbers(name: str, cells: Cells) -> Floats | None:
    if not arrays.is_number(cells):
        some = _probe(cells := arrays.as_text(cells))
        plain = [t for t in some if re.fullmatch(r"\d+|\d{5,}[.,]\d*|[\d.]+[eE]\+?\d+", t)]
        # Four digits alone are a year.
        if len(plain) <= 0.9 * len(some) or max(map(len, plain)) < 5:
            return None
    numbers = try_numbers(name, cells, Marks())
    return None if numbers is None else numbers.values


def _filled(codes: NDArray[np.int32], texts: list[str]) -> Mask:
    return np.array([not may_be_gap(each) for each in texts])[codes]


def _written(
    name: str, cells: Cells, order: str | None, with_times: bool
) -> tuple[NDArray[np.int64], Mask, str | None]:
    some = _probe(cells)
    if some and UNKNOWN_ZONE in some[0]:
        raise Refusal(
            f"The times in {quoted(name)} are in the unknown zone "
            f"{quoted(some[0].partition(UNKNOWN_ZONE)[2])}, so their days cannot be told. "
            "Save them with a zone such as Europe/Paris, or add a column of dates.",
            "date",
        )
    some, orders = [re.sub(TIME_OF_DAY, " ", each) for each in some], (*ORDERS, "ymd")
    if len(some) > _PROBE / 4 and not any(span_of(t, each) for t in set(some) for each in orders):
        # Trying every cell of a long column of words would be slow, and for nothing.
        return np.full(len(cells), _NAT), arrays.to_mask(cells.is_valid()), None
    codes, texts = _days_as_text(cells, all(re.match(ISO_DAY, each) for each in some))
    order = _order(quoted(name), texts, order)
    seconds = _starts(texts, order or ORDERS[0])[codes]
    unreadable = (seconds == _NAT) & _filled(codes, texts)
    if with_times:
        seconds = np.where(seconds == _NAT, _NAT, seconds + _clock(cells))
    return seconds, unreadable, order


def _days_as_text(cells: Cells, seem_iso: bool) -> tuple[NDArray[np.int32], list[str]]:
    if seem_iso:
        codes, texts = arrays.encode(pc.utf8_slice_codeunits(cells, 0, 10))
        if all(re.match(ISO_DAY, each) or (len(each) < 10 and ":" not in each) for each in texts):
            return codes, texts
    if any(":" in each for each in _probe(cells)):
        return arrays.encode(
            pc.replace_substring_regex(cells, TIME_OF_DAY, " ", max_replacements=1)
        )
    codes, texts = arrays.encode(cells)
    return codes, [re.sub(TIME_OF_DAY, " ", each[:100]) for each in texts]


def _starts(texts: list[str], order: str) -> NDArray[np.int64]:
    def start(text: str) -> Any:
        # A spreadsheet leaves a serial number wherever a cell has lost its format.
        if re.fullmatch(r"\d{5}(\.\d+)?", text):
            return _EXCEL.seconds(np.array([float(text)]))[0]
        span = None if len(text) < 5 else span_of(text, order)
        return _seconds(np.datetime64(span[0])) if span else _NAT

    return np.array([start(each.strip(BLANKS)) for each in texts], np.int64)


def _clock(cells: Cells) -> NDArray[np.int64]:
    """The seconds since midnight, which are 0 in a cell with no time."""
    *digits, half = arrays.whole(pc.extract_regex(cells, _CLOCK)).flatten()
    hour, minute, second = (arrays.to_numpy(pc.utf8_lpad(d, 1, "0"), np.int64, 0) for d in digits)
    am, pm = (arrays.to_mask(pc.starts_with(half, each, ignore_case=True)) for each in "ap")
    hour = np.where(am | pm, hour % 12 + 12 * pm, hour)
    return np.asarray(hour * 3600 + minute * 60 + second)


def _has_year_first(where: str, short: list[str]) -> bool:
    """26-02-19 and 26-02-20 lie a day apart with the year first, and a year apart with it last."""
    starts = {order: _starts(short, order) for order in (*ORDERS, "ymd")}
    read = {order: each[each != _NAT] for order, each in starts.items()}
    most = max(map(len, read.values()))
    spreads = {
        order: np.ptp(np.quantile(each, [0.05, 0.95]))
        for order, each in read.items()
        if len(each) > 0.9 * most
    }
    if (own := spreads.pop("ymd", None)) is None or not spreads:
        return own is not None
    is_closer = 4 * own < min(spreads.values())
    if is_closer and len({each.strip()[-2:] for each in short}) >= _MANY_DAYS:
        return True
    # With slashes or points the year is usually last, but hyphens suggest the ISO order.
    if is_closer or ("-" in short[0] and own < 1.1 * min(spreads.values())):
        doubt = f"In {where}, {quoted(short[0].strip())} could have the year first or last"
        raise Refusal(f"{doubt}. Say which part comes first.", "date_order", [*spreads, "ymd"])
    return False


def _order(where: str, texts: list[str], given: str | None) -> str | None:
    short = list(filter(has_short_year, texts))
    if short and (given == "ymd" or (not given and _has_year_first(where, short))):
        return "ymd"
    given = None if given == "ymd" else given
    pairs = {text: pair for text in texts if (pair := leading_pair(text)) and pair[0] != pair[1]}
    if given or not pairs:
        return given if pairs else None
    day_first = [text for text, (a, b) in pairs.items() if 31 >= a > 12 >= b]
    month_first = [text for text, (a, b) in pairs.items() if 31 >= b > 12 >= a]
    # A slip or two among many is unreadable, and no second way of writing.
    if len(day_first) > 20 * len(month_first):
        return "dmy"
    if len(month_first) > 20 * len(day_first):
        return "mdy"
    doubt = f"{quoted(next(iter(pairs)))} could have the day or the month first"
    if day_first:
        doubt = f"{quoted(day_first[0])} has the day first and {quoted(month_first[0])} the month"
    raise Refusal(f"In {where}, {doubt}. Say which comes first.", "date_order", ORDERS)
