"""What a model wrote into a table, and how each other column relates to it.

The truth is the column that these scores and predictions are about.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from cutline.data.phrases import quoted
from cutline.reading import vocabulary as words
from cutline.reading.arrays import Floats
from cutline.reading.detect.agreement import Link, agreement, are_bands, highest, lean
from cutline.reading.detect.class_columns import matrix_of, sums_to_one
from cutline.reading.detect.names import SCORING, says_output
from cutline.reading.detect.predicted import same_split
from cutline.reading.detect.profile import Profile, looks_like_confidence
from cutline.reading.vocabulary import words_of

ENOUGH_ROWS = 20
"""In fewer rows, a pattern in the values is too easily an accident."""
MOST_WEIGHED = 12
"""Comparing every output of a wide file with every column would be slow."""
_NARROW_FILE = 10


class Outputs:
    """`scores` and `predicted` are those that the user named. Without them, names suggest some."""

    def __init__(
        self,
        columns: Iterable[Profile],
        scores: Sequence[Profile] = (),
        predicted: Sequence[Profile] = (),
    ) -> None:
        self.columns = list(columns)
        named = (c for c in self.columns if c.says(SCORING | words.LOGIT))
        self.scores = [c for c in scores if len(c.finite)] or [
            c for c in named if len(c.finite) and not (c.is_whole and c.is_categorical)
        ]
        said = filter(says_output, self.columns)
        self.predicted = list(predicted) or [c for c in said if c.is_categorical]
        self.are_given = bool(scores or predicted)
        # A submission's predictions have the name of the truth in the other file.
        joined = {c.words: c for c in self.columns if c.title != c.name and c.words}
        for column in (c for c in self.columns if c.title == c.name and c.words in joined):
            truth = joined[column.words]
            if truth.is_categorical and column.is_share and column not in self.scores:
                self.scores.append(column)
            elif truth.is_categorical and column.sides == truth.sides and column.keys != truth.keys:
                self.predicted.append(column)
        is_narrow = len(self.columns) < _NARROW_FILE and self.columns[0].rows >= ENOUGH_ROWS
        if not self.scores and not self.predicted and is_narrow:
            # The score's name may be in a language that the vocabulary lacks.
            shares = (c for c in self.columns if c.is_share or c.says(words.MEASURES))
            shares = (c for c in shares if c.distinct > 1 and not c.is_whole)
            self.scores = [c for c in shares if not looks_like_confidence(c.finite)]
        self._links: dict[Profile, Link] = {}

    @cached_property
    def lone_share(self) -> list[Floats]:
        """The one model's probability, or its pair of them. Empty if there are more or none."""
        own = [each for each in self.scores if each.is_share]
        shares = [each.numbers for each in own if each.numbers is not None]
        shares = shares or [each.vectors[:, 1] for each in own if each.vectors is not None]
        pair = len(shares) == 2 and sums_to_one(np.column_stack(shares))
        return shares if len(shares) == 1 or pair else []

    @cached_property
    def classes(self) -> int:
        """How many classes the scores are the probabilities of, or 0 if they are no such set."""
        own = [c for c in self.scores if c.is_share and c.numbers is not None and c.subject]
        return len(own) if own and sums_to_one(matrix_of(own)) else 0

    @cached_property
    def _numbers(self) -> list[Floats]:
        scores = self.scores[:MOST_WEIGHED]
        pairs = (s.vectors for s in scores if s.vectors is not None and s.vectors.shape[1] == 2)
        plain = [each.numbers for each in scores if each.numbers is not None]
        with np.errstate(invalid="ignore", over="ignore"):
            return plain + [each[:, 1] - each[:, 0] for each in pairs]

    def link(self, column: Profile) -> Link:
        """How well the best of the outputs predicts a column."""
        if column not in self._links:
            links = [agreement(column.codes, p.codes_in(column)) for p in self.alike(column)]
            if len(column.values) == 2:
                links += [separation(column, each) for each in self._numbers]
            elif (matrix := self._matrix_for(column)) is not None:
                links.append(agreement(column.codes, highest(matrix)))
            self._links[column] = max(links, key=lambda e: (e.is_clear, e.size), default=Link())
        return self._links[column]

    def alike(self, column: Profile) -> list[Profile]:
        """The predicted labels that have a column's classes."""
        others = (each for each in self.predicted[:MOST_WEIGHED] if each is not column)
        return [each for each in others if each.sides == column.sides]

    def class_columns(self, column: Profile) -> list[Profile]:
        """A score named after each of a column's classes, as `p_low` and `p_high`. Or none."""
        found = []
        for key in column.values:
            said = () if key.isdigit() else words_of(key)
            named = (c for c in self._by_word.get(said[0], ()) if c is not column) if said else ()
            scores = (c for c in named if set(said) <= set(c.words) and not c.is_whole)
            if (score := min(scores, key=lambda c: len(c.words), default=None)) is None:
                return []
            found.append(score)
        return found if len(found) > 1 else []

    @cached_property
    def _by_word(self) -> dict[str, list[Profile]]:
        found: dict[str, list[Profile]] = {}
        for column in self.columns:
            for word in column.words:
                found.setdefault(word, []).append(column)
        return found

    def numbered_columns(self, column: Profile) -> list[Profile]:
        """A probability for each of many classes that ends in its number, as `prob_3`. Or none."""
        ends = {each.words[-1]: each for each in self.scores if each.words and each.is_share}
        fits = len(column.values) > 2 and column.values.keys() <= ends.keys()
        return [ends[key] for key in column.values] if fits else []

    def speaks_of(self, column: Profile) -> bool:
        """Whether the outputs have the same classes as a column."""
        return bool(self.alike(column) or self._matrix_for(column) is not None)

    def _matrix_for(self, column: Profile) -> Floats | None:
        own = self.class_columns(column) or self.numbered_columns(column)
        return matrix_of(own) if own and all(c.numbers is not None for c in own) else None

    def are_about(self, column: Profile) -> bool:
        """As `dropout_proba` is about `target_dropout`."""
        own = (c for c in (*self.scores, *self.predicted) if c.subject == column.subject)
        return bool(column.subject) and not all(looks_like_confidence(c.finite) for c in own)

    def are_submitted_for(self, column: Profile) -> bool:
        """Whether they have the name of this column of the other file."""
        twins = (c for c in (*self.scores, *self.predicted) if c.is_named_like(column))
        return column.title != column.name and any(c is not column for c in twins)

    def are_confidences_in(self, column: Profile) -> bool:
        """Whether the score is a confidence that no column of predicted labels explains."""
        if len(shares := self.lone_share) != 1:
            return False
        others = (each for each in self.predicted if not same_split(each, column))
        is_explained = any(each.sides <= column.sides or each.are_codes for each in others)
        return not is_explained and looks_like_confidence(shares[0][np.isfinite(shares[0])])

    def cut_at_a_half(self, column: Profile) -> bool:
        for score in self.lone_share[-1:]:
            known = (column.codes >= 0) & np.isfinite(score)
            sides = (column.codes[known & side] for side in (score >= 0.5, score < 0.5))
            return all(len(np.unique(each)) == 1 for each in sides)
        return False

    def cut_giving(self, column: Profile) -> str:
        """The evidence that a column is a decision, in words. It quotes no row's score."""
        if self.cut_at_a_half(column):
            return "it matches the score cut at 0.5 exactly"
        cut = (
            s
            for s in self.scores[:MOST_WEIGHED]
            if s.numbers is not None and are_bands(column.codes, s.numbers)
        )
        return next((f"it is exactly a cut of {quoted(each.name)}" for each in cut), "")

    def are_cut_into(self, column: Profile) -> bool:
        """Whether cuts of one score reproduce a column."""
        return any(are_bands(column.codes, each) for each in self._numbers)

    def are_banded(self, column: Profile) -> bool:
        """Whether the cuts make three bands or more. One may be read as gaps, as "unsure" is."""
        return any(
            len(np.unique(codes[codes >= 0])) > 2 and are_bands(codes, score)
            for codes in (column.codes, column.codes + 1)
            for score in self._numbers
        )

    def reproduce(self, column: Profile) -> bool:
        """Whether cuts of a score give a column, or each row's highest score does."""
        if not column.is_categorical or self.are_cut_into(column):
            return column.is_categorical
        matrix, known = self._matrix_for(column), column.codes >= 0
        if len(column.values) < 3 or column.rows < ENOUGH_ROWS or matrix is None:
            return False
        given = matrix[np.arange(len(matrix)), column.codes]
        return not (given < matrix.max(axis=1))[known].any()


def separation(column: Profile, score: Floats) -> Link:
    """How well a score tells a column's two classes apart, in either direction."""
    sides = (score[(column.codes == code) & np.isfinite(score)] for code in (0, 1))
    size, chance = lean(*sides)
    return Link(abs(size), chance)
