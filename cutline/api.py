"""`cutline.evaluate`."""

import os
from dataclasses import replace
from typing import Any

from cutline import reading
from cutline.analysis import Dataset
from cutline.analysis.result import Result
from cutline.loading import load
from cutline.messages import remedy, suggestion
from cutline.refusal import Refusal
from cutline.settings import Settings, options_of

_PER_ROW = ("predicted", "weight", "count", "group")
_OF_TABLES = ("label", "score", "id", "sheet")


def evaluate(y_true: Any, y_score: Any = None, **options: Any) -> Result:
    """Evaluate predictions, as `cutline evaluate` does.

    Give arrays, as in `evaluate(y_true, y_score)`, or a path or data frame, as in
    `evaluate(table, label="is_fraud", score="risk")`. Every flag of the command is an option,
    with `_` for `-`. Beside arrays, `predicted`, `weight` (or `sample_weight`), `count` and
    `group` are arrays too.

    Printing the result gives a summary, and its `to_dict()` is the command's JSON. Input that
    cannot be used raises `ValueError`; a broken limit does not, and shows under "checks".
    """
    options = _checked(options)
    labels = options.pop("labels_file", None)
    arrays = {name: options.pop(name) for name in _PER_ROW if _is_array(options.get(name))}
    try:
        settings = Settings(**options)
        settings.refuse_threshold_with_goal()
        if y_score is None and "predicted" not in arrays:
            return Result(_from_table(y_true, settings, labels, arrays), settings)
        dataset = _from_arrays(y_true, y_score, settings, labels, arrays)
        return Result(dataset, settings.changed(group="group") if "group" in arrays else settings)
    except Refusal as refusal:
        if refusal.setting is None:
            raise
        message = f"{refusal.message} {remedy(f'{refusal.setting}=', refusal.choices)}"
        raise Refusal(message, refusal.setting, refusal.choices) from None


def _checked(options: dict[str, Any]) -> dict[str, Any]:
    known = [*options_of(Settings), "labels_file", "sample_weight"]
    for name in options:
        if name not in known:
            hint = suggestion(name, known) or f" The options are {', '.join(known)}."
            raise TypeError(f"cutline.evaluate has no option “{name}”.{hint}")
    given = {name: value for name, value in options.items() if value is not None}
    if "sample_weight" in given:
        if "weight" in given:
            raise Refusal("`weight` and `sample_weight` are the same option. Give only one.")
        given["weight"] = given.pop("sample_weight")
    return given


def _is_array(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str)


def _from_table(table: Any, settings: Settings, labels: Any, arrays: dict[str, Any]) -> Dataset:
    if table is None or isinstance(table, list | tuple) or getattr(table, "ndim", 2) == 1:
        raise Refusal("True labels need scores beside them. Give `y_score`, or `predicted=`.")
    for name in arrays:
        raise Refusal(f"With a table, `{name}` is a column's name. Add the values as a column.")
    return load(table, settings, labels)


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
    per_row = {name: arrays.get(name) for name in _PER_ROW}
    group = per_row.pop("group")
    rows = reading.from_arrays(y_true, y_score, settings.reading, **per_row)
    if group is not None:
        if len(group) != len(y_true):
            raise Refusal(
                f"`group` has {len(group):,} values and `y_true` has {len(y_true):,}. "
                "Give one value for each row."
            )
        rows = replace(rows, columns=reading.table_from_frame({"group": group}, "the groups"))
    return Dataset.of(rows)
