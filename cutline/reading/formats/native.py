"""First contact with the native readers, run by `isolated`.

This imports nothing of Cutline's, so that the worker starts quickly.
"""

import io
import sys
from typing import Any

SHORT_VALUE = 64
"""Values up to this many bytes are ordinary. Anything past it counts as long text."""


def read_sheets(data: bytes, wanted: str | None) -> tuple[list[str], dict[str, list[Any]]]:
    """Every sheet's name, and the rows of the wanted one or the visible ones, from row 1."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        about = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        names = [each.name for each in about]
        chosen = [each.name for each in about if each.visible == SheetVisibleEnum.Visible] or names
        if wanted:
            chosen = [n for n in names if n.strip().casefold() == wanted.strip().casefold()][:1]
        sheets = map(book.get_sheet_by_name, chosen)
        return names, {each.name: _rows(each) if each.start else [] for each in sheets}
    except (MemoryError, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic in the reader's Rust code is no Exception.
        # It panics in these words when Python has no room for one more string.
        raise (MemoryError if "pointer is null" in str(error) else ValueError)() from None


def _rows(sheet: Any) -> list[Any]:
    """An empty row is None, since a stray cell may leave a million of them."""
    return [row if row.count("") < len(row) else None for row in sheet.iter_rows()]


def measure_parquet(
    data: bytes, most_columns: int, limit: int
) -> tuple[int, int, dict[str, int], str | None]:
    """The number of columns, the size that the file declares, and each column's size once decoded.

    Measuring stops when long text passes `limit`, and the last item then names the column.
    """
    # Arrow works without numpy, and starts twice as quickly.
    sys.modules.setdefault("numpy", None)  # type: ignore[arg-type]
    import pyarrow as pa
    from pyarrow import parquet

    file = parquet.ParquetFile(pa.BufferReader(data))
    about = file.metadata
    groups = map(about.row_group, range(about.num_row_groups))
    # A column of one repeated value packs into nothing, but is read as 8 bytes a row.
    declared = max(sum(each.total_byte_size for each in groups), 8 * about.num_rows)
    fits = about.num_columns <= most_columns and declared <= limit
    kinds = {each.name: each.type for each in file.schema_arrow} if fits else {}
    sizes, long = dict.fromkeys(kinds, 0), dict.fromkeys(kinds, 0)
    for name, kind in kinds.items():
        rows = 2**16 if pa.types.is_primitive(kind) else 2**10
        try:
            for batch in file.iter_batches(rows, columns=[name], use_threads=False):
                size = sum(map(_decoded_bytes, batch.columns))
                sizes[name] += size
                long[name] += (excess := max(0, size - SHORT_VALUE * len(batch)))
                if (limit := limit - excess) < 0:
                    return about.num_columns, declared, sizes, max(long, key=long.__getitem__)
        except (MemoryError, pa.ArrowCapacityError):
            return about.num_columns, declared, sizes, name
    return about.num_columns, declared, sizes, None


def _decoded_bytes(array: Any) -> int:
    import pyarrow as pa

    kind = array.type
    if isinstance(kind, pa.BaseExtensionType):
        return _decoded_bytes(array.storage)
    if pa.types.is_struct(kind):
        return sum(map(_decoded_bytes, array.flatten()))
    if pa.types.is_nested(kind):
        return 4 * len(array) + _decoded_bytes(array.values)
    if pa.types.is_dictionary(kind) or kind in (pa.string_view(), pa.binary_view()):
        import pyarrow.compute as pc

        if not pa.types.is_dictionary(kind):
            return int(array.cast(pa.large_binary()).nbytes)
        lengths = pc.binary_length(array.dictionary.cast(pa.large_binary())).take(array.indices)
        return 4 * len(array) + int(pc.sum(lengths, min_count=0).as_py())
    return int(array.nbytes)
