"""The kinds of column that a user may add to the truth and the scores, each described once.

Detection, the assembly of rows, the engines, `DatasetInfo` and the JSON all loop over `ROLES`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from cutline.data.notes import Level
from cutline.metrics import amount_sums, row_sums

Values = Any
"""A whole column: a numpy array, or an expression in an engine. Only operators work on both."""


@dataclass(frozen=True)
class Check:
    """One wrong value refuses the column: "… has a negative weight. A weight must be …"."""

    fault: str
    is_wrong: Callable[[Values], Values]
    must: str
    example: float
    """A value with this fault and none listed before it. An engine sends it for all such."""


@dataclass(frozen=True, kw_only=True)
class Role:
    """A row with no value in the column is skipped and counted, unless the role is lenient."""

    id: str
    """Its setting, and its key in `DatasetInfo.roles` and in the JSON's `input`."""
    holds: Literal["numbers", "labels"] = "numbers"
    """Numbers are added up, by `sums`. Labels tell rows apart, in `Predictions.labels`."""
    checks: tuple[Check, ...] = ()
    is_lenient: bool = False
    """No value skips a row or refuses the column. A gap counts as 0, and a sign is dropped."""
    is_detected: bool = False
    """Whether a file can show the column by itself. Then "none" switches the role off."""
    sums: Callable[[Mapping[str, Values]], Mapping[str, Values]] = lambda _: {}
    """What a row adds to a tally, given the numbers of each role in use."""
    methods: str
    """The sentence for a paper's methods."""
    effect: str = ""
    words: frozenset[str] = frozenset()
    other_words: frozenset[str] = frozenset()
    if_unused: Level = "info"
    """An unused column named by `words`, and perhaps `other_words`, gets a note with `effect`."""


_NOT_NEGATIVE = Check("negative", lambda values: values < 0, "be zero or more", -1)
_WHOLE = Check(
    "fractional", lambda values: values % 1 > 0, "be whole, though a weight need not", 0.5
)

ROLES = {
    role.id: role
    for role in (
        Role(
            id="weight",
            is_detected=True,
            checks=(_NOT_NEGATIVE,),
            sums=lambda row: row_sums(row["weight"], row.get("count")),
            methods="Rows were weighted by {name}.",
            effect="weigh the rows",
            words=frozenset({"weight", "weights", "w", "wt", "wgt", "gewicht", "poids", "peso"}),
            other_words=frozenset({"sample", "case"}),
        ),
        Role(
            id="count",
            is_detected=True,
            checks=(_NOT_NEGATIVE, _WHOLE),
            sums=lambda row: row_sums(count=row["count"]),
            methods="Each row was counted as many times as {name} says.",
            effect="count each row that many times",
            words=frozenset({"count", "counts", "n", "freq", "frequency", "cases", "anzahl"}),
            # Ignoring counts gives numbers that are plainly not the user's.
            if_unused="warning",
        ),
        Role(
            id="amount",
            is_lenient=True,
            sums=lambda row: amount_sums(row["amount"], row.get("weight"), row.get("count")),
            methods="Each case's amount of money was taken from {name}.",
        ),
        Role(
            id="cluster",
            is_detected=True,
            holds="labels",
            methods="Rows with the same {name} were treated as one cluster.",
        ),
        Role(id="split", holds="labels", methods="The rows were divided by {name}."),
        Role(id="folds", holds="labels", methods="The folds were taken from {name}."),
    )
}


def sums_of(numbers: Mapping[str, Values]) -> dict[str, Values]:
    """Each row's named sums, from its numbers in the roles that are in use."""
    return {name: each for role in numbers for name, each in ROLES[role].sums(numbers).items()}
