"""From the distinct labels and their counts to classes, and to the positive one."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from cutline.data.notes import Note, Private
from cutline.data.phrases import quoted
from cutline.data.refusal import NoTruth, TooManyClasses
from cutline.reading import vocabulary
from cutline.reading.limits import MAX_CLASSES, MAX_SPELLINGS
from cutline.reading.numbers import unwrapped
from cutline.reading.vocabulary import (
    IGNORE,
    is_gap,
    may_be_gap,
    plain,
    polarity,
    words_of,
    yes_or_no,
)

NUMBER = re.compile(r"[-+]?\d{1,30}([.,]\d{0,30})?([eE][-+]?\d{1,2})?", re.ASCII)
_SIGNS = {"+": 1, "-": -1, "−": -1, "–": -1}
ONE_HOT = re.compile(r"\[\s*(0\.?0?[,\s]+)*1\.?0?([,\s]+0\.?0?)*\s*\]")
APPLY = (
    "To flag these cases without their labels, use cutline apply. To pick some to label, use "
    "cutline sample."
)


def spelling(cell: str) -> str:
    """A label as it is shown: +1, 1.0 and tensor(1) are 1, and Weka's 2:yes is yes."""
    text = " ".join(unwrapped(cell).split())
    text = re.sub(r"^\d+:(?=[^\d\s]|\d$)|^'(?=\d)", "", text)
    if NUMBER.fullmatch(digits := text.replace("−", "-")):
        return f"{Decimal(digits.replace(',', '.')).normalize() + 0:f}"
    if ONE_HOT.fullmatch(text):
        return str(len(re.findall(r"0\.?0?", text.partition("1")[0])))
    return text


def key_of(cell: str) -> str:
    return (
        plain(spelling(cell))
        if not cell.isascii() and polarity(cell)
        else vocabulary.normalized(spelling(cell).casefold())
    )


def is_fraction(key: str) -> bool:
    return "." in key and bool(NUMBER.fullmatch(key))


def in_order(name: str) -> tuple[bool, float, str]:
    """Numbers by size, then text by alphabet, as libraries order their classes."""
    numeric = bool(NUMBER.fullmatch(name))
    return not numeric, float(name) if numeric else 0, name


@dataclass(frozen=True)
class Classes:
    names: tuple[str, ...]
    counts: tuple[float, ...]
    keys: Mapping[str, int]
    notes: tuple[Note, ...] = ()

    def index(self, cell: str) -> int:
        """The class that a cell spells, or −1."""
        return self.keys.get(key_of(cell), -1)

    def meant_by(self, cell: str) -> int:
        """Like `index`, but 1 may stand for yes, and “Not spam.” for not_spam."""
        if (place := self.index(cell)) < 0:
            place = self._by_letters.get(_letters(key_of(cell)), -1)
        if place >= 0 or len(self.names) > 2:
            return place
        side, names = polarity(key_of(cell)), self.names
        alike = [i for i, name in enumerate(names) if yes_or_no(name, names) is side]
        return alike[0] if side is not None and len(alike) == 1 else -1

    @cached_property
    def _by_letters(self) -> dict[str, int]:
        found = {_letters(key): place for key, place in self.keys.items()}
        return found if len(found) == len(self.keys) else {}

    def adding(self, name: str) -> "Classes":
        keys = {**self.keys, key_of(name): len(self.names)}
        return replace(self, names=(*self.names, name), counts=(*self.counts, 0), keys=keys)


def _letters(key: str) -> str:
    """Without the marks between and around words. A sign or a decimal point stays."""
    return key if re.search(r"\d", key) else re.sub(r"[\s_.*\"']|\b-\b", "", key) or key


def group_classes(
    column: str, counts: Mapping[str, float], vouched: Collection[str] = ()
) -> Classes:
    """The classes among some distinct labels.

    A word such as "NA" is a gap or a class according to its company. `vouched` holds keys that
    are known to be classes.
    """
    if len(counts) > MAX_SPELLINGS:
        raise too_many(column, len(counts))
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for cell, count in counts.items():
        if not is_gap(key := key_of(cell)):
            spellings[key][spelling(cell)] += count  # type: ignore[assignment]
    notes = _drop_ignored(column, spellings, vouched) + _drop_gaps(column, spellings, vouched)
    if len(spellings) > MAX_CLASSES:
        raise too_many(column, len(spellings))
    if not spellings:
        raise no_labels(column)
    groups = _synonyms(list(spellings))
    merged = [_sum_of([spellings[key] for key in group]) for group in groups]
    names = [max(sorted(each), key=each.__getitem__) for each in merged]
    for name, each in zip(names, merged, strict=True):
        if len(each) > 1 and len(notes) < 5:
            cells = Private(*sorted(each))
            notes.append(
                Note("{cells} were read as one class, {name}.", cells=cells, name=quoted(name))
            )
    order = sorted(range(len(names)), key=lambda place: in_order(names[place]))
    return Classes(
        tuple(names[place] for place in order),
        tuple(merged[place].total() for place in order),
        {key: index for index, place in enumerate(order) for key in groups[place]},
        tuple(notes),
    )


def _sum_of(counters: list[Counter[str]]) -> Counter[str]:
    total: Counter[str] = Counter()
    for each in counters:
        total.update(each)
    return total


def are_replies(strange: Collection[str], classes: Classes) -> bool:
    """Whether predicted labels that are never the truth are free text, and not further classes."""
    is_worded = not any(NUMBER.fullmatch(each) for each in strange)
    return is_worded and len(strange) > len(classes.names) > 1


def too_many(column: str, values: int, setting: str = "label") -> TooManyClasses:
    return TooManyClasses(
        f"{quoted(column)} has {values:,} different values, and more than {MAX_CLASSES:,} means "
        "that it is probably the wrong column. Choose the one that holds each case's class label.",
        setting,
    )


def no_labels(column: str, choices: Sequence[str] = ()) -> NoTruth:
    return NoTruth(
        f"The column {quoted(column)} holds no labels. Until some are filled in, there is nothing "
        f"to measure. {APPLY} If the truth is elsewhere, choose its column or add its file.",
        "label",
        list(dict.fromkeys(choices)),
    )


def means_ignore(keys: Collection[str]) -> bool:
    """Whether −100 is among some labels, and not as one end of a scale."""
    is_scale = any(key.startswith("-") and len(key) > 2 for key in keys if key != IGNORE)
    return IGNORE in keys and not is_scale and set(keys) - {"0"} != {IGNORE, "100"}


def _drop_ignored(
    column: str, spellings: dict[str, Counter[str]], vouched: Collection[str]
) -> list[Note]:
    if IGNORE in vouched or not means_ignore(spellings):
        return []
    del spellings[IGNORE]
    text = "−100 in {name} was read as “ignore”, so those rows were left out."
    return [Note(text, name=quoted(column))]


def _drop_gaps(
    column: str, spellings: dict[str, Counter[str]], vouched: Collection[str]
) -> list[Note]:
    doubtful = [key for key in spellings if may_be_gap(key)]
    sure = [key for key in spellings if key not in doubtful]
    coded = all(NUMBER.fullmatch(key) or polarity(key) is not None for key in sure)
    paired = len(sure) == 2 and usual_positive(sure) is not None
    notes = []
    for key in sorted(doubtful, key=lambda each: (each != "none", -spellings[each].total())):
        word, name = next(iter(spellings[key])), quoted(column)
        wanted = len(sure) == 1 or (key == "none" and not paired)
        if key in vouched or (key == "-" and "+" in sure) or (wanted and not coded):
            sure.append(key)
            note = Note(
                "{word} in {name} was read as a class, not as a gap.", word=quoted(word), name=name
            )
        else:
            del spellings[key]
            note = Note(
                "{word} in {name} was read as a missing label.", word=Private(word), name=name
            )
        notes.append(note)
    return notes


def _synonyms(keys: list[str]) -> list[list[str]]:
    """Y, yes and 1 are one class when every label is a yes or a no. −1, 0 and 1 stay three."""
    sides = [[key for key in keys if polarity(key) is side] for side in (False, True)]
    if all(sides) and sum(map(len, sides)) == len(keys) and not {"0", "-1"} <= set(keys):
        return sides
    return [[key] for key in keys]


def leaning(name: str) -> int:
    """Above zero for a word that usually names the positive class, below for the negative."""
    words = words_of(name)
    if (side := polarity(name)) is not None:
        return 2 if side else -2
    if len(name) > 1 and name.rstrip(")").endswith(tuple(_SIGNS)):
        return _SIGNS[name.rstrip(")")[-1]]
    if words and (words[0] in vocabulary.NEGATION or words[0].startswith("non")):
        return -1
    if vocabulary.SOUGHT.intersection(words):
        return 1
    return -1 if vocabulary.ORDINARY.intersection(words) else 0


def is_usual_class(name: str) -> bool:
    """Whether a word is known to name a class, as 1, yes, fraud and benign do."""
    return leaning(name) != 0


def usual_positive(names: Sequence[str]) -> int | None:
    """Which of two classes custom calls positive."""
    if len(names) != 2:
        return None
    if all(NUMBER.fullmatch(name) for name in names):
        sides = [yes_or_no(name, names) for name in names]
        return sides.index(True) if set(sides) == {True, False} else None
    # A lone letter means yes or no only beside its opposite: F is female beside M.
    polar = all(polarity(name) is not None for name in names)
    first, second = (leaning(name) if len(name) > 1 or polar else 0 for name in names)
    return None if first == second or first * second > 0 else int(second > first)
