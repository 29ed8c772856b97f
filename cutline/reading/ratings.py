"""Words on a scale: as a score they become ranks, and as classes they keep their order."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.data.notes import Note, Private
from cutline.data.phrases import listed, quoted
from cutline.data.predictions import Predictions
from cutline.data.refusal import Refusal
from cutline.data.roles import ROLES
from cutline.data.scales import rank_in, usual_order
from cutline.reading import arrays, vocabulary
from cutline.reading.arrays import Cells
from cutline.reading.detect.profile import Profile, profiles_of
from cutline.reading.detect.roles import Detector
from cutline.reading.rewritten import Rewrite, RewrittenTable
from cutline.reading.selected import unselected
from cutline.reading.table import Table
from cutline.settings import ReadingSettings

_MOST_WORDS = 100
_MOST_STRAYS = 2
_SCORES = vocabulary.SCORE | vocabulary.PROBABILITY | vocabulary.LOGIT | vocabulary.MODEL
_OUTPUTS = _SCORES | vocabulary.PREDICTED


@dataclass(frozen=True)
class Ratings:
    """The score columns that hold words, if any, and those words from lowest to highest."""

    settings: ReadingSettings
    """With those columns named as the scores."""
    columns: tuple[str, ...] = ()
    order: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    spellings: tuple[str, ...] = ()

    def ranks(self, cells: Mapping[str, Cells]) -> dict[str, Cells]:
        return {n: self._ranks(each) if n in self.columns else each for n, each in cells.items()}

    def _ranks(self, cells: Cells) -> pa.Array:
        codes, texts = arrays.encode(cells)
        return arrays.from_numpy(np.array([rank_in(self.order, t) for t in texts], float)[codes])

    def ranked(self, table: Table) -> Table:
        ranks = {n: Rewrite((n,), lambda cells: self._ranks(cells[0])) for n in self.columns}
        return RewrittenTable(table, ranks) if ranks else table

    def recorded(self, found: Predictions) -> Predictions:
        if not self.columns:
            return _with_classes_in_order(found, self.settings.score_order)
        notes = (*self.notes, *found.about.notes)
        about = replace(found.about, score_order=self.order, has_ranks=True, notes=notes)
        scale = {"ratings": self.order, "spellings": self.spellings}
        about = replace(about, recipes={n: replace(r, **scale) for n, r in about.recipes.items()})
        words = found.columns.base if isinstance(found.columns, RewrittenTable) else found.columns
        return replace(found, about=about, columns=words)


def find_ratings(
    table: Table, settings: ReadingSettings, distinct: Callable[[str], Cells] | None = None
) -> Ratings:
    """`distinct` gives a column's values, where `table` is only a sample."""
    given = settings.score_order
    if settings.score:
        named = [table.find(each, "score") for each in settings.score]
        columns = [each for each in named if _is_rated(table.sample[each], given)]
        if columns and len(columns) < len(named):
            message = f"{listed(columns)} holds ratings, which cannot be compared with numbers."
            raise Refusal(f"{message} Choose scores of one kind.", "score", named)
    else:
        columns = [] if settings.predicted else _detected(table, settings)
    if not columns:
        return Ratings(settings)
    if settings.score_means not in (None, "positive"):
        message = f"{listed(columns)} holds ratings, which are ranks and no probabilities."
        raise Refusal(message, "score_means", ["positive"])
    # Ranks come from the whole file, so that a filter cannot change what a threshold means.
    values = distinct or (lambda name: pc.unique(unselected(table).text(name)))
    words = [word for name in columns for word in _words(values(name)[: 10 * _MOST_WORDS])]
    seen = [word for name in columns for word in _words(table.sample[name])]
    order = given or usual_order(words, _MOST_STRAYS) or usual_order(seen, _MOST_STRAYS)
    if not order:
        message = f"The ratings in {listed(columns)} are not on one scale. Give their order."
        raise Refusal(message, "score_order")
    ranks = ", ".join(f"{word} = {rank}" for rank, word in enumerate(order, 1))
    notes = [Note("The ratings in {names} rank as {ranks}.", names=listed(columns), ranks=ranks)]
    if strays := [each for each in words if rank_in(order, each) is None]:
        text = "{words} is not on the scale, so it counts as no score. Place it with --score-order."
        notes.append(Note(text, "warning", words=Private(*strays, most=4)))
    settings = replace(settings, score=tuple(columns), score_means="positive")
    return Ratings(
        settings, tuple(columns), order, tuple(notes), tuple(w for w in words if w not in strays)
    )


def _words(cells: Cells) -> list[str]:
    texts = arrays.as_text(pc.unique(cells)).to_pylist()
    return [t for t in texts if t and (t.casefold() == "none" or not vocabulary.may_be_gap(t))]


def _is_rated(cells: Cells, given: tuple[str, ...]) -> bool:
    if not (given or arrays.is_text(cells)) or pa.types.is_nested(cells.type):
        return False
    if len(pc.unique(cells)) > _MOST_WORDS or not (words := _words(cells)):
        return False
    if given:
        return 2 * sum(rank_in(given, each) is not None for each in words) >= len(words)
    are_answers = all(vocabulary.polarity(each.strip()) is not None for each in words)
    return not are_answers and words != ["none"] and bool(usual_order(words, _MOST_STRAYS))


def _detected(table: Table, settings: ReadingSettings) -> list[str]:
    """The column of ratings that is the file's score, if it has no better one."""
    given, sample = settings.score_order, table.sample
    taken = [getattr(settings, each) for each in ("id", "model_column", *ROLES)]
    free = [c for c in profiles_of(table).values() if c.name not in taken]
    rated = [c for c in free if _is_rated(sample[c.name], given)]
    rated = [c for c in rated if given or (len(c.values) > 1 and not c.says(vocabulary.CONFIDENCE))]
    if not rated:
        return []
    label = None
    with suppress(Refusal):
        label = Detector(table, settings).label
    # Beside a truth on the scale, another such column holds predicted classes.
    truths = [
        c for c in rated if c.name == label or (not label and c.says(vocabulary.SURELY_TRUTH))
    ]
    if truths:
        return []
    named = [c for c in rated if c.says(_OUTPUTS)]
    others = (c for c in free if c not in rated and c.name != label)
    if not given and any(_is_a_rival(each, bool(named)) for each in others):
        return []
    if len(names := [each.name for each in named or rated]) > 1:
        message = f"The score could be the ratings in {listed(names, last='or')}. Choose."
        raise Refusal(message, "score", names)
    return names


def _is_a_rival(column: Profile, rating_is_named: bool) -> bool:
    if column.says(vocabulary.PREDICTED):
        return True
    if not len(column.finite) or column.is_id:
        return False
    return column.is_share or column.says(_SCORES) or not (rating_is_named or column.is_whole)


def _with_classes_in_order(found: Predictions, given: tuple[str, ...]) -> Predictions:
    about = found.about
    if len(about.classes) < 3 and not given:
        return found
    order = given or (usual_order(about.classes) if len(about.classes) < _MOST_WORDS else ())
    if not order:
        return found
    ranks = [rank_in(order, each) or 0 for each in about.classes]
    if absent := [name for name, rank in zip(about.classes, ranks, strict=True) if not rank]:
        raise Refusal(
            f"The order {listed(order)} fits neither the scores nor the classes in "
            f"{quoted(about.label)}: it lacks {listed(absent)}. List every word, lowest first.",
            "score_order",
        )
    old = np.argsort(ranks, kind="stable")
    new = np.argsort(old).astype(np.int16)
    return replace(
        found,
        about=replace(about, classes=tuple(about.classes[at] for at in old), score_order=order),
        truth=new[found.truth],
        predicted=None if found.predicted is None else new[found.predicted],
        class_scores=None if found.class_scores is None else found.class_scores[:, old],
    )
