"""Leaving out the rows that a model was trained on, which would flatter it."""

from dataclasses import replace

import pyarrow.compute as pc

from cutline.data.ledger import RowCounts
from cutline.data.notes import Note
from cutline.data.phrases import counted, listed, quoted
from cutline.data.predictions import DatasetInfo
from cutline.reading import arrays, vocabulary
from cutline.reading.detect.class_names import key_of
from cutline.reading.detect.profile import Profile
from cutline.reading.filtering import Filter
from cutline.reading.table import Table
from cutline.settings import ReadingSettings
from cutline.settings.conditions import Condition

TRAINING = frozenset({"train", "training", "trn", "trainset", "treino"})
_OTHER_PARTS = frozenset(
    vocabulary.words_of(
        "test testing testset tst validation validate valid val vld dev devel development holdout "
        "held heldout eval evaluation calibration calib cal oot oos oob out external internal"
    )
) | {"tune", "tuning", "unseen", "prod", "production", "live", "inference", "teste"}
_NAMES_A_SPLIT = frozenset({"split", "partition", "subset", "dataset", "set", "fold", "phase"})
_ABOUT_TRAINING = frozenset({"is", "in", "for", "used", "was", "flag", "row"}) | _NAMES_A_SPLIT
_NAMES_A_CLASS = vocabulary.SURELY_TRUTH | vocabulary.TRUTH | vocabulary.PREDICTED
_MOST_PARTS = 12


class TrainingFilter(Filter):
    """Finds its own conditions. One of the user's on the same column decides instead."""

    def __init__(self, settings: ReadingSettings, users: Filter) -> None:
        super().__init__(replace(settings, where=()))
        self._settings, self._users = settings, users

    def take_conditions(self, table: Table, *, only_its_own: bool = False) -> list[Condition]:
        how = self._settings
        decided = {each.column for each in (*self._users.applied, *self.applied)}
        if len(table.names) < 3:
            # There is no room for a split beside a truth and a score, or an id and one of them.
            return []
        found = [
            Condition(column.name, "!=", value)
            for column in _mentioning_training(table)
            if column.name not in decided
            and not any(_is_named(column, each) for each in (how.label, how.predicted, *how.score))
            for value in _training_values(column)
            if not (_is_named(column, how.split) and key_of(how.tune_on or value) == key_of(value))
        ]
        self.applied += found
        return found

    def observe(self, *_: object) -> None:
        """Its conditions come from the cells themselves, so they hold no surprise."""

    def recorded(self, about: DatasetInfo) -> DatasetInfo:
        if not self.applied:
            return about
        column = self.applied[0].column
        note = Note(
            "Left out {rows} that the model was trained on, where {name} is {values}. They would "
            "flatter it. {undo}",
            rows=counted(self.left_out),
            name=quoted(column),
            values=listed([c.value for c in self.applied if c.column == column], last="or"),
            undo=f'To use every row, filter with --where "{column}!=".',
        )
        counts = about.row_counts + RowCounts(training=self.left_out)
        return replace(about, row_counts=counts, notes=(note, *about.notes))


def _mentioning_training(table: Table) -> list[Profile]:
    """A quick look at names and cells, which spares profiling every column."""
    word = f"(?i)^.{{0,20}}({'|'.join(TRAINING)})"
    return [
        Profile(name, cells, table.marks)
        for name, cells in zip(table.names, table.sample.columns, strict=True)
        if not TRAINING.isdisjoint(vocabulary.words_of(name))
        or (arrays.is_text(cells) and pc.any(pc.match_substring_regex(cells, word)).as_py())
    ]


def _is_named(column: Profile, name: str | None) -> bool:
    return name is not None and name.strip().casefold() == column.name.casefold()


def _training_values(column: Profile) -> list[str]:
    """The values that mark training rows, if the column also marks rows that are not."""
    if column.says(_NAMES_A_CLASS) or column.distinct > _MOST_PARTS:
        return []
    values = list(column.values)
    if column.says(TRAINING) and (TRAINING | _ABOUT_TRAINING).issuperset(column.words):
        sides = {vocabulary.polarity(each): each for each in values}
        if sides.keys() == {True, False}:
            return [sides[True]]
    words = {each: set(vocabulary.words_of(each)) for each in values}
    training = [each for each in values if words[each] & TRAINING]
    others = [not words[each].isdisjoint(_OTHER_PARTS) for each in values if each not in training]
    # A mode of travel or a kind of ticket may be "train" too, so its neighbours must be splits.
    is_split = any(others) and (all(others) or column.says(_NAMES_A_SPLIT))
    return training if is_split else []
