"""The columns that hold one model's scores."""

from dataclasses import dataclass
from enum import IntEnum, auto

from cutline.data.notes import Note


class Rank(IntEnum):
    """How much a column looks like a score. A probability comes before a raw score."""

    NONE = 0
    NUMBER = auto()
    UNNAMED_SHARE = auto()
    NAMED_FEATURE = auto()
    """Such as credit_score, which may be what a model was given and not what it gave."""
    RAW = auto()
    SHARE = auto()
    PROBABILITY = auto()


@dataclass(frozen=True, kw_only=True)
class Model:
    """One score column, one column for each class or rank, or one column of vectors."""

    columns: tuple[str, ...]
    classes: tuple[str, ...] = ()
    """The class of each column, or of each place in the vector. Empty when none is named."""
    ranked: tuple[str, ...] = ()
    """When `columns` hold each row's scores from best to worst, the columns of their classes."""
    vector: bool = False
    logits: bool = False
    is_raw: bool = False
    """Whether the score is no probability, though it lies between 0 and 1."""
    confidence: bool = False
    """Whether the score is the confidence in the predicted class."""
    predicted: str | None = None
    """The column of that class."""
    lower_is_positive: bool = False
    """Whether the file shows that low scores mean positive."""
    rank: Rank = Rank.NONE
    notes: tuple[Note, ...] = ()

    def name(self, positive: str | None) -> str:
        if self.ranked:
            return self.columns[0]
        if self.vector or positive not in self.classes:
            return self.columns[-1]
        return self.columns[self.classes.index(positive)]
