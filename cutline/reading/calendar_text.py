"""One date as a person writes it, such as 2026-03-01, 1/3/26, 1 March 2026 or 2026-Q1."""

import re
from datetime import date, timedelta

from cutline.reading.vocabulary import plain

Span = tuple[date, date]
"""The first day, and the day after the last."""

# In English, German, French, Spanish, Portuguese, Italian and Dutch. Any clear beginning will do.
_MONTHS = [
    each.split()
    for each in (
        "january januar janvier enero janeiro gennaio januari",
        "february februar fevrier febrero fevereiro febbraio februari",
        "march marz mrz mars marzo marco maart mrt",
        "april avril abril aprile",
        "may mai mayo maio maggio mei",
        "june juni juin junio junho giugno",
        "july juli juillet julio julho luglio",
        "august aout agosto augustus",
        "september septembre septiembre setembro settembre",
        "october oktober octobre octubre outubro ottobre",
        "november novembre noviembre novembro",
        "december dezember decembre diciembre dezembro dicembre",
    )
]
_FILLER = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th|er)\b|\b(of|de)\b")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年]\s?(\d\d?)(?:[-/.月]\s?(\d\d?))?)?[.月日]?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.]\s?(\d\d?)[-/.]\s?(\d{4}|\d\d)")
_MONTH_YEAR = re.compile(r"(\d\d?)[-/](\d{4})")
_PERIOD = re.compile(r"(\d{4})[- ]?([qw])(\d\d?)")


def leading_pair(text: str) -> tuple[int, int] | None:
    """The 3 and 4 of 03/04/2026, either of which may be the day."""
    found = _YEAR_LAST.fullmatch(_tidy(text))
    return (int(found[1]), int(found[2])) if found else None


def has_short_year(text: str) -> bool:
    """As 26-02-19 has, at one end or the other."""
    return bool((found := _YEAR_LAST.fullmatch(_tidy(text))) and len(found[1]) == len(found[3]))


def span_of(text: str, order: str) -> Span | None:
    """The day, week, month, quarter or year that a text names. `order` is such as "dmy"."""
    text = _tidy(text)
    try:
        if found := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
            return _span(*(int(each) for each in found.groups() if each))
        if found := _YEAR_LAST.fullmatch(text):
            part = dict(zip(order, found.groups(), strict=True))
            return _span(_year(part["y"]), int(part["m"]), int(part["d"]))
        if found := _MONTH_YEAR.fullmatch(text):
            return _span(int(found[2]), int(found[1]))
        if found := _PERIOD.fullmatch(text):
            year, number = int(found[1]), int(found[3])
            if found[2] == "q":
                return _span(year, 3 * number - 2)[0], _span(year, 3 * number)[1]
            monday = date.fromisocalendar(year, number, 1)
            return monday, monday + timedelta(7)
        return _with_month_name(text)
    except (ValueError, OverflowError):
        return None


def _tidy(text: str) -> str:
    return _FILLER.sub("", plain(text[:60]).strip()).strip(" ,")


def _year(digits: str) -> int:
    """Two digits stand for 1969 to 2068, as in POSIX."""
    return int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) < 69 else 1900)


def _span(year: int, month: int | None = None, day: int | None = None) -> Span:
    if month is None:
        return date(year, 1, 1), date(year + 1, 1, 1)
    if day is None:
        return date(year, month, 1), date(year + month // 12, month % 12 + 1, 1)
    return date(year, month, day), date(year, month, day) + timedelta(1)


def _with_month_name(text: str) -> Span | None:
    words, numbers = re.findall(r"[^\W\d_]+", text), re.findall(r"\d+", text)
    if len(words) != 1 or len(words[0]) < 3 or len(numbers) not in (1, 2):
        return None
    months = [n for n, names in enumerate(_MONTHS, 1) if any(e.startswith(words[0]) for e in names)]
    *day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    # "Mar 26" alone could be a day or a year.
    if len(months) != 1 or len(year) not in ((2, 4) if day else (4,)):
        return None
    return _span(_year(year), months[0], *map(int, day))
