"""How a setting's value is read, from text or from Python."""

import math
import re
from contextlib import suppress
from decimal import Decimal
from typing import Any

from cutline.data import scales
from cutline.data.refusal import Refusal


def text(value: Any) -> str:
    if isinstance(value, list | tuple | dict | set):
        raise ValueError("one piece of text")
    return str(value)


def texts(value: Any) -> tuple[str, ...]:
    values = value if isinstance(value, list | tuple) else [value]
    return tuple(dict.fromkeys(text(each) for each in values))


def scale(value: Any) -> tuple[str, ...]:
    """Words parted by commas. In a list of several, a word may hold a comma."""
    typed = list(map(text, value)) if isinstance(value, list | tuple) else [text(value)]
    words = tuple(each.strip() for each in (typed[0].split(",") if len(typed) == 1 else typed))
    distinct = {scales.exact_key(each) for each in words if each}
    if words and not 2 <= len(distinct) == len(words) <= 100:
        raise ValueError("2 to 100 different words, lowest first, such as low,medium,high")
    return words


def model_thresholds(value: Any) -> tuple[str, ...]:
    """From "new=0.4", a list of such, or a dict. Each comes back as text, its number made plain."""
    if isinstance(value, dict):
        value = [f"{name}={each}" for name, each in value.items()]
    pairs = [each.rpartition("=") for each in texts(value)]
    try:
        found = {name.strip(): number(each) for name, _, each in pairs}
    except ValueError:
        found = {"": 0}
    if "" in found:
        raise ValueError("a model, = and a number, such as new=0.4")
    if any(found[name.strip()] != number(each) for name, _, each in pairs):
        raise ValueError("given once for each name")
    return tuple(f"{name}={each!r}".removesuffix(".0") for name, each in found.items())


def switch(value: Any) -> bool:
    spelling = str(value).lower()
    if spelling not in ("true", "false", "1", "0"):
        raise ValueError("true or false")
    return spelling in ("true", "1")


class OneOf(tuple[str, ...]):
    def __call__(self, value: Any) -> str:
        if value not in self:
            raise ValueError("one of " + ", ".join(f"“{each}”" for each in self))
        return str(value)


def number(value: Any) -> float:
    """A finite number. Text may hold a percent sign, thousands commas or a decimal comma."""
    try:
        result = _typed_number(value) if isinstance(value, str) else float(value)
    except (ArithmeticError, TypeError, ValueError):
        raise ValueError("a number") from None
    if not math.isfinite(result):
        raise ValueError("a finite number")
    return result


def cut(value: Any) -> Any:
    """A threshold. A rating such as "medium" stays a word until `Settings.ranked` has its scale."""
    return value.strip() if isinstance(value, str) and scales.is_usual(value) else number(value)


def _typed_number(typed: str) -> float:
    digits = typed.strip().replace("−", "-")
    is_percent = digits.endswith("%")
    digits = digits.removesuffix("%").strip()
    has_thousands = re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", digits)
    digits = digits.replace(",", "" if has_thousands else ".")
    # Moving the decimal point keeps 57% equal to 0.57, which dividing a float need not.
    return float(Decimal(digits).scaleb(-2)) if is_percent else float(digits)


def not_negative(value: Any) -> float:
    if (result := number(value)) < 0:
        raise ValueError("zero or more, never negative")
    return result


def above_zero(value: Any) -> float:
    if not 1e-100 < (result := number(value)) < 1e100:
        raise ValueError("a number above 0, of an everyday size")
    return result


def share(value: Any) -> float:
    if not 0 <= (result := number(value)) <= 1:
        raise ValueError("a share between 0 and 1 (100%), such as 0.9 or 90%")
    return result


def confidence(value: Any) -> float:
    if not 0.5 <= (result := number(value)) <= 0.999999:
        raise ValueError("from 50% to just under 100%, such as 0.95 or 95%")
    return result


def rate(value: Any) -> float:
    """A share strictly between none and all, which may be written "1 in 500" or "1:500"."""
    part, *whole = re.split(r"(?i)[/:]| in ", str(value), maxsplit=1)
    divisor = number(whole[0]) if whole else 1.0
    if divisor <= 0 or not 0 < (result := number(part) / divisor) < 1:
        raise ValueError("above 0 and below 1 (100%), such as 0.002, 0.2% or 1 in 500")
    return result


def amount(value: Any) -> float | str:
    """A count, kept as a number, or a share, kept as text such as "5%"."""
    if isinstance(value, str) and value.strip().endswith("%"):
        if not 0 <= number(value) <= 1:
            raise ValueError("a count, or a share between 0% and 100%")
        return value.strip()
    if 0 < (count := not_negative(value)) < 1:
        raise ValueError("a count, or a share written with its sign, such as 5%")
    return count


def amount_of(value: float | str) -> tuple[float, bool]:
    """The number in a parsed `amount`, and whether it is a share."""
    return number(value), isinstance(value, str)


def three_names(value: object) -> tuple[str, ...]:
    with suppress(ValueError):
        if len(names := scale(value)) in (0, 3):
            return names
    raise ValueError("three different names, such as allow,review,block")


def whole_number(given: object, what: str) -> int:
    """For a number that is no setting, such as the size of a sample."""
    if not ((typed := str(given).replace(",", "")).isdecimal() and len(typed) < 16):
        raise Refusal(f"{what} must be a whole number, such as 500, not “{str(given)[:60]}”.")
    return int(typed)
