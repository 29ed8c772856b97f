"""Cases that are put to a person one at a time, and the answers."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from uuid import uuid4

import pyarrow as pa

from cutline.reading import arrays

YES, NO, SKIP = "yns"
_GIVE_THE_SCORE_AWAY = ("decision", "rank", "audit", "sample_weight", "previous_label")
_MOST_COLUMNS, _MOST_CHARACTERS = 40, 10_000
_BEHIND, _AHEAD = 20, 40


@dataclass(eq=False, kw_only=True)
class Cards:
    """`answers` has a letter for each of the first cases."""

    cells: pa.Table
    hidden: Collection[str]
    answers: str = ""
    is_open: bool = True
    id: str = field(default_factory=lambda: uuid4().hex)

    def take(self, answers: object) -> None:
        if not re.fullmatch(f"[{YES}{NO}{SKIP}]*", str(answers)):
            raise ValueError
        self.answers = str(answers)[: len(self.cells)]

    @property
    def labelled(self) -> int:
        return len(self.answers) - self.answers.count(SKIP)

    @property
    def digest(self) -> str:
        """Of the first cases, so that an answer can never come back to another case."""
        return hashlib.sha256(ascii(self.cells.slice(0, 20).to_pydict()).encode()).hexdigest()[:16]

    @property
    def shown(self) -> list[str]:
        """The columns to judge a case by."""
        hidden = {*self.hidden, *_GIVE_THE_SCORE_AWAY}
        return [each for each in self.cells.column_names if each not in hidden][:_MOST_COLUMNS]

    def near(self) -> dict[int, list[tuple[str, str]]]:
        """The filled cells of the cases around the present one, by their place."""
        first = max(0, len(self.answers) - _BEHIND)
        some = self.cells.slice(first, _BEHIND + _AHEAD)
        texts = {name: arrays.as_text(some[name]).to_pylist() for name in self.shown}
        return {
            first + row: [(name, _cut(own[row])) for name, own in texts.items() if own[row]]
            for row in range(len(some))
        }


def _cut(text: str) -> str:
    return text[:_MOST_CHARACTERS] + "…" * (len(text) > _MOST_CHARACTERS)
