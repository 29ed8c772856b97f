"""`cutline.evaluate` and `cutline.sample`."""

import os
from collections.abc import Iterable, Mapping, Sized
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

from cutline import reading
from cutline.data.dataset import Dataset
from cutline.data.messages import remedies, suggestion
from cutline.data.refusal import Refusal, refusing_unreadable_files
from cutline.evaluation import Evaluation
from cutline.loading import load
from cutline.render.record import compared
from cutline.saved_work import is_work, open_work, refuse_beside
from cutline.settings import OPTIONS, ReadingSettings, Settings
from cutline.settings.options import options_of
from cutline.settings.saved import read_saved, with_saved
from cutline.settings.typed import Options

if TYPE_CHECKING:
    import pandas as pd

_PER_ROW = [name for name, each in OPTIONS.items() if each.with_arrays == "array"]
_BESIDE = [name for name in _PER_ROW if name not in options_of(ReadingSettings)]
_OF_TABLES = [name for name, each in OPTIONS.items() if each.with_arrays == "refused"]


def evaluate(y_true: Any, y_score: Any = None, **options: Unpack[Options]) -> Evaluation:
    """Evaluate predictions, as `cutline evaluate` does.

    Give arrays, as in `evaluate(y_true, y_score)`, or a path or data frame, as in
    `evaluate(table, label="is_fraud", score="risk")`. Every flag of the command is an option,
    with `_` for `-`. Beside arrays, an option that would name a column, such as `weight` (or
    `sample_weight`) or `group`, is an array too. A folder or pattern of files, a Polars lazy
    frame, a DuckDB relation and a Spark frame are counted where they are, without being loaded.
    Saved work, a `.cutline` file, brings its own settings.

    `y_score` is one score a row, a matrix with a column for each class or label, or a dict of
    models. Beside a table, `labels_file` and `confirm_file` are paths or frames.

    Printing the result gives a summary, and its `to_dict()` is the command's JSON. Input that
    cannot be used raises `ValueError`; a broken limit does not, and makes `passed` false.
    """
    given = _checked(options)
    labels, saved = given.pop("labels_file", None), given.pop("settings", None)
    confirm = given.pop("confirm_file", None)
    if not isinstance(saved, str | os.PathLike | None):
        raise Refusal("`settings` is the path of a settings file. Give other options by name.")
    arrays = {name: given.pop(name) for name in _PER_ROW if _is_array(given.get(name))}
    try:
        (start, brief), others = read_saved(saved), list[Any]()
        corrections = None
        with refusing_unreadable_files():
            refuse_beside(labels, confirm)
            if y_score is None and is_work(y_true):
                work = open_work(y_true)
                y_true, others, start = work.main, list(work.others), start or work.settings
                corrections = work.corrections
                labels = work.labels if labels is None else labels
                confirm = work.confirming if confirm is None else confirm
        settings = with_saved(start, given)
        if y_score is None and "predicted" not in arrays:
            dataset = _from_table(y_true, settings, labels, others, confirm, corrections, arrays)
            return Evaluation(compared(dataset, brief), settings, labels is not None)
        if confirm is not None:
            raise Refusal(
                "`confirm_file` goes with a table. With arrays, give `split` and `tune_on`."
            )
        # A saved file names columns, and arrays have none.
        settings = settings.changed(**dict.fromkeys({*_OF_TABLES, *_PER_ROW} - given.keys()))
        dataset = _from_arrays(y_true, y_score, settings, labels, arrays)
        named = {name: name for name in arrays.keys() - {"predicted", "weight", "count"}}
        grouped = settings.changed(**named)
        return Evaluation(dataset, grouped)
    except Refusal as refusal:
        if not (how := remedies(refusal, lambda setting: f"{setting}=")):
            raise
        message = f"{refusal.message} {how}"
        raise refusal.reworded(message) from None


def sample(
    table: Any, n: int, threshold: float | None = None, seed: int = 0, **options: Any
) -> "pd.DataFrame":
    """The `n` cases that are most worth labelling, in random order, as `cutline sample` draws them.

    `table` is a path, a data frame or an array of scores, in any unit. The frame has its columns
    and index, an empty `label`, and a `sample_weight`. Fill in the labels, from the top down, and
    `evaluate` gives estimates for the whole table. They are closest near `threshold`. The options
    are those that say how to read a score, such as `score`, `lower_is_positive` and `where`.
    """
    from cutline.features.labelling.frame import sample_frame

    return sample_frame(table, n, seed, _checked(options | {"threshold": threshold}, "sample"))


def _checked(options: Mapping[str, Any], function: str = "evaluate") -> dict[str, Any]:
    known = Options.__annotations__
    for name in options:
        if name not in known:
            hint = suggestion(name, known) or f" The options are {', '.join(known)}."
            raise TypeError(f"cutline.{function} has no option “{name}”.{hint}")
    given = {name: value for name, value in options.items() if value is not None}
    if "sample_weight" in given:
        if "weight" in given:
            raise Refusal("`weight` and `sample_weight` are the same option. Give only one.")
        given["weight"] = given.pop("sample_weight")
    return given


def _is_array(value: Any) -> bool:
    return isinstance(value, Sized | Iterable) and not isinstance(value, str)


def _with_length(values: Any) -> Any:
    """A generator can be read only once, and cannot be counted."""
    return (
        list(values) if isinstance(values, Iterable) and not isinstance(values, Sized) else values
    )


def _from_table(
    table: Any,
    settings: Settings,
    labels: Any,
    others: list[Any],
    confirm: Any,
    corrections: Any,
    arrays: dict[str, Any],
) -> Dataset:
    if table is None or isinstance(table, list | tuple) or getattr(table, "ndim", 2) == 1:
        raise Refusal("True labels need scores beside them. Give `y_score`, or `predicted=`.")
    for name in arrays:
        raise Refusal(f"With a table, `{name}` is a column's name. Add the values as a column.")
    with refusing_unreadable_files():
        return load(table, settings, labels, others, confirm=confirm, corrections=corrections)


def _from_arrays(
    y_true: Any, y_score: Any, settings: Settings, labels: Any, arrays: dict[str, Any]
) -> Dataset:
    if isinstance(y_true, str | os.PathLike) or isinstance(y_score, str):
        raise Refusal(
            "Give either arrays, as in evaluate(y_true, y_score), or a table with its columns "
            'named, as in evaluate(table, label="truth", score="risk").'
        )
    if labels is not None or settings.chosen().keys() & _OF_TABLES:
        raise Refusal(
            f"With arrays there are no columns to name, so leave out {', '.join(_OF_TABLES)} and "
            'labels_file. To name a score, give y_score as {"name": scores}.'
        )
    for name in _PER_ROW:
        if getattr(settings, name) is not None:
            raise Refusal(f"With arrays, `{name}` is an array too, with one value for each row.")
    y_true, y_score = _with_length(y_true), _with_length(y_score)
    per_row = {name: _with_length(arrays.get(name)) for name in _PER_ROW}
    others = {name: each for name in _BESIDE if (each := per_row.pop(name)) is not None}
    rows = reading.from_arrays(y_true, y_score, settings.reading, **per_row)
    for name, each in others.items():
        if len(each) != len(y_true):
            raise Refusal(
                f"`{name}` has {len(each):,} values and `y_true` has {len(y_true):,}. "
                "Give one value for each row."
            )
    if others:
        others |= {name: per_row[name] for name in ("split", "folds") if name in arrays}
        rows = replace(rows, columns=reading.table_from_frame(others, "the groups"))
    return Dataset.of(rows)
