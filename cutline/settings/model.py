"""The settings of one analysis."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.data.scales import rank_in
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
from cutline.settings.reading import (
    NO_COLUMN,
    ROWS,
    SEVERAL_LABELS,
    ReadingSettings,
    may_name_models,
)
from cutline.settings.values import above_zero, amount, cut, share, switch, text

POINT = "the operating point"
GOAL = "choosing or checking a threshold"
COMPARE = "comparing"
WORDS = "words and display"

_THRESHOLDS = ("threshold", "review_threshold")
_TUNED = (*_THRESHOLDS, "model_threshold", "label_threshold")
_RATED = (*_THRESHOLDS, "today", "today_review")
_CUT: dict[str, Any] = {"scope": Scope.CLASS | Scope.MODEL, "needs": (ONE_CLASS, SCORES)}
_AIM: dict[str, Any] = {"scope": Scope.CLASS, "needs": (ONE_CLASS,), "clears": _TUNED}
_LIMITS = (
    "min_recall",
    "min_precision",
    "min_specificity",
    "min_npv",
    "max_flagged",
    "max_reviewed",
    "max_per_day",
    "min_auc",
    "max_auc_drop",
)


def _given(*names: str) -> Callable[[Any, Any], bool]:
    return lambda settings, _: any(getattr(settings, each) is not None for each in names)


def _has_a_total(settings: Any, about: Any) -> bool:
    prices = (_given("cost_fn", "cost_fn_share"), _given("cost_fp", "cost_fp_share"))
    return settings.value_tp is not None or all(each(settings, about) for each in prices)


def has_band(settings: Any, _: Any = None) -> bool:
    goal = (settings.best or "").lower() if settings.threshold is None else ""
    is_priced = goal in ("cost", "profit") and settings.cost_review is not None
    return settings.review_threshold is not None or goal == "review" or is_priced


_BOTH_COSTS = Need(
    _has_a_total, "a total needs both the cost of a miss and the cost of a false alarm"
)
_BAND = Need(has_band, "there is no review band, and the goal chooses none", "review_threshold")
_SHARED = Need(
    lambda settings, about: any(settings.threshold_for(n) is None for n in about.scores or [None]),
    "every model has one threshold of its own",
)
_AMOUNTS = Need(_given("amount"), "no column of amounts was given", "amount")
_VALUE = Need(_given("value_tp"), "a profit needs what a catch is worth")
_MONEY = Need(
    lambda s, about: ONE_CLASS.is_met(s, about) and (_has_a_total(s, about) or s.amount),
    "there are no costs and no amounts",
)
_LIMIT = Need(_given(*_LIMITS), "there is no limit")
_ON_MISSES = Need(_given("min_recall", "min_npv"), "there is no limit on recall or NPV")
_TODAY = Need(_given("today"), "today's threshold for flagging was not given", "today")
_GROUP = Need(lambda settings, _: settings.group, "no group column was given", "group")
_DATE = Need(_given("date"), "no column of dates was given", "date")
_BASELINE = Need(_given("baseline"), "there is no baseline to compare with", "baseline")
_MODELS = Need(lambda _, about: len(about.scores) > 1, "there is only one model", "score")
_OF_AMOUNTS = _AIM | {"needs": (ONE_CLASS, _AMOUNTS), "unused_without": (_BOTH_COSTS,)}


# fmt: off
@dataclass(frozen=True, kw_only=True)
class Settings(ReadingSettings):
    """Each value is checked on the way in, and may be given as the text a user would type."""

    lower_is_positive: bool = option(
        False, ROWS, "Lower is positive", "flag scores at or below the threshold", switch,
        scope=Scope.CLASS | Scope.MODEL, clears=_THRESHOLDS, needs=(ONE_CLASS,),
        unused_without=(SCORES,), overrides=("lower_is_positive_for",))
    lower_is_positive_for: tuple[str, ...] = option(
        (), ROWS, "A model's direction", "the same for one of several models; may be repeated",
        values.texts, "MODEL", **_CUT, names_models=True, overrides=("lower_is_positive",),
        conflicts={"lower_is_positive": "lower scores already mean positive for every model"})

    threshold: float | None = option(
        None, POINT, "The threshold", "flag scores at or above this number, or rating", cut,
        "NUMBER", **_CUT, unused_without=(_SHARED,), overrides=("best",))
    review_threshold: float | None = option(
        None, POINT, "The review threshold", "review scores from this up to --threshold", cut,
        "NUMBER", **_CUT, unused_without=(_SHARED,), overrides=("best",))
    model_threshold: tuple[str, ...] = option(
        (), POINT, "A model's threshold", "one model's own threshold; may be repeated",
        values.model_thresholds, "MODEL=T", scope=Scope.CLASS, needs=(ONE_CLASS, SCORES))
    label_threshold: tuple[str, ...] = option(
        (), POINT, "A label's threshold", "one label's own threshold; may be repeated",
        values.model_thresholds, "LABEL=T", needs=(SEVERAL_LABELS, SCORES))
    beta: float = option(
        1.0, POINT, "β", "recall matters this many times as much as precision", above_zero,
        "NUMBER", scope=Scope.VIEWER)
    today: float | None = option(
        None, POINT, "Today's threshold", "the threshold in use, to compare with", cut, "NUMBER",
        **_CUT)
    today_review: float | None = option(
        None, POINT, "Today's review threshold", "the review threshold in use", cut, "NUMBER",
        scope=Scope.CLASS | Scope.MODEL, needs=(ONE_CLASS, SCORES, _TODAY))

    best: str | None = option(
        None, GOAL, "The goal", "a metric to make best, or cost, profit or review", text, "METRIC",
        scope=Scope.CLASS, needs=(ONE_CLASS, SCORES), clears=_TUNED,
        overrides=_THRESHOLDS,
        conflicts=dict.fromkeys(_THRESHOLDS, "a fixed threshold is checked, never retuned"))
    cost_fn: float | None = option(
        None, GOAL, "The cost of a miss", "the cost of one miss", values.not_negative, "COST",
        **_AIM, unused_without=(_BOTH_COSTS,))
    cost_fp: float | None = option(
        None, GOAL, "The cost of a false alarm", "the cost of one false alarm", values.not_negative,
        "COST", **_AIM, unused_without=(_BOTH_COSTS,))
    cost_fn_share: float | None = option(
        None, GOAL, "The share lost in a miss", "a miss also costs this share of its amount",
        values.not_negative, "SHARE", **_OF_AMOUNTS)
    cost_fp_share: float | None = option(
        None, GOAL, "The share lost in a false alarm",
        "a false alarm also costs this share of its amount", values.not_negative, "SHARE",
        **_OF_AMOUNTS)
    cost_review: float | None = option(
        None, GOAL, "The cost of a review", "the cost of one review, which ends right",
        values.not_negative, "COST", **_AIM, unused_without=(_BAND, _BOTH_COSTS))
    value_tp: float | None = option(
        None, GOAL, "The value of a catch", "what one catch earns", values.not_negative, "COST",
        **_AIM)
    cost_flag: float | None = option(
        None, GOAL, "The cost of a flag", "the cost of acting on one flag, right or wrong",
        values.not_negative, "COST", **_AIM, unused_without=(_VALUE,))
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
        "AMOUNT", **_AIM | {"needs": (ONE_CLASS, _BAND)})
    max_per_day: float | None = option(
        None, GOAL, "The most a day", "flag, or review, at most this many on 19 days in 20",
        values.not_negative, "NUMBER", **_AIM | {"needs": (ONE_CLASS, _DATE)})
    min_auc: float | None = option(
        None, GOAL, "The least AUC", "check that AUC is at least this", share, "SHARE",
        scope=Scope.CLASS, needs=(ONE_CLASS, SCORES))
    max_auc_drop: float | None = option(
        None, GOAL, "The most AUC may drop", "check that AUC is at most this under the baseline's",
        share, "SHARE", scope=Scope.CLASS, needs=(ONE_CLASS, _BASELINE))
    each_group: bool = option(
        False, GOAL, "Checking each group", "check the limits in every group too", switch,
        scope=Scope.CLASS, needs=(ONE_CLASS, _GROUP), unused_without=(_LIMIT,))
    confidence: float | None = option(
        None, GOAL, "The confidence", "each limit must hold on new cases this surely: 95%",
        values.confidence, "SHARE", **_AIM, unused_without=(_LIMIT,))
    unscored: str | None = option(
        None, GOAL, "Cases with no score",
        "missed or ignore: how limits on recall and NPV count a labelled case that has no score",
        values.OneOf(("missed", "ignore")), "WAY", unused_without=(_ON_MISSES,))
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
    cross: str | None = option(
        None, COMPARE, "The second group column", "split each group by this column too", text,
        "COLUMN", needs=(ONE_CLASS, _GROUP), with_arrays="array", reveals_values=True)
    weak_spots: bool = option(
        False, COMPARE, "Weak spots", "search the other columns for where the model fails", switch,
        needs=(ONE_CLASS,), reveals_values=True)
    baseline: str | None = option(
        None, COMPARE, "The baseline", "the model in use; limits then check every other", text,
        "MODEL", needs=(ONE_CLASS, _MODELS))
    compare_at: str | None = option(
        None, COMPARE, "The way to compare", "recall, workload, best or own: where models meet",
        values.OneOf(("recall", "workload", "best", "own")), "WAY", unused_without=(_MODELS,))
    date: str | None = option(
        None, COMPARE, "The date column", "results by period; a lone one is detected", text,
        "COLUMN", needs=(ONE_CLASS,), with_arrays="array", reveals_values=True)
    period: str | None = option(
        None, COMPARE, "The period", "day, week, month, quarter or year (default: by the span)",
        values.OneOf(("day", "week", "month", "quarter", "year")), "PERIOD",
        unused_without=(ONE_CLASS,), reveals_values=True)

    cases: str = option("", WORDS, "The cases' name", "what the rows are: payments", text, "WORD")
    positive_name: str = option(
        "", WORDS, "The positives' name", "what is to be caught: fraud", text, "WORD",
        scope=Scope.CLASS, unused_without=(ONE_CLASS,))
    unit: str = option(
        "", WORDS, "The unit", "the score's unit: mg/L", text, "WORD",
        scope=Scope.MODEL, unused_without=(ONE_CLASS, SCORES))
    currency: str = option(
        "", WORDS, "The currency", "the money's sign: €", text, "WORD", unused_without=(_MONEY,))
    band_names: tuple[str, ...] = option(
        (), WORDS, "The bands' names", "for clear, review and flag: allow,review,block",
        values.three_names, "WORDS", unused_without=(_BAND,))
    covers: str = option(
        "", WORDS, "The period covered", "the period that the file, or --volume, covers: month",
        text, "WORD", unused_without=(ONE_CLASS,))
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
        if self.model_column is None and self.group and may_name_models(self.group):
            # Grouping by a column of models needs the rows of all of them.
            own["model_column"] = NO_COLUMN
        return ReadingSettings(**own)

    def is_lower(self, model: str) -> bool:
        """Whether this model's lower scores mean positive."""
        return self.lower_is_positive or model in self.lower_is_positive_for

    def threshold_for(self, model: str | None) -> float | None:
        """A model's own threshold, if it was given one."""
        pairs = (each.rpartition("=") for each in self.model_threshold)
        return {name: float(value) for name, _, value in pairs}.get(model or "")

    @property
    def label_thresholds(self) -> dict[str, float]:
        pairs = (each.rpartition("=") for each in self.label_threshold)
        return {name: float(value) for name, _, value in pairs}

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
