"""Numbers as people read them. Rounding never turns a little into none, or nearly all into all."""

import math

import numpy as np

DASH = "—"


def count(value: float) -> str:
    """Cases or money. Fractions, from weights or another prevalence, show while they matter."""
    if math.isnan(value):
        return DASH
    if value >= 100:
        return f"{_half_up(value):,.0f}"
    if value <= -100 or abs(value - round(value)) <= 1e-9 * abs(value):
        return _signed(f"{_half_up(value):,.0f}")
    # The zeros stay on 1.00, which is not the same as exactly 1.
    return _significant(value, 3) if float(f"{value:.3g}") % 1 else _signed(f"{value:.2f}")


def money(value: float) -> str:
    has_cents = 0.01 <= abs(value) < 1000 and abs(value - round(value)) > 1e-9
    return _signed(f"{value:,.2f}") if has_cents else count(value)


def percent(value: float) -> str:
    if value in (0, 1):
        return f"{value + 0.0:.0%}"
    return _short_of(value * 100, 1, 100) + "%"


def index(value: float) -> str:
    """A value on a scale that ends at 1."""
    return _short_of(value, 3, 1)


def multiple(value: float) -> str:
    return count(value) if abs(value) >= 100 else _short_of(value, 2, 1)


def exact(value: float) -> str:
    """A threshold or setting with every digit that it has, in a form that code can read."""
    if value == 0 or 1e-7 <= abs(value) < 1e15:
        return np.format_float_positional(value + 0.0, trim="-")
    return repr(float(value))


def exact_percent(value: float) -> str:
    """A share that the user set, such as 99.95%."""
    return f"{exact(float(f'{value * 100:.12g}'))}%"


def one_in(value: float) -> str:
    """A rare share as "1 in 500" when it is just that, and otherwise as a percentage."""
    whole = round(1 / value) if 1e-12 < value < 0.1 else 0
    return f"1 in {whole:,}" if abs(whole * value - 1) < 1e-9 else exact_percent(value)


BY_KIND = {"share": percent, "index": index, "ratio": multiple, "money": money}


def of_kind(kind: str, value: float | None) -> str:
    """A metric's value, by the `kind` in its table entry. One that is missing is a dash."""
    return DASH if value is None or not math.isfinite(value) else BY_KIND[kind](value)


def _short_of(value: float, decimals: int, end: float) -> str:
    """Rounded, with more decimals wherever it would otherwise pass for 0 or for the end."""
    for places in range(decimals, 14):
        shown = f"{_half_up(value):.{places}f}"
        if abs(float(shown)) not in (0, end) or float(shown) == value:
            return _signed(shown)
    # Only rounding error in the arithmetic comes this close.
    return _signed(f"{round(value) + 0.0:.{decimals}f}")


def _half_up(value: float) -> float:
    """Nudged so that 6.25 shows as 6.3, as on paper. Python would round it to the even digit."""
    return value + 0.0 if value % 1 == 0 else value * (1 + 5e-16)


def _significant(value: float, digits: int) -> str:
    return _signed(np.format_float_positional(value, digits, fractional=False, trim="-"))


def _signed(shown: str) -> str:
    return shown.replace("-", "−")
