"""Typed columns: other libraries' data frames and arrays."""

import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.data.phrases import quoted
from cutline.data.refusal import Refusal
from cutline.reading import arrays
from cutline.reading.arrays import Cells
from cutline.reading.limits import MAX_CLASSES, check_gaps, check_width
from cutline.reading.table import ArrowTable, Origin, Table
from cutline.reading.vocabulary import CONFIDENCE, PROBABILITY, SCORE, UNKNOWN_ZONE, words_of

_PROBE = 100
CLASS_LISTS = ("labels", "classes", "names")
"""How the name ends of a list that gives the order of a vector's scores."""


def table_from_frame(frame: Any, name: str = "the data") -> Table:
    """A pandas, Polars or Arrow frame, or a dict of columns."""
    if isinstance(frame, Mapping) or (hasattr(frame, "iloc") and hasattr(frame, "columns")):
        columns = [(str(key), to_cells(str(key), values)) for key, values in frame.items()]
        index = getattr(frame, "index", None)
        if index is not None and index.name is not None and index.name not in frame.columns:
            columns.append((str(index.name), to_cells(str(index.name), index)))
    elif hasattr(frame, "get_columns"):
        columns = [(each.name, _from_polars(each)) for each in frame.get_columns()]
    elif hasattr(frame, "__arrow_c_stream__") and hasattr(frame, "schema"):
        columns = named_columns(pa.table(frame.to_arrow() if hasattr(frame, "to_arrow") else frame))
    else:
        raise Refusal(
            f"A {type(frame).__name__} is not a table. Give a pandas, Polars or Arrow data frame, "
            "or a dict of columns."
        )
    return ArrowTable(Origin(name=name), flat_table(name, columns))


def named_columns(data: pa.Table | pa.RecordBatch) -> list[tuple[str, Cells]]:
    return [(f.name, _periods_named(f, c)) for f, c in zip(data.schema, data.columns, strict=True)]


def _periods_named(field: pa.Field, cells: Cells) -> Cells:
    """Arrow holds pandas' month 2020-01 as 600, with a type that pandas may not have registered."""
    about = field.metadata or {}
    if getattr(field.type, "extension_name", None) == "pandas.period":
        unit, cells = field.type.freq, arrays.whole(cells).storage
    elif about.get(b"ARROW:extension:name") == b"pandas.period":
        unit = json.loads(about[b"ARROW:extension:metadata"])["freq"]
    else:
        return cells
    import pandas as pd

    codes = pc.dictionary_encode(arrays.whole(cells))
    names = [str(pd.Period(ordinal=each, freq=unit)) for each in codes.dictionary.to_pylist()]
    return pa.array(names, pa.string()).take(codes.indices)


def _from_polars(series: Any) -> Cells:
    # Arrow has no type for integers of 128 bits, or for Python's objects.
    if any(kind in str(series.dtype) for kind in ("Int128", "Object")):
        return to_cells(series.name, series.to_list())
    return series.to_arrow()


def to_cells(name: str, values: Any) -> Cells:
    """One column from a list, an array, a series or a tensor. A matrix is a column of vectors."""
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    if str(getattr(values, "dtype", "")) in ("Int128", "UInt128"):
        return _from_polars(values)
    if hasattr(values, "hasnans") and values.dtype.kind in "iu" and values.hasnans:
        # Beside a gap, numpy would make doubles of them and round a long id.
        return pa.array(values.array)
    if hasattr(values, "detach"):
        values = values.detach().cpu().numpy()
    if isinstance(values, str | bytes | Mapping | set) or not hasattr(values, "__iter__"):
        raise Refusal(f"{quoted(name)} must be a list or array, with one value for each case.")
    if hasattr(values, "__array__") and not isinstance(values, np.ma.MaskedArray):
        matrix = np.asarray(values)
        if not 0 < matrix.ndim < 3:
            raise Refusal(f"{quoted(name)} has {matrix.ndim} dimensions. Give one row a case.")
        if matrix.dtype.kind in "biuf":
            is_long = matrix.itemsize > 8
            flat = arrays.from_numpy((matrix.astype(np.float64) if is_long else matrix).ravel())
            if matrix.ndim == 1 or matrix.shape[1] < 2:
                return flat
            return pa.FixedSizeListArray.from_arrays(flat, matrix.shape[1])
        values = matrix.ravel() if matrix.shape[1:] in ((), (1,)) else matrix.tolist()
    values = values if isinstance(values, np.ndarray) else list(values)
    if _has_several_zones(values):
        values = [each.isoformat() if isinstance(each, datetime) else None for each in values]
    try:
        return pa.array(values, from_pandas=True)
    except MemoryError:
        raise
    except (pa.ArrowException, ValueError, TypeError, OverflowError):
        texts = (None if each is None else str(each) for each in values)
        return pa.array([t and t.encode(errors="replace").decode() for t in texts], pa.string())


def _has_several_zones(values: Any) -> bool:
    """Arrow would move all such times to the first one's zone, and some to another day."""
    if not any(getattr(each, "tzinfo", None) for each in values[:_PROBE]):
        return False
    return len({str(each.tzinfo) for each in values if getattr(each, "tzinfo", None)}) > 1


def is_known_zone(zone: str) -> bool:
    try:
        pc.local_timestamp(arrays.from_numpy(np.zeros(1, np.int64)).cast(pa.timestamp("s", zone)))
    except pa.ArrowInvalid:
        return False
    return True


def flat_columns(columns: Sequence[tuple[str, Cells]]) -> list[tuple[str, Cells]]:
    return _paired([pair for column in columns for pair in _flatten(*column)])


def flat_table(name: str, columns: Sequence[tuple[str, Cells]]) -> pa.Table:
    flat = flat_columns(columns)
    check_width(name, len(flat))
    if len({len(cells) for _, cells in flat}) > 1:
        lengths = ", ".join(f"{quoted(key)} has {len(cells):,}" for key, cells in flat[:8])
        raise Refusal(f"The columns differ in length: {lengths}. Give one value for each case.")
    if not flat or not len(flat[0][1]):
        raise Refusal(f"There are no rows in {name}: it is empty. Add one row for each case.")
    return pa.Table.from_arrays([cells for _, cells in flat], [key for key, _ in flat])


def _flatten(name: str, cells: Cells) -> Iterator[tuple[str, Cells]]:
    """Nested fields as dotted names, in the few types that the rest of reading knows."""
    kind = cells.type
    if pa.types.is_dictionary(kind):
        text = pa.types.is_string_view(kind.value_type)
        cells = cells.cast(pa.dictionary(pa.int32(), pa.large_string())) if text else cells
        yield from _flatten(name, cells.cast(cells.type.value_type))
    elif pa.types.is_float16(kind):
        # Few of Arrow's functions take these.
        yield name, arrays.from_numpy(arrays.to_floats(cells))
    elif pa.types.is_timestamp(kind) and kind.tz and not is_known_zone(kind.tz):
        # Such times cannot even be printed, which must not matter unless their days are needed.
        in_utc = cells.cast(pa.timestamp(kind.unit)).cast(pa.string())
        yield name, pc.binary_join_element_wise(in_utc, kind.tz, UNKNOWN_ZONE)
    elif pa.types.is_struct(kind):
        fields = {field.name: part for field, part in zip(kind, cells.flatten(), strict=True)}
        if {"type", "values"} <= fields.keys() <= {"type", "size", "indices", "values"}:
            yield name, fields["values"]  # A Spark vector.
            return
        for key, part in fields.items():
            yield from _flatten(f"{name}.{key}", part)
    elif pa.types.is_map(kind):
        pairs = pa.list_(pa.struct([kind.key_field, kind.item_field]))
        yield from _flatten_list(name, arrays.whole(cells).cast(pairs))
    elif arrays.is_list(cells):
        yield from _flatten_list(name, arrays.whole(cells))
    elif pa.types.is_string_view(kind) or pa.types.is_null(kind):
        yield name, cells.cast(pa.large_string())
    else:
        yield name, cells


def _flatten_list(name: str, cells: pa.Array) -> Iterator[tuple[str, Cells]]:
    items = pc.list_flatten(cells)
    sizes = arrays.to_numpy(pc.list_value_length(cells), np.int64, 0)
    if sizes.max(initial=0) == 1:
        places = pa.array(np.cumsum(sizes) - 1, mask=sizes == 0)
        yield from _flatten(name, items.take(places))
        return
    fields = items.flatten() if pa.types.is_struct(items.type) else []
    fields.sort(key=lambda each: pa.types.is_floating(each.type))
    named = _by_class(name, fields[0], fields[1], sizes) if len(fields) == 2 else []
    if pa.types.is_string_view(items.type):
        cells = cells.cast(pa.large_list(pa.large_string()))
    yield from named or [(name, cells)]


def _by_class(name: str, labels: Cells, scores: Cells, sizes: Any) -> list[tuple[str, Cells]]:
    """Each row's list of classes and its list of their scores, as one column for each class."""
    codes, classes = arrays.encode(labels)
    if not pa.types.is_floating(scores.type) or len(classes) > MAX_CLASSES + 1:
        return []
    check_gaps(quoted(name), len(classes) * len(sizes) - len(scores))
    matrix = np.full((len(classes), len(sizes)), np.nan)
    matrix[codes, np.repeat(np.arange(len(sizes)), sizes)] = arrays.to_floats(scores)
    columns = zip(classes[:-1], matrix, strict=False)
    return [(f"{name}.{key}", arrays.from_numpy(column)) for key, column in columns]


def _lists_classes(cells: Cells) -> bool:
    """Whether each row lists the same few words, in whatever order."""
    head = cells[:_PROBE]
    items, sizes = pc.list_flatten(head), pc.list_value_length(head)
    return arrays.is_text(items) and len(items.unique()) == pc.max(sizes).as_py()


def _paired(columns: list[tuple[str, Cells]]) -> list[tuple[str, Cells]]:
    """A list of classes beside a list of scores gives the scores' order, which may vary by row."""
    lists = {name: cells for name, cells in columns if arrays.is_list(cells)}
    labels = [name for name in lists if name.lower().endswith(CLASS_LISTS)]
    labels = labels or [name for name, cells in lists.items() if _lists_classes(cells)]
    numbers = [name for name in lists if pa.types.is_floating(lists[name].type.value_type)]
    scores = [n for n in numbers if (PROBABILITY | SCORE | CONFIDENCE).intersection(words_of(n))]
    scores = scores or [name for name in numbers if name not in labels]
    if len(labels) != 1 or len(scores) != 1:
        return columns
    pair = lists[labels[0]], lists[scores[0]]
    sizes = [arrays.to_numpy(pc.list_value_length(cells), np.int64, 0) for cells in pair]
    if not np.array_equal(sizes[0], sizes[1]):
        return columns
    named = _by_class(scores[0], pc.list_flatten(pair[0]), pc.list_flatten(pair[1]), sizes[0])
    return (
        [each for each in columns if each[0] not in labels + scores] + named if named else columns
    )
