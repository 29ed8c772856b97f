"""What a row stands for: several cases, a weighted case, or one of a cluster of cases."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from cutline.data.notes import Note
from cutline.data.phrases import quoted
from cutline.data.roles import ROLES
from cutline.reading import vocabulary as words
from cutline.reading.detect.profile import Profile
from cutline.reading.detect.whole_columns import WholeColumns
from cutline.reading.table import Table

FEWEST_CLUSTERS = 20
_IDS_FOLLOWED = 500
_MOST_COLUMNS_OF_COUNTS = 12
_SHARES = words.PERCENT | {"share", "prop", "proportion", "total", "unnamed", "index"}
_COUNTING = frozenset({"num", "number", "row", "rows", "case", "sample", "samples", "record"})
_LOOSE_IDS = frozenset({"index", "idx", "key", "row"})
"""A body mass index repeats, and identifies nobody."""


def note_on(role: str, column: str) -> Note:
    name = quoted(column)
    done = {
        "weight": Note("The rows are weighted by {name}.", name=name),
        "count": Note(
            "This is a table of counts, so each row stands for as many cases as {name} says.",
            name=name,
        ),
        "cluster": Note(
            "Ids in {name} repeat, so the intervals treat the rows of one id as a cluster. "
            "Every row still counts as a case.",
            name=name,
        ),
    }
    return Note("{done} {undo}", done=done[role], undo=f"To undo that, use --{role} none.")


def weight_column(columns: Sequence[Profile]) -> Profile | None:
    named = (c for c in columns if "".join(c.words) in ("sampleweight", "sampleweights"))
    return next((each for each in named if len(each.finite)), None)


def count_column(columns: Sequence[Profile], label: Profile) -> Profile | None:
    """The count of a GROUP BY: no two rows are alike, yet many differ only in the truth.

    Where each row is one case, rows that agree in all else mostly agree in the truth too.
    """
    names = ROLES["count"].words
    named = [c for c in columns if c.says(names) and c.says_only(names | _COUNTING)]
    if len(named) != 1 or len(columns) > _MOST_COLUMNS_OF_COUNTS:
        return None
    [count] = named
    if not count.is_whole or count.finite.min(initial=0) < 0 or count.finite.max(initial=0) < 2:
        return None
    rest = [c for c in columns if c is not count and not c.says(_SHARES)]
    rest = [c for c in rest if c.words or not _numbers_the_rows(c)]
    if not rest or _distinct_rows([label, *rest], label) < (rows := (label.places >= 0).sum()):
        return None
    return count if _distinct_rows(rest, label) <= 0.8 * rows else None


def _numbers_the_rows(column: Profile) -> bool:
    return column.is_whole and column.distinct == column.rows


def _distinct_rows(columns: Sequence[Profile], filled: Profile) -> int:
    places = np.column_stack([each.places for each in columns])[filled.places >= 0]
    return len(np.unique(places, axis=0))


def cluster_column(
    table: Table, whole: WholeColumns, ids: Sequence[Profile], layers: Sequence[Profile]
) -> Profile | None:
    """The finest id, if every id repeats. `layers` name each row's model, or its label."""
    ids = [c for c in ids if c.is_whole and c.values]
    ids.sort(key=lambda each: -each.distinct)
    sure = [c for c in ids if c.says(words.ID - _LOOSE_IDS) or not c.says(_LOOSE_IDS)]
    if not sure or len(sure[0].values) < FEWEST_CLUSTERS:
        return None

    def repeats(column: Profile) -> bool:
        if _repeats(column, layers):
            return True
        if table.rows_roughly() <= column.rows and not whole.is_elsewhere:
            return False
        # Following some ids through the whole table finds their other rows, wherever they lie.
        some = pc.unique(table.sample[column.name].drop_null())
        some = some[:: -(len(some) // -_IDS_FOLLOWED)]
        rows = whole.rows_with(column.name, some, [each.name for each in layers])
        own, *beside = (Profile(c.name, rows[c.name], table.marks) for c in (column, *layers))
        return _repeats(own, beside)

    return sure[0] if all(map(repeats, ids)) else None


def _repeats(ids: Profile, layers: Sequence[Profile]) -> bool:
    is_known = ids.codes >= 0
    own = ids.places[is_known].astype(np.int64)
    keys = [own, *(own * (each.rows + 2) + each.places[is_known] + 1 for each in layers)]
    return all(len(np.unique(each)) < len(each) for each in keys)
