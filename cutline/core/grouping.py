"""A column's values, as the group that each row belongs to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cutline.data import numerals
from cutline.data.predictions import Columns, Predictions
from cutline.data.refusal import Refusal
from cutline.data.rows import Places, Rows
from cutline.metrics import COUNT, Floats, shortest_between
from cutline.reading.arrays import from_numpy, to_numpy
from cutline.reading.vocabulary import may_be_gap

MISSING = "(missing)"
MOST_SHOWN, MOST_GROUPS = 20, 5000
_BANDS = 5
_MOST_COLUMNS_NAMED = 30
# Postcodes, long account numbers, true and false: they parse as numbers but measure nothing.
_CODE = r"^(0\d|\d{16}\d*$|(?i:true|false)$)"
_NAMES_A_CODE = re.compile(r"(?i)(^|[^a-z])((post|zip|postal)?code|zip|plz|id)($|[^a-z])")


@dataclass(frozen=True, eq=False)
class Grouping:
    """`codes` holds each row's index into `names`. A name may have no row."""

    names: tuple[str, ...]
    codes: NDArray[np.intp]
    incomplete: NDArray[np.intp] | None = None
    """The same for the cases that lack a label or a score."""

    @staticmethod
    def of(names: tuple[str, ...], codes: NDArray[np.intp], usable: int) -> "Grouping":
        """From the codes of the usable rows, followed by those of any incomplete ones."""
        return Grouping(names, codes[:usable], codes[usable:])

    @property
    def every(self) -> NDArray[np.intp]:
        return self.codes if self.incomplete is None else np.append(self.codes, self.incomplete)

    def among(self, rows: Rows) -> "Grouping":
        if rows.places is None:
            return self
        if self.incomplete is None or rows.incomplete is None:
            return Grouping(self.names, self.codes[rows.places])
        return Grouping(self.names, self.codes[rows.places], self.incomplete[rows.incomplete])

    def crossed(self, other: "Grouping") -> "Grouping":
        """Each pair that occurs, named as in "app / DE"."""
        pairs, codes = np.unique(self.every * len(other.names) + other.every, return_inverse=True)
        places = (divmod(each, len(other.names)) for each in pairs.tolist())
        names = tuple(f"{self.names[a]} / {other.names[b]}" for a, b in places)
        return Grouping.of(names, codes, len(self.codes))

    def sizes(self, each: Floats | None = None) -> NDArray[np.number]:
        return np.bincount(self.codes, each, len(self.names))

    def rows(self, within: Rows, wanted: NDArray[np.intp]) -> dict[str, Rows]:
        """The rows of the `wanted` groups, when the codes are those of the rows `within`."""
        usable = self._dealt(self.codes, within.places)
        if self.incomplete is None or (within.places is not None and within.incomplete is None):
            return {self.names[at]: Rows(usable[at]) for at in wanted}
        others = self._dealt(self.incomplete, within.incomplete)
        return {self.names[at]: Rows(usable[at], others[at]) for at in wanted}

    def _dealt(self, codes: Places, places: Places | None) -> list[Places]:
        # A stable sort of short integers is a radix sort.
        order = np.argsort(codes.astype(np.min_scalar_type(len(self.names))), kind="stable")
        ends = np.cumsum(np.bincount(codes, minlength=len(self.names)))
        return np.split(order if places is None else places[order], ends[:-1])

    def pooled(self, count: Floats | None, most: int = MOST_SHOWN, fewest: int = 0) -> "Grouping":
        """At `most` so many groups, each with the `fewest` cases. The last holds the smallest."""
        sizes = self.sizes(count)
        present, largest = int(np.count_nonzero(sizes)), np.argsort(-sizes, kind="stable")
        alone = int(np.count_nonzero(sizes >= fewest)) if fewest else present
        if alone == present <= most:
            return self
        alone = min(alone, most - 1)
        if alone and sizes[largest[alone:]].sum() < fewest:
            alone -= 1
        kept = np.sort(largest[:alone])
        recoded = np.full(len(self.names), len(kept))
        recoded[kept] = np.arange(len(kept))
        pool = f"({present - len(kept):,} smallest, pooled)"
        names = (*(self.names[each] for each in kept), pool)
        return Grouping.of(names, recoded[self.every], len(self.codes))


def check_column(rows: Predictions, column: str) -> Columns:
    if rows.columns is None:
        raise Refusal(
            f"Grouping by “{column}” needs a table with that column, and only labels and scores "
            "were given. Pass a data frame or a file.",
            "group",
        )
    names = rows.columns.names
    if column not in names:
        more = ", …" if len(names) > _MOST_COLUMNS_NAMED else "."
        raise Refusal(
            f"There is no column “{column}” to group by. "
            f"The columns are {', '.join(names[:_MOST_COLUMNS_NAMED])}{more}",
            "group",
            names,
        )
    return rows.columns


def grouping(rows: Predictions, column: str, kind: str | None = None) -> Grouping:
    """Many numbers are "codes" or are cut into "ranges". With no `kind`, the column decides."""
    columns, count, places = check_column(rows, column), rows.sums.get(COUNT), rows.kept
    if rows.incomplete is None:
        return _grouping(columns, column, places, count, kind)
    # Incomplete cases fall into the ranges of the usable ones, and do not move their edges.
    count = np.ones(len(rows.truth)) if count is None else count
    count = np.append(count, np.zeros(len(rows.incomplete.truth)))
    found = _grouping(columns, column, np.append(rows.places, rows.incomplete.places), count, kind)
    return Grouping.of(found.names, found.codes, len(rows.truth))


def _grouping(
    columns: Columns, column: str, places: Places | None, count: Floats | None, kind: str | None
) -> Grouping:
    text, numbers = columns.text(column), columns.numbers(column)
    if places is not None:
        text, numbers = text.take(places), None if numbers is None else numbers[places]
    text = pc.utf8_trim_whitespace(text)
    if numbers is None and kind == "ranges":
        raise Refusal(f"“{column}” holds text, which has no ranges. Group it as codes.", "group_as")
    if numbers is None or (kind is None and pc.any(pc.match_substring_regex(text, _CODE)).as_py()):
        return _by_text(text)
    known = np.isfinite(numbers)
    if kind is None and names_a_code(column) and not (numbers[known] % 1).any():
        kind = "codes" if len(np.unique(numbers[known])) <= MOST_GROUPS else None
    if kind == "codes":
        return _by_text(text, _gaps(text.filter(~known)))
    measured = _by_number(numbers[known], None if count is None else count[known])
    # Among numbers, "NA" is a gap, but "other" or "5+" is a group of its own.
    rest = text.filter(~known)
    worded = _by_text(rest, _gaps(rest))
    codes = np.empty(len(numbers), dtype=np.intp)
    codes[known], codes[~known] = measured.codes, worded.codes + len(measured.names)
    return Grouping(measured.names + worded.names, codes)


def names_a_code(column: str) -> bool:
    return bool(_NAMES_A_CODE.search(column))


def _gaps(text: pa.Array) -> list[str]:
    return [each for each in pc.unique(text).drop_null().to_pylist() if may_be_gap(each)]


def _by_text(text: pa.Array, gaps: Sequence[str] = ()) -> Grouping:
    values = pc.unique(text).drop_null()
    # With the digits padded, B2 comes before B10.
    padded = pc.replace_substring_regex(values, r"(\d+)", "0" * 12 + r"\1")
    values = values.take(pc.sort_indices(pc.replace_substring_regex(padded, r"0*(\d{12})", r"\1")))
    names, left_out = values.to_pylist(), {"", MISSING, *gaps}
    # Not `pa.array` or a Python scalar, for which Arrow would spend a third of a second on pandas.
    values = values.filter(from_numpy(np.array([n not in left_out for n in names], dtype=bool)))
    codes = to_numpy(pc.index_in(text, values), np.intp, len(values))
    return Grouping((*values.to_pylist(), MISSING), codes)


def _by_number(numbers: Floats, count: Floats | None) -> Grouping:
    values, places = np.unique(numbers, return_inverse=True)
    cases = np.bincount(places, count, len(values))
    if np.count_nonzero(cases) <= MOST_SHOWN:
        names = [numerals.exact(each) for each in values]
    else:
        edges = band_edges(values[cases > 0], cases[cases > 0])
        shown = [numerals.exact(each) for each in edges]
        middle = [f"{low} to under {high}" for low, high in pairwise(shown)]
        names = [f"under {shown[0]}", *middle, f"{shown[-1]} and over"]
        places = np.searchsorted(edges, values, side="right")[places]
    return Grouping(tuple(names), places)


def band_edges(values: Floats, cases: np.typing.NDArray[np.number]) -> Floats:
    """Round numbers that cut the cases into bands of about one size."""
    reached, slack = np.cumsum(cases) / cases.sum(), 0.25 / _BANDS
    edges = []
    for share in np.arange(1, _BANDS) / _BANDS:
        low, high = np.searchsorted(reached, [share - slack, share + slack])
        low = min(low, len(values) - 2)
        edges.append(shortest_between(float(values[low]), float(values[max(high, low + 1)])))
    return np.unique(edges)
