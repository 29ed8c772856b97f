"""A part of a result beyond its headline. The JSON, the summary and the brief all read these."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from cutline.core import Analysis
from cutline.data.notes import Note
from cutline.document.table import ResultTable
from cutline.registry import Hook

Tables = Callable[[Analysis], list[ResultTable]]


@dataclass(frozen=True)
class Section:
    """Each function takes the analysis of one target, and runs only when it is wanted."""

    key: str | None
    """In the JSON, where the key holds `empty` when the section does not apply."""
    applies: Callable[[Analysis], object]
    json: Callable[[Analysis], Any] = lambda _: None
    empty: Any = None
    holds: str = ""
    """What the key holds, in Markdown, for the manual."""
    tables: Tables = lambda _: []
    summary: Tables | None = None
    """Narrower tables for a terminal, in place of `tables`."""
    notes: Callable[[Analysis], Iterable[Note]] = lambda _: ()
    """Asked whether or not it applies. The first board does not wait for these."""
    refuse: Callable[[Analysis], object] | None = None
    """Does as little as shows that the section can be made, and raises `Refusal` if it cannot."""
    for_each_target: bool = True
    """Whether a file with many classes or labels shows its tables for each."""


SECTIONS = Hook[tuple[Section, ...]]("document", "SECTIONS")
