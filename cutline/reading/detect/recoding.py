"""Predicted labels that spell the classes another way: 1 and 2, −1 and 1, or `LABEL_0`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutline.data.notes import Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.reading.detect.agreement import Link, agreement, cross_table
from cutline.reading.detect.class_names import Classes, in_order, key_of, usual_positive
from cutline.reading.detect.profile import Profile

_PAIR = re.compile(r"\s*(.+?)\s*=\s*([^=,]+?)\s*(?:,|$)")
_NUMBERED = re.compile(r"(?:[_a-z ]*?)(-?\d+)")
_USUAL_DEVIATIONS = 1.5
"""The usual order needs less support from the rows than any other does."""
_OUTLIER_CODES = {"-1", "1"}

Codes = dict[str, str]
"""The class that each predicted value stands for."""


@dataclass(frozen=True)
class Recoding:
    """With no `codes`, the rows do not show which class is which, and `question` asks."""

    codes: Codes | None
    note: Note | None = None
    question: Refusal | None = None


def given_codes(text: str, column: Profile, classes: Classes) -> Codes:
    """From `spam=LABEL_1, ham=LABEL_0`. Of two classes, one pair is enough."""
    codes = {}
    for name, code in _PAIR.findall(text[:100_000] if "=" in text else "") or [(text, "")]:
        if not code or (place := classes.meant_by(name)) < 0:
            raise Refusal(
                f"{quoted(text)} should pair each class with its predicted label, as CLASS=LABEL. "
                f"The classes are {listed(classes.names)}, and {quoted(column.name)} holds "
                f"{listed(column.spellings)}.",
                "predicted_codes",
            )
        codes[key_of(code)] = classes.names[place]
    if len(column.values) >= len(classes.names) and not codes.keys() & column.values.keys():
        held = f"{quoted(column.name)} holds {listed(column.spellings)}"
        raise Refusal(f"{held}, and not {listed(list(codes))}.", "predicted_codes")
    spare = column.values.keys() - codes.keys(), set(classes.names) - set(codes.values())
    if len(spare[0]) == len(spare[1]) == 1:
        codes[spare[0].pop()] = spare[1].pop()
    return codes


def recoding(column: Profile, label: Profile, classes: Classes) -> Recoding | None:
    """None when the column spells the classes as the truth does, or cannot be these classes."""
    keys, names = list(column.values), classes.names
    if not column.is_categorical or len(names) < 2 or len(keys) > len(names):
        return None
    known = [key for key in keys if classes.meant_by(key) >= 0]
    is_outliers = set(keys) == _OUTLIER_CODES and classes.index("-1") < 0
    if not is_outliers and (len(known) == len(keys) or (known and not column.are_codes)):
        return None
    truth = label.places_in(classes)

    def support(codes: Codes | None) -> Link:
        return agreement(truth, column.recoded(codes).places_in(classes)) if codes else Link()

    usual, seen = _usual(keys, names), _seen(column, truth, names)
    as_written = agreement(truth, column.places_in(classes))
    if known and not is_outliers and as_written.size > max(0, support(usual).size):
        return None
    if support(usual).size > _USUAL_DEVIATIONS * support(usual).chance and seen in (None, usual):
        return _matched(column, label, usual, is_usual=not is_outliers)
    # Counting from 1 in place of 0 keeps the order. Reversing it would flip a bad model.
    if seen and support(seen).is_clear and (is_outliers or not known):
        return _matched(column, label, seen, is_usual=False)
    if is_outliers and len(known) == len(keys) and as_written.size > 0:
        text = (
            "−1 in {name} was read as the class {negative}. Outlier detectors mean the opposite "
            "by it: if this is one, say so with --predicted-codes {positive}=-1."
        )
        no, yes = (names[classes.meant_by(each)] for each in ("-1", "1"))
        note = Note(text, "warning", name=quoted(column.name), negative=quoted(no), positive=yes)
        return Recoding({"-1": no, "1": yes}, note)
    if usual is None or not (column.are_codes or label.are_codes):
        return None
    return Recoding(None, question=_question(column, names, usual))


def _ordered(names: Sequence[str]) -> list[str]:
    """As an encoder numbers classes: the positive one last, or else in their sorted order."""
    ordered = sorted(names, key=in_order)
    return ordered[::-1] if usual_positive(ordered) == 0 else ordered


def _usual(keys: list[str], names: Sequence[str]) -> Codes | None:
    ordered, found = _ordered(names), [_NUMBERED.fullmatch(key) for key in keys]
    numbers = [int(each[1]) for each in found if each]
    for first in (0, 1) if len(set(numbers)) == len(keys) else ():
        if first <= min(numbers) and max(numbers) < first + len(names):
            return {key: ordered[n - first] for key, n in zip(keys, numbers, strict=True)}
    return dict(zip(_ordered(keys), ordered, strict=True)) if len(keys) == len(names) else None


def _seen(column: Profile, truth: np.ndarray, names: Sequence[str]) -> Codes | None:
    """The class that each value most often goes with, beyond chance, if no two share one."""
    votes = cross_table(column.codes, truth, (len(column.values), len(names)))
    expected = np.outer(votes.sum(axis=1), votes.sum(axis=0)) / max(1, votes.sum())
    best = ((votes - expected) / np.sqrt(expected + 1)).argmax(axis=1).tolist()
    distinct = len(set(best)) == len(best)
    return (
        {key: names[at] for key, at in zip(column.values, best, strict=True)} if distinct else None
    )


def _pairs(column: Profile, codes: Codes) -> list[tuple[str, str]]:
    spelt = {key_of(each): each for each in column.spellings}
    return [(spelt[key], codes[key]) for key in sorted(codes, key=in_order)]


def _matched(column: Profile, label: Profile, codes: Codes | None, *, is_usual: bool) -> Recoding:
    pairs = _pairs(column, codes or {})
    note = Note(
        "In {name}, {codes} were read as {classes}, {why}. If not, use --predicted-codes.",
        "info" if is_usual else "warning",
        name=quoted(column.name),
        codes=listed([code for code, _ in pairs], 4),
        classes=listed([name for _, name in pairs], 4),
        why="in their usual order"
        if is_usual
        else Note("which agrees best with {label}", label=quoted(label.name)),
    )
    return Recoding(codes, note)


def _question(column: Profile, names: Sequence[str], usual: Codes) -> Refusal:
    pairs = _pairs(column, usual)
    choices = [",".join(f"{name}={code}" for code, name in pairs)]
    if len(names) == 2:
        code, name = pairs[-1]
        choices = [f"{each}={code}" for each in sorted(names, key=name.__ne__)]
    return Refusal(
        f"{quoted(column.name)} holds {listed([code for code, _ in pairs], 4)}, but the true "
        f"classes are {listed(names, 4)}, and the rows do not show which is which. Say which class "
        "each predicted label stands for, or spell both the same way.",
        "predicted_codes",
        choices,
    )
