"""A reply to a brief: a message, whose last line holds its settings as a link does."""

import re
from urllib.parse import parse_qs, urlencode

from cutline.core import Analysis
from cutline.data.refusal import Refusal
from cutline.settings import OPTIONS, Scope, Settings
from cutline.settings.options import GOAL, POINT
from cutline.settings.saved import from_query, to_query

VERSION = "1"
OPENING = f"[Cutline reply {VERSION}:"
_CODE = re.compile(r"\[Cutlinereply(\d+):([^\[\]]*)\]")
_MOST_CHARACTERS, _DIGEST = 100_000, 12


def digest_of(analysis: Analysis) -> str:
    return (analysis.about.sha256 or "")[:_DIGEST]


def query_of(analysis: Analysis) -> str:
    """The brief's settings. Its reader's threshold takes the place of this model's own."""
    settings = analysis.given
    others = {name: settings.threshold_for(name) for name in analysis.other_models}
    own = {name: each for name, each in others.items() if each is not None}
    query = to_query(settings.changed(model_threshold=own), Settings())
    return urlencode({"data": digest_of(analysis), **query}, doseq=True)


def is_reply(text: str) -> bool:
    return bool(_codes(text))


def read_reply(text: str, current: Settings) -> tuple[Settings, str]:
    """The settings that it asks for, and the start of the SHA-256 of its brief's data."""
    if len(codes := _codes(text)) != 1:
        raise Refusal(
            "That text holds several replies. Paste one at a time."
            if codes
            else f"That is not a whole reply. Paste its last part too, from “{OPENING}”."
        )
    ((version, code),) = codes
    if version != VERSION:
        raise Refusal("That reply is to a brief from a later Cutline. Upgrade Cutline to open it.")
    query = parse_qs(code, keep_blank_values=True)
    decided = (
        name
        for name, each in OPTIONS.items()
        if each.topic in (POINT, GOAL) and each.scope != Scope.VIEWER
    )
    settings, faults = from_query(query, current.changed(**dict.fromkeys(decided), where=None))
    if faults:
        raise Refusal(f"That reply has been changed or cut short. {faults[0]}")
    return settings, query.get("data", [""])[0]


def _codes(text: str) -> set[tuple[str, str]]:
    """A mail program may wrap the line, and quote each part of it."""
    return set(_CODE.findall(re.sub(r"[\s>]", "", text[:_MOST_CHARACTERS])))
