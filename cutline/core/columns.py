"""A table's other columns, cut into the values and ranges that a filter could name."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, combinations_with_replacement, groupby, islice

import numpy as np
from numpy.typing import NDArray

from cutline.core.calendar import Periods
from cutline.core.grouping import band_edges, names_a_code
from cutline.core.slices import Slice, remembered, remembered_briefly
from cutline.data import numerals
from cutline.data.predictions import Columns
from cutline.data.refusal import Refusal
from cutline.data.rows import Rows
from cutline.metrics import (
    COUNT,
    Feature,
    Floats,
    weak_spots,
)
from cutline.reading import arrays
from cutline.reading.comparing import Compared, text_key
from cutline.reading.date_columns import are_dates, holds_dates
from cutline.reading.dates import read_dates
from cutline.reading.detect.profile import Profile, profiles_of
from cutline.reading.detect.remarks import looks_like_money
from cutline.reading.numbers import try_numbers
from cutline.reading.table import Table
from cutline.reading.vocabulary import SCORE
from cutline.settings.conditions import Condition

Where = tuple[Condition, ...]
MOST_CELLS, MOST_COLUMNS = 20_000_000, 200
_MOST_VALUES, _FEW_NUMBERS, _MOST_PERIODS, _LONGEST = 40, 12, 24, 80
_MOST_CELLS_FOLLOWED, _COST_OF_RANGES = 10_000_000, 3
_RESTATES = 0.1
MOST_SPOTS = 5


@dataclass(frozen=True, eq=False)
class Features:
    """`wheres` has, for each feature, the conditions that each of its spans stands for."""

    found: list[Feature]
    wheres: list[list[Where]]
    untried: int
    """How many columns were past the bound on work."""


@remembered_briefly
def features_of(slice: Slice, order: str | None) -> Features:
    """Without ids, free text, and columns that restate the truth or the score."""
    table, places = table_of(slice), _places(slice)
    names, profiles = _other_columns(slice, table), profiles_of(table)
    most = max(2, min(MOST_COLUMNS, MOST_CELLS // slice.dataset.about.rows))
    tried = [name for name in names[:most] if not profiles[name].is_id]
    held = table.holding(tried) if tried else table
    cuts = (_cut(held, profiles[name], places, order) for name in tried)
    return _features(slice, cuts, len(names[most:]))


@remembered_briefly
def groups_to_follow(slice: Slice) -> Features:
    """The same for every file with dates, so with less work: few values first, in one pass.

    Columns are searched even where the rows are hidden, so that every viewer has one finding.
    """
    rows = slice.dataset.countable()
    # An audit's labels stand for a period's cases, but not for those of each group in it.
    if (table := getattr(rows.columns, "every", rows.columns)) is None or rows.strata is not None:
        return Features([], [], 0)
    names, places = _other_columns(slice, table), _places(slice)
    if not isinstance(table, Table):
        kept = {name: table.text(name) for name in names}
        undated = (name for name in kept if not are_dates(name, kept[name][:2000]))
        return _features(slice, (_by_value(name, kept[name], places) for name in undated), 0)
    profiles = profiles_of(table)
    names, past = names[:MOST_COLUMNS], len(names[MOST_COLUMNS:])
    names = [n for n in names if not (profiles[n].is_id or holds_dates(table, n))]
    # Another score falls with this one, and would pass for the cause.
    names = [n for n in names if not (profiles[n].is_share or profiles[n].says(SCORE))]
    ranged = [n for n in names if _has_ranges(profiles[n])]
    valued = [n for n in names if n not in ranged and 2 * profiles[n].distinct < profiles[n].rows]
    valued.sort(key=lambda name: profiles[name].numbers is not None)
    most = max(2, min(MOST_COLUMNS, _MOST_CELLS_FOLLOWED // slice.dataset.about.rows))
    texts, numbers = valued[:most], ranged[: max(0, most - len(valued)) // _COST_OF_RANGES]
    cells = table.fetch(texts, numbers) if texts or numbers else {}
    read = ((name, try_numbers(name, cells.pop(name), table.marks)) for name in numbers)
    cuts = chain(
        (_by_value(name, cells.pop(name), places) for name in texts),
        (_by_range(name, each.values[places]) for name, each in read if each is not None),
    )
    return _features(slice, cuts, past + len(valued) + len(ranged) - len(texts) - len(numbers))


def may_name(slice: Slice, column: str) -> bool:
    """Where rows are hidden, whether the owner grouped by it or asked for weak spots."""
    columns = slice.dataset.countable().columns
    return bool(columns and (column in columns.names or getattr(columns, "searched", None)))


@remembered
def money_column(slice: Slice) -> str | None:
    """A column that could be the amount, when none is."""
    table = slice.dataset.countable().columns
    if not isinstance(table, Table) or "amount" in slice.dataset.about.roles:
        return None
    columns = map(profiles_of(table).__getitem__, _other_columns(slice, table))
    return next((each.name for each in columns if looks_like_money(each)), None)


def _other_columns(slice: Slice, columns: Columns) -> list[str]:
    about = slice.dataset.about
    used = {*about.measured_columns, *about.roles.values()}
    return [name for name in columns.names if name not in used - {about.roles.get("amount")}]


def _has_ranges(column: Profile) -> bool:
    is_measure = column.numbers is not None and not names_a_code(column.name)
    return is_measure and column.distinct > _FEW_NUMBERS


def _features(slice: Slice, cuts: Iterable["Cut | None"], untried: int) -> Features:
    result, truth, by_score = Features([], [], untried), slice.is_positive, None
    for codes, spans in filter(None, cuts):
        by_score = np.argsort(slice.scores) if by_score is None else by_score
        size = int(codes.max()) + 1
        if not _restates(codes, size, truth, by_score):
            result.found.append(Feature(codes.astype(np.int16), size, np.array(list(spans))))
            result.wheres.append(list(spans.values()))
    return result


def table_of(slice: Slice) -> Table:
    columns = slice.dataset.rows("Finding weak spots").columns
    if not isinstance(table := getattr(columns, "searched", columns), Table):
        raise Refusal("Finding weak spots needs a table's other columns, and none is open here.")
    return table


@remembered_briefly
def rows_where(slice: Slice, where: Where, order: str | None) -> tuple[Rows, Rows]:
    """The rows that the filter would keep, and the others."""
    table, places = table_of(slice), _places(slice)
    meets = np.ones(len(places), dtype=np.bool_)
    for each in where:
        meets &= Compared(each.column, table.text(each.column), table.marks, order).meets(each)[
            places
        ]
    own = slice.rows.of(np.arange(len(slice.dataset.countable().truth)))
    return Rows(own[meets]), Rows(own[~meets])


Cut = tuple[NDArray[np.intp], dict[tuple[int, int], Where]]


def _places(slice: Slice) -> NDArray[np.intp]:
    rows = slice.dataset.countable()
    return np.asarray(slice.rows.of(np.arange(len(rows.truth)) if rows.kept is None else rows.kept))


def _cut(table: Table, column: Profile, places: NDArray[np.intp], order: str | None) -> Cut | None:
    if holds_dates(table, name := column.name):
        try:
            days = read_dates(name, table.text(name), order).values[places]
        except Refusal:
            return None
        return _by_period(name, days)
    if column.numbers is not None and not names_a_code(name):
        numbers = table.numbers(name)
        if numbers is not None and len(np.unique(numbers[places][:5000])) > _FEW_NUMBERS:
            return _by_range(name, numbers[places])
    return _by_value(name, table.text(name), places)


def _by_value(name: str, cells: arrays.Cells, places: NDArray[np.intp]) -> Cut | None:
    codes, texts = arrays.encode(cells)
    if len(texts) > max(_MOST_VALUES, min(5000, len(places) // 5)):
        return None
    first: dict[str, int] = {}
    codes = np.array([first.setdefault(text_key(t), at) for at, t in enumerate(texts)])[
        codes[places]
    ]
    sizes = np.bincount(codes, minlength=len(texts))
    common = [at for at in np.argsort(-sizes, kind="stable")[:_MOST_VALUES] if sizes[at]]
    common = [at for at in common if len(texts[at]) <= _LONGEST and "\n" not in texts[at]]
    if not common or sizes.max() == len(codes):
        return None
    recoded = np.full(len(texts), len(common))
    recoded[common] = np.arange(len(common))
    values = [texts[at].strip() * bool(text_key(texts[at])) for at in common]
    return recoded[codes], {(n, n): (Condition(name, "=", v),) for n, v in enumerate(values)}


def _by_range(name: str, numbers: Floats) -> Cut | None:
    values, cases = np.unique(numbers[np.isfinite(numbers)], return_counts=True)
    if len(values) < 2:
        return None
    edges = band_edges(values, cases)
    codes = np.where(np.isfinite(numbers), np.searchsorted(edges, numbers, "right"), len(edges) + 1)
    return codes, _runs(name, [numerals.exact(each) for each in edges])


def _by_period(name: str, days: NDArray[np.datetime64]) -> Cut | None:
    if not len(known := days[~np.isnat(days)]):
        return None
    periods = Periods.over(known.min(), known.max(), None)
    step = -(-(len(periods.starts) - 1) // _MOST_PERIODS)
    edges = periods.starts[:-1][step::step]
    codes = np.where(np.isnat(days), len(edges) + 1, np.searchsorted(edges, days, "right"))
    return (codes, _runs(name, [str(each) for each in edges])) if len(edges) else None


def _runs(name: str, edges: list[str]) -> dict[tuple[int, int], Where]:
    """Every run of neighbouring ranges, but for the one that holds them all."""
    lows: list[Where] = [(), *((Condition(name, ">=", each),) for each in edges)]
    highs: list[Where] = [*((Condition(name, "<", each),) for each in edges), ()]
    ends = combinations_with_replacement(range(len(lows)), 2)
    return {(a, b): lows[a] + highs[b] for a, b in ends if lows[a] + highs[b]}


def _restates(
    codes: NDArray[np.intp], size: int, truth: NDArray[np.bool_], by_score: NDArray[np.intp]
) -> bool:
    """Whether the column nearly gives away the truth, or the order of the scores."""
    sizes, positives = np.bincount(codes, minlength=size), np.bincount(codes, truth, size)
    rarer = min(positives.sum(), len(codes) - positives.sum())
    if np.minimum(positives, sizes - positives).sum() <= _RESTATES * rarer:
        return True
    ordered, shares = codes[by_score], sizes / len(codes)
    switches = np.count_nonzero(ordered[1:] != ordered[:-1])
    ranks = np.bincount(ordered, np.linspace(-0.5, 0.5, len(codes)), size) / np.maximum(sizes, 1)
    # The second is the share of the ranks' variance, 1/12, that the column explains.
    return bool(
        switches <= _RESTATES * len(codes) * (1 - shares @ shares) or 12 * shares @ ranks**2 > 0.7
    )


def strongest(
    features: Features,
    among: NDArray[np.bool_],
    is_wrong: NDArray[np.bool_],
    cases: Floats,
    risk: float,
) -> list[tuple[float, Where]]:
    """Among some rows, where mistakes gather. Each comes with its log chance of being luck."""
    own = [Feature(each.codes[among], each.size, each.spans) for each in features.found]
    return [
        (spot.log_p, tuple(each for at, span in spot.parts for each in features.wheres[at][span]))
        for spot in islice(weak_spots(own, is_wrong[among], cases[among], risk), MOST_SPOTS)
    ]


def cases_of(slice: Slice) -> Floats:
    return slice.sums.get(COUNT, np.ones(len(slice.is_positive)))


def where_in_words(where: Where) -> str:
    """Such as "channel is app or web and country is DE"."""
    runs = groupby(where, lambda each: f"{each.column} {each.verb} ")
    return " and ".join(
        start + " or ".join(each.value or "empty" for each in run) for start, run in runs
    )
