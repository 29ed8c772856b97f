"""Fitting text into a picture, where no browser wraps it and the font is the reader's."""

import math
import textwrap
import unicodedata

_SMALLEST = 12


def width_of(words: str, is_bold: bool = False) -> float:
    """In font sizes, for a font as wide as Verdana."""
    return sum(map(_width, words)) * (1.14 if is_bold else 1)


def fitted(
    words: str, width: float, height: float, largest: float, is_bold: bool = False
) -> tuple[float, list[str]]:
    """The largest size at which it fits, and its lines. What is too long even then is cut."""
    words, size = words[:2000], largest
    while True:
        lines, most = _wrapped(words, width / size, is_bold), max(1, int(height / (1.25 * size)))
        if len(lines) <= most:
            return size, lines
        if size <= _SMALLEST:
            return size, [*lines[: most - 1], f"{lines[most - 1][:-2]}…"]
        size -= 1


def _wrapped(words: str, room: float, is_bold: bool) -> list[str]:
    letters = math.ceil(len(words) * room / (width_of(words, is_bold) or 1)) + 1
    while True:
        lines = textwrap.wrap(words, letters) or [""]
        if letters == 1 or max(width_of(each, is_bold) for each in lines) <= room:
            return lines
        letters -= 1


def _width(letter: str) -> float:
    if letter in "mwMW%@…—" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter in "iljtfrI.,:;'()- ":
        return 0.37
    return 0.76 if letter.isupper() or letter in "≥≤−" else 0.64
