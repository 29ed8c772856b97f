"""Between Arrow and numpy. Arrow's own conversions import pandas, which doubles start-up."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cutline.reading.precision import widened
from cutline.reading.vocabulary import MIDNIGHT

Cells = Any
"""An Arrow array, chunked or not."""
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]


def chunks(cells: Cells) -> list[pa.Array]:
    return list(cells.chunks) if isinstance(cells, pa.ChunkedArray) else [cells]


def whole(cells: Cells) -> pa.Array:
    parts = chunks(cells)
    if not parts:
        return pa.nulls(0, cells.type)
    return parts[0] if len(parts) == 1 else pa.concat_arrays(parts)


def to_numpy(cells: Cells, dtype: Any, gap: float) -> NDArray[Any]:
    """A new array, with `gap` for each null."""
    result = np.empty(len(cells), dtype)
    start = 0
    for chunk in chunks(cells):
        part = result[start : start + len(chunk)]
        start += len(chunk)
        if chunk.null_count < len(chunk):
            values = chunk.cast(pa.from_numpy_dtype(dtype), safe=False)
            offset = values.offset * result.itemsize
            part[:] = np.frombuffer(values.buffers()[1], dtype, len(part), offset)
        if chunk.null_count:
            part[to_mask(chunk.is_null())] = gap
    return result


def to_floats(cells: Cells) -> Floats:
    if pa.types.is_floating(cells.type) and cells.type.bit_width < 64:
        return widened(to_numpy(cells, np.dtype(f"f{cells.type.byte_width}"), np.nan))
    return to_numpy(cells, np.float64, np.nan)


def to_mask(cells: Cells) -> Mask:
    if isinstance(cells, pa.BooleanArray) and len(cells) and not cells.null_count:
        bits = np.unpackbits(np.frombuffer(cells.buffers()[1], np.uint8), bitorder="little")
        return bits[cells.offset : cells.offset + len(cells)].view(np.bool_)
    return to_numpy(cells, np.uint8, 0).view(np.bool_)


def from_numpy(values: NDArray[Any]) -> pa.Array:
    if values.dtype == np.bool_:
        return from_numpy(values.view(np.uint8)).cast(pa.bool_())
    values = np.ascontiguousarray(values, values.dtype.newbyteorder("="))
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(values)])


def is_text(cells: Cells) -> bool:
    return bool(pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type))


def is_number(cells: Cells) -> bool:
    return bool(pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type))


def is_list(cells: Cells) -> bool:
    return isinstance(cells.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def as_text(cells: Cells) -> Cells:
    """Typed values are spelled as pandas writes them to CSV, whichever library held them."""
    if is_text(cells):
        return cells
    if pa.types.is_boolean(cells.type):
        return pc.ascii_capitalize(cells.cast(pa.string()))
    if pa.types.is_timestamp(cells.type):
        return _times_as_text(cells)
    if pa.types.is_floating(cells.type):
        return _floats_as_text(cells)
    try:
        return cells.cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return pa.array([None if v is None else str(v) for v in cells.to_pylist()], pa.string())


def _floats_as_text(cells: Cells) -> Cells:
    """A long id that is held as a double keeps its digits, where Arrow would write 1.2e+14."""
    if pc.any(pc.is_nan(cells)).as_py():
        cells = pc.if_else(pc.is_nan(cells), pa.nulls(len(cells), cells.type), cells)
    texts, values = cells.cast(pa.string()), to_numpy(cells, np.float64, 0)
    is_id = (np.abs(values) >= 1e9) & (np.abs(values) <= 2**53) & (values == np.floor(values))
    if cells.type != pa.float64() or not is_id.any():
        return texts
    digits = from_numpy(np.where(is_id, values, 0).astype(np.int64)).cast(pa.string())
    return pc.if_else(from_numpy(is_id), digits, texts)


def _times_as_text(cells: Cells) -> Cells:
    texts = pc.replace_substring_regex(cells.cast(pa.string()), r"\.0+($|[-+Z])", r"\1")
    if cells.type.tz:
        texts = pc.replace_substring(texts, "Z", "+0000")
        return pc.replace_substring_regex(texts, r"([-+]\d\d)(\d\d)$", r"\1:\2")
    are_dates = pc.all(pc.ends_with(texts, MIDNIGHT)).as_py()
    return pc.replace_substring(texts, MIDNIGHT, "") if are_dates else texts


def single_bytes(cells: Cells) -> NDArray[np.uint8] | None:
    """The characters of a column in which every cell is one ASCII character."""
    if cells.type != pa.string() or cells.null_count or not len(cells):
        return None
    parts = []
    for chunk in filter(len, chunks(cells)):
        _, offsets, text = chunk.buffers()
        starts = np.frombuffer(offsets, np.int32, len(chunk) + 1, 4 * chunk.offset)
        if starts[-1] - starts[0] != len(chunk) or (starts[1:] == starts[:-1]).any():
            return None
        parts.append(np.frombuffer(text, np.uint8, len(chunk), starts[0]))
    return np.concatenate(parts)


def encode(cells: Cells) -> tuple[NDArray[np.int32], list[str]]:
    """Each cell's place among the distinct texts, and those texts. The last is "", for nulls."""
    if (letters := single_bytes(cells)) is not None:
        text = letters.tobytes()
        possible = range(letters.min(), letters.max() + 1)
        distinct = bytes(sorted((each for each in possible if each in text), key=text.find))
        places = text.translate(bytes.maketrans(distinct, bytes(range(len(distinct)))))
        return np.frombuffer(places, np.uint8).astype(np.int32), [*distinct.decode(), ""]
    if pa.types.is_boolean(cells.type) and len(cells) and not cells.null_count:
        flags = to_mask(whole(cells))
        is_other = flags != flags[0]
        second = [str(not flags[0])] if is_other.any() else []
        return is_other.astype(np.int32), [str(flags[0]), *second, ""]
    if not pa.types.is_dictionary(cells.type):
        plain = is_number(cells) or pa.types.is_boolean(cells.type)
        cells = pc.dictionary_encode(cells if plain else as_text(cells))
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.unify_dictionaries()
    parts = chunks(cells)
    if not parts:
        return np.zeros(0, np.int32), [""]
    values = [each or "" for each in as_text(parts[-1].dictionary).to_pylist()]
    indices = pa.chunked_array([each.indices for each in parts])
    return to_numpy(indices, np.int32, len(values)), [*values, ""]
