"""Columns from other files, lined up with the rows of the first."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.data.notes import Note, Private
from cutline.data.phrases import counted, listed, opening, quoted
from cutline.data.refusal import Refusal
from cutline.reading import arrays
from cutline.reading.arrays import Rows
from cutline.reading.detect.profile import Profile, profiles_of
from cutline.reading.filtering import Filter, has_column
from cutline.reading.selected import SelectedTable, unselected
from cutline.reading.table import Table, is_unnamed
from cutline.reading.vocabulary import ID, ROLES
from cutline.settings import ReadingSettings


@dataclass(frozen=True, eq=False)
class Link:
    """`rows` has the other table's row for each row of the first, or −1."""

    table: Table
    rows: Rows
    key: str | None
    notes: tuple[Note, ...]
    strays: Rows = field(default_factory=lambda: np.zeros(0, np.intp))
    """The other table's rows that the first does not have."""


def link(base: Table, other: Table, settings: ReadingSettings, is_stacked: bool = False) -> Link:
    """A filtered `base` is matched as its whole file would be. A stacked one may repeat its ids."""
    if settings.join and settings.id:
        message = "Files are joined by an id or by position. Give only one of the two."
        raise Refusal(message, "id")
    if settings.join:
        return replace(_by_position(base, other), notes=())
    if (wanted := settings.id) is not None:
        ours, theirs = base.find(wanted, "id"), other.find(wanted, "id")
        return _by_id(base, other, ours, theirs, settings, is_stacked)
    whole = unselected(base)
    for ours, theirs, sure in _likely_ids(whole, other):
        a, b = id_keys(whole, ours), id_keys(other, theirs)
        if a.equals(b) and _repeats(a, nulls=True):
            return replace(_by_position(base, other), key=theirs)
        same = all(pc.all(pc.is_in(x, value_set=y)).as_py() for x, y in ((a, b), (b, a)))
        if sure or same:
            try:
                return _by_id(base, other, ours, theirs, settings, is_stacked)
            except Refusal as refusal:
                if len(whole) != len(other):
                    raise
                hint = "If both list the same cases in the same order, pair them by position."
                asked = Refusal(f"{refusal.message} {hint}", "join", ["position"])
                raise asked.reworded(asked.message, guessed="id") from None
    return _by_position(base, other)


def _repeats(keys: pa.Array, *, nulls: bool = False) -> bool:
    return bool(pc.count_distinct(keys).as_py() < len(keys) - (0 if nulls else keys.null_count))


def _likely_ids(base: Table, other: Table) -> Iterator[tuple[str, str, bool]]:
    """Pairs of columns, and whether their names alone show them to be ids."""
    ours, theirs = profiles_of(base), profiles_of(other)

    def named(column: Profile) -> bool:
        return (
            column.is_id and column.words != () and not column.says(frozenset({"unnamed", "index"}))
        )

    def unique(column: Profile) -> bool:
        distinct = len(column.values) > 0.9 * len(column.keys) > 2
        return column.is_whole and distinct and not column.says(ROLES - ID)

    alike = {"".join(c.words) or c.name: c for c in theirs.values()}
    pairs = [(c, alike[key]) for c in ours.values() if (key := "".join(c.words) or c.name) in alike]
    pairs = [(a, b) for a, b in pairs if not a.says(ROLES - ID)]
    pairs.sort(key=lambda pair: (not named(pair[0]), not unique(pair[0])))
    for a, b in pairs:
        if named(a) or (unique(a) and unique(b)):
            textual = a.numbers is None and not is_unnamed(a.name)
            yield a.name, b.name, named(a) or textual
    lone = [[c for c in side.values() if named(c) or unique(c)] for side in (ours, theirs)]
    if len(lone[0]) == len(lone[1]) == 1:
        yield lone[0][0].name, lone[1][0].name, named(lone[0][0]) and named(lone[1][0])


def id_keys(table: Table, name: str) -> pa.Array:
    keys = pc.replace_substring_regex(
        pc.utf8_trim_whitespace(table.text(name)), r"^(\d+)\.0+$", r"\1"
    )
    return pc.if_else(pc.equal(keys, ""), None, keys)


def _check_unique(table: Table, name: str, keys: pa.Array) -> None:
    counts = pc.value_counts(keys.drop_null())
    repeated = counts.field("values").filter(pc.greater(counts.field("counts"), 1))
    if len(repeated):
        first = repeated[0].as_py()
        lines = table.lines(np.flatnonzero(arrays.to_mask(pc.equal(keys, first)))[:2])
        more = f", and {len(repeated) - 1:,} more ids are too" if len(repeated) > 1 else ""
        raise Refusal(
            f"The id {quoted(first)} is repeated in {quoted(name)} of {table.name}, on lines "
            f"{lines[0]:,} and {lines[1]:,}{more}. Keep one row for each id, or join on another "
            "column.",
            "id",
        )


def _by_id(
    base: Table, other: Table, ours: str, theirs: str, settings: ReadingSettings, is_stacked: bool
) -> Link:
    a, b = id_keys(base, ours), id_keys(other, theirs)
    if settings.where and _repeats(b):
        # Ids may start again in each part of both files, such as each split or month.
        shared = [each for each in settings.where if has_column(base, each)]
        other = Filter(ReadingSettings(where=tuple(shared), date_order=settings.date_order)).apply(
            other, only_its_own=True
        )
        b = id_keys(other, theirs)
    _check_unique(other, theirs, b)
    if not is_stacked:
        _check_unique(base, ours, a)
    places = pc.index_in(a, value_set=b, skip_nulls=True)
    notes = [
        Note(
            "{other} was joined to {base} by {key}.",
            other=other.name,
            base=base.name,
            key=quoted(ours),
        )
    ]
    if places.null_count:
        # A spreadsheet drops the zeros in front of an id.
        x, y = (pc.utf8_ltrim(pc.utf8_lower(keys), "0") for keys in (a, b))
        loose = pc.index_in(x, value_set=y, skip_nulls=True)
        distinct = all(pc.count_distinct(k).as_py() == len(k) - k.null_count for k in (x, y))
        if distinct and loose.null_count < places.null_count:
            places = loose
            notes.append(Note("Ids were matched whatever their case and leading zeros."))
    rows = arrays.to_numpy(places, np.intp, -1)
    if (rows < 0).all():
        raise Refusal(
            f"No id in {quoted(ours)} of {base.name} ({listed(a[:3].to_pylist())}) is in "
            f"{other.name} ({listed(b[:3].to_pylist())}). Check that the files belong together, "
            "or join on another column.",
            "id",
        )
    unused = np.ones(len(b), np.bool_)
    unused[rows[rows >= 0]] = False
    if isinstance(base, SelectedTable):
        unused &= ~arrays.to_mask(pc.is_in(b, value_set=id_keys(base.base, ours)))
    for here, there, keys, lost in ((base, other, a, rows < 0), (other, base, b, unused)):
        if len(ids := keys.filter(arrays.from_numpy(lost)).drop_null()):
            note = Note(
                "Unmatched and left out: {count} in {here} but not in {there}, such as {ids}.",
                "warning",
                count=counted(len(ids), "id"),
                here=here.name,
                there=there.name,
                ids=Private(*ids[:3].to_pylist()),
            )
            notes.append(note)
    strays = np.flatnonzero(unused)
    no_id = strays[arrays.to_mask(b.is_null())[strays]]
    return Link(other, rows, theirs, tuple(notes), np.setdiff1d(strays, no_id[other.blank(no_id)]))


def _by_position(base: Table, other: Table) -> Link:
    if isinstance(base, SelectedTable) and len(base) != len(other):
        return replace(_by_position(base.base, other), rows=base.rows)
    for table in (base, other):
        if ragged := table.ragged()[1]:
            raise Refusal(
                f"Line {ragged[0].line:,} of {table.name} cannot be read ({ragged[0].reason}), "
                "so the files cannot be matched row by row. Mend it, or give both an id column."
            )
    if len(base) != len(other):
        longer, hint = max(base, other, key=len), ""
        if abs(len(base) - len(other)) == 1 and all(map(is_unnamed, longer.names)):
            hint = f" If the first line of {longer.name} is a heading, make it a word."
        raise Refusal(
            f"{opening(base.name)} has {counted(len(base))} and {other.name} has "
            f"{counted(len(other))}, and they share no id column. Give both an id, or the same "
            f"rows in the same order.{hint}"
        )
    if len(base.names) == len(other.names) == 1:
        # In a file of one column, an empty cell is a blank line, and so no row.
        steps = [np.diff(each.lines(np.arange(len(base)))) for each in (base, other)]
        if all(len(np.unique(each)) > 1 for each in steps) and not (steps[0] == steps[1]).all():
            raise Refusal(
                f"{opening(base.name)} and {other.name} have blank lines in different places, so "
                "they cannot be matched row by row. Write NA on those lines, or give both an id."
            )
    note = Note(
        "{other} was matched to {base} by position, row by row, for want of an id. "
        "The results hold only if both are in the same order.",
        "warning",
        other=other.name,
        base=base.name,
    )
    return Link(other, np.arange(len(base)), None, (note,))
