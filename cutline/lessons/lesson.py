"""The shape of a lesson: a few steps, each one question and one board."""

from collections.abc import Callable
from dataclasses import dataclass

from cutline.board import Board, Packed
from cutline.data.cache import Cache

_BOARDS = Cache(16_000_000)


@dataclass(frozen=True)
class Display:
    """The two settings that a reader brings to a lesson."""

    transpose: bool = False
    undefined_as_zero: bool = False


@dataclass(frozen=True, eq=False)
class Step:
    """`anchor` follows # in the lesson's address, so once released it never changes."""

    anchor: str
    name: str
    question: str
    build: Callable[[Display], Board]

    def packed(self, display: Display) -> Packed:
        """Built once, however many viewers arrive together."""
        return _BOARDS.get((self, display), lambda: self.build(display).packed())


@dataclass(frozen=True, eq=False)
class Lesson:
    """`own_data` is the address of the page with the same idea, and what to do there."""

    address: str
    name: str
    summary: str
    steps: tuple[Step, ...]
    own_data: tuple[str, str]
