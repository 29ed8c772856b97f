"""The options of `cutline.evaluate`, for editors and type checkers. A test keeps it complete."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict

Number = float | str | None
"""A number, or one as it would be typed: "90%", "1 in 500"."""
PerRow = Any
"""With a table, a column's name. With arrays, one value for each row."""


class Options(TypedDict, total=False):
    settings: str | PathLike[str] | None
    labels_file: Any
    confirm_file: Any
    label: str | None
    score: str | Sequence[str] | None
    predicted: PerRow
    predicted_codes: str | None
    positive: object
    id: str | None
    join: Literal["position"] | None
    model_column: str | None
    where: str | Sequence[str] | None
    weight: PerRow
    sample_weight: PerRow
    count: PerRow
    amount: PerRow
    cluster: PerRow
    split: PerRow
    folds: PerRow
    sheet: str | None
    separator: str | None
    decimal: Literal["point", "comma"] | None
    date_order: Literal["dmy", "mdy", "ymd"] | None
    score_means: Literal["positive", "confidence", "percent", "raw"] | None
    score_order: str | Sequence[str] | None
    missing_as_negative: bool | None
    lower_is_positive: bool | None
    lower_is_positive_for: str | Sequence[str] | None
    threshold: Number
    review_threshold: Number
    model_threshold: str | Sequence[str] | Mapping[str, float] | None
    label_threshold: str | Sequence[str] | Mapping[str, float] | None
    each_label: str | Sequence[str] | None
    beta: Number
    today: Number
    pin: str | Sequence[str] | Mapping[str, float] | None
    today_review: Number
    best: str | None
    cost_fn: Number
    cost_fp: Number
    cost_fn_share: Number
    cost_fp_share: Number
    cost_review: Number
    value_tp: Number
    cost_flag: Number
    min_recall: Number
    min_precision: Number
    min_specificity: Number
    min_npv: Number
    max_flagged: Number
    max_reviewed: Number
    max_per_day: Number
    min_auc: Number
    max_auc_drop: Number
    each_group: bool | None
    confidence: Number
    tune_on: object
    unscored: str | None
    max_skipped: Number
    prevalence: Number
    volume: Number
    group: PerRow
    group_as: Literal["ranges", "codes"] | None
    cross: PerRow
    weak_spots: bool | None
    baseline: str | None
    date: PerRow
    period: Literal["day", "week", "month", "quarter", "year"] | None
    cases: str | None
    positive_name: str | None
    unit: str | None
    currency: str | None
    compare_at: str | None
    band_names: str | Sequence[str] | None
    covers: str | None
    title: str | None
    note: str | None
    transpose: bool | None
    undefined_as_zero: bool | None
