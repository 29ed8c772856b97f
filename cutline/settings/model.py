"""The settings of one analysis."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.data.scales import rank_in
from cutline.registry import Hook
from cutline.settings import values
from cutline.settings.options import (
    COMPARE,
    EVERY_COLUMN,
    GOAL,
    POINT,
    ROWS,
    WORDS,
    FeatureOptions,
    Scope,
    option,
    options_of,
)
from cutline.settings.reading import (
    NO_COLUMN,
    ReadingSettings,
    may_name_models,
)
from cutline.settings.values import above_zero, amount, cut, share, switch, text

_THRESHOLDS = ("threshold", "review_threshold")
_TUNED = (*_THRESHOLDS, "model_threshold", "label_threshold")
_RATED = (*_THRESHOLDS, "today", "today_review")
_CUT: dict[str, Any] = {"scope": Scope.CLASS | Scope.MODEL}
_AIM: dict[str, Any] = {"scope": Scope.CLASS, "clears": _TUNED}
MOST_PINS, _LONGEST_NAME = 4, 24
_TAKEN = ("today", "proposed", "this threshold", "your trial", "flag nobody", "flag everybody")


def _pins(value: Any) -> tuple[str, ...]:
    try:
        pins = values.model_thresholds(value)
    except ValueError:
        raise ValueError("a name of its own, = and a number, such as cautious=0.8") from None
    if len(pins) > MOST_PINS:
        raise Refusal(f"You can pin at most {MOST_PINS} thresholds. Remove one first.", "pin")
    for name in _by_name(pins):
        if len(name) > _LONGEST_NAME:
            fault = f"has {len(name)} characters. Shorten it to {_LONGEST_NAME} or fewer"
            raise Refusal(f"The name “{name[:60]}” {fault}.", "pin")
        if name.casefold() in _TAKEN:
            raise Refusal(f"The table keeps the name “{name}” for itself. Choose another.", "pin")
    return pins


def _by_name(thresholds: tuple[str, ...]) -> dict[str, float]:
    return {name: float(value) for name, _, value in (each.rpartition("=") for each in thresholds)}


if TYPE_CHECKING:
    _OfFeatures = FeatureOptions
else:
    # A feature reads its own options, with their types, as `Options.of(settings)`.
    _OfFeatures = type("_OfFeatures", Hook("", "Options").each() or (FeatureOptions,), {})
    _OfFeatures = dataclass(frozen=True, kw_only=True)(_OfFeatures)


# fmt: off
@dataclass(frozen=True, kw_only=True)
class Settings(_OfFeatures, ReadingSettings):
    """Each value is checked on the way in, and may be given as the text a user would type."""

    lower_is_positive: bool = option(
        False, ROWS, "Lower is positive", "flag scores at or below the threshold", switch,
        scope=Scope.CLASS | Scope.MODEL, clears=_THRESHOLDS, overrides=("lower_is_positive_for",))
    lower_is_positive_for: tuple[str, ...] = option(
        (), ROWS, "A model's direction", "the same for one of several models; may be repeated",
        values.texts, "MODEL", **_CUT, names_models=True, overrides=("lower_is_positive",))

    threshold: float | None = option(
        None, POINT, "The threshold", "flag scores at or above this number, or rating", cut,
        "NUMBER", **_CUT, overrides=("best",))
    review_threshold: float | None = option(
        None, POINT, "The review threshold", "review scores from this up to --threshold", cut,
        "NUMBER", **_CUT, overrides=("best",))
    model_threshold: tuple[str, ...] = option(
        (), POINT, "A model's threshold", "one model's own threshold; may be repeated",
        values.model_thresholds, "MODEL=T", scope=Scope.CLASS)
    label_threshold: tuple[str, ...] = option(
        (), POINT, "A label's threshold", "one label's own threshold; may be repeated",
        values.model_thresholds, "LABEL=T")
    beta: float = option(
        1.0, POINT, "β", "recall matters this many times as much as precision", above_zero,
        "NUMBER", scope=Scope.VIEWER)
    today: float | None = option(
        None, POINT, "Today's threshold", "the threshold in use, to compare with", cut, "NUMBER",
        **_CUT)
    pin: tuple[str, ...] = option(
        (), POINT, "A pinned threshold",
        f"a named option to set beside the others; may be given {MOST_PINS} times", _pins, "NAME=T",
        **_CUT)
    today_review: float | None = option(
        None, POINT, "Today's review threshold", "the review threshold in use", cut, "NUMBER",
        scope=Scope.CLASS | Scope.MODEL)

    best: str | None = option(
        None, GOAL, "The goal", "a metric to make best, or cost, profit or review", text, "METRIC",
        scope=Scope.CLASS, clears=_TUNED,
        overrides=_THRESHOLDS)
    cost_fn: float | None = option(
        None, GOAL, "The cost of a miss", "the cost of one miss", values.not_negative, "COST",
        **_AIM)
    cost_fp: float | None = option(
        None, GOAL, "The cost of a false alarm", "the cost of one false alarm", values.not_negative,
        "COST", **_AIM)
    cost_fn_share: float | None = option(
        None, GOAL, "The share lost in a miss", "a miss also costs this share of its amount",
        values.not_negative, "SHARE", **_AIM)
    cost_fp_share: float | None = option(
        None, GOAL, "The share lost in a false alarm",
        "a false alarm also costs this share of its amount", values.not_negative, "SHARE",
        **_AIM)
    cost_review: float | None = option(
        None, GOAL, "The cost of a review", "the cost of one review, which ends right",
        values.not_negative, "COST", **_AIM)
    value_tp: float | None = option(
        None, GOAL, "The value of a catch", "what one catch earns", values.not_negative, "COST",
        **_AIM)
    cost_flag: float | None = option(
        None, GOAL, "The cost of a flag", "the cost of acting on one flag, right or wrong",
        values.not_negative, "COST", **_AIM)
    min_recall: float | None = option(
        None, GOAL, "The share to catch (recall)", "catch at least this share", share, "SHARE",
        **_AIM)
    min_precision: float | None = option(
        None, GOAL, "The share of right flags (precision)",
        "be right at least this often in a flag", share, "SHARE", **_AIM)
    min_specificity: float | None = option(
        None, GOAL, "The share to clear (specificity)", "clear at least this share of the rest",
        share, "SHARE", **_AIM)
    min_npv: float | None = option(
        None, GOAL, "The share of right all-clears (NPV)",
        "be right at least this often when not flagging", share, "SHARE", **_AIM)
    max_flagged: float | str | None = option(
        None, GOAL, "The most to flag", "flag at most this count, or a share: 5%", amount, "AMOUNT",
        **_AIM)
    max_reviewed: float | str | None = option(
        None, GOAL, "The most to review", "review at most this count, or a share: 5%", amount,
        "AMOUNT", **_AIM)
    max_per_day: float | None = option(
        None, GOAL, "The most a day", "flag, or review, at most this many on 19 days in 20",
        values.not_negative, "NUMBER", **_AIM)
    min_auc: float | None = option(
        None, GOAL, "The least AUC", "check that AUC is at least this", share, "SHARE",
        scope=Scope.CLASS)
    max_auc_drop: float | None = option(
        None, GOAL, "The most AUC may drop", "check that AUC is at most this under the baseline's",
        share, "SHARE", scope=Scope.CLASS)
    confidence: float | None = option(
        None, GOAL, "The confidence", "each limit must hold on new cases this surely: 95%",
        values.confidence, "SHARE", **_AIM)
    unscored: str | None = option(
        None, GOAL, "Cases with no score",
        "missed or ignore: how limits on recall and NPV count a labelled case that has no score",
        values.OneOf(("missed", "ignore")), "WAY")
    max_skipped: float | str | None = option(
        None, GOAL, "The most skipped", "skip at most this many rows, or a share", amount, "AMOUNT")
    prevalence: float | None = option(
        None, GOAL, "The prevalence", "the share of positives in real use", values.rate, "SHARE",
        scope=Scope.CLASS)
    volume: float | None = option(
        None, GOAL, "The volume", "state counts and cost for this many cases", above_zero, "NUMBER")

    baseline: str | None = option(
        None, COMPARE, "The baseline", "the model in use; limits then check every other", text,
        "MODEL")
    date: str | None = option(
        None, COMPARE, "The date column", "results by period; a lone one is detected", text,
        "COLUMN", with_arrays="array", divides=True, reveals_values=True)
    period: str | None = option(
        None, COMPARE, "The period", "day, week, month, quarter or year (default: by the span)",
        values.OneOf(("day", "week", "month", "quarter", "year")), "PERIOD", reveals_values=True)

    cases: str = option("", WORDS, "The cases' name", "what the rows are: payments", text, "WORD")
    positive_name: str = option(
        "", WORDS, "The positives' name", "what is to be caught: fraud", text, "WORD",
        scope=Scope.CLASS)
    unit: str = option(
        "", WORDS, "The unit", "the score's unit: mg/L", text, "WORD",
        scope=Scope.MODEL)
    currency: str = option(
        "", WORDS, "The currency", "the money's sign: €", text, "WORD")
    band_names: tuple[str, ...] = option(
        (), WORDS, "The bands' names", "for clear, review and flag: allow,review,block",
        values.three_names, "WORDS")
    covers: str = option(
        "", WORDS, "The period covered", "the period that the file, or --volume, covers: month",
        text, "WORD")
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

    def __post_init__(self) -> None:
        if self.score_order and (words := self._ratings()):
            order = ReadingSettings(score_order=self.score_order).score_order
            vars(self).update({name: rank_in(order, word) or word for name, word in words.items()})
        super().__post_init__()

    def _ratings(self) -> dict[str, str]:
        return {name: word for name in _RATED if isinstance(word := getattr(self, name), str)}

    def ranked(self, order: tuple[str, ...]) -> Self:
        """With each threshold that was given as a word turned into its rank on the data's scale."""
        ranks = {name: rank_in(order, word) for name, word in self._ratings().items()}
        for name in (name for name, rank in ranks.items() if rank is None):
            must = f"one of {listed(order, last='or')}" if order else "a number, as the scores are"
            typed = quoted(getattr(self, name))
            raise Refusal(f"{OPTIONS[name].label} must be {must}, not {typed}.", name, order)
        return self.changed(**ranks) if ranks else self

    @property
    def reading(self) -> ReadingSettings:
        own = {name: getattr(self, name) for name in options_of(ReadingSettings)}
        if self.model_column is None and any(map(may_name_models, self.dividing.values())):
            # Grouping by a column of models needs the rows of all of them.
            own["model_column"] = NO_COLUMN
        return ReadingSettings(**own)

    @property
    def dividing(self) -> dict[str, str]:
        """The column of each option in use that divides the rows."""
        return {name: value for name, value in self.chosen().items() if OPTIONS[name].divides}

    @property
    def searches_columns(self) -> bool:
        """Whether the owner has asked for a search that may show any column's values."""
        return any(OPTIONS[name].searches_columns for name in self.chosen())

    def is_lower(self, model: str) -> bool:
        """Whether this model's lower scores mean positive."""
        return self.lower_is_positive or model in self.lower_is_positive_for

    def threshold_for(self, model: str | None) -> float | None:
        """A model's own threshold, if it was given one."""
        return _by_name(self.model_threshold).get(model or "")

    @property
    def label_thresholds(self) -> dict[str, float]:
        return _by_name(self.label_threshold)

    @property
    def pins(self) -> dict[str, float]:
        return _by_name(self.pin)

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
