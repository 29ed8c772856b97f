"""What Cutline says when it drops or carries over a choice, and the way back that it offers."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from cutline.core import Analysis
from cutline.core.setting_notes import is_outside
from cutline.data.numerals import exact
from cutline.data.phrases import quoted
from cutline.data.words import listed, sentence_case
from cutline.session.data import Files
from cutline.settings import OPTIONS
from cutline.settings.options import WORDS

AFRESH = "Start afresh"
_MOST_NAMED = 5


@dataclass(frozen=True, eq=False)
class Notice:
    """Its `button` makes these `changes`, with these `files` if any, or else starts afresh."""

    text: str
    button: str | None = None
    changes: Mapping[str, Any] = field(default_factory=dict)
    files: Files | None = None
    level: Literal["info", "warning"] = "info"


def carried(file: str, names: Collection[str]) -> Notice:
    kept = f": {_named(names)}" if names else ""
    return Notice(f"{file} has the same columns, so your choices stay{kept}.", AFRESH)


def applied(file: str, names: Collection[str]) -> Notice:
    return Notice(f"{file} was read with your earlier settings: {_named(names)}.", AFRESH)


def dropped(file: str, values: Mapping[str, Any]) -> Notice:
    what = _named(values) if values else "your earlier settings"
    return _offering(f"{file} is another kind of file, so it starts without {what}.", values)


def left_out(names: Collection[str]) -> str:
    return sentence_case(f"{_named(names)} {'were' if len(names) > 1 else 'was'} left out.")


def set_aside(owner: str, values: Mapping[str, Any], can_apply: bool) -> Notice:
    text = sentence_case(f"{_named(values)} will be back when you return to {quoted(owner)}.")
    # One class's name or one model's unit is never right for another.
    return _offering(
        text, {n: v for n, v in values.items() if can_apply and OPTIONS[n].topic != WORDS}
    )


def about_percent(typed: Mapping[str, Any], analysis: Analysis) -> Notice | None:
    """On scores from 0 to 100, "90%" is 0.9. Where that is outside them, a note has said so."""
    low, high = analysis.tally.range
    for name in (each for each in ("threshold", "today") if "%" in str(typed.get(each))):
        value = getattr(analysis.settings, name)
        meant = float(f"{value * 100:.12g}")
        if high > 1.001 and low < meant < high and not is_outside(analysis, value):
            text = f"{typed[name]} was read as {exact(value)}, but the scores reach {high:.4g}."
            return Notice(text, f"Use {exact(meant)}", {name: meant}, level="warning")
    return None


def _offering(text: str, values: Mapping[str, Any]) -> Notice:
    button = "Use them here" if len(values) > 1 else "Use it here" if values else None
    return Notice(text, button, values)


def _named(names: Collection[str]) -> str:
    labels = [OPTIONS[each].label for each in names]
    said = [each[0].lower() + each[1:] for each in labels[:_MOST_NAMED]]
    return listed(said + [f"{len(labels) - _MOST_NAMED} more"] * (len(labels) > _MOST_NAMED))
