"""Every file as a list of two-class questions: one, one for each class, or one for each label."""

from dataclasses import replace
from functools import cached_property

from cutline.core.analysis import Analysis
from cutline.core.limits import Check, check_skipped
from cutline.core.measuring import Intervals
from cutline.data.dataset import Dataset
from cutline.data.notes import Note
from cutline.settings import Settings
from cutline.settings.plan import plan


class Targets:
    """Features take one `Analysis` from `each`, and never ask what kind of file it came from.

    `Classes` and `Labels` only say how to list the targets, and add figures of them all together.
    """

    noun = "class"

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self.dataset, self.about, self.settings = dataset, dataset.about, settings
        self.plan = plan(self.about, settings)
        self.each = self._analyses(self.plan.settings)
        self.first = next(iter(self.each.values()))
        self.only = None if dataset.has_many_classes else self.first
        self.words = self.first.words

    def _analyses(self, settings: Settings) -> dict[str, Analysis]:
        return {str(self.about.positive): Analysis(self.dataset, settings)}

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        return self.only.notes if self.only else (*self.about.notes, *self.plan.notes)

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        """With several targets, each check names its own as the model."""
        if self.only:
            return self.only.checks
        own = (
            replace(check, model=name)
            for name, each in self.each.items()
            for check in each.checks
            if check.limit.id != "max_skipped"
        )
        return (*own, *check_skipped(self.settings, self.about))

    @property
    def unmet(self) -> list[str]:
        """The targets that follow the goal, and have no threshold that meets its limits."""
        return [name for name, each in self.each.items() if each.has_no_rule]

    @cached_property
    def figures(self) -> dict[str, float | str]:
        """Of all the targets together. In place of a missing one stands the reason."""
        return {}

    @cached_property
    def intervals(self) -> Intervals:
        return Intervals({}, {})
