"""A file's bytes, and the archive that may be around them."""

import bz2
import gzip
import hashlib
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import Any, Self

from cutline.data.phrases import listed
from cutline.data.refusal import Refusal
from cutline.reading.limits import COMMAND_BYTES, MEGABYTE, UPLOAD_BYTES, check_size

STREAMS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
DAMAGE = (
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
)


@dataclass(frozen=True)
class Source:
    """A file in memory. `limit` is the most bytes that it may hold, packed or unpacked."""

    name: str
    data: bytes = field(repr=False)
    limit: int = UPLOAD_BYTES

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @classmethod
    def from_path(cls, path: str | Path, limit: int = COMMAND_BYTES) -> Self:
        path = Path(path)
        try:
            check_size(path.name, path.stat().st_size, limit)
            if path.is_file():
                return cls(path.name, path.read_bytes(), limit)
            with path.open("rb") as pipe:
                return cls(path.name, pipe.read(limit + 1), limit)
        except FileNotFoundError:
            raise Refusal(f"The file {path} was not found. Check its name and folder.") from None
        except OSError as error:
            raise Refusal(f"{path} cannot be read: {error.strerror}. Choose a file.") from None


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def unpack(source: Source) -> bytes:
    """The bytes inside any archive. A workbook is itself an archive, and comes back whole."""
    data = source.data
    check_size(source.name, len(data), source.limit)
    try:
        for _ in range(3):
            inner = _inner(data, source)
            if inner is None:
                return data
            data = inner
    except Refusal:
        raise
    except DAMAGE:
        raise Refusal(
            f"{source.name} is a damaged, incomplete or password-protected archive or workbook. "
            "Save or download it again, without a password."
        ) from None
    raise Refusal(f"{source.name} holds archives within archives. Unpack it first.")


def _inner(data: bytes, source: Source) -> bytes | None:
    for signature, opener in STREAMS.items():
        if data.startswith(signature):
            return _expand(lambda opener=opener: opener(io.BytesIO(data)), source)  # type: ignore[misc]
    if not is_zip(data):
        return None
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = [each for each in archive.infolist() if not each.filename.endswith("/")]
    check_size(source.name, sum(each.file_size for each in members), source.limit, unpacked=True)
    if WORKBOOK_PARTS & set(archive.namelist()):
        # The sizes are the archive's own claim. Reading each part fails on a false one.
        for each in members:
            _measure(partial(archive.open, each), source)
        return None
    files = [each for each in members if not _is_clutter(each.filename)]
    if len(files) != 1:
        held = f"{len(files)} files ({listed([each.filename for each in files])})"
        raise Refusal(
            f"{source.name} holds {held if files else 'no table'}. "
            "Unpack it, and choose the one file with the predictions."
        )
    return _expand(partial(archive.open, files[0]), source)


def _is_clutter(name: str) -> bool:
    path = PurePosixPath(name)
    about = path.stem.lower() in ("readme", "license", "licence", "_success", "thumbs")
    return about or path.name.startswith(".") or "__MACOSX" in path.parts


def _measure(opener: Callable[[], Any], source: Source) -> int:
    size = 0
    with opener() as stream:
        while block := stream.read(MEGABYTE):
            size += len(block)
            check_size(source.name, size, source.limit, unpacked=True)
    return size


def _expand(opener: Callable[[], Any], source: Source) -> bytes:
    # Measuring first means that an archive past the limit never takes up memory.
    size = _measure(opener, source)
    with opener() as stream:
        return bytes(stream.read(size))
