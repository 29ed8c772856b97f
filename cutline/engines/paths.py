"""Which files a name stands for, and whether they are too large to load."""

import glob
from pathlib import Path
from typing import Any

from cutline.data.refusal import Refusal

_PARQUET = (".parquet", ".pq")
_CSV = (".csv", ".tsv", ".csv.gz", ".tsv.gz")


def parts_of(path: Path) -> list[Path] | None:
    """The files in a folder, or that match a pattern. None for anything else."""
    if path.is_dir():
        # Spark and others keep markers and unfinished work under names that begin with _ or a dot.
        inside = (each.relative_to(path) for each in path.rglob("*"))
        shown = (path / each for each in inside if not any(p[0] in "._" for p in each.parts))
        found = [each for each in shown if each.name.lower().endswith(_PARQUET + _CSV)]
        missing = f"The folder {path} holds no Parquet or CSV file."
    elif not path.exists() and any(sign in str(path) for sign in "*?["):
        found = [Path(each) for each in glob.glob(str(path), recursive=True)]  # noqa: PTH207
        missing = f"No file matches {path}."
    else:
        return None
    if not (files := sorted(each for each in found if each.is_file() and each.stat().st_size)):
        raise Refusal(f"{missing} Check the name.")
    if len({is_parquet(each) for each in files}) > 1:
        raise Refusal(
            f'{path} holds both Parquet and other files. Choose one kind, as in "*.parquet".'
        )
    return files


def is_parquet(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(4) == b"PAR1"
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}. Choose a file.") from None


def parquet_footer(path: Path) -> Any:
    import pyarrow as pa
    from pyarrow import parquet

    try:
        return parquet.read_metadata(path)
    except (pa.ArrowException, OSError, ValueError):
        message = f"{path.name} is a damaged or incomplete Parquet file. Save it again."
        raise Refusal(message) from None


def size_of(path: Path) -> int:
    """A file's bytes; for Parquet, at least those of its rows once unpacked."""
    size = path.stat().st_size
    if not is_parquet(path):
        return size
    try:
        about = parquet_footer(path)
    except Refusal:
        return size
    unpacked = sum(about.row_group(each).total_byte_size for each in range(about.num_row_groups))
    return int(max(size, unpacked, 8 * about.num_rows))
