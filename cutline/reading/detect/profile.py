"""What a sample shows about each column."""

import copy
import re
from collections import Counter
from collections.abc import Mapping, Set
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from cutline.data.phrases import listed
from cutline.metrics import ROUNDING
from cutline.reading import arrays, vocabulary
from cutline.reading.arrays import Cells, Floats
from cutline.reading.detect.agreement import ranked_alike
from cutline.reading.detect.class_names import Classes, is_fraction, key_of, means_ignore, spelling
from cutline.reading.limits import MAX_CLASSES
from cutline.reading.numbers import CURRENCY, Marks, read_vectors, try_numbers
from cutline.reading.special_scores import missing_codes
from cutline.reading.table import Table, is_unnamed
from cutline.reading.vocabulary import IGNORE, may_be_gap, polarity, words_of

PROBE = 40
_USUAL_CLASSES = 200
_CLASS_WORDS = (
    vocabulary.SURELY_TRUTH | vocabulary.TRUTH | vocabulary.MAYBE_TRUTH | vocabulary.PREDICTED
)
_MOST_FRACTIONS = 0.1
"""The share of a column of classes that may be slips such as 0.5."""
_COUNTING = 0.9
"""The share of a row number's steps that are one."""
_CODE = re.compile(r"(_*label_*|class[_ ]?|x)?-?\d+")


def lie_within(values: Floats, low: float, high: float) -> bool:
    """Give or take rounding, on a scale that ends at `high`."""
    slack = ROUNDING * high
    return bool(len(values) and low - slack <= values.min() and values.max() <= high + slack)


def looks_like_confidence(scores: Floats) -> bool:
    """Of two classes, the likelier one always has at least a half."""
    return lie_within(scores, 0.5, 1) or lie_within(scores, 50, 100)


class Profile:
    """Each fact is worked out when first asked for, since most columns need few of them."""

    def __init__(self, name: str, cells: Cells, marks: Marks) -> None:
        self.name, self._cells, self._marks = name, cells, marks
        # A repeated name, or one from another file, ends in a mark of ours.
        self.title = re.sub(r" \((copy \d+|from .{0,300})\)$", "", name)
        self.words = () if is_unnamed(self.title) else words_of(self.title)
        self.rows = len(cells)
        self.meanings: Mapping[str, str] = {}
        """For predicted labels that are spelled another way, the class that each stands for."""

    def recoded(self, meanings: Mapping[str, str]) -> "Profile":
        twin = copy.copy(self)
        twin.meanings = meanings
        return twin

    def called(self, name: str) -> "Profile":
        """The same column, whose name is taken to mean something else."""
        twin = copy.copy(self)
        twin.words = words_of(name)
        return twin

    @property
    def subject(self) -> frozenset[str]:
        """What the name is about: "dropout" in both `target_dropout` and `dropout_proba`."""
        return frozenset(self.words) - vocabulary.GENERIC - {"flag"}

    def says(self, words: Set[str]) -> bool:
        return not words.isdisjoint(self.words)

    def says_only(self, words: frozenset[str], beside: Set[str] = frozenset()) -> bool:
        rest = (each for each in self.words if each not in words and each not in beside)
        return self.says(words) and vocabulary.FILLER.issuperset(rest)

    def is_named_like(self, other: "Profile") -> bool:
        return self.words == other.words != ()

    def echoes(self, other: "Profile") -> bool:
        """Whether this name holds the other's, as in the columns that tools add beside a truth."""
        title = "".join(other.words)
        return len(title) > 2 and title in "".join(self.words) and self.words != other.words

    def places_in(self, classes: Classes) -> NDArray[np.int_]:
        """Each row's class, or −1."""
        codes, texts = self._encoded
        return np.array([classes.meant_by(self.meanings.get(key_of(t), t)) for t in texts])[codes]

    @cached_property
    def codes(self) -> NDArray[np.int_]:
        """Each row's place among `values`, or −1."""
        return self._coded({key: place for place, key in enumerate(self.values)})

    def codes_in(self, other: "Profile") -> NDArray[np.int_]:
        """Each row's place among another column's `values`, or −1. Yes may stand for 1."""
        places = {key: place for place, key in enumerate(other.values)}
        sides = {_side(key): place for key, place in places.items()}
        return self._coded({key: places.get(key, sides.get(_side(key), -1)) for key in self.values})

    def _coded(self, places: Mapping[str, int]) -> NDArray[np.int_]:
        codes, texts = self._encoded
        return np.array([places.get(key_of(text), -1) for text in texts])[codes]

    @cached_property
    def places(self) -> NDArray[np.int32]:
        """A number for each row's text, or −1 for none. Unlike `codes`, it is quick for ids."""
        codes, texts = self._encoded
        return np.where(np.array([not text.strip() for text in texts])[codes], -1, codes)

    @cached_property
    def distinct(self) -> int:
        return int(np.count_nonzero(np.bincount(self.places[self.places >= 0])))

    @cached_property
    def sides(self) -> frozenset[bool | str]:
        """The values, with every way to write yes as True and no as False."""
        return frozenset(map(_side, self.values))

    @property
    def is_yes_or_no(self) -> bool:
        return 0 < len(self.values) <= 2 and self.sides <= {True, False}

    @cached_property
    def are_codes(self) -> bool:
        """Whether the values only number the classes, or say yes and no."""
        return all(_CODE.fullmatch(key) or polarity(key) is not None for key in self.values)

    @cached_property
    def is_empty(self) -> bool:
        first = arrays.as_text(self._cells[:1]).to_pylist()
        return may_be_gap((first and first[0]) or "") and not self.values

    @property
    def content(self) -> str:
        """For a message about a column that holds no numbers."""
        texts = [each.strip() for each in self._encoded[1] if each.strip()]
        if len(texts) == 1:
            return f"it holds only {listed(texts)}"
        return f"it holds text such as {listed(texts[:3])}" if texts else "it is empty"

    @property
    def texts(self) -> list[str]:
        """The distinct cells as they were written, without the gaps."""
        return [text for text in self._encoded[1] if key_of(text) in self.values]

    @property
    def spellings(self) -> list[str]:
        return list(map(spelling, self.texts))

    @cached_property
    def _encoded(self) -> tuple[NDArray[np.int32], list[str]]:
        return arrays.encode(self._cells)

    @cached_property
    def keys(self) -> list[str]:
        """Each row's value, as a class would be known by."""
        codes, texts = self._encoded
        keys = [key_of(text) for text in texts]
        return [keys[code] for code in codes.tolist()]

    @cached_property
    def values(self) -> Counter[str]:
        codes, texts = self._encoded
        values: Counter[str] = Counter()
        for text, count in zip(texts, np.bincount(codes).tolist(), strict=False):
            if count and not may_be_gap(key := key_of(text)):
                values[key] += count
        if means_ignore(values):
            del values[IGNORE]
        return values

    @cached_property
    def is_categorical(self) -> bool:
        # Ids and free text also have many values, so past a few it takes a name to be classes.
        most = MAX_CLASSES if self.says(_CLASS_WORDS) else min(_USUAL_CLASSES, MAX_CLASSES)
        if len(self._encoded[1]) > 2 * most:
            return False
        if sum(is_fraction(key_of(text)) for text in self._encoded[1][:12]) > 10:
            return False
        fractions = sum(count for key, count in self.values.items() if is_fraction(key))
        few = 0 < len(self.values) <= most and fractions <= _MOST_FRACTIONS * self.values.total()
        return few and (self.vectors is None or self.is_one_hot)

    @property
    def is_one_hot(self) -> bool:
        return self.vectors is not None and bool(np.isin(self.vectors, (0, 1)).all())

    @cached_property
    def numbers(self) -> Floats | None:
        filled = self._cells.drop_null()
        spread = filled.take(arrays.from_numpy(np.arange(0, len(filled), len(filled) // PROBE + 1)))
        is_typed = arrays.is_number(spread) or arrays.is_list(spread)
        if not (is_typed or any(map(_may_be_number, set(arrays.as_text(spread).to_pylist())))):
            return None
        if self.vectors is not None:
            return None
        numbers = try_numbers(self.name, self._cells, self._marks)
        if numbers is None:
            return None
        codes = missing_codes(self.name, numbers.values)
        return numbers.values if codes is None else np.where(codes, np.nan, numbers.values)

    @cached_property
    def vectors(self) -> Floats | None:
        return read_vectors(self._cells)

    @cached_property
    def finite(self) -> Floats:
        numbers = self.numbers if self.vectors is None else self.vectors
        return np.zeros(0) if numbers is None else numbers[np.isfinite(numbers)]

    @cached_property
    def is_whole(self) -> bool:
        return bool((self.finite == np.round(self.finite)).all())

    @cached_property
    def is_share(self) -> bool:
        """Whether the values could be probabilities, and are more than zeros and ones."""
        return not self.is_whole and self.lies_within(1)

    def ranks_like(self, other: "Profile") -> bool:
        ours, theirs = self.numbers, other.numbers
        return ours is not None and theirs is not None and ranked_alike(ours, theirs)

    def lies_within(self, high: float) -> bool:
        return lie_within(self.finite, 0, high)

    @property
    def has_id_name(self) -> bool:
        return self.says(vocabulary.ID) or bool(re.search(r"[a-z]{4}id$", self.title.lower()))

    @cached_property
    def is_id(self) -> bool:
        if self.has_id_name:
            return self.is_whole and not self.says(vocabulary.ROLES - vocabulary.ID)
        with np.errstate(over="ignore"):
            steps = np.diff(self.finite)
        counts_up = len(steps) > 1 and self.is_whole and bool((steps == 1).mean() > _COUNTING)
        return counts_up and not self.says(vocabulary.SCORE)


def _may_be_number(cell: str | None) -> bool:
    """A quick look, which spares reading a column of words, dates or codes such as B12."""
    text = CURRENCY.sub("", cell or "")
    is_other = re.fullmatch(r"[^\W\d]+\d+|\d{4}-\d\d-\d\d.*", text)
    return bool(re.search(r"\d", text) and not is_other) or may_be_gap(text)


def _side(key: str) -> bool | str:
    return key if (side := polarity(key)) is None else side


_PROFILES: WeakKeyDictionary[Table, tuple[object, dict[str, Profile]]] = WeakKeyDictionary()


def profiles_of(table: Table) -> Mapping[str, Profile]:
    """Made once for each table's sample, and shared by every step that asks."""
    sample, (known, profiles) = table.sample, _PROFILES.get(table, (None, {}))
    if known is not sample:
        columns = zip(table.names, sample.columns, strict=True)
        profiles = {name: Profile(name, cells, table.marks) for name, cells in columns}
        _PROFILES[table] = sample, profiles
    return profiles
