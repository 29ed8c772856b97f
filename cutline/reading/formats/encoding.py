"""Text in any encoding, as UTF-8."""

import codecs
import re

from cutline.data.notes import Note
from cutline.data.refusal import Refusal

CODE_PAGES = [f"cp{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 932, 949, 950)]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
ENCODINGS = [*UNICODE, *CODE_PAGES, "gb18030", "mac_roman"]


def as_utf8(name: str, data: bytes) -> tuple[bytes, list[Note]]:
    """The text without what editors leave around it, and a note if its encoding was a guess."""
    notes = []
    if not data.isascii() or 0 in data[:100]:
        import chardet

        encoding = chardet.detect(_words(data), include_encodings=ENCODINGS)["encoding"] or "utf-8"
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


def _words(data: bytes) -> bytes:
    """What to show chardet, which a table's digits and repeats would mislead."""
    if 0 in data[:100] or not (first := re.search(rb"[\x80-\xff]", data)):
        return data[:2000]
    words = re.findall(rb"[@-\xff]+", data[max(0, first.start() - 40) : first.start() + 100_000])
    distinct = enumerate(dict.fromkeys(words[:-1] if len(words) > 1000 else words))
    return b"\n".join(word for place, word in distinct if place < 8 or not word.isascii())
