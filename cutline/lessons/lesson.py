"""The shape of a lesson: a few steps, each one question and one board."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cutline.board import Board, Packed, View
from cutline.data.cache import Cache

_BOARDS = Cache(16_000_000)


@dataclass(frozen=True)
class Display:
    """The two settings that a reader brings to a lesson."""

    transpose: bool = False
    undefined_as_zero: bool = False


DISPLAY_LABELS = {
    "transpose": "Transpose the matrix: predictions in rows",
    "undefined_as_zero": "Show 0/0 as 0, not as a dash",
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Slide(Board):
    """A step's board, with its words kept apart for a handout."""

    prose: Sequence[View]
    guess: View
    remember: str
    on_paper: View | None = None
    """What a handout needs in place of the picture."""


@dataclass(frozen=True)
class OwnData:
    """The page with the same idea on the reader's data, and how to set that idea up there.

    `changes` are made to the settings, `goal` is picked on Choose, and `heading` is scrolled to.
    """

    page: str
    label: str
    changes: Mapping[str, Any] = field(default_factory=dict)
    goal: str | None = None
    heading: str | None = None


@dataclass(frozen=True, eq=False)
class Step:
    """`anchor` follows # in the lesson's address, so once released it never changes."""

    anchor: str
    name: str
    question: str
    build: Callable[[Display], Slide]

    def packed(self, display: Display) -> Packed:
        """Built once, however many viewers arrive together."""
        return _BOARDS.get((self, display), lambda: self.build(display).packed())


@dataclass(frozen=True, eq=False)
class Lesson:
    address: str
    name: str
    summary: str
    steps: tuple[Step, ...]
    own_data: OwnData
