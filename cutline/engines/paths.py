"""Which files a folder or a pattern stands for, and whether they are too large to load."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from cutline.data.notes import Note, Private
from cutline.data.phrases import counted
from cutline.data.refusal import Refusal

_ENDINGS = (".parquet", ".pq", ".csv", ".tsv", ".csv.gz", ".tsv.gz")
_OTHER_PARTS = ("part-*", "*.csv.*", "*.tsv.*", "*.parquet.*")
_NO_VALUE = ("__HIVE_DEFAULT_PARTITION__", "NULL")


@dataclass(frozen=True)
class Parts:
    """The files of one table, all at or below the folder `base`."""

    base: Path
    files: Sequence[Path]
    notes: tuple[Note, ...] = ()

    def partitions(self, file: Path) -> dict[str, str | None]:
        """The columns that folders such as `day=3` give a file. Those above `base` give none."""
        pairs = (name.partition("=") for name in file.relative_to(self.base).parent.parts)
        return {
            unquote(key): None if value in _NO_VALUE else unquote(value)
            for key, sign, value in pairs
            if key and sign
        }


def parts_of(path: Path) -> Parts | None:
    """The files in a folder, or that match a pattern. None for anything else."""
    try:
        if path.is_dir():
            found = [each for each in _matches(path, ["**", "*"]) if not _is_marker(each)]
            files = [each for each in found if each.name.lower().endswith(_ENDINGS)]
            others = [each for each in set(found) - set(files) if _may_be_part(each)]
            return _checked(path, files, others, f"The folder {path} holds no Parquet or CSV file")
        if path.exists() or not _has_wildcard(str(path)):
            return None
        base = Path(*takewhile(lambda name: not _has_wildcard(name), path.parts))
        files = list(_matches(base, path.relative_to(base).parts)) if base.is_dir() else []
        return _checked(base, files, [], f"No file matches {path}")
    except OSError as error:
        raise Refusal(
            f"{error.filename or path} cannot be read: {error.strerror}. Check its name and "
            "permissions, and any link that leads to it."
        ) from None


def _has_wildcard(name: str) -> bool:
    return any(sign in name for sign in "*?[")


def _is_marker(path: Path) -> bool:
    """Spark and others keep markers and unfinished work under such names."""
    return path.name.startswith(".") or (path.name.startswith("_") and "=" not in path.name)


def _may_be_part(path: Path) -> bool:
    return any(fnmatch(path.name.lower(), each) for each in _OTHER_PARTS)


def _matches(path: Path, pattern: Sequence[str], above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """As `glob`, which would pass over an unreadable folder or a broken link without a word."""
    if not pattern:
        yield from () if path.is_dir() else [path]
        return
    if not path.is_dir():
        if path.is_symlink():
            path.stat()
        return
    first, *rest = pattern
    if first == "**":
        # A link back to a folder above would never end.
        if (real := path.resolve()) not in above:
            yield from _matches(path, rest or ["*"])
            for each in sorted(path.iterdir()):
                yield from () if _is_marker(each) else _matches(each, pattern, (*above, real))
        return
    for name in [first] if first == ".." else sorted(os.listdir(path)):  # noqa: PTH208
        if fnmatch(name, first) and (first.startswith(".") or not name.startswith(".")):
            yield from _matches(path / name, rest)


def _checked(base: Path, found: list[Path], others: list[Path], missing: str) -> Parts:
    real = {each: each.resolve() for each in found}
    for folder in {above for each in real.values() for above in each.parents}:
        _refuse_versioned_table(folder)
    # Of a file and a link to it, the file's own path has the right partition folders.
    root, once = base.resolve(), dict[Path, Path]()
    for each in sorted(real, key=lambda each: (real[each] != root / each.relative_to(base), each)):
        once.setdefault(real[each], each)
    files = sorted(each for each in once.values() if each.stat().st_size)
    if not files:
        raise Refusal(f"{missing}{' that is not empty' if found else ''}. Check the name.")
    empty = [each for each in set(once.values()) - set(files) if not _is_marker(each)]
    notes = []
    for paths, why in (
        (empty, "of zero bytes, as a failed write can leave"),
        (others, "whose ending is not that of Parquet, CSV or gzipped CSV"),
        (real.keys() - once.values(), "that a link would have counted twice"),
    ):
        if paths:
            names = sorted(each.relative_to(base).as_posix() for each in paths)
            notes.append(
                Note(
                    "Left out {files} {why}: {names}.",
                    "warning",
                    files=counted(len(names), "file"),
                    why=why,
                    names=Private(*names, most=3),
                )
            )
    return Parts(base, files, tuple(notes))


def _refuse_versioned_table(folder: Path) -> None:
    """These keep replaced and deleted rows on disk, and only their log says which files count."""
    kinds = {
        "a Delta": os.path.isdir(folder / "_delta_log"),  # noqa: PTH112
        "a Hudi": os.path.isdir(folder / ".hoodie"),  # noqa: PTH112
        "an Iceberg": any(folder.glob("metadata/*.metadata.json*")),
    }
    for kind in filter(kinds.get, kinds):
        raise Refusal(
            f"{folder} is {kind} table, whose files may include replaced or deleted rows. Export "
            "its current rows as Parquet, or open it in Polars, DuckDB or Spark and give that "
            "frame to cutline.evaluate."
        )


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
