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
_ANSWER = re.compile(
    r"\bI (approve|choose|keep|suggest) (the proposal|“.{1,40}?”|today's rule|another threshold):"
)
_MOST_CHARACTERS, _LONGEST_COMMENT, _DIGEST = 100_000, 1000, 12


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


def what_it_says(text: str) -> str:
    """The reader's answer and comment, from the lines that `reply.js` writes."""
    lines = (each.lstrip("> \t") for each in text[:_MOST_CHARACTERS].splitlines())
    message = " ".join(" ".join(lines).split()).partition("[Cutline")[0]
    if not (answer := _ANSWER.search(message)):
        return "This text does not say whether the reader approves."
    instead = "" if answer[1] == "approve" else " instead of the proposal"
    said = f"The reader {answer[1]}s {answer[2]}{instead}."
    comment = message[answer.end() :].partition("Comment: ")[2]
    comment = comment.rsplit("This is a message, not a signature.", 1)[0].strip()
    # A closing quotation mark of its own would let the rest pass for Cutline's words.
    comment = re.sub("[“”]", '"', comment[:_LONGEST_COMMENT])
    return f"{said} Their comment: “{comment}”" if comment else said


def _codes(text: str) -> set[tuple[str, str]]:
    """A mail program may wrap the line, and quote each part of it."""
    return set(_CODE.findall(re.sub(r"[\s>]", "", text[:_MOST_CHARACTERS])))
