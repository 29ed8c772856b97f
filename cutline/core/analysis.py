"""What one set of settings asks of one model. The app, command, library and brief all share it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from cutline.core import setting_notes
from cutline.core.calendar import DateColumn, lone_date_column
from cutline.core.choosing import (
    FOLLOW_LABELS,
    TUNED,
    TUNED_ELSEWHERE,
    Goal,
    Rule,
    choose,
    dates_of,
    default_rule,
    goal_of,
    on_counts,
    params_of,
    slider_stops,
)
from cutline.core.fall import Fall, fall_of
from cutline.core.gate import checks_of
from cutline.core.limits import Check, limits_of
from cutline.core.measuring import Measurement
from cutline.core.naming import words_for
from cutline.core.over_time import OverTime
from cutline.core.refusals import refuse_what_cannot_apply
from cutline.core.slices import Population, Slice
from cutline.core.splits import split_of
from cutline.core.uncertainty import uncertainty_of
from cutline.data.dataset import Dataset
from cutline.data.notes import Note
from cutline.data.refusal import Refusal
from cutline.metrics import METRICS, Floats, Limit, Metric, Params, Point
from cutline.reading.recipe import shows_lower_is_positive
from cutline.settings import Settings
from cutline.settings.plan import plan

USUAL_BETAS = (0.5, 1.0, 2.0)


def slice_of(dataset: Dataset, settings: Settings, model: str | None = None) -> Slice:
    """All the rows, as the settings would have them read."""
    model = model or next(iter(dataset.about.scores), None)
    files = filter(None, (dataset, dataset.tuning))
    lower = any(shows_lower_is_positive(each.about, model) for each in files)
    lower = model is not None and (lower or settings.is_lower(model))
    population = Population(settings.prevalence, settings.volume)
    return Slice(dataset, dataset.all, model, dataset.target, lower, population)


class _Recent(Measurement):
    """Some of an analysis's rows, which tuning flatters as it does the whole."""

    def __init__(self, whole: "Analysis", rows: Slice) -> None:
        super().__init__(rows, whole.on(rows).rule, whole.params, whole.uncertainty)
        self._tuned_rule = whole.tuned_rule

    @property
    def tuned_rule(self) -> Rule | None:
        return self._tuned_rule


class Analysis(Measurement):
    """The rule that the settings give or ask for, chosen on `tuning` and measured on `slice`.

    Those are both the `whole` unless there is a split. Making an analysis is quick once they have
    their tallies, and refuses settings that cannot apply.
    """

    def __init__(self, data: Dataset | Slice, settings: Settings, model: str | None = None) -> None:
        self.whole = data if isinstance(data, Slice) else slice_of(data, settings, model)
        self.dataset, self.model = self.whole.dataset, self.whole.model
        self.about = self.dataset.about
        self.given = settings = settings.ranked(self.about.ratings)
        """For all the models. In `settings`, this model's own threshold is the threshold."""
        if (own := settings.threshold_for(self.model)) is not None:
            settings = settings.changed(threshold=own, review_threshold=None)
        if settings.threshold is None and self.about.positive in settings.label_thresholds:
            settings = settings.changed(threshold=settings.label_thresholds[self.about.positive])
        self.settings = settings
        self.plan = plan(self.about, self.given)
        self.split = split_of(self.whole, settings.tune_on, settings.date_order)
        self.slice = self.split.confirming if self.split else self.whole
        self.tuning = self.split.tuning if self.split else self.whole
        self.words = words_for(self.slice, settings)
        self.params = params_of(settings)
        self.uncertainty = uncertainty_of(self.dataset)
        self.dates = dates_of(settings)
        self.goal = goal_of(settings, self.uncertainty, bool(self.tuning.unknown))
        refuse_what_cannot_apply(self)
        _ = self.limits  # It may refuse too.

    @cached_property
    def limits(self) -> tuple[Limit, ...]:
        is_given = self.settings.review_threshold is not None
        has_band = is_given or bool(self.goal and self.goal.has_band)
        return on_counts(self.slice, limits_of(self.settings), self.dates, has_band)

    @cached_property
    def rule(self) -> Rule:  # type: ignore[override]
        threshold, review = self.settings.threshold, self.settings.review_threshold
        if not self.has_scores or (threshold is None and review is None):
            return self.default_rule
        return Rule(self.default_rule.threshold if threshold is None else threshold, review=review)

    @cached_property
    def default_rule(self) -> Rule:
        """Where the threshold stands until the user moves it."""
        if not self.has_scores:
            return FOLLOW_LABELS
        rule = self.recommended_rule or default_rule(self.tuning)
        return replace(rule, origin=TUNED_ELSEWHERE) if self.split and rule.tuned_on else rule

    @property
    def tuned_rule(self) -> Rule | None:
        """A threshold typed or dragged to where the goal puts it is still a tuned one."""
        rule = self.default_rule if self.settings.best else self.rule
        return rule if rule.origin == TUNED else None

    @cached_property
    def recommended_rule(self) -> Rule | None:
        """None without a goal, or when no threshold meets it."""
        return choose(self.goal_rows, self.goal) if self.goal and self.has_scores else None

    @cached_property
    def goal_rows(self) -> Slice:
        """Where the goal's threshold is chosen. A sure limit must hold since any fall."""
        return self._goal_fall.narrowed(self.tuning) if self._goal_fall else self.tuning

    @cached_property
    def judged(self) -> Slice:
        """Where the limits are checked."""
        return self.fall.narrowed(self.slice) if self.fall else self.slice

    @cached_property
    def fall(self) -> Fall | None:
        """For sure limits. It is sought once, at the given threshold or the whole file's choice."""
        if self.settings.threshold is None and self.goal:
            return self._goal_fall
        return self._fall_at(lambda: self.rule)

    @cached_property
    def _goal_fall(self) -> Fall | None:
        def first_choice() -> Rule:
            assert self.goal
            goals = (self.goal, replace(self.goal, confidence=None))
            rules = (choose(self.tuning, each) for each in goals if self.has_scores)
            return next(filter(None, rules), None) or default_rule(self.tuning)

        return self._fall_at(first_choice) if self.goal else None

    def _fall_at(self, rule: Callable[[], Rule]) -> Fall | None:
        has_limits = self.limits or self.settings.min_auc is not None
        if not (self.settings.confidence and has_limits):
            return None
        # Pooling small periods must not move the fall, and with it the threshold and the verdict.
        fall = fall_of(self._over_time(self.under(rule()).on(self.slice.unpooled)))
        return fall and replace(fall, dataset=self.dataset)

    @cached_property
    def recommended(self) -> Point | None:
        return self._point_under(self.recommended_rule)

    @property
    def goal_is_unmet(self) -> bool:
        return bool(self.goal and self.has_scores and not self.recommended_rule)

    @property
    def has_no_rule(self) -> bool:
        """Whether it follows a goal that no threshold meets."""
        return self.settings.threshold is None and self.goal_is_unmet

    @cached_property
    def today_rule(self) -> Rule | None:
        if self.settings.today is None or not self.has_scores:
            return None
        return Rule(self.settings.today, review=self.settings.today_review)

    @cached_property
    def today(self) -> Point | None:
        return self._point_under(self.today_rule)

    @cached_property
    def pinned(self) -> dict[str, Rule]:
        """The options to set beside this rule. They are thresholds of the first model."""
        is_first = self.has_scores and self.model == self.about.scores[0]
        return {name: Rule(each) for name, each in self.settings.pins.items() if is_first}

    def following_goal(self, **changes: object) -> "Analysis":
        """The same rows at the goal's own thresholds, perhaps with other settings."""
        free = {"threshold": None, "review_threshold": None, "model_threshold": ()}
        return Analysis(self.whole, self.given.changed(**free, **changes))

    def best(self, metric: Metric) -> Point | None:
        """The best threshold for a metric, whatever the goal and limits."""
        return self._point_under(self._best_rule(metric))

    @property
    def parts(self) -> dict[str, Measurement]:
        """Each part of a split, under the one rule."""
        return {n: self.on(each) for n, each in self.split.parts.items()} if self.split else {}

    @cached_property
    def other_models(self) -> dict[str, "Analysis"]:
        others = (name for name in self.about.scores if name != self.model)
        slices = {name: slice_of(self.dataset, self.settings, name) for name in others}
        return {
            name: Analysis(replace(each, rows=self.whole.rows), self.given)
            for name, each in slices.items()
        }

    @property
    def models(self) -> dict[str, "Analysis"]:
        """Every model on the same rows, each with its own rule."""
        return {name: self.other_models.get(name, self) for name in self.about.scores}

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        return checks_of(self)

    @cached_property
    def over_time(self) -> OverTime | None:
        """By the column of dates that was given, or else the table's only one."""
        return self._over_time(self.under(self.rule))

    def _over_time(self, measured: Measurement) -> OverTime | None:
        column = self.dates or lone_date_column(self.whole.bare, self.settings.date_order)
        if not isinstance(column, DateColumn):
            return None
        try:
            return OverTime(measured, column, self.settings.period)
        except Refusal:
            if self.dates or self.settings.period:
                raise
            return None

    @property
    def outlook(self) -> Measurement:
        """What to expect of new cases: the rows since a change, if there was one."""
        time = self.over_time
        return _Recent(self, time.recent.slice) if time and time.change and time.recent else self

    @property
    def outlook_scale(self) -> float:
        """Turns the outlook's money into that of as many cases as the whole has, as tables show."""
        return self.sweep.total / self.outlook.sweep.total

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """The reader's notes, and those that take a sweep to find."""
        found = (
            *setting_notes.directions(self),
            *setting_notes.thresholds(self),
            *setting_notes.own_threshold(self),
            *setting_notes.splits(self),
            *setting_notes.models(self),
        )
        return (*self.about.notes, *self.plan.notes, *found)

    @property
    def plain_stops(self) -> Floats:
        return slider_stops(self.slice)

    @cached_property
    def usual_stops(self) -> Floats:
        """The slider's thresholds, with the default, best-F, today's and pinned ones among them."""
        if not self.has_scores:
            return np.array([self.point.threshold])
        named = self._thresholds(self.default_rule, self.today_rule, *self.pinned.values())
        return np.union1d(self.plain_stops, [*named, *self.best_f.values()])

    @cached_property
    def best_f(self) -> dict[float, float]:
        """The threshold with the best F-score, for the user's β and then for each usual one."""
        goals = {b: Goal(METRICS["fbeta"], Params(b)) for b in (self.params.beta, *USUAL_BETAS)}
        rules = {beta: choose(self.tuning, goal) for beta, goal in goals.items()}
        return {beta: self.under(rule).point.threshold for beta, rule in rules.items() if rule}

    @cached_property
    def stops(self) -> Floats:
        return np.union1d(self.usual_stops, self._thresholds(self.rule))

    def _best_rule(self, metric: Metric) -> Rule | None:
        return choose(self.tuning, Goal(metric, replace(self.params, cost_review=None)))

    def _point_under(self, rule: Rule | None) -> Point | None:
        return self.under(rule).point if rule else None

    def _thresholds(self, *rules: Rule | None) -> list[float]:
        found = (self.under(each) for each in rules if each)
        return [p.threshold for each in found for p in (each.point, each.review_point) if p]
