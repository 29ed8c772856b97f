"""What a sample shows about each column."""

import re
from collections import Counter
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cutline.reading import arrays, vocabulary
from cutline.reading.arrays import Cells, Floats
from cutline.reading.detect.class_names import Classes, is_fraction, key_of, spelling
from cutline.reading.limits import MAX_CLASSES
from cutline.reading.numbers import Marks, read_vectors, try_numbers
from cutline.reading.table import Table, is_unnamed
from cutline.reading.vocabulary import may_be_gap, words_of

PROBE = 40


class Profile:
    """Each fact is worked out when first asked for, since most columns need few of them."""

    def __init__(self, name: str, cells: Cells, marks: Marks) -> None:
        self.name, self._cells, self._marks = name, cells, marks
        # A repeated name, or one from another file, ends in a mark of ours.
        self.title = re.sub(r" \((copy \d+|from .{0,300})\)$", "", name)
        self.words = () if is_unnamed(self.title) else words_of(self.title)

    def says(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)

    def says_only(self, words: frozenset[str]) -> bool:
        return self.says(words) and words.union(vocabulary.FILLER).issuperset(self.words)

    def echoes(self, other: "Profile") -> bool:
        """Whether this name holds the other's, as in the columns that tools add beside a truth."""
        title = "".join(other.words)
        return len(title) > 2 and title in "".join(self.words) and self.words != other.words

    def places_in(self, classes: Classes) -> NDArray[np.int_]:
        """Each row's class, or −1."""
        codes, texts = self._encoded
        return np.array([classes.meant_by(text) for text in texts])[codes]

    @property
    def spellings(self) -> list[str]:
        return [spelling(text) for text in self._encoded[1] if not may_be_gap(key_of(text))]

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
        return values

    @cached_property
    def is_categorical(self) -> bool:
        if len(self._encoded[1]) > 2 * MAX_CLASSES:
            return False
        if sum(is_fraction(key_of(text)) for text in self._encoded[1][:12]) > 10:
            return False
        fractions = sum(count for key, count in self.values.items() if is_fraction(key))
        few = 0 < len(self.values) <= MAX_CLASSES and fractions <= self.values.total() / 10
        return few and (self.vectors is None or self.is_one_hot)

    @property
    def is_one_hot(self) -> bool:
        return self.vectors is not None and bool(np.isin(self.vectors, (0, 1)).all())

    @cached_property
    def numbers(self) -> Floats | None:
        filled = self._cells.drop_null()
        spread = filled.take(arrays.from_numpy(np.arange(0, len(filled), len(filled) // PROBE + 1)))
        if not arrays.is_number(spread) and not arrays.is_list(spread):
            texts = arrays.as_text(spread).to_pylist()
            if not any(re.search(r"\d", each or "") or may_be_gap(each or "") for each in texts):
                return None
        if self.vectors is not None:
            return None
        numbers = try_numbers(self.name, self._cells, self._marks)
        return None if numbers is None else numbers.values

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
        return not self.is_whole and bool(self.finite.min() >= 0 and self.finite.max() <= 1.000001)

    @cached_property
    def is_id(self) -> bool:
        if self.says(vocabulary.ID) or re.search(r"[a-z]{4}id$", self.title.lower()):
            return self.is_whole and not self.says(vocabulary.ROLES - vocabulary.ID)
        with np.errstate(over="ignore"):
            steps = np.diff(self.finite)
        counts_up = len(steps) > 1 and self.is_whole and bool((steps == 1).mean() > 0.9)
        return counts_up and not self.says(vocabulary.SCORE)


def profiles_of(table: Table) -> dict[str, Profile]:
    sample = table.sample
    columns = zip(table.names, sample.columns, strict=True)
    return {name: Profile(name, cells, table.marks) for name, cells in columns}
