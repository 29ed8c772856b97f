"""What the command and the library add to a message before they show it."""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches

from cutline.data.refusal import Refusal

_MOST_CHOICES = 12
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def suggestion(typed: str, known: Iterable[str]) -> str:
    """Such as " Did you mean --score?", or nothing when no name is near."""
    near = get_close_matches(typed, list(known), n=1, cutoff=0.7)
    return f" Did you mean {near[0]}?" if near else ""


def remedies(refusal: Refusal, control: Callable[[str], str]) -> str:
    """Name the flags or arguments that would settle a refusal. `control` spells a setting."""
    said = [_remedy(control(refusal.setting), refusal.choices)] if refusal.setting else []
    if refusal.guessed not in (None, refusal.setting):
        said.append(f"If that guess is wrong, set {control(str(refusal.guessed))}.")
    return " ".join(said)


def _remedy(control: str, choices: Sequence[str]) -> str:
    values = ", ".join(f'"{each}"' for each in choices[:_MOST_CHOICES])
    more = ", ..." if len(choices) > _MOST_CHOICES else ""
    return f"Set this with {control}" + (f" (choices: {values}{more})." if choices else ".")


def printable(text: str) -> str:
    """Spell out control characters, so that a file's text cannot command a terminal."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)
