"""A filter's conditions as they are typed: region=north, age>=35, label!=uncertain."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from cutline.settings.values import texts

OPERATORS = {
    "=": "is",
    "!=": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
}
_OF_DATES = {"<": "is before", "<=": "is up to", ">": "is after", ">=": "is from"}
MOST_CONDITIONS = 200
_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="}
_OPERATOR = re.compile("|".join(sorted([*OPERATORS, *_SPELLINGS], key=len, reverse=True)))


class Condition(NamedTuple):
    """An empty value stands for an empty cell. `str` gives the text that `where` takes."""

    column: str
    operator: str
    value: str

    def __str__(self) -> str:
        # The space keeps a value such as =3 from joining the operator.
        space = " " * self.value.startswith(("=", ">"))
        return f"{self.column}{self.operator}{space}{self.value}"

    @property
    def verb(self) -> str:
        """Such as "is at least", or for a date "is from"."""
        is_date = re.match(r"\d{4}-[\dWQ]", self.value)
        return (OPERATORS | _OF_DATES if is_date else OPERATORS)[self.operator]


def readings(text: str) -> Iterator[Condition]:
    """Each way to split a text, since a name such as P(y=1) may hold an operator too."""
    for found in _OPERATOR.finditer(text):
        column, value = _bare(text[: found.start()]), _bare(text[found.end() :])
        if column:
            yield Condition(column, _SPELLINGS.get(found[0], found[0]), value)


def _bare(text: str) -> str:
    found = re.fullmatch(r"""(["'])(.*)\1|[“‘](.*)[”’]""", text := text.strip())
    return found[2] or found[3] or "" if found else text


def conditions(value: Any) -> tuple[str, ...]:
    typed = texts([each.strip() for each in texts(value)])
    if len(typed) > MOST_CONDITIONS or any(len(each) > 1000 for each in typed):
        raise ValueError(f"at most {MOST_CONDITIONS} conditions, of at most 1,000 characters each")
    if not all(any(readings(each)) for each in typed):
        raise ValueError("a column, one of = != < <= > >= and a value, such as region=north")
    return typed


def clauses(found: Iterable[Condition]) -> list[list[Condition]]:
    """A row is kept if it meets one condition of every clause. Only = shares a clause."""
    grouped: dict[object, list[Condition]] = {}
    for each in dict.fromkeys(found):
        grouped.setdefault(each.column if each.operator == "=" else each, []).append(each)
    return list(grouped.values())


def in_words(found: Iterable[Condition]) -> str:
    """Such as: region is “north” or “east”, and age is at least “35”."""
    said = [
        f"{clause[0].column} {clause[0].verb} "
        + " or ".join(f"“{each.value}”" if each.value else "empty" for each in clause)
        for clause in clauses(found)
    ]
    return ", and ".join(said)
