"""One model under one set of settings. The app, the command, the library and the brief share it."""

from functools import cached_property

import numpy as np

from cutline.analysis.limits import Check, check, check_skipped, explain_conflict, limits_of
from cutline.data import numerals
from cutline.data.dataset import Dataset
from cutline.data.notes import Note
from cutline.data.refusal import Refusal
from cutline.data.words import Words
from cutline.metrics import (
    GOALS,
    METRICS,
    Floats,
    Metric,
    Params,
    Point,
    Sweep,
    goal_named,
    stop_thresholds,
)
from cutline.settings import Settings

DEFAULT, SET_BY_YOU, TUNED = "default", "set by you", "tuned on this file"
NO_SCORES = "the file holds predicted labels and no scores"


class Analysis:
    """Results for two classes, each computed when first asked for.

    Making one is quick once the dataset has its tally, and refuses settings that cannot apply.
    """

    def __init__(self, dataset: Dataset, settings: Settings, model: str | None = None) -> None:
        self.dataset = dataset
        self.settings = settings
        self.about = dataset.about
        self.model = model or next(iter(self.about.scores), None)
        self.has_scores = self.model is not None
        self.words = Words.of(settings, self.about.positive, self.model, len(self.about.classes))
        self.params = Params(settings.beta, settings.cost_fn, settings.cost_fp)
        self.limits = limits_of(settings)
        self.goal = self._goal()
        self.tally = dataset.tally(self.model)
        if settings.prevalence is not None and not self.tally.has_both_classes:
            raise Refusal(
                "Another prevalence needs cases of both classes, and the data has only one. "
                "Leave the prevalence out.",
                "prevalence",
            )
        lower = settings.lower_is_positive and self.has_scores
        self.sweep = Sweep(self.tally, lower, settings.prevalence, settings.volume)

    @cached_property
    def point(self) -> Point:
        """The counts at the threshold in force."""
        if self.has_scores and self.settings.threshold is not None:
            return self.sweep.at(self.settings.threshold)
        return self.unmoved[0]

    @property
    def threshold(self) -> float | None:
        return self.point.threshold if self.has_scores else None

    @property
    def origin(self) -> str:
        return self.unmoved[1] if self.settings.threshold is None else SET_BY_YOU

    @cached_property
    def unmoved(self) -> tuple[Point, str]:
        """Where the threshold stands until the user moves it, and that threshold's origin."""
        if self.recommended:
            return self.recommended, TUNED
        if self.tally.in_unit_range:
            return self.sweep.at(0.5), DEFAULT
        return self.best(METRICS["f1"]) or self.sweep.nobody, TUNED

    @cached_property
    def recommended(self) -> Point | None:
        """The goal's threshold. None without a goal, or when `conflict` says why there is none."""
        if self.goal is None or not self.has_scores:
            return None
        return self.sweep.optimum(self.goal, self.params, self.limits)

    @cached_property
    def conflict(self) -> str | None:
        if self.goal is None or self.recommended or not self.has_scores:
            return None
        if self.sweep.optimum(GOALS["accuracy"], self.params, self.limits) is None:
            return explain_conflict(self.sweep, self.limits, self.words)
        where = "every threshold within the limits" if self.limits else "every threshold"
        return f"{self.goal.name} is undefined at {where}. Choose another goal."

    @cached_property
    def today(self) -> Point | None:
        if self.settings.today is None or not self.has_scores:
            return None
        return self.sweep.at(self.settings.today)

    def best(self, metric: Metric) -> Point | None:
        """The best threshold for a metric, whatever the goal and limits."""
        return self.sweep.optimum(metric, self.params)

    def value(self, metric: str) -> float | None:
        """A metric of the matrix at the threshold, or `roc_auc` or `average_precision`."""
        if metric in METRICS:
            return METRICS[metric].value(self.point.counts, self.params)
        if not self.has_scores:
            return None
        return self.sweep.roc_auc if metric == "roc_auc" else self.sweep.average_precision

    def reason(self, metric: str) -> str:
        """Why `value` is None; an empty string when it is not."""
        if metric in METRICS:
            return METRICS[metric].reason(self.point.counts, self.params)
        if self.value(metric) is not None:
            return ""
        return "the data has only one class" if self.has_scores else NO_SCORES

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        checks = [check(limit, self.point.counts) for limit in self.limits]
        if self.settings.max_skipped is not None:
            checks.append(check_skipped(self.settings.max_skipped, self.about))
        return tuple(checks)

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """The reader's notes, and those that take a sweep to find."""
        auc = self.value("roc_auc")
        if auc is None or auc >= 0.5 - 1e-12:
            return self.about.notes
        way = "higher" if self.settings.lower_is_positive else "lower"
        backwards = (
            f"AUC is {numerals.index(auc)}, worse than chance: {way} scores may mean positive, "
            "or the positive class may be the other one. Nothing was flipped."
        )
        return (*self.about.notes, Note(backwards, "warning", "lower_is_positive"))

    @cached_property
    def plain_stops(self) -> Floats:
        """The slider's thresholds, ascending, before any that the settings add."""
        key = ("stops", self.model, self.sweep.sign)
        return self.dataset.remember(key, lambda: stop_thresholds(self.sweep))

    @cached_property
    def stops(self) -> Floats:
        """The slider's thresholds, with the current, recommended, best-F and today's among them."""
        if not self.has_scores:
            return np.array([self.point.threshold])
        named = (self.point, self.unmoved[0], self.today, self.best(METRICS["fbeta"]))
        return np.union1d(self.plain_stops, [each.threshold for each in named if each])

    def _goal(self) -> Metric | None:
        if self.settings.best is None:
            return GOALS["f1"] if self.limits else None
        try:
            goal = goal_named(self.settings.best)
        except ValueError as error:
            raise Refusal(str(error), "best") from None
        if goal.id == "cost" and not self.params.has_costs:
            raise Refusal(
                "The cheapest threshold needs the cost of a miss and the cost of a false alarm. "
                "Give both.",
                "cost_fn" if self.settings.cost_fn is None else "cost_fp",
            )
        return goal
