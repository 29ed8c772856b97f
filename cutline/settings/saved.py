"""Settings as a link or a file keeps them. Every later release must open what this one writes."""

import json
import re
import shlex
from collections.abc import Container, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from cutline.data.messages import suggestion
from cutline.data.refusal import Refusal
from cutline.settings import briefs
from cutline.settings.model import OPTIONS, Settings
from cutline.settings.options import flag_of
from cutline.settings.plan import conflicts, refuse_incomplete_goal
from cutline.settings.values import switch

LINK_VERSION = "1"
FILE_VERSION = 1
_FILE_KEY = "cutline_settings"
_MOST_FILE_BYTES = 2**20

Query = Mapping[str, Sequence[str]]


def to_query(settings: Settings, base: Settings) -> dict[str, list[str]]:
    """The settings that differ from `base`. An empty value clears one."""
    query, base = {}, _reworded(base, settings)
    for name, option in OPTIONS.items():
        value = getattr(settings, name)
        if option.in_links and value != getattr(base, name):
            values = value if isinstance(value, tuple) else [value]
            query[name] = [_written(each) for each in values] or [""]
    return query


def from_query(query: Query, base: Settings) -> tuple[Settings, list[str]]:
    """`base` with the link's settings, and a sentence for each that had to be left out."""
    settings, faults = base, []
    for name, option in OPTIONS.items():
        if not option.in_links or not (values := query.get(name)):
            continue
        given = values if isinstance(getattr(base, name), tuple) else values[-1]
        try:
            settings = settings.changed(**{name: given if any(values) else None})
        except Refusal as refusal:
            faults.append(refusal.message)
    settings = _reworded(settings, base, keep=query)
    if fault := _goal_fault(settings):
        return settings.changed(best=None), [*faults, fault]
    return settings, faults


def to_file(settings: Settings) -> str:
    saved = {_FILE_KEY: FILE_VERSION, "settings": settings.chosen()}
    return json.dumps(saved, indent=2) + "\n"


def is_settings_file(data: bytes) -> bool:
    return (
        re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"%b"\s*:' % _FILE_KEY.encode(), data[:200]) is not None
    )


def brief_record(data: bytes, name: str) -> briefs.Record:
    switches = frozenset(name for name, each in OPTIONS.items() if each.parse is switch)
    return briefs.record_of(data, name, switches)


def from_file(data: bytes, name: str) -> Settings:
    try:
        saved = json.loads(data) if len(data) <= _MOST_FILE_BYTES else None
    except (ValueError, RecursionError):
        saved = None
    if not (
        isinstance(saved, dict)
        and _FILE_KEY in saved
        and isinstance(values := saved.get("settings"), dict)
    ):
        raise Refusal(
            f"{name} is not a Cutline settings file or a brief, or it is damaged. "
            "Save one from the app's Share page."
        )
    if saved[_FILE_KEY] != FILE_VERSION:
        raise Refusal(
            f"{name} is in version {str(saved[_FILE_KEY])[:20]} of the settings format, and this "
            f"Cutline reads version {FILE_VERSION}. Upgrade Cutline, or save the settings again."
        )
    return from_values(values, name)


def from_values(values: Mapping[str, Any], name: str) -> Settings:
    """Unlike a link, a file with any fault is refused whole: it may be steering a pipeline."""
    for key in sorted(values.keys() - OPTIONS.keys()):
        hint = suggestion(key, OPTIONS) or " Remove it, or upgrade Cutline."
        raise Refusal(f"{name} has a setting “{key[:60]}” that this Cutline does not know.{hint}")
    try:
        settings = Settings(**values)
    except Refusal as refusal:
        raise Refusal(f"In {name}: {refusal.message}") from None
    if fault := _goal_fault(settings):
        raise Refusal(f"In {name}: {fault}")
    return settings


def read_saved(path: str | PathLike[str] | None) -> tuple[Settings | None, briefs.Record | None]:
    """The settings in a settings file or a brief, if there is one, and the brief's record."""
    if path is None:
        return None, None
    try:
        with Path(path).open("rb") as file:
            data = file.read(briefs.MOST_BYTES + 1)
    except OSError as error:
        raise Refusal(
            f"The settings file {path} cannot be read: {error.strerror}. Check its name and folder."
        ) from None
    if not briefs.is_brief(data):
        return from_file(data, str(path)), None
    record = brief_record(data, Path(path).name)
    return from_values(record.values, str(path)), record


def with_saved(saved: Settings | None, given: Mapping[str, Any]) -> Settings:
    """Saved settings, if there are any, under those `given` as flags or arguments."""
    given = {name: value for name, value in given.items() if value is not None}
    for name, other, why in conflicts(Settings(**given)):
        pair = f"{flag_of(name)} cannot go with {flag_of(other)}"
        raise Refusal(f"{pair}, because {why}. Leave out one of them.")
    if saved is None:
        return Settings(**given)
    return _reworded(saved.overridden(given), saved, keep=given)


def to_flags(settings: Settings) -> str:
    """As they would be typed after `cutline evaluate FILE`."""
    chosen = to_query(settings, Settings())
    words, yielding = [], {name for name, _, _ in conflicts(settings)}
    for name, values in chosen.items():
        if name in yielding:
            continue
        flag = flag_of(name)
        is_switch = getattr(settings, name) is True
        words += [flag] if is_switch else [f"{flag} {shlex.quote(each)}" for each in values]
    return " ".join(words)


def _reworded(settings: Settings, other: Settings, keep: Container[str] = ()) -> Settings:
    """Without the words for a class or a score, if the other settings name a different one."""
    pairs = {
        "positive_name": [(each.positive or "").casefold() for each in (settings, other)],
        "unit": [next(iter(each.score), "").casefold() for each in (settings, other)],
    }
    stale = (name for name, (a, b) in pairs.items() if a and b and a != b and name not in keep)
    return settings.changed(**dict.fromkeys(stale))


def _goal_fault(settings: Settings) -> str | None:
    """Found now, because settings that wait for a file must not be what stops it from opening."""
    try:
        refuse_incomplete_goal(settings)
    except Refusal as refusal:
        return refusal.message
    return None


def _written(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)
