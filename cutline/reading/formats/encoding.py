"""Text in any encoding, as UTF-8."""

import codecs
import re

from cutline.data.notes import Note
from cutline.data.refusal import Refusal

CODE_PAGES = [f"cp{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 932, 949, 950)]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
ENCODINGS = [*UNICODE, *CODE_PAGES, "gb18030", "mac_roman"]
_WITHOUT_NUMBERS = bytes.maketrans(b"0123456789.,;-\r\n", b" " * 16)
"""A table is mostly numbers, which say nothing about its language."""


def as_utf8(name: str, data: bytes) -> tuple[bytes, list[Note]]:
    """The text without what editors leave around it, and a note if its encoding was a guess."""
    notes = []
    if not data.isascii() or 0 in data[:100]:
        import chardet

        words = data.translate(_WITHOUT_NUMBERS)
        found = chardet.detect(words, include_encodings=ENCODINGS, max_bytes=len(words))
        encoding = found["encoding"] or "utf-8"
        data = data.decode(encoding, "replace").encode()
        if not encoding.lower().startswith("utf"):
            notes.append(Note("The text is not UTF-8, and was read as {name}.", name=encoding))
    while data.startswith(codecs.BOM_UTF8):
        data = data[len(codecs.BOM_UTF8) :]
    if data[-4:].rstrip().endswith((b"\x00", b"\x1a")):
        data = data.rstrip(b"\x00\x1a\r\n")
    if fence := re.match(rb"\s*```\w*", data[:100]):
        data = data[fence.end() :].rstrip().removesuffix(b"```")
    if len(re.findall(rb"[\x00-\x08\x0e-\x1a]", data[:4096])) > len(data[:4096]) / 100:
        raise Refusal(
            f"{name} is not a table that can be read. Save the predictions as CSV, Excel, Parquet "
            "or JSON."
        )
    return data, notes
