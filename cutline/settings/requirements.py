"""The one table of which options go with which data, and with each other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cutline.data.predictions import DatasetInfo

Test = Callable[[Any, "DatasetInfo"], object]
"""Of the settings and the data."""


class Effect(Enum):
    """What becomes of an option whose requirement is not met."""

    REFUSED = "refused"
    UNUSABLE = "refused, but the app keeps it for other data"
    NOTED = "accepted with a note"
    DROPPED = "left out with a note"


@dataclass(frozen=True)
class Requirement:
    """`because` says what is the matter when it is not met. `remedy` is a setting that meets it."""

    options: tuple[str, ...]
    is_met: Test
    because: str
    effect: Effect = Effect.UNUSABLE
    remedy: str | None = None


def given(*names: str) -> Test:
    return lambda settings, _: any(getattr(settings, each) is not None for each in names)


def not_given(*names: str) -> Test:
    return lambda settings, about: not given(*names)(settings, about)


def has_band(settings: Any, _: Any = None) -> bool:
    goal = (settings.best or "").lower() if settings.threshold is None else ""
    is_priced = goal in ("cost", "profit") and settings.cost_review is not None
    return settings.review_threshold is not None or goal == "review" or is_priced


def has_one_target(_: Any, about: "DatasetInfo") -> bool:
    return about.positive is not None or not about.labels


def _has_threshold(_: Any, about: "DatasetInfo") -> bool:
    return about.positive is not None or bool(about.labels)


def _has_scores(_: Any, about: "DatasetInfo") -> bool:
    return bool(about.scores or (about.labels and not about.predicted))


def _has_a_total(settings: Any, about: "DatasetInfo") -> bool:
    prices = (given("cost_fn", "cost_fn_share"), given("cost_fp", "cost_fp_share"))
    return settings.value_tp is not None or all(each(settings, about) for each in prices)


def _chooses_one_threshold(settings: Any, _: Any) -> bool:
    return not has_band(settings.changed(threshold=None, review_threshold=None))


_MIXED = ("min_precision", "min_npv", "max_flagged", "max_reviewed", "max_per_day")
"""The limits whose value depends on the share of positives."""
_AT_A_THRESHOLD = ("min_recall", "min_specificity", *_MIXED)
LIMITS = (*_AT_A_THRESHOLD, "min_auc", "max_auc_drop")
_OF_A_BAND = ("review_threshold", "cost_review", "max_reviewed")
_OF_A_THRESHOLD = (
    *("threshold", "review_threshold", "model_threshold", "today", "today_review", "best"),
    *("lower_is_positive_for", "pin"),
)
_SHARES_OF_AMOUNTS = ("cost_fn_share", "cost_fp_share")
_MANY_CLASSES = "the data has many classes, and none was chosen to set against the rest"
_NO_SCORES = "the data holds predicted labels and no scores"
_NO_BAND = "there is no review band, and the goal chooses none"
ONE_LABEL = "it is for one label, and none was chosen with --positive"

# fmt: off
REQUIREMENTS = (
    Requirement(
        (*_OF_A_THRESHOLD, "lower_is_positive", "prevalence"), _has_threshold, _MANY_CLASSES,
        remedy="positive"),
    Requirement(
        ("each_label", "label_threshold"), lambda _, about: about.labels,
        "the data was not read as having several labels", remedy="each_label"),
    Requirement((*_OF_A_THRESHOLD, "label_threshold"), _has_scores, _NO_SCORES, remedy="score"),
    Requirement(
        ("min_auc",), lambda s, about: _has_scores(s, about) or about.class_scores, _NO_SCORES,
        remedy="score"),
    Requirement(
        ("baseline",), lambda _, about: len(about.scores) > 1, "there is only one model",
        remedy="score"),
    Requirement(
        ("max_auc_drop",), given("baseline"), "there is no baseline to compare with",
        remedy="baseline"),
    Requirement(("max_reviewed",), has_band, _NO_BAND, remedy="review_threshold"),
    Requirement(("max_per_day",), given("date"), "no column of dates was given", remedy="date"),
    Requirement(
        ("today_review",), given("today"), "today's threshold for flagging was not given",
        remedy="today"),
    Requirement(
        _SHARES_OF_AMOUNTS, given("amount"), "no column of amounts was given", remedy="amount"),

    Requirement(
        ("max_per_day",), not_given("prevalence", "volume"),
        "it counts the file's own days, which --prevalence and --volume do not keep",
        Effect.REFUSED),
    Requirement(
        ("confidence",), lambda s, about: s.prevalence is None or not given(*_MIXED)(s, about),
        "with --prevalence, only --min-recall and --min-specificity have an exact bound",
        Effect.REFUSED),
    Requirement(
        ("folds",), _chooses_one_threshold,
        "it tunes one threshold and this goal chooses two, which --split can confirm",
        Effect.REFUSED),
    Requirement(
        ("best",), lambda s, about: has_one_target(s, about) or s.best.lower() != "review",
        "a review band is for one label", Effect.REFUSED, "positive"),
    # A band changes what each limit means, so it cannot be left out while they are checked.
    Requirement(
        _OF_A_BAND,
        lambda s, about: has_one_target(s, about) or not given(*_AT_A_THRESHOLD)(s, about),
        "a review band is for one label", Effect.REFUSED, "positive"),

    Requirement(
        (*_OF_A_BAND, "baseline", "model_threshold", "today", "today_review", "pin"),
        has_one_target, ONE_LABEL, Effect.DROPPED),

    Requirement(("positive_name", "unit", "covers"), _has_threshold, _MANY_CLASSES, Effect.NOTED),
    Requirement(
        ("positive_name", "unit", "covers", "band_names"), has_one_target, ONE_LABEL, Effect.NOTED),
    Requirement(
        ("score_order",), lambda _, about: about.score_order or not about.labels,
        "each label is a yes or a no", Effect.NOTED),
    Requirement(
        ("score_means",),
        lambda s, about: len(about.classes) <= 2 or s.score_means != "confidence",
        "a confidence gives a score only when there are two classes", Effect.NOTED),
    Requirement(
        ("lower_is_positive", "score_means", "unit"), _has_scores, _NO_SCORES, Effect.NOTED),
    Requirement(
        ("threshold", "review_threshold"),
        lambda s, about: any(s.threshold_for(each) is None for each in about.scores or [None]),
        "every model has one threshold of its own", Effect.NOTED),
    Requirement(("cost_review", "band_names"), has_band, _NO_BAND, Effect.NOTED),
    Requirement(
        ("cost_fn", "cost_fp", *_SHARES_OF_AMOUNTS, "cost_review"), _has_a_total,
        "a total needs both the cost of a miss and the cost of a false alarm", Effect.NOTED),
    Requirement(
        ("cost_flag",), given("value_tp"), "a profit needs what a catch is worth", Effect.NOTED),
    Requirement(
        ("currency",), lambda s, about: _has_a_total(s, about) or s.amount,
        "there are no costs and no amounts", Effect.NOTED),
    Requirement(
        ("currency",), lambda s, about: _has_a_total(s, about) or about.positive is not None,
        "amounts are shown as shares until one class or label is chosen", Effect.NOTED),
    Requirement(("confidence",), given(*LIMITS), "there is no limit", Effect.NOTED),
    Requirement(
        ("unscored",), given("min_recall", "min_npv"), "there is no limit on recall or NPV",
        Effect.NOTED),
    Requirement(("tune_on",), given("split"), "no split column was given", Effect.NOTED),
    Requirement(
        ("predicted",), lambda _, about: about.predicted, "the scores decide what is flagged",
        Effect.NOTED),
    Requirement(
        ("predicted_codes",), lambda _, about: about.is_recoded, "no predicted labels were found",
        Effect.NOTED),
    Requirement(
        ("join",), lambda _, about: about.is_joined, "there is no second file to join",
        Effect.NOTED),
    Requirement(
        ("id",), lambda _, about: about.is_joined or about.model_column,
        "there is no second file to join", Effect.NOTED),
    Requirement(
        ("separator",), lambda _, about: about.has_separator, "the data is not separated text",
        Effect.NOTED),
    Requirement(
        ("sheet",), lambda _, about: about.has_sheets, "the data is not a workbook", Effect.NOTED),
)
# fmt: on

CONFLICTS = {
    ("best", "threshold"): "a fixed threshold is checked, never retuned",
    ("best", "review_threshold"): "a fixed threshold is checked, never retuned",
    (
        "lower_is_positive_for",
        "lower_is_positive",
    ): "lower scores already mean positive for every model",
    ("each_label", "label"): "each label brings its own columns",
    ("each_label", "predicted"): "each label brings its own columns",
}
"""The first yields to the second. Typed together they are refused, but the app may hold both."""

_BOTH_SIDES = (
    "Reviewing the fewest needs a limit on the cleared (recall or NPV) and one on the flagged "
    "(specificity, precision or the number flagged)"
)
GOAL_NEEDS: dict[str, tuple[str, Sequence[tuple[str, ...]]]] = {
    "cost": (
        "The cheapest threshold needs the cost of a miss and the cost of a false alarm",
        [("cost_fn", "cost_fn_share"), ("cost_fp", "cost_fp_share")],
    ),
    "profit": ("Earning the most needs what a catch is worth", [("value_tp",)]),
    "amount_recall": ("Catching the most money needs a column of amounts", [("amount",)]),
    "review": (
        _BOTH_SIDES,
        [("min_recall", "min_npv"), ("min_specificity", "min_precision", "max_flagged")],
    ),
}
"""Each goal needs one option from each group."""

ON_NEW_CASES = ("max_flagged", "max_reviewed", "max_per_day", "max_skipped")
"""The limits that `apply` checks on the new cases themselves."""
USED_WITHOUT_LABELS = (
    *("score", "score_means", "score_order", "where", "count", "date_order"),
    *("sheet", "separator", "decimal"),
    *("threshold", "review_threshold", "model_threshold", "lower_is_positive"),
    *("lower_is_positive_for", *ON_NEW_CASES, "cases", "unit"),
)
