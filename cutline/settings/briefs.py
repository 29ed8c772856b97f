"""What a brief says of how it was made: its settings, and the files that it was made from.

A brief carries both as JSON in a `<meta>`. Earlier briefs have only the record that they print.
"""

import html
import json
import re
import shlex
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from cutline.data.phrases import counted
from cutline.data.refusal import Refusal

FORMAT = 1
VERSION_META, RECORD_META = "cutline-brief", "cutline-record"
MOST_BYTES = 64 * 2**20
_MARK = re.compile(rb'<meta name="%b" content="([^"]{0,20})"' % VERSION_META.encode())
_HEAD_BYTES = 2000
_MOST_RECORD_CHARACTERS = 2**20
_PRINTED_ROLES = {"File": "main", "Tuned on": "main", "Joined to": "joined"}
_OWN_TITLES = ("A threshold for", "Results for")
_OWN_LINES = ("Only the rows where ", "The data runs from ")


class NamedFile(NamedTuple):
    role: str
    """One of main, confirming, and joined for a file of labels or of further scores."""
    name: str
    sha256: str | None
    """None for arrays, frames and whatever an engine counted."""


@dataclass(frozen=True)
class Record:
    """`values` are settings by name, as a settings file has them. The main file comes first."""

    brief: str
    values: dict[str, Any]
    files: tuple[NamedFile, ...]
    corrected: int = 0
    """How many labels were corrected. A brief does not hold the corrections."""
    is_labelled_here: bool = False
    """Whether the main file is the one that labelling in the app writes."""

    def to_json(self) -> str:
        more = {"corrected": self.corrected, "is_labelled_here": self.is_labelled_here}
        own = {name: each for name, each in more.items() if each}
        return json.dumps({"settings": self.values, "files": self.files, **own})

    @staticmethod
    def from_json(brief: str, text: str) -> "Record":
        saved = json.loads(text)
        files = [NamedFile(str(r), str(n), d and str(d)) for r, n, d in saved["files"]]
        more = int(saved.get("corrected", 0)), bool(saved.get("is_labelled_here"))
        return Record(brief, dict(saved["settings"]), (files[0], *files[1:]), *more)

    def comparison(self, given: list[tuple[str, str | None]], corrected: int) -> tuple[str, bool]:
        """Whether the files with these names and digests, the main one first, are the brief's."""
        said, is_same = self._of_files(given)
        if self.corrected in (0, corrected):
            return said, is_same
        return (
            f"{said} The numbers here may differ: the brief used "
            f"{counted(self.corrected, 'corrected label')}, which it does not hold. "
            "The saved work has the corrections."
        ), False

    def _of_files(self, given: list[tuple[str, str | None]]) -> tuple[str, bool]:
        main, name, digests = self.files[0], given[0][0], {each for _, each in given}
        if not (main.sha256 and given[0][1]):
            lacking = name if main.sha256 else f"the data behind {self.brief}"
            return f"No SHA-256 was taken of {lacking}, so the data may not be the same.", False
        if main.sha256 != given[0][1]:
            return (
                f"{name} is not the same file as the {main.name} that {self.brief} was made from: "
                "their SHA-256 differs, and so may the numbers."
            ), False
        same = f"{name} is the same file that {self.brief} was made from, by its SHA-256."
        if missing := [each.name for each in self.files if each.sha256 not in digests]:
            return f"{same} It also used {', '.join(missing)}: missing here, or changed.", False
        return same, True


def is_brief(data: bytes) -> bool:
    return _MARK.search(data, 0, _HEAD_BYTES) is not None


def record_of(data: bytes, name: str, switches: frozenset[str]) -> Record:
    """`switches` are the settings whose flags take no value."""
    mark = _MARK.search(data, 0, _HEAD_BYTES)
    if mark and mark[1] != str(FORMAT).encode():
        raise Refusal(f"{name} is a brief from a later version of Cutline. Upgrade Cutline.")
    try:
        if len(data) > MOST_BYTES:
            raise ValueError
        page = data.decode()
        if (start := f'<meta name="{RECORD_META}" content="') in page:
            return Record.from_json(name, html.unescape(_between(page, start, '"')))
        return _printed(name, page, switches)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise Refusal(
            f"{name} is a brief whose record is damaged or missing. Ask for the brief again, "
            "as Cutline wrote it."
        ) from None


def _printed(name: str, page: str, switches: frozenset[str]) -> Record:
    table = _between(page, '<table class="record">', "</table>")
    rows = [[_text(cell) for cell in row.split("</th>")] for row in table.split("</tr>")[:-1]]
    files = [
        NamedFile(_PRINTED_ROLES[key], file, digest if len(digest) == 64 else None)
        for (key, file), (_, digest) in pairwise(rows)
        if key in _PRINTED_ROLES
    ]
    facts = {row[0]: row[1] for row in rows}
    if "Tuned on" in facts:
        files[:2] = files[1], files[0]._replace(role="confirming")
    values: dict[str, Any] = {}
    words = iter(shlex.split(facts["Settings"]) if facts["Settings"].startswith("--") else ())
    for flag in words:
        setting = flag.removeprefix("--").replace("-", "_")
        values.setdefault(setting, []).append("true" if setting in switches else next(words, ""))
    values = {setting: each if each[1:] else each[0] for setting, each in values.items()}
    header = _between(page, "<header>", "</header>")
    title = _text(_between(header, "<h1>", "</h1>"))
    if title not in (f"{each} {facts['File']}" for each in _OWN_TITLES):
        values["title"] = title
    lines = [_text(each.partition("</p>")[0]) for each in header.split('<p class="note">')[1:]]
    if lines and not lines[-1].startswith(_OWN_LINES):
        values["note"] = lines[-1]
    return Record(name, values, (files[0], *files[1:]))


def _between(text: str, opening: str, closing: str) -> str:
    start = text.index(opening) + len(opening)
    return text[start : text.index(closing, start, start + _MOST_RECORD_CHARACTERS)]


def _text(markup: str) -> str:
    return html.unescape(re.sub(r"<[^<>]*>", "", markup)).strip()
