"""What one set of settings asks of one model. The app, command, library and brief all share it."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from cutline.analysis import doubts
from cutline.analysis.choosing import (
    FOLLOW_LABELS,
    Goal,
    Rule,
    choose,
    default_rule,
    goal_of,
    slider_stops,
)
from cutline.analysis.limits import Check, check, check_skipped, limits_of
from cutline.analysis.measuring import Measurement
from cutline.analysis.naming import words_for
from cutline.analysis.slices import Population, Slice
from cutline.analysis.uncertainty import Uncertainty
from cutline.data.dataset import Dataset
from cutline.data.notes import Note
from cutline.data.refusal import Refusal
from cutline.metrics import METRICS, Floats, Metric, Params, Point
from cutline.settings import Settings
from cutline.settings.rules import refuse_unknown_models, unused_notes


def slice_of(dataset: Dataset, settings: Settings, model: str | None = None) -> Slice:
    """All the rows, as the settings would have them read."""
    model = model or next(iter(dataset.about.scores), None)
    lower = model is not None and settings.is_lower(model)
    population = Population(settings.prevalence, settings.volume)
    return Slice(dataset, dataset.all, model, dataset.target, lower, population)


class Analysis(Measurement):
    """The rule that the settings give or ask for, chosen and measured on the same slice.

    Making one is quick once the slice has its tally, and refuses settings that cannot apply.
    """

    def __init__(self, data: Dataset | Slice, settings: Settings, model: str | None = None) -> None:
        self.slice = data if isinstance(data, Slice) else slice_of(data, settings, model)
        self.settings = settings
        self.dataset, self.model = self.slice.dataset, self.slice.model
        self.about = self.dataset.about
        refuse_unknown_models(settings, self.about)
        self.words = words_for(self.slice, settings)
        self.params = Params(settings.beta, settings.cost_fn, settings.cost_fp)
        self.uncertainty = Uncertainty()
        self.limits = limits_of(settings)
        self.goal = goal_of(settings, self.params)
        if not self.tally.total:
            raise Refusal("Every row has a weight or count of zero. Choose another column.")
        if settings.prevalence is not None and not self.tally.has_both_classes:
            raise Refusal(
                "Another prevalence needs cases of both classes, and the data has only one. "
                "Leave the prevalence out.",
                "prevalence",
            )

    @cached_property
    def rule(self) -> Rule:  # type: ignore[override]
        if self.has_scores and self.settings.threshold is not None:
            return Rule(self.settings.threshold)
        return self.default_rule

    @cached_property
    def default_rule(self) -> Rule:
        """Where the threshold stands until the user moves it."""
        if not self.has_scores:
            return FOLLOW_LABELS
        return (self.goal and choose(self.slice, self.goal)) or default_rule(self.slice)

    @cached_property
    def recommended(self) -> Point | None:
        """The goal's threshold. None without a goal, or when no threshold meets it."""
        return self._point_for(self.goal) if self.goal and self.has_scores else None

    @property
    def goal_is_unmet(self) -> bool:
        return bool(self.goal and self.has_scores and not self.recommended)

    @cached_property
    def today(self) -> Point | None:
        if self.settings.today is None or not self.has_scores:
            return None
        return self.sweep.at(self.settings.today)

    def best(self, metric: Metric) -> Point | None:
        """The best threshold for a metric, whatever the goal and limits."""
        return self._point_for(Goal(metric, self.params))

    @cached_property
    def other_models(self) -> dict[str, "Analysis"]:
        others = (name for name in self.about.scores if name != self.model)
        slices = {name: slice_of(self.dataset, self.settings, name) for name in others}
        return {
            name: Analysis(replace(each, rows=self.slice.rows), self.settings)
            for name, each in slices.items()
        }

    @property
    def models(self) -> dict[str, "Analysis"]:
        """Every model on the same rows, each with its own rule."""
        return {name: self.other_models.get(name, self) for name in self.about.scores}

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        checks = [check(limit, self.point.counts) for limit in self.limits]
        return (*checks, *check_skipped(self.settings, self.about))

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """The reader's notes, and those that take a sweep to find."""
        found = (*doubts.directions(self), *doubts.thresholds(self))
        return (*self.about.notes, *unused_notes(self.settings, self.about), *found)

    @property
    def plain_stops(self) -> Floats:
        return slider_stops(self.slice)

    @cached_property
    def usual_stops(self) -> Floats:
        """The slider's thresholds, with the default, best-F and today's among them."""
        if not self.has_scores:
            return np.array([self.point.threshold])
        named = (self.under(self.default_rule).point, self.today, self.best(METRICS["fbeta"]))
        return np.union1d(self.plain_stops, [each.threshold for each in named if each])

    @cached_property
    def stops(self) -> Floats:
        return np.union1d(self.usual_stops, [self.point.threshold])

    def _point_for(self, goal: Goal) -> Point | None:
        rule = choose(self.slice, goal)
        return self.sweep.at(rule.threshold) if rule else None
