"""The places on screen that a feature's controls can add to."""

from collections.abc import Callable, Mapping
from typing import Any

from cutline.board.screens.threshold import BoardPart
from cutline.core import Analysis
from cutline.registry import Hook

_PANELS = Hook[Mapping[str, Callable[[Any], object]]]("controls", "PANELS")
_BOARD_PARTS = Hook[Mapping[str, Callable[[Analysis], BoardPart | None]]]("controls", "BOARD_PARTS")
ACTIONS = Hook[Mapping[str, Callable[[str], object]]]("controls", "ACTIONS")
"""By name, what to do when a button on a board is pressed."""


def show_panels(place: str, subject: object) -> bool:
    """Draw each feature's panel for a place. True if one says that it has taken the place over."""
    shown = [each[place](subject) for each in _PANELS.each() if place in each]
    return any(shown)


def board_parts(place: str, analysis: Analysis) -> tuple[BoardPart, ...]:
    return tuple(
        filter(None, (own[place](analysis) for own in _BOARD_PARTS.each() if place in own))
    )
