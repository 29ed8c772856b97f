"""Where the rows went. Limits, notes, exports and the app all read this one account."""

from dataclasses import astuple, dataclass
from typing import Literal

Skipped = Literal["no_label", "no_score", "unmatched", "damaged"]


@dataclass(frozen=True)
class RowCounts:
    """Every row that was read is in exactly one count. Rows that a join pairs count as one."""

    used: int = 0
    filtered: int = 0
    training: int = 0
    no_label: int = 0
    no_score: int = 0
    unmatched: int = 0
    """In one joined file, or for one stacked model, and not in another."""
    damaged: int = 0

    @property
    def skipped(self) -> int:
        """The rows that could not be used, unlike those that were left out on purpose."""
        return self.no_label + self.no_score + self.unmatched + self.damaged

    def __add__(self, other: "RowCounts") -> "RowCounts":
        return RowCounts(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))
