"""Settings as a link or a file keeps them. Every later release must open what this one writes."""

import json
import shlex
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from cutline.data.messages import suggestion
from cutline.data.refusal import Refusal
from cutline.settings.fields import options_of
from cutline.settings.model import Settings

LINK_VERSION = "1"
FILE_VERSION = 1
_FILE_KEY = "cutline_settings"
_MOST_FILE_BYTES = 2**20
# Giving one of these sets aside what a file says for the others.
_OUTDATES = {
    "threshold": ("best",),
    "best": ("threshold",),
    "score": ("predicted",),
    "predicted": ("score",),
}
# Whoever writes a link could otherwise put their own headline on someone else's data.
_NOT_IN_LINKS = ("title", "note")

Query = Mapping[str, Sequence[str]]


def to_query(settings: Settings, base: Settings) -> dict[str, list[str]]:
    """The settings that differ from `base`. An empty value clears one."""
    query = {}
    for name in options_of(settings):
        value = getattr(settings, name)
        if name not in _NOT_IN_LINKS and value != getattr(base, name):
            values = value if isinstance(value, tuple) else [value]
            query[name] = [_written(each) for each in values] or [""]
    return query


def from_query(query: Query, base: Settings) -> tuple[Settings, list[str]]:
    """`base` with the link's settings, and a sentence for each that had to be left out."""
    settings, faults = base, []
    for name in options_of(base):
        if name in _NOT_IN_LINKS or not (values := query.get(name)):
            continue
        given = values if isinstance(getattr(base, name), tuple) else values[-1]
        try:
            settings = settings.changed(**{name: given if any(values) else None})
        except Refusal as refusal:
            faults.append(refusal.message)
    if fault := _goal_fault(settings):
        return settings.changed(best=None), [*faults, fault]
    return settings, faults


def to_file(settings: Settings) -> str:
    saved = {_FILE_KEY: FILE_VERSION, "settings": settings.chosen()}
    return json.dumps(saved, indent=2) + "\n"


def from_file(data: bytes, name: str) -> Settings:
    """Unlike a link, a file with any fault is refused whole: it may be steering a pipeline."""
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
            f"{name} is not a Cutline settings file, or it is damaged. "
            "Save one from the app's Share page."
        )
    if saved[_FILE_KEY] != FILE_VERSION:
        raise Refusal(
            f"{name} is in version {str(saved[_FILE_KEY])[:20]} of the settings format, and this "
            f"Cutline reads version {FILE_VERSION}. Upgrade Cutline, or save the settings again."
        )
    known = options_of(Settings)
    for key in sorted(values.keys() - known.keys()):
        hint = suggestion(key, known) or " Remove it, or upgrade Cutline."
        raise Refusal(f"{name} has a setting “{key[:60]}” that this Cutline does not know.{hint}")
    try:
        settings = Settings(**values)
    except Refusal as refusal:
        raise Refusal(f"In {name}: {refusal.message}") from None
    if fault := _goal_fault(settings):
        raise Refusal(f"In {name}: {fault}")
    return settings


def with_file(path: str | PathLike[str] | None, given: Mapping[str, Any]) -> Settings:
    """The settings in a file, if there is one, under those `given` as flags or arguments."""
    given = {name: value for name, value in given.items() if value is not None}
    Settings(**given).refuse_threshold_with_goal()
    if path is None:
        return Settings(**given)
    try:
        with Path(path).open("rb") as file:
            saved = from_file(file.read(_MOST_FILE_BYTES + 1), str(path))
    except OSError as error:
        raise Refusal(
            f"The settings file {path} cannot be read: {error.strerror}. Check its name and folder."
        ) from None
    outdated = {each: None for name in given for each in _OUTDATES.get(name, ())}
    return saved.changed(**outdated | given)


def to_flags(settings: Settings) -> str:
    """As they would be typed after `cutline evaluate FILE`."""
    chosen = to_query(settings, Settings())
    if settings.threshold is not None:
        # The command takes no goal beside a fixed threshold, which it would not move.
        chosen.pop("best", None)
    words = []
    for name, values in chosen.items():
        flag = "--" + name.replace("_", "-")
        is_switch = getattr(settings, name) is True
        words += [flag] if is_switch else [f"{flag} {shlex.quote(each)}" for each in values]
    return " ".join(words)


def _goal_fault(settings: Settings) -> str | None:
    """Found now, because settings that wait for a file must not be what stops it from opening."""
    if settings.best is None:
        return None
    from cutline.metrics import goal_named

    try:
        goal = goal_named(settings.best[:60])
    except ValueError as error:
        return str(error)
    if goal.id == "cost" and None in (settings.cost_fn, settings.cost_fp):
        return "The cheapest threshold needs the cost of a miss and the cost of a false alarm."
    return None


def _written(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)
