"""Each row's classes from best to worst, beside their scores: `#1 Class`, `#1 Score` and so on."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cutline.data.notes import Note
from cutline.data.phrases import listed
from cutline.reading.detect.class_columns import are_logits, matrix_of
from cutline.reading.detect.class_names import Classes
from cutline.reading.detect.model import Model, Rank
from cutline.reading.detect.profile import Profile

_FEWEST_ROWS = 4


@dataclass(frozen=True)
class Ranking:
    classes: list[Profile]
    scores: list[Profile]

    @property
    def names(self) -> list[str]:
        return [each.name for each in (*self.classes, *self.scores)]

    def model(self, classes: Classes) -> Model | None:
        """None when only the best few classes are listed, so that the rest have no score."""
        for name in (name for column in self.classes for name in column.spellings):
            classes = classes if classes.meant_by(name) >= 0 else classes.adding(name)
        if len(classes.names) != len(self.scores):
            return None
        columns, ranked = (tuple(c.name for c in each) for each in (self.scores, self.classes))
        text = "The scores in {scores} were given to the classes in {ranked}, row by row."
        return Model(
            columns=columns,
            classes=classes.names,
            ranked=ranked,
            logits=are_logits(matrix_of(self.scores)),
            rank=Rank.PROBABILITY,
            notes=(Note(text, scores=listed(columns, 3), ranked=listed(ranked, 3)),),
        )


def find_ranking(columns: Iterable[Profile]) -> Ranking | None:
    series: dict[tuple[str, ...], dict[int, Profile]] = defaultdict(dict)
    for column in columns:
        if len(numbers := [word for word in column.words if word.isdecimal()]) == 1:
            series[tuple(w for w in column.words if w not in numbers)][int(numbers[0])] = column
    runs = [[each[k] for k in sorted(each)] for each in series.values() if len(each) > 1]
    for scores in (each for each in runs if len(runs) > 1 and _descend(each)):
        for classes in runs:
            if len(classes) == len(scores) and _differ(classes):
                return Ranking(classes, scores)
    return None


def _descend(columns: list[Profile]) -> bool:
    if columns[0].rows < _FEWEST_ROWS or columns[0].is_whole:
        return False
    pairs = ((a.numbers, b.numbers) for a, b in pairwise(columns))
    return all(a is not None and b is not None and not np.any(a < b) for a, b in pairs)


def _differ(columns: list[Profile]) -> bool:
    """Whether these hold the same kind of classes, and no row has one twice."""
    first, second = columns[:2]
    if not all(each.is_categorical for each in columns) or not first.sides & second.sides:
        return False
    return not ((first.codes == second.codes_in(first)) & (first.codes >= 0)).any()
