"""The settings of one analysis."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from cutline.settings import values
from cutline.settings.options import (
    EVERY_COLUMN,
    ONE_CLASS,
    SCORES,
    Need,
    Scope,
    option,
    options_of,
)
from cutline.settings.reading import ROWS, ReadingSettings
from cutline.settings.values import above_zero, amount, number, share, switch, text

POINT = "the operating point"
GOAL = "choosing or checking a threshold"
COMPARE = "comparing"
WORDS = "words and display"

_CUT: dict[str, Any] = {"scope": Scope.CLASS | Scope.MODEL, "needs": (ONE_CLASS, SCORES)}
_AIM: dict[str, Any] = {"scope": Scope.CLASS, "needs": (ONE_CLASS,), "clears": ("threshold",)}
_BOTH_COSTS = Need(
    lambda settings, _: None not in (settings.cost_fn, settings.cost_fp),
    "a total needs both the cost of a miss and the cost of a false alarm",
)
_GROUP = Need(lambda settings, _: settings.group, "no group column was given")


# fmt: off
@dataclass(frozen=True, kw_only=True)
class Settings(ReadingSettings):
    """Each value is checked on the way in, and may be given as the text a user would type."""

    lower_is_positive: bool = option(
        False, ROWS, "Lower is positive", "flag scores at or below the threshold", switch,
        scope=Scope.CLASS | Scope.MODEL, clears=("threshold",), needs=(ONE_CLASS,),
        unused_without=(SCORES,), overrides=("lower_is_positive_for",))
    lower_is_positive_for: tuple[str, ...] = option(
        (), ROWS, "A model's direction", "the same for one of several models; may be repeated",
        values.texts, "MODEL", **_CUT, names_models=True, overrides=("lower_is_positive",),
        conflicts={"lower_is_positive": "lower scores already mean positive for every model"})

    threshold: float | None = option(
        None, POINT, "The threshold", "flag scores at or above this", number, "NUMBER", **_CUT,
        overrides=("best",))
    beta: float = option(
        1.0, POINT, "β", "recall matters this many times as much as precision", above_zero,
        "NUMBER", scope=Scope.VIEWER)
    today: float | None = option(
        None, POINT, "Today's threshold", "the threshold in use, to compare with", number, "NUMBER",
        **_CUT)

    best: str | None = option(
        None, GOAL, "The goal", "the metric to make best, or cost", text, "METRIC",
        scope=Scope.CLASS, needs=(ONE_CLASS, SCORES), clears=("threshold",),
        overrides=("threshold",),
        conflicts={"threshold": "a fixed threshold is checked, never retuned"})
    cost_fn: float | None = option(
        None, GOAL, "The cost of a miss", "the cost of one miss", values.not_negative, "COST",
        **_AIM, unused_without=(_BOTH_COSTS,))
    cost_fp: float | None = option(
        None, GOAL, "The cost of a false alarm", "the cost of one false alarm", values.not_negative,
        "COST", **_AIM, unused_without=(_BOTH_COSTS,))
    min_recall: float | None = option(
        None, GOAL, "The share to catch (recall)", "catch at least this share", share, "SHARE",
        **_AIM)
    min_precision: float | None = option(
        None, GOAL, "The share of right flags (precision)",
        "be right at least this often in a flag", share, "SHARE", **_AIM)
    min_specificity: float | None = option(
        None, GOAL, "The share to clear (specificity)", "clear at least this share of the rest",
        share, "SHARE", **_AIM)
    max_flagged: float | str | None = option(
        None, GOAL, "The most to flag", "flag at most this count, or a share: 5%", amount, "AMOUNT",
        **_AIM)
    max_skipped: float | str | None = option(
        None, GOAL, "The most skipped", "skip at most this many rows, or a share", amount, "AMOUNT")
    prevalence: float | None = option(
        None, GOAL, "The prevalence", "the share of positives in real use", values.rate, "SHARE",
        scope=Scope.CLASS, needs=(ONE_CLASS,))
    volume: float | None = option(
        None, GOAL, "The volume", "state counts and cost for this many cases", above_zero, "NUMBER")

    group: str | None = option(
        None, COMPARE, "The group column", "results for each value of this column", text, "COLUMN",
        needs=(ONE_CLASS,), with_arrays="array", reveals_values=True)
    group_as: str | None = option(
        None, COMPARE, "The kind of groups", "codes or ranges, for a group column of numbers",
        values.OneOf(("ranges", "codes")), "KIND", describes="group", unused_without=(_GROUP,),
        reveals_values=True)

    cases: str = option("", WORDS, "The cases' name", "what the rows are: payments", text, "WORD")
    positive_name: str = option(
        "", WORDS, "The positives' name", "what is to be caught: fraud", text, "WORD",
        scope=Scope.CLASS, unused_without=(ONE_CLASS,))
    unit: str = option(
        "", WORDS, "The unit", "the score's unit: mg/L", text, "WORD",
        scope=Scope.MODEL, unused_without=(ONE_CLASS, SCORES))
    # Whoever writes a link could otherwise put their own headline on someone else's data.
    title: str = option(
        "", WORDS, "The title", "a title for the brief and the app", text, "TEXT", in_links=False)
    note: str = option(
        "", WORDS, "The note", "the author's note in the brief", text, "TEXT", in_links=False)
    transpose: bool = option(
        False, WORDS, "Transpose", "put predictions in the matrix's rows", switch,
        scope=Scope.VIEWER)
    undefined_as_zero: bool = option(
        False, WORDS, "0/0 as 0", "show 0/0 as 0", switch, scope=Scope.VIEWER)
    # fmt: on

    @property
    def reading(self) -> ReadingSettings:
        return ReadingSettings(**{n: getattr(self, n) for n in options_of(ReadingSettings)})

    def is_lower(self, model: str) -> bool:
        """Whether this model's lower scores mean positive."""
        return self.lower_is_positive or model in self.lower_is_positive_for

    def changed(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def chosen(self, *scopes: Scope) -> dict[str, Any]:
        """The fields that differ from their defaults: all of them, or those of some scopes."""
        names = (n for n, each in OPTIONS.items() if not scopes or each.scope in scopes)
        return {n: getattr(self, n) for n in names if getattr(self, n) != getattr(Settings, n)}

    def edited(self, **changes: Any) -> Self:
        """After an edit in the app, without what that edit clears."""
        new = self._news(changes)
        cleared = [
            other
            for name, value in new.items()
            for other in OPTIONS[name].clears
            # Leaving a column to be detected says nothing about the other columns.
            if value or other in OPTIONS.keys() - options_of(ReadingSettings)
        ]
        cleared += [n for n, each in OPTIONS.items() if each.is_column and EVERY_COLUMN in cleared]
        cleared += [n for n, each in OPTIONS.items() if each.describes in (*new, *cleared)]
        return self.changed(**{n: None for n in cleared if n in OPTIONS} | changes)

    def overridden(self, given: Mapping[str, Any]) -> Self:
        """Saved settings under flags or arguments."""
        cleared = [each for name in given for each in OPTIONS[name].overrides]
        cleared += [n for n, each in OPTIONS.items() if each.describes in self._news(given)]
        after = self.changed(**dict.fromkeys(cleared) | dict(given))
        lists = (n for n, each in OPTIONS.items() if each.names_models and n not in given)
        still = {n: [m for m in getattr(after, n) if m in after.score] for n in lists}
        return after.changed(**still) if "score" in given else after

    def _news(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """The changes that bring a new value. Reordering or shortening a list brings none."""
        after = self.changed(**changes)
        pairs = {name: (getattr(self, name), getattr(after, name)) for name in changes}
        return {
            name: new
            for name, (old, new) in pairs.items()
            if (set(new) - set(old) if isinstance(new, tuple) else new != old)
        }


OPTIONS = options_of(Settings)
