"""Settings as a link keeps them. Every later release must open what this one writes."""

from collections.abc import Mapping, Sequence
from typing import Any

from cutline.refusal import Refusal
from cutline.settings.fields import options_of
from cutline.settings.model import Settings

LINK_VERSION = "1"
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
    return settings, faults


def _written(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)
