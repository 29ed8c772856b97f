"""Scoring each case with a model that was fitted without it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.data.extras import extra
from cutline.data.refusal import Refusal
from cutline.metrics import Floats

RESPONSES = ("predict_proba", "decision_function")


@dataclass(frozen=True, eq=False)
class OutOfFold:
    """Of the rows that some fold tests, in their own order. A time series has others too."""

    rows: NDArray[np.intp]
    folds: NDArray[np.intp]
    classes: NDArray[Any]
    scores: Floats
    """A column for each of the `classes`."""


def out_of_fold(model: Any, X: Any, y: NDArray[Any], cv: Any, **fitting: Any) -> OutOfFold:
    """`fitting` is `groups`, `params` and `n_jobs`, as scikit-learn's `cross_validate` has them."""
    selection = extra("sklearn.model_selection")
    if y.ndim != 1:
        raise Refusal("`y` has several labels for each case. Give one of its columns at a time.")
    if (response := next((each for each in RESPONSES if hasattr(model, each)), None)) is None:
        raise Refusal(
            f"{type(model).__name__} has neither predict_proba nor decision_function, so it gives "
            "no scores. Use a classifier that has one."
        )
    groups = fitting.pop("groups")
    if groups is not None and isinstance(cv, int):
        # Given a number, scikit-learn would ignore the groups, and leak them between folds.
        cv = selection.StratifiedGroupKFold(cv)
    splits = list(selection.check_cv(cv, y, classifier=True).split(X, y, groups))
    tested = np.concatenate([test for _, test in splits])
    if len(np.unique(tested)) < len(tested):
        raise Refusal(
            "`cv` tests some rows more than once, so they have no single out-of-fold score. "
            "Use a splitter that does not repeat, such as StratifiedKFold."
        )
    models = selection.cross_validate(
        model,
        X,
        y,
        cv=splits,
        scoring=_no_score,
        return_estimator=True,
        error_score="raise",
        **fitting,
    )["estimator"]
    classes, blocks = np.unique(y), []
    for number, (fitted, (train, test)) in enumerate(zip(models, splits, strict=True), 1):
        if not np.array_equal(np.sort(fitted.classes_), classes):
            raise Refusal(
                f"The rows that fold {number} is fitted on lack one of the classes. "
                "Use fewer folds, or a stratified splitter."
            )
        block = np.asarray(getattr(fitted, response)(_some(fitted, X, test, train)))
        # With two classes, a margin speaks for the second.
        block = np.column_stack([-block, block]) if block.ndim == 1 else block
        blocks.append(block[:, np.argsort(fitted.classes_)])
    order = np.argsort(tested)
    folds = np.repeat(np.arange(len(splits)) + 1, [len(test) for _, test in splits])
    return OutOfFold(tested[order], folds[order], classes, np.concatenate(blocks)[order])


def _no_score(*_: object) -> float:
    return 0.0


def _some(model: Any, X: Any, rows: NDArray[np.intp], fitted_on: NDArray[np.intp]) -> Any:
    """A precomputed kernel keeps only the columns of the rows that the model was fitted on."""
    utils = extra("sklearn.utils")
    some = utils._safe_indexing(utils.indexable(X)[0], rows)
    is_kernel = utils.get_tags(model).input_tags.pairwise
    return utils._safe_indexing(some, fitted_on, axis=1) if is_kernel else some
