"""The result that the library returns."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, cast

from cutline.core import Labels
from cutline.data.dataset import Dataset
from cutline.data.refusal import refusing_unreadable_files
from cutline.document import json_parts
from cutline.loading import new_table
from cutline.render.result import Result
from cutline.settings import Settings
from cutline.wording.at_a_glance import at_a_glance

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure
    from sklearn.model_selection import FixedThresholdClassifier

    from cutline.render.linked import Link

Chart = Literal[
    "matrix",
    "roc",
    "precision_recall",
    "distributions",
    "thresholds",
    "cost",
    "gains",
    "calibration",
    "decision_curve",
    "models_roc",
    "models_precision_recall",
]


class Check(TypedDict):
    """One limit and its verdict, as in the JSON."""

    limit: str
    wanted: float
    value: float | None
    met: bool
    verdict: Literal["met", "broken", "not_shown"]
    bound: float | None
    model: str | None
    group: str | None


class Evaluation(Result):
    """What `cutline.evaluate` returns. Print it for a summary.

    Read `threshold`, `counts`, `metrics`, `checks` and `passed`. It pickles, with its rows.
    """

    def __init__(self, dataset: Dataset, settings: Settings, has_labels_file: bool = False) -> None:
        super().__init__(dataset, settings)
        self._has_labels_file, self._links = has_labels_file, list["Link"]()

    def __reduce__(self) -> tuple[Callable[..., "Evaluation"], tuple[object, ...]]:
        return Evaluation, (self._dataset, self._settings, self._has_labels_file)

    @property
    def threshold(self) -> float | None:
        """A case is flagged at this score or beyond. Set it, and every other result follows.

        It is None for predicted labels, many classes and several labels. Setting it to None goes
        back to the goal's threshold, or the default.
        """
        return cast(float | None, self._own()["threshold"])

    @threshold.setter
    def threshold(self, value: float | str | None) -> None:
        self._move("threshold", value)

    @property
    def counts(self) -> dict[str, float]:
        """`tp`, `fp`, `fn` and `tn` at the threshold, without any that is unknown."""
        return _defined(self._own()["counts"])

    @property
    def metrics(self) -> dict[str, float]:
        """Each metric that has a value, such as `recall` or `roc_auc`, ready to be logged.

        `to_dict()["undefined"]` says why any other has none.
        """
        return _defined(self._own()["metrics"])

    @property
    def checks(self) -> list[Check]:
        """One for each limit, such as `min_recall`, with its value and verdict."""
        checks = [json_parts.checked(each) for each in self._targets.checks]
        return cast(list[Check], json_parts.plain(checks))

    @property
    def passed(self) -> bool:
        """Whether every limit is met. `assert result.passed, result` says which is not."""
        return all(each.met for each in self._targets.checks)

    def apply(
        self, table: Any, *, top: int | None = None, audit: int | None = None
    ) -> "pd.DataFrame":
        """New cases as a ranked list, as `cutline apply` writes it.

        `table` is a path, a data frame or an array of scores. The list has its columns, then
        `decision` and `rank`. With `top`, that many are flagged in place of those that reach the
        threshold. The command's JSON is in the frame's `attrs`. A broken limit, or scores unlike
        the labelled ones, give a Python warning. `audit` marks that many of the cases that are not
        flagged, to be checked too.
        """
        from cutline.features.new_cases.job import audit_of, job_from, top_of
        from cutline.features.new_cases.label_list import label_jobs
        from cutline.features.new_cases.list_frame import labels_frame, list_frame

        if isinstance(table, list | tuple) or getattr(table, "ndim", 2) == 1:
            table = {
                self._dataset.about.scores[0] if self._dataset.about.scores else "score": table
            }
        with refusing_unreadable_files():
            cases = new_table(table, self._settings, self._dataset.about)
        if isinstance(self._targets, Labels):
            return labels_frame(label_jobs(self._targets, cases, top_of(top), audit_of(audit)))
        job = job_from(self._targets.first, cases, top_of(top))
        return list_frame(job.with_audit(audit_of(audit)), table)

    def to_frame(self, part: str) -> "pd.DataFrame":
        """Every threshold with "thresholds", or a table of the JSON's, such as "groups"."""
        from cutline.render.frames import frame_of

        return frame_of(self, part)

    def to_figure(self, chart: Chart) -> "Figure":
        """A chart, such as "roc" or "matrix", as a Plotly figure with the threshold marked."""
        from plotly.graph_objects import Figure

        from cutline.render.figures import figure_of

        return Figure(figure_of(self._targets, chart)).update_layout(template="plotly_white")

    def to_estimator(self, model: Any) -> "FixedThresholdClassifier":
        """scikit-learn's own classifier, which applies this threshold to a fitted model.

        The scores that were evaluated must be such a model's own, for the positive class.
        """
        from cutline.features.estimators.fixed import fixed_threshold

        return fixed_threshold(self._targets, model)

    def save_brief(self, path: str | os.PathLike[str], *, show_rows: bool = False) -> None:
        """Write the brief, as `cutline report` does. With `show_rows`, cases are not pooled."""
        from cutline.render.brief import brief_html
        from cutline.render.saving import save

        save(Path(path), brief_html(self._dataset, self._settings, show_rows=show_rows).encode())

    def show(self, *, port: int | None = None, browser: bool = True) -> None:
        """Open the app on this result, on this computer only, and wait until interrupted."""
        from cutline.server.showing import show

        show(self._dataset, self._settings, port, browser, self._has_labels_file)

    def __repr__(self) -> str:
        return f"<Evaluation: {at_a_glance(self._targets)}>"

    def _repr_html_(self) -> str:
        from cutline.render.notebook import notebook_html

        return notebook_html(self._targets)

    def _ipython_display_(self) -> None:
        from cutline.render.linked import show

        self._links += filter(None, [show(self)])

    def _own(self) -> json_parts.Json:
        only = self._targets.only
        found = json_parts.model(only) if only else json_parts.together(self._targets)
        return dict(json_parts.plain(found))

    def _move(self, name: str, value: object, source: "Link | None" = None) -> None:
        """Move one of the rule's thresholds. A refusal leaves the result as it was."""
        analysis, settings = self._analysis, self._settings
        review = analysis.review_point
        rule: dict[str, Any] = {"threshold": analysis.threshold}
        rule["review_threshold"] = review and review.threshold
        rule = dict.fromkeys(rule) if value is None else rule | {name: value}
        if analysis.model and len(self._dataset.about.scores) > 1 and not review:
            # Another model's scores may be on another scale, so it keeps its own threshold.
            own = {model: settings.threshold_for(model) for model in self._dataset.about.scores}
            own[analysis.model] = rule["threshold"]
            kept = {model: each for model, each in own.items() if each is not None}
            settings = settings.changed(model_threshold=kept)
        else:
            settings = settings.changed(**rule)
        vars(self).update(vars(Result(self._dataset, settings)))
        for link in self._links:
            link.refresh(self, with_frame=link is not source)


def _defined(values: dict[str, float | None] | None) -> dict[str, float]:
    return {name: each for name, each in (values or {}).items() if each is not None}
