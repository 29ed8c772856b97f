"""Text that is nearly a table, made into one. Every line keeps its number."""

import re

from cutline.data.notes import Note

WEKA_HEADER = re.compile(
    rb"(?m)^ *inst#[,\s]+actual[,\s]+predicted[,\s]+error[,\s]+(?:probability )?(\w+)([^\r\n]*)"
)
ATTRIBUTE = re.compile(rb"""(?im)^@attribute[ \t]+(?:'([^'\r\n]*)'|"([^"\r\n]*)"|([^\s{]+))""")
UNCLOSED = re.compile(rb'(?<![^\t\n])"([^"\t\r\n]*)(?![^\t\r\n])')
PREAMBLE = 2**18
BACKSLASH_NOTE = Note('A quotation mark written as \\" was read as part of its cell.')


def repaired(data: bytes) -> tuple[bytes, list[Note]]:
    """The text, which is the same object when it needed nothing, and what was done to it."""
    notes = []
    for repair, note in (
        (_weka_report, Note("Only the table of predictions in this Weka report was read.")),
        (_arff, Note("The columns were named after the file's attributes.")),
        (_backslashes, BACKSLASH_NOTE),
        (_lone_quotes, Note("A quotation mark that is never closed was read as part of its cell.")),
    ):
        if (mended := repair(data)) is not None:
            data = mended
            notes.append(note)
    return data, notes


def _blanked(text: bytes) -> bytes:
    return re.sub(rb"[^\r\n]+", b"", text)


def _weka_report(data: bytes) -> bytes | None:
    if data.find(b"inst#", 0, PREAMBLE) < 0 or not (head := WEKA_HEADER.search(data, 0, PREAMBLE)):
        return None
    above, body = data[: head.start()], data[head.end() :]
    # A report may go on to a summary, or to a second table that the reading must not lose.
    if (below := re.search(rb"(?m)^===", body)) and b"inst#" not in body:
        body = body[: below.start()]
    if head[1] == b"distribution" and not head[2].strip(b", \t"):
        return _blanked(above) + _distribution(body)
    return _blanked(above) + head[0] + body if above.strip() or below else None


def _distribution(body: bytes) -> bytes:
    """One heading stands over every class's probability, in the order that 2:yes tells."""
    rows: list[list[bytes]] = []
    for line in body.splitlines()[1:]:
        cells = re.split(rb"," if re.match(rb"\s*\d+,", line) else rb"[\s,]+", line.strip())
        shares = (cell.lstrip(b"*") for cell in cells[3:] if cell not in (b"", b"+"))
        rows.append([*cells[:3], *shares])
    labels = (cell.partition(b":") for row in rows for cell in row[1:3])
    names = {place: name for place, _, name in labels if name not in (b"", b"?")}
    places = (b"%d" % each for each in range(1, max(map(len, rows), default=0) - 2))
    shares = (b"probability (%s)" % names.get(each, b"class " + each) for each in places)
    return b"\n".join(map(b",".join, [[b"inst#", b"actual", b"predicted", *shares], *rows]))


def _arff(data: bytes) -> bytes | None:
    if not re.match(rb"(?i)(?:\s|%[^\n]*\n)*+@relation\s", data[:PREAMBLE]):
        return None
    if not (start := re.search(rb"(?im)^@data[ \t]*", data)):
        return None
    above = data[: start.start()]
    names = (b'"%s"' % b"".join(each) for each in ATTRIBUTE.findall(above))
    return _blanked(above) + b",".join(names) + data[start.end() :]


def has_escaped_quotes(data: bytes) -> bool:
    """Spark and MySQL escape a quotation mark, where the standard doubles it."""
    return b"\\" in data and bool(re.search(rb'\\"[^",;|\s]', data))


def with_doubled_quotes(data: bytes) -> bytes:
    return re.sub(rb'\\[\\"]', lambda found: b'""' if found[0] == b'\\"' else found[0], data)


def _backslashes(data: bytes) -> bytes | None:
    return with_doubled_quotes(data) if has_escaped_quotes(data) else None


def _lone_quotes(data: bytes) -> bytes | None:
    """Tab-separated text is often written with no quoting at all."""
    if b"\t" not in data[:1000] or b'"' not in data or not UNCLOSED.search(data):
        return None
    if len({line.count(b"\t") for line in data.splitlines() if line}) > 1:
        return None
    return UNCLOSED.sub(rb'"""\1"', data)
