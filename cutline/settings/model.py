"""The settings of one analysis."""

from dataclasses import dataclass, replace
from typing import Any, Self

from cutline.data.refusal import Refusal
from cutline.settings.fields import (
    above_zero,
    amount,
    not_negative,
    number,
    option,
    options_of,
    rate,
    share,
    switch,
    text,
)
from cutline.settings.reading import ROWS, ReadingSettings

POINT = "the operating point"
GOAL = "choosing or checking a threshold"
COMPARE = "comparing"
WORDS = "words and display"


@dataclass(frozen=True, kw_only=True)
class Settings(ReadingSettings):
    """Each value is checked on the way in, and may be given as the text a user would type."""

    lower_is_positive: bool = option(
        False, ROWS, "Lower is positive", "flag scores at or below the threshold", switch
    )

    threshold: float | None = option(
        None, POINT, "The threshold", "flag scores at or above this", number, "NUMBER"
    )
    beta: float = option(
        1.0, POINT, "β", "recall matters this many times as much as precision", above_zero, "NUMBER"
    )
    today: float | None = option(
        None, POINT, "Today's threshold", "the threshold in use, to compare with", number, "NUMBER"
    )

    best: str | None = option(
        None, GOAL, "The goal", "the metric to make best, or cost", text, "METRIC"
    )
    cost_fn: float | None = option(
        None, GOAL, "The cost of a miss", "the cost of one miss", not_negative, "COST"
    )
    cost_fp: float | None = option(
        None, GOAL, "The cost of a false alarm", "the cost of one false alarm", not_negative, "COST"
    )
    min_recall: float | None = option(
        None, GOAL, "The share to catch (recall)", "catch at least this share", share, "SHARE"
    )
    min_precision: float | None = option(
        None,
        GOAL,
        "The share of right flags (precision)",
        "be right at least this often in a flag",
        share,
        "SHARE",
    )
    min_specificity: float | None = option(
        None,
        GOAL,
        "The share to clear (specificity)",
        "clear at least this share of the rest",
        share,
        "SHARE",
    )
    max_flagged: float | str | None = option(
        None, GOAL, "The most to flag", "flag at most this count, or a share: 5%", amount, "AMOUNT"
    )
    max_skipped: float | str | None = option(
        None, GOAL, "The most skipped", "skip at most this many rows, or a share", amount, "AMOUNT"
    )
    prevalence: float | None = option(
        None, GOAL, "The prevalence", "the share of positives in real use", rate, "SHARE"
    )
    volume: float | None = option(
        None, GOAL, "The volume", "state counts and cost for this many cases", above_zero, "NUMBER"
    )

    group: str | None = option(
        None, COMPARE, "The group column", "results for each value of this column", text, "COLUMN"
    )

    cases: str = option("", WORDS, "The cases' name", "what the rows are: payments", text, "WORD")
    positive_name: str = option(
        "", WORDS, "The positives' name", "what is to be caught: fraud", text, "WORD"
    )
    unit: str = option("", WORDS, "The unit", "the score's unit: mg/L", text, "WORD")
    title: str = option("", WORDS, "The title", "a title for the brief and the app", text, "TEXT")
    note: str = option("", WORDS, "The note", "the author's note in the brief", text, "TEXT")
    transpose: bool = option(
        False, WORDS, "Transpose", "put predictions in the matrix's rows", switch
    )
    undefined_as_zero: bool = option(False, WORDS, "0/0 as 0", "show 0/0 as 0", switch)

    @property
    def reading(self) -> ReadingSettings:
        return ReadingSettings(
            **{name: getattr(self, name) for name in options_of(ReadingSettings)}
        )

    def changed(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def chosen(self) -> dict[str, Any]:
        """The fields that differ from their defaults."""
        default = Settings()
        values = {name: getattr(self, name) for name in options_of(self)}
        return {name: value for name, value in values.items() if value != getattr(default, name)}

    def refuse_threshold_with_goal(self) -> None:
        """For flags and arguments. The app keeps both, so that a user can stray from a goal."""
        if self.threshold is not None and self.best is not None:
            raise Refusal(
                "A fixed threshold is checked, never retuned, so it cannot go with a best metric. "
                "Leave out --threshold to search, or --best to check."
            )
