"""`cutline.cross_validate`."""

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np

from cutline.api import evaluate
from cutline.data.refusal import Refusal
from cutline.evaluation import Evaluation
from cutline.settings import OPTIONS
from cutline.settings.typed import Options

_SET_HERE = ("folds", "predicted", "lower_is_positive", "score_means", "score_order")


def cross_validate(
    model: Any,
    X: Any,
    y: Any,
    cv: Any = 5,
    *,
    groups: Any = None,
    params: Mapping[str, Any] | None = None,
    n_jobs: int | None = None,
    **options: Unpack[Options],
) -> Evaluation:
    """Score each case with a copy of `model` that was fitted without it, and evaluate the scores.

    `cv`, `groups`, `params` and `n_jobs` are scikit-learn's. With a number for `cv`, the folds are
    stratified and keep each group together. Any other option is that of `evaluate` for arrays,
    such as `best="f1"` or `min_recall=0.9`. `model` itself is left as it is.
    """
    from cutline.features.estimators.folds import out_of_fold

    given: dict[str, Any] = {name: each for name, each in options.items() if each is not None}
    for name in given.keys() & _SET_HERE:
        raise Refusal(f"`{name}` comes from the model and `cv` here. Leave it out.")
    labels = np.asarray(y)
    labels = labels[:, 0] if labels.shape[1:] == (1,) else labels
    # A misspelt option or positive class is found before any fitting.
    evaluate([0, 1], [0, 1], **dict.fromkeys(given))
    target = _positive(labels, given.get("positive")) if labels.ndim == 1 else None
    found = out_of_fold(model, X, labels, cv, groups=groups, params=params, n_jobs=n_jobs)
    if groups is not None:
        given.setdefault("cluster", groups)
    for name, each in given.items():
        is_per_row = name == "sample_weight" or (
            name in OPTIONS and OPTIONS[name].with_arrays == "array"
        )
        if is_per_row and np.shape(each) == labels.shape and len(found.rows) < len(labels):
            given[name] = np.asarray(each)[found.rows]
    scores: Any = found.scores
    if target is not None:
        scores = scores[:, np.searchsorted(found.classes, target)]
        given["positive"] = target
    try:
        return evaluate(labels[found.rows], scores, folds=found.folds, **given)
    except Refusal as refusal:
        if refusal.setting != "folds":
            raise
    # A review band is not tuned fold by fold, and leave-one-out has no fold to measure.
    return evaluate(labels[found.rows], scores, **given)


def _positive(labels: Any, positive: object) -> Any:
    """The label that `evaluate` would take as positive, or None among many classes."""
    rows = evaluate(labels, predicted=labels, positive=positive)._dataset.countable()
    if rows.about.positive is None:
        return None
    if not rows.is_positive.any():
        raise Refusal(f"No case in `y` is “{rows.about.positive}”. Choose another positive class.")
    return labels[rows.places[rows.is_positive.argmax()]]
