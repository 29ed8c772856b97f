"""Text in any encoding, as UTF-8."""

import codecs
import re

from cutline.data.refusal import Refusal
from cutline.reading.limits import MEGABYTE
from cutline.reading.vocabulary import ROLES, plain, polarity

BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
CODE_PAGES = [f"cp{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 932, 949, 950)]


def as_utf8(name: str, data: bytes) -> tuple[bytes, list[str]]:
    """The text, and a note if its encoding was a guess."""
    if wide := _wide_encoding(data):
        try:
            data = data.decode(wide).encode()
        except UnicodeError:
            raise _not_text(name) from None
    while data.startswith(codecs.BOM_UTF8):
        data = data[len(codecs.BOM_UTF8) :]
    if data[-4:].rstrip().endswith((b"\x00", b"\x1a")):
        data = data.rstrip(b"\x00\x1a\r\n")
    if fence := re.match(rb"\s*```\w*", data[:100]):
        data = data[fence.end() :].rstrip().removesuffix(b"```")
    head = data[:4096]
    if len(re.findall(rb"[\x00-\x08\x0e-\x1a]", head)) > len(head) / 100:
        raise _not_text(name)
    if data.isascii() or _is_utf8(data):
        return data, []
    encoding = _code_page(data)
    note = f"The text is not UTF-8, and was read as {encoding.replace('cp', 'Windows-')}."
    return data.decode(encoding, "replace").encode(), [note]


def _not_text(name: str) -> Refusal:
    return Refusal(
        f"{name} is not a table that can be read. Save the predictions as CSV, Excel, Parquet "
        "or JSON."
    )


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    even, odd = data[:2000:2], data[1:2000:2]
    for zeros, letters, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros.count(0) > len(zeros) / 2 and letters.count(0) < len(letters) / 10:
            return encoding
    return None


def _is_utf8(data: bytes) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(data), MEGABYTE):
            decoder.decode(data[start : start + MEGABYTE], final=start + MEGABYTE >= len(data))
    except UnicodeError:
        return False
    return True


def _code_page(data: bytes) -> str:
    first = re.search(rb"[\x80-\xff]", data)
    start = max(0, first.start() - 40) if first else 0
    words = re.findall(rb"[A-Za-z\x80-\xff]+", data[start : start + 100_000])
    foreign = [word for word in dict.fromkeys(words) if not word.isascii()]

    def known(page: str) -> int:
        texts = (plain(word.decode(page, "replace")) for word in foreign[:500])
        return sum(text in ROLES or polarity(text) is not None for text in texts)

    if known(familiar := max([*CODE_PAGES, "mac_roman"], key=known)):
        return familiar
    # A lone accent among Latin letters is too little for statistics, and nearly always Western.
    if not any(re.search(rb"[\x80-\xff]{3}|[\x81\x8d\x8f\x90\x9d]", word) for word in foreign):
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(b" ".join(foreign[:500]), cp_isolation=[*CODE_PAGES, "gb18030"]).best()
    return best.encoding if best else "cp1252"
