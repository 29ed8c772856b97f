"""The settings that decide how a file becomes predictions. Changing one reads the file again."""

import re
from dataclasses import dataclass

from cutline.settings.conditions import conditions
from cutline.settings.options import COLUMNS, EVERY_COLUMN, ROWS, option, parse_fields
from cutline.settings.values import OneOf, scale, switch, text, texts

NO_COLUMN = "none"
"""It switches off a column that would be detected: the model column, weight, count or cluster."""

_OF_MODELS = re.compile(
    r"(?i)model|modèle|classifier|algo|estimator|learner|method|workflow|wflow|architecture"
    r"|checkpoint|(?<![a-z])(clf|llm|system|detector|config|params|mtry)(?![a-z])"
)
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}


class _Separator(OneOf):
    """By its name, or as the character itself."""

    def __call__(self, value: object) -> str:
        names = {mark: name for name, mark in SEPARATORS.items()} | {"\\t": "tab", "pipe": "bar"}
        return super().__call__(names.get(str(value), value))


def may_name_models(column: str) -> bool:
    return bool(_OF_MODELS.search(column))


# fmt: off
@dataclass(frozen=True, kw_only=True)
class ReadingSettings:
    label: str | None = option(
        None, COLUMNS, "The truth column", "the true labels", text, "COLUMN",
        clears=("positive",), with_arrays="refused")
    each_label: tuple[str, ...] = option(
        (), COLUMNS, "Each label", "the truth of one of several labels; repeat it for each", texts,
        "COLUMN", with_arrays="refused")
    score: tuple[str, ...] = option(
        (), COLUMNS, "The score column", "the scores; repeat it to compare models", texts, "COLUMN",
        clears=("predicted",), overrides=("predicted",), with_arrays="refused")
    predicted: str | None = option(
        None, COLUMNS, "The predicted column", "predicted labels, in place of scores", text,
        "COLUMN", clears=("score",), overrides=("score",),
        with_arrays="array")
    predicted_codes: str | None = option(
        None, COLUMNS, "The predicted labels' classes",
        "the predicted label for each class, when they are spelled differently: spam=1,ham=0",
        text, "PAIRS", describes="predicted", with_arrays="refused")
    positive: str | None = option(
        None, COLUMNS, "The positive class", "the class to be caught", text, "CLASS")
    id: str | None = option(
        None, COLUMNS, "The id column", "the column that joins two files, or pairs stacked models",
        text, "COLUMN", with_arrays="refused")
    join: str | None = option(
        None, COLUMNS, "The way of joining", "position, to pair two files row by row",
        OneOf(("position",)), "HOW", clears=("id",), with_arrays="refused")
    model_column: str | None = option(
        None, COLUMNS, "The model column",
        "each row's model, in a file with a row for each model and case; or none", text, "COLUMN",
        with_arrays="refused")
    where: tuple[str, ...] = option(
        (), ROWS, "The filter",
        "use only the rows that meet this, as in region=north or age>=35; may be repeated",
        conditions, "CONDITION", with_arrays="refused", reveals_values=True)
    weight: str | None = option(
        None, ROWS, "The weight column", "how much each row weighs; or none", text, "COLUMN",
        with_arrays="array")
    count: str | None = option(
        None, ROWS, "The count column", "how many cases each row stands for; or none", text,
        "COLUMN", with_arrays="array")
    amount: str | None = option(
        None, ROWS, "The amount column", "the money at stake in each case", text, "COLUMN",
        with_arrays="array")
    cluster: str | None = option(
        None, ROWS, "The cluster column",
        "rows with one value belong together, as a patient's do; or none",
        text, "COLUMN", with_arrays="array")
    split: str | None = option(
        None, ROWS, "The split column", "choose on the --tune-on rows, confirm on the rest",
        text, "COLUMN", with_arrays="array")
    tune_on: str | None = option(
        None, ROWS, "The rows to tune on", "a --split value, or: before 2026-09-01", text, "VALUE",
        clears=("threshold", "review_threshold"), describes="split")
    folds: str | None = option(
        None, ROWS, "The fold column", "judge each fold at the threshold tuned on the others", text,
        "COLUMN", with_arrays="array")
    sheet: str | None = option(
        None, ROWS, "The sheet", "a workbook's sheet", text, "NAME",
        clears=(EVERY_COLUMN, "positive"), with_arrays="refused")
    separator: str | None = option(
        None, ROWS, "The separator", "comma, semicolon, tab, bar or space, between the columns",
        _Separator(SEPARATORS), "NAME", with_arrays="refused")
    decimal: str | None = option(
        None, ROWS, "The decimal mark",
        "point or comma, when numbers such as 1,234 could be read both ways",
        OneOf(("point", "comma")), "MARK", clears=("threshold", "today", "pin"))
    date_order: str | None = option(
        None, ROWS, "The order of dates",
        "dmy, mdy or ymd, when 03/04/26 could be read several ways",
        OneOf(("dmy", "mdy", "ymd")), "ORDER")
    score_means: str | None = option(
        None, ROWS, "The score's meaning",
        "positive (higher means positive), confidence (in the predicted class), percent "
        "(a probability of 0 to 100) or raw (like positive, and −999 is a score too)",
        OneOf(("positive", "confidence", "percent", "raw")), "MEANING", describes="score",
        clears=("threshold", "today", "pin"))
    score_order: tuple[str, ...] = option(
        (), ROWS, "The order of ratings", "ratings or classes, lowest first: low,medium,high",
        scale, "WORDS", clears=("threshold", "review_threshold", "today", "today_review", "pin"))
    missing_as_negative: bool = option(
        False, ROWS, "Missing as negative", "count rows without a true label as negative", switch)

    def __post_init__(self) -> None:
        parse_fields(self)
