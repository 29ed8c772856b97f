"""A file with a row for each model and case, read as several models of the same cases.

All the rows are first read as one model's would be, and are then dealt out to their models.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cutline.data.cases import Cases
from cutline.data.ledger import RowCounts
from cutline.data.notes import Note
from cutline.data.phrases import counted, listed, quoted
from cutline.data.predictions import Predictions
from cutline.data.refusal import Refusal
from cutline.data.roles import ROLES
from cutline.reading import arrays, vocabulary
from cutline.reading.arrays import Floats, Rows
from cutline.reading.detect.profile import Profile, profiles_of
from cutline.reading.joined import Unmatched, unmatched_in
from cutline.reading.joining import id_keys
from cutline.reading.selected import SelectedTable
from cutline.reading.table import Table
from cutline.settings import ReadingSettings
from cutline.settings.conditions import Condition
from cutline.settings.reading import NO_COLUMN, may_name_models

MOST_MODELS = 100
FEWEST_CASES = 8
"""With fewer for each model, equal truths may well be chance."""
_MOST_IDS_TRIED = 6
_FEWEST_CHANGES = 4


def model_columns(table: Table, settings: ReadingSettings) -> list[str]:
    """The one that was chosen, or those whose names and values may stand for models."""
    if (chosen := settings.model_column) is not None:
        is_off = chosen.casefold() == NO_COLUMN and chosen not in table.names
        return [] if is_off else [table.find(chosen, "model_column")]
    named = [each for each in table.names if may_name_models(each)]
    taken = {*settings.score, *(getattr(settings, n) for n in ("label", "predicted", "id", *ROLES))}
    columns = (Profile(n, table.sample[n], table.marks) for n in named if n not in taken)
    return [
        each.name
        for each in columns
        if not each.says(vocabulary.ROLES - vocabulary.ID)
        and 1 < len(each.values) <= MOST_MODELS
        and not each.is_share
        # A column such as model_2 that says yes or no holds a model's predictions.
        and not (
            all(vocabulary.polarity(key) is not None for key in each.values)
            and any(len(word) == 1 or word.isdigit() for word in each.words)
        )
    ]


@dataclass(frozen=True, eq=False)
class Pairing:
    id: str | None
    rows: Rows
    """A line for each model and a place for each case that all of them have."""
    partial: Rows
    """The same for the cases that only some have, with −1 for the others."""
    cases: int
    """With those that only some of the models have."""
    has_repeats: bool


class Stack:
    def __init__(self, table: Table, column: str, settings: ReadingSettings) -> None:
        self.table, self.column, self._settings = table, column, settings
        self.is_chosen = settings.model_column is not None
        codes, texts = arrays.encode(table.text(column))
        names = [" ".join(each.split()) for each in texts]
        self.names = [each for each in dict.fromkeys(names) if not vocabulary.is_gap(each)]
        if self.is_chosen and not 0 < len(self.names) <= MOST_MODELS:
            raise Refusal(
                f"{quoted(column)} has {len(self.names):,} different values, and from 1 to "
                f"{MOST_MODELS} models can be compared. Choose the column of the models' names.",
                "model_column",
            )
        # A model is chosen as a score is, which also brings it to the front.
        self.wanted = [each for each in settings.score if each in self.names] or self.names
        places = {name: at for at, name in enumerate(self.wanted)}
        self._models = np.array([places.get(each, -1) for each in names])[codes]
        self._is_unnamed = np.array([vocabulary.is_gap(n) for n in names])[codes]

    @cached_property
    def by_id(self) -> list[Pairing]:
        found = (self._paired(name) for name in self._ids())
        share = 0 if self._settings.id else 0.05 if self.is_chosen else 0.5
        return [each for each in found if each.rows.shape[1] > share * each.cases]

    def _ids(self) -> list[str]:
        if self._settings.id is not None:
            return [self.table.find(self._settings.id, "id")]

        def is_varied(column: Profile) -> bool:
            return column.is_whole and 2 * len(self.names) * len(column.values) > len(column.keys)

        others = vocabulary.ROLES - vocabulary.ID
        free = [c for c in profiles_of(self.table).values() if c.name != self.column][:200]
        named = [c for c in free if c.is_id and not may_name_models(c.name)]
        named.sort(key=lambda each: (not each.words, -len(each.values)))
        rest = [c for c in free if c not in named and not c.says(others) and is_varied(c)]
        return [each.name for each in (*named, *rest)][:_MOST_IDS_TRIED]

    def _paired(self, id: str | None) -> Pairing:
        """A model's second row with an id goes with each other model's second."""
        ids = np.zeros(len(self._models), np.int64)
        if id is not None:
            codes, texts = arrays.encode(id_keys(self.table, id))
            ids = np.where(codes == len(texts) - 1, -1, codes).astype(np.int64)
        rows = np.flatnonzero((self._models >= 0) & (ids >= 0))
        models, ids = self._models[rows], ids[rows]
        own = ids * len(self.wanted) + models
        order = np.argsort(own, kind="stable")
        turn = np.empty_like(order)
        turn[order] = np.arange(len(order)) - np.searchsorted(own[order], own[order])
        _, case, sizes = np.unique(ids * len(rows) + turn, return_inverse=True, return_counts=True)
        is_whole = sizes == len(self.wanted)
        every = np.full((len(self.wanted), len(sizes)), -1)
        every[models, case] = rows
        paired = every[:, is_whole]
        without_id = np.count_nonzero(self._models == 0) - np.count_nonzero(models == 0)
        has_repeats = id is not None and bool(turn.any())
        paired, cases = paired[:, np.argsort(paired[0])], len(sizes) + int(without_id)
        return Pairing(id, paired, every[:, ~is_whole], cases, has_repeats)

    def _pairings(self) -> Iterator[Pairing]:
        yield from self.by_id
        if self._settings.id is None and (each := self._paired(None)).cases == each.rows.shape[1]:
            yield each

    def compared(self, pooled: Predictions, table: Table) -> Predictions | None:
        """None when the column turns out not to name models. `table` has any joined columns."""
        about = pooled.about
        if self.column in (about.label, about.predicted, *about.scores, *about.roles.values()):
            if not self.is_chosen:
                return None
            message = f"{quoted(self.column)} has another role, so it cannot also name the models."
            raise Refusal(message, "model_column")
        places = np.full(len(self._models), -1)
        places[pooled.places] = np.arange(len(pooled.truth))
        for pairing in self._pairings():
            usable = places[pairing.rows]
            usable = usable[:, is_usable := (usable >= 0).all(axis=0)]
            truths = pooled.truth[usable]
            if usable.size and (truths == truths[0]).all():
                if not self.is_chosen and not self._is_evident(pairing, truths[0]):
                    return None
                lost = np.hstack([pairing.partial, pairing.rows[:, ~is_usable]])
                return self._dealt(pooled, table, pairing, usable, lost)
        if self.is_chosen:
            raise Refusal(
                f"The models in {quoted(self.column)} cannot be paired case by case: their true "
                "labels agree neither by an id nor row for row. Choose the id column, or group by "
                f"{quoted(self.column)} to see each model on its own rows.",
                "id",
                [each for each in self.table.names if each != self.column],
            )
        return None

    def _is_evident(self, pairing: Pairing, truth: NDArray[np.integer]) -> bool:
        changes = np.count_nonzero(np.diff(truth))
        column = profiles_of(self.table)[pairing.id] if pairing.id else None
        if changes >= _FEWEST_CHANGES or (column and column.says(vocabulary.ID)):
            return True
        if not changes or len(truth) < FEWEST_CASES // 2:
            return False
        raise Refusal(
            f"Each value of {quoted(self.column)} has the same true labels in the same order, so "
            f"{listed(self.names, 4)} may be models that scored the same cases. Choose that column "
            f"to compare them, or “{NO_COLUMN}” if every row is a case of its own.",
            "model_column",
            [self.column, NO_COLUMN],
        )

    def _dealt(
        self, pooled: Predictions, table: Table, pairing: Pairing, usable: Rows, lost: Rows
    ) -> Predictions:
        about, first, column = pooled.about, usable[0], quoted(self.column)
        if about.positive is None and len(self.wanted) > 1:
            raise Refusal(
                f"{column} names {len(self.wanted)} models, and with many classes they are judged "
                "one at a time. Choose a model, or a positive class to compare them on.",
                "where",
                [str(Condition(self.column, "=", each)) for each in self.wanted],
            )
        if len(about.scores) > 1:
            message = f"{column} names the models, so there must be one score column. Choose it."
            raise Refusal(message, "score", about.scores)
        if any((each[usable] != each[first]).any() for each in pooled.sums.values()):
            raise Refusal(
                f"The models in {column} have different weights, counts or amounts for one case. "
                "Make them agree, or keep one model's rows.",
                "where",
            )
        how = Note("by {id}", id=quoted(pairing.id)) if pairing.id else "in the order of their rows"
        text = "{column} names the models, so they are compared. Their cases were paired {how}."
        notes = [Note(text, column=column, how=how)] if len(self.wanted) > 1 else []
        if left := pairing.cases - len(first):
            text = "Left out {cases} that not every model in {column} has a usable row for."
            notes.append(Note(text, "warning", cases=counted(left, "case"), column=column))
        if unnamed := int(self._is_unnamed[pooled.places].sum()):
            text = "Skipped {rows} with nothing in {column}."
            notes.append(Note(text, "warning", rows=counted(unnamed), column=column))
        unwanted = int((self._models[pooled.places] < 0).sum()) - unnamed
        unpaired = len(pooled.truth) - usable.size - unwanted - unnamed
        cases, incomplete = pooled.some(first), None
        if about.positive is not None:
            every = pooled.with_incomplete
            score = _as_scores(every, about.classes.index(about.positive))
            scores = dict(zip(self.wanted, score[usable], strict=True))
            cases = replace(cases, scores=scores, predicted=None)
            incomplete = self._incomplete(every, score, lost, unmatched_in(table))
        scores = dict(cases.scores)
        about = replace(
            about,
            rows=len(first),
            row_counts=replace(about.row_counts, used=usable.size)
            + RowCounts(filtered=unwanted, unmatched=unpaired, damaged=unnamed),
            scores=tuple(scores),
            predicted=None if scores else about.predicted,
            model_column=self.column,
            stacked_models=tuple(self.names),
            # Ids that repeat only from model to model need no warning.
            notes=(
                *notes,
                *(n for n in about.notes if pairing.has_repeats or n.offer != "cluster"),
            ),
            own_cut=None,
        )
        own = np.union1d(np.flatnonzero(self._models == 0), incomplete.places if incomplete else [])
        own = own.astype(np.intp)

        def among_own(some: Cases) -> Cases:
            kept = np.searchsorted(own, some.places) if len(some.truth) < len(own) else None
            return replace(some, kept=kept)

        return Predictions(
            **among_own(cases).arrays(),
            about=about,
            class_scores=None if pooled.class_scores is None else pooled.class_scores[first],
            columns=SelectedTable(table, own),
            incomplete=incomplete and among_own(incomplete),
        )

    def _incomplete(
        self, every: Cases, score: Floats, lost: Rows, unmatched: Unmatched | None
    ) -> Cases | None:
        """`lost` has each model's row in the table for the cases that are not usable, or −1."""
        length = len(self._models)
        strays = np.arange(length - (unmatched.strays if unmatched else 0), length)
        places = np.full(length + 1, -1)
        places[every.places] = np.arange(len(every.truth))
        own = places[np.hstack([lost, np.tile(strays, (len(self.wanted), 1))])]
        if not (own := own[:, (own >= 0).any(axis=0)]).size:
            return None
        return replace(
            every.some(own[(own >= 0).argmax(axis=0), np.arange(own.shape[1])]),
            truth=np.append(every.truth, -1)[own].max(axis=0),
            scores=dict(zip(self.wanted, np.append(score, np.nan)[own], strict=True)),
            predicted=None,
        )

    def ask_if_models(self, pooled: Predictions) -> None:
        """For models whose cases cannot be paired, but are as many, and as many of each class."""
        models = self._models[pooled.places]
        truths = [np.sort(pooled.truth[models == at]) for at in range(len(self.wanted))]
        if (
            len(truths) < 2
            or len(truths[0]) < FEWEST_CASES
            or self.column == pooled.about.predicted
        ):
            return
        if not all(np.array_equal(each, truths[0]) for each in truths):
            return
        raise Refusal(
            f"Each value of {quoted(self.column)} has as many cases of each class. If they are "
            "models, add an id for each case to compare them, or group by that column. If every "
            f"row is a case of its own, choose “{NO_COLUMN}” as the model column.",
            "model_column",
            [NO_COLUMN],
        )


def _as_scores(cases: Cases, positive: int) -> Floats:
    """The one column of scores, or else 1 where the positive class is predicted."""
    if cases.scores:
        return next(iter(cases.scores.values()))
    return np.where(cases.has_output(None), cases.predicted == positive, np.nan)


class Stacks:
    """The ways in which one table may be stacked."""

    def __init__(self, table: Table, settings: ReadingSettings) -> None:
        self._settings = settings
        found = (Stack(table, name, settings) for name in model_columns(table, settings))
        self._stacks: Sequence[Stack] = [s for s in found if 0 < len(s.names) <= MOST_MODELS]

    def on(self, table: Table) -> "Stacks":
        return Stacks(table, self._settings)

    @property
    def ids_repeat(self) -> bool:
        return any(each.by_id for each in self._stacks)

    def without_models(self, settings: ReadingSettings) -> ReadingSettings:
        """The settings for reading all the rows as one model's."""
        models = {name for each in self._stacks for name in each.names}
        return replace(settings, score=tuple(n for n in settings.score if n not in models))

    def compared(self, pooled: Predictions) -> Predictions:
        table = pooled.columns
        assert isinstance(table, Table)
        for stack in self._stacks:
            if found := stack.compared(pooled, table):
                return found
        for stack in self._stacks[:1]:
            stack.ask_if_models(pooled)
        return pooled
