"""How a model's score was made from a file's columns, so that another file's is made alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from cutline.data.notes import Note
from cutline.data.predictions import DatasetInfo
from cutline.data.scales import rank_in
from cutline.reading import arrays
from cutline.reading.arrays import Floats
from cutline.reading.detect.class_names import Classes
from cutline.reading.detect.model import Model
from cutline.reading.special_scores import Codes
from cutline.reading.table import Table
from cutline.reading.values import Values, from_percent


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """With only a `model` of one column, the score is that column's number."""

    model: Model
    classes: Classes | None = None
    positive: str | None = None
    is_percent: bool = False
    is_large: bool = False
    """Whether logits were kept as log-odds, or a confidence ran to 100."""
    predicted: str | None = None
    """With a confidence, the column of the class that it is a confidence in."""
    codes: Mapping[str, str] = field(default_factory=dict)
    ratings: tuple[str, ...] = ()
    spellings: tuple[str, ...] = ()
    """How the file wrote its ratings, or the positive class among its predicted labels."""
    missing_codes: Codes = "likely"
    infinite_at: tuple[float, ...] = ()
    """The finite scores that stand in for the file's −inf and inf."""

    @staticmethod
    def of(column: str, *, is_percent: bool = False, ratings: tuple[str, ...] = ()) -> "Recipe":
        return Recipe(model=Model(columns=(column,)), is_percent=is_percent, ratings=ratings)

    @property
    def column(self) -> str:
        return self.model.name(self.positive)

    @property
    def is_worked_out(self) -> bool:
        model = self.model
        return bool(model.vector or model.logits or model.ranked or self.predicted)

    def on(self, table: Table) -> "Recipe":
        """With the names as this table spells them. A missing column is refused."""
        if not self.is_worked_out:
            own = replace(self.model, columns=(table.find(self.column),), classes=())
            return replace(self, model=own)
        columns, ranked = (
            tuple(map(table.find, each)) for each in (self.model.columns, self.model.ranked)
        )
        model = replace(self.model, columns=columns, ranked=ranked)
        return replace(self, model=model, predicted=self.predicted and table.find(self.predicted))

    def scores(self, table: Table) -> tuple[Floats, list[Note]]:
        """A score for each row, which is NaN where the row has none."""
        own = self.on(table)
        if self.ratings:
            codes, texts = arrays.encode(table.text(own.column))
            return np.array([rank_in(self.ratings, each) for each in texts], float)[codes], []
        values, model = Values(table, self.missing_codes), own.model
        values.load([*model.ranked, *filter(None, [own.predicted])], model.columns)
        if own.is_worked_out and self.classes and self.positive:
            said = None
            if own.predicted:
                said = values.places(own.predicted, self.classes, self.codes).astype(np.int16)
            score = values.score(
                model, self.classes, self.positive, said, "confidence", self.is_large
            )
            score = score if said is None else np.where(said < 0, np.nan, score)
        else:
            score = values.numbers(own.column, "score")
        score = from_percent(own.column, score) if self.is_percent else score
        return score, values.notes(model.columns)


def recipe_in(about: DatasetInfo, model: str | None) -> Recipe | None:
    """Stacked models share one column, and so one recipe."""
    name = next(iter(about.recipes), "") if about.model_column else model
    return about.recipes.get(name or "")


def shows_lower_is_positive(about: DatasetInfo, model: str | None) -> bool:
    return bool((recipe := recipe_in(about, model)) and recipe.model.lower_is_positive)
