"""Saved work: the files as they came and the settings, in a zip with a format version.

Every later release must open what this one writes. Nothing is ever unpacked to disk.
"""

import io
import json
import os
import re
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from cutline import __version__
from cutline.data.budget import claim
from cutline.data.refusal import Refusal
from cutline.reading import Source
from cutline.reading.corrections import Corrections
from cutline.reading.formats.source import DAMAGE
from cutline.reading.limits import MEGABYTE, check_size
from cutline.settings import Settings
from cutline.settings.saved import from_values

VERSION = 1
ENDING = ".cutline"
_KEY, _INDEX = "cutline_work", "cutline.json"
_HOLDS = "The data itself, with every row and column, and the settings."
_MOST_FILES = 100
# Where a zip has the name of its first member.
_FIRST_NAME = slice(30, 30 + len(_INDEX))
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)

Find = Callable[[Mapping[str, Any]], Source]
"""From a file's entry in the index to the file."""


@dataclass(frozen=True)
class Part:
    """What one feature saves. `values` is small and goes into JSON; anything large is a file."""

    values: Mapping[str, Any] = field(default_factory=dict)
    files: tuple[Source, ...] = ()


@dataclass(frozen=True)
class Work:
    settings: Settings
    main: Source
    labels: Source | None = None
    others: tuple[Source, ...] = ()
    confirming: Source | None = None
    corrections: Corrections | None = None
    parts: Mapping[str, Part] = field(default_factory=dict)

    def index(self, entry: Callable[[Source], Any]) -> dict[str, Any]:
        """All of it as JSON, with each file replaced by its `entry`."""
        return {
            "settings": self.settings.chosen(),
            "main": entry(self.main),
            "labels": self.labels and entry(self.labels),
            "others": [entry(each) for each in self.others],
            "confirming": self.confirming and entry(self.confirming),
            **({"corrections": asdict(self.corrections)} if self.corrections else {}),
            "parts": parts_index(self.parts, entry),
        }

    @staticmethod
    def from_index(index: Mapping[str, Any], find: Find, name: str) -> "Work":
        return Work(
            from_values(index["settings"], name),
            find(index["main"]),
            find(index["labels"]) if index["labels"] else None,
            tuple(map(find, index["others"])),
            find(index["confirming"]) if index["confirming"] else None,
            Corrections.from_json(index["corrections"]) if "corrections" in index else None,
            parts_from(index["parts"], find),
        )


def parts_index(parts: Mapping[str, Part], entry: Callable[[Source], Any]) -> dict[str, Any]:
    return {
        key: {"values": dict(each.values), "files": [entry(file) for file in each.files]}
        for key, each in parts.items()
    }


def parts_from(index: Mapping[str, Any], find: Find) -> dict[str, Part]:
    return {
        key: Part(dict(each["values"]), tuple(map(find, each["files"])))
        for key, each in index.items()
    }


def to_zip(work: Work) -> bytes:
    members: dict[str, Source] = {}

    def entry(file: Source) -> dict[str, str]:
        plain = re.sub(r"[^\w.-]+", "_", file.name).strip(".")[-100:] or "data"
        members[path := f"files/{len(members) + 1}/{plain}"] = file
        return {"name": file.name, "sha256": file.sha256, "path": path}

    index = {_KEY: VERSION, "made_with": __version__, "holds": _HOLDS, **work.index(entry)}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_INDEX, json.dumps(index, indent=2) + "\n")
        for path, file in members.items():
            archive.writestr(path, file.data)
    return packed.getvalue()


def is_work(data: Any) -> bool:
    """Of a path or a `Source`: by its content, or by its name, which a damaged one still has."""
    if isinstance(data, Source):
        name, head = data.name, data.data
    elif isinstance(data, str | os.PathLike) and Path(data).is_file():
        with Path(data).open("rb") as file:
            name, head = Path(data).name, file.read(_FIRST_NAME.stop)
    else:
        return False
    is_ours = head.startswith(b"PK\x03\x04") and head[_FIRST_NAME] == _INDEX.encode()
    return is_ours or name.lower().endswith(ENDING)


def open_work(data: Any) -> Work:
    """From a path or a `Source`."""
    source = data if isinstance(data, Source) else Source.from_path(data)
    try:
        return _from_zip(source)
    except Refusal:
        raise
    except (*DAMAGE, *MALFORMED):
        raise Refusal(
            f"{source.name} is not saved work that Cutline can open: it is damaged or incomplete. "
            "Save or download it again."
        ) from None


def _from_zip(source: Source) -> Work:
    # Merely listing a zip of a million members would take many seconds.
    if source.data.count(b"PK\x01\x02") > 100 * _MOST_FILES:
        raise ValueError
    archive = zipfile.ZipFile(io.BytesIO(source.data))
    members = archive.infolist()
    size = sum(each.file_size for each in members)
    check_size(source.name, size, source.limit, unpacked=True)
    claim(open_work, size + len(source.data))
    # Other methods can unpack far more than they were asked for.
    methods = {each.compress_type for each in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
    if methods or len(members) > _MOST_FILES or archive.getinfo(_INDEX).file_size > MEGABYTE:
        raise ValueError
    unread = {each.filename: each for each in members}

    def read(path: str) -> bytes:
        with archive.open(member := unread.pop(path)) as stream:
            return stream.read(member.file_size)

    def find(entry: Mapping[str, Any]) -> Source:
        file = Source(str(entry["name"])[:255], read(entry["path"]), source.limit)
        if file.sha256 != entry["sha256"]:
            raise ValueError
        return file

    index = json.loads(read(_INDEX))
    if index[_KEY] != VERSION:
        raise Refusal(
            f"{source.name} is in version {str(index[_KEY])[:20]} of the format for saved work, "
            f"and this Cutline reads version {VERSION}. Upgrade Cutline."
        )
    return Work.from_index(index, find, source.name)


def refuse_beside(*files: Any) -> None:
    """For the files that go beside the main one, which each give one table."""
    for each in filter(is_work, files):
        name = each.name if isinstance(each, Source) else Path(each).name
        raise Refusal(
            f"{name} is saved work, with files and settings of its own, so it cannot be added to "
            "other data. Open it alone, or unzip it and add one of its files."
        )
