"""What reading a file yields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cutline.data.cases import Cases
from cutline.data.ledger import RowCounts
from cutline.data.notes import Note
from cutline.data.roles import ROLES


@dataclass(frozen=True)
class SkippedRow:
    line: int
    reason: str


@dataclass(frozen=True)
class OwnCut:
    """A file's predicted labels in `column` are its `model`'s score, cut at `threshold`."""

    column: str
    model: str
    threshold: float
    lower_is_positive: bool


@dataclass(frozen=True, kw_only=True)
class DatasetInfo:
    """What was understood about some data. It holds no row, so a database can supply it too."""

    name: str
    sha256: str | None = None
    rows: int
    """How many cases are judged."""
    row_counts: RowCounts = field(default_factory=RowCounts)
    skipped: tuple[SkippedRow, ...] = ()
    """The first of the skipped rows."""
    where: str = ""
    """The filter in words: region is “north”, and age is at least “35”."""
    unscored_doubt: str = ""
    """Why the labelled cases that have no score may never have been meant to get one."""
    is_flagged_only: bool = False
    """Whether these are only the flagged rows of a list, so that the others are not here at all."""
    sampled: tuple[int, int] | None = None
    """For a sample drawn by strata of score: its labelled cases, and all that they stand for."""
    corrected: int = 0
    """How many labels the user has changed since the file was read."""
    corrections: Any = field(default=None, compare=False, repr=False)
    """The reader's `Corrections` that changed them."""
    label: str
    scores: tuple[str, ...] = ()
    """One name for each model. Empty with predicted labels only, and with many classes."""
    recipes: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """For each score, the reader's `Recipe` for making it from another file's columns."""
    class_scores: tuple[str, ...] = ()
    """With many classes, the columns that give each class a score of its own."""
    predicted: str | None = None
    classes: tuple[str, ...]
    positive: str | None
    """None only when there are many classes and none was chosen."""
    labels: tuple[str, ...] = ()
    """Every label, where a case can have several. Then `positive` is one of them, or None."""
    own_cut: OwnCut | None = None
    is_recoded: bool = False
    """Whether some predicted labels spell the classes another way."""
    score_order: tuple[str, ...] = ()
    """The words of a scale, lowest first: the scores' with `has_ranks`, or else the classes'."""
    has_ranks: bool = False
    """Whether the scores are ratings, each held as its rank from 1."""
    model_column: str | None = None
    stacked_models: tuple[str, ...] = ()
    """Every model that `model_column` names, whether or not it is being compared."""
    is_joined: bool = False
    has_sheets: bool = False
    has_separator: bool = False
    logit_scores: tuple[str, ...] = ()
    """Those that lie between 0 and 1 and are still no probabilities."""
    has_dates: bool = False
    """Whether any column was read as dates."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """The column of each role in use, such as "weight"."""
    currency: str = ""
    """The sign that the amounts were written with."""
    notes: tuple[Note, ...] = ()

    @property
    def rows_skipped(self) -> int:
        return self.row_counts.skipped

    @property
    def rows_filtered(self) -> int:
        return self.row_counts.filtered

    @property
    def measured_columns(self) -> set[str | None]:
        """Those of the truth, the model's output, and numbers such as weights."""
        numbers = (name for role, name in self.roles.items() if ROLES[role].holds == "numbers")
        return {self.label, self.predicted, *self.scores, *self.class_scores, *numbers}

    @property
    def filter_sentence(self) -> str:
        """What every export says of the filter, or nothing."""
        return f"Only the rows where {self.where}." if self.where else ""

    @property
    def estimated(self) -> str:
        return "estimated from {:,} of {:,} cases".format(*self.sampled) if self.sampled else ""

    @property
    def labels_sentence(self) -> str:
        """What every result says of labels that are a sample's, or were corrected."""
        said = f"Results are {self.estimated}. " * bool(self.sampled)
        labels = "1 label was" if self.corrected == 1 else f"{self.corrected:,} labels were"
        return (said + f"{labels} corrected after a review." * bool(self.corrected)).strip()

    @property
    def caveat(self) -> str:
        """What must go with any figure that leaves the app."""
        return f"{self.filter_sentence} {self.labels_sentence}".strip()

    @property
    def ratings(self) -> tuple[str, ...]:
        """The word for each rank, where the scores are ratings."""
        return self.score_order if self.has_ranks else ()


class Columns(Protocol):
    """A file's columns, each parsed when asked for, with one value for each row of its table."""

    @property
    def names(self) -> tuple[str, ...]: ...

    def text(self, name: str) -> pa.Array:
        """The cells as written, as strings. An empty cell is null."""

    def numbers(self, name: str) -> NDArray[np.float64] | None:
        """The cells as numbers with NaN for gaps, or None when this is no column of numbers."""

    def lines(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        """Where the user finds these rows in the file, counting from 1."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Predictions(Cases):
    """The usable rows: each has a label, and a finite score from every model."""

    about: DatasetInfo
    class_scores: NDArray[np.float64] | None = None
    """With many classes, when the file has them: one column of probabilities for each class."""
    columns: Columns | None = None
    """The file's other columns. None when the predictions came as bare arrays."""
    incomplete: Cases | None = None
    """The cases that lack a label or a score. They are in no matrix, but limits count them."""
    each: Mapping[str, "Predictions"] = field(default_factory=dict)
    """With several labels and none chosen, each label's own rows."""

    @property
    def is_positive(self) -> NDArray[np.bool_]:
        matches: NDArray[np.bool_] = self.truth == self.about.classes.index(self.about.positive)
        return matches

    @property
    def with_incomplete(self) -> Cases:
        """The usable rows, and then the incomplete ones."""
        return self.plus(self.incomplete) if self.incomplete else self
