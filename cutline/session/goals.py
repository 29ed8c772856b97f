"""The goals on offer, each a sentence with blanks, and the settings that each stands for."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from cutline.settings import Settings


@dataclass(frozen=True)
class Goal:
    """Once its `blanks` are filled, it makes `best` the best. One without is the user's to pick."""

    title: str
    best: str | None
    blanks: tuple[str, ...]

    def changes(self, settings: Settings, **filled: Any) -> dict[str, Any]:
        """What to change when some blanks are filled or emptied while this is the goal."""
        if self.best is None:
            return {"best": settings.best or "f1"} | filled
        values = {name: getattr(settings, name) for name in self.blanks} | filled
        is_whole = all(values[name] is not None for name in self.blanks)
        return {"best": self.best if is_whole else None} | filled

    def taking_over(
        self, old: "Goal", settings: Settings, limits: Collection[str] = ()
    ) -> dict[str, Any]:
        """The old goal's blank is emptied, unless it was among the `limits` before that goal."""
        kept = ("cost_fn", "cost_fp", *limits)
        emptied = dict.fromkeys(name for name in old.blanks if name not in kept)
        return self.changes(settings.changed(best=None, **emptied), **emptied)

    def describes(self, settings: Settings) -> bool:
        return bool(self.changes(settings)["best"] == settings.best)


GOALS = {
    "cost": Goal("Spend the least", "cost", ("cost_fn", "cost_fp")),
    "catch": Goal("Catch enough", "specificity", ("min_recall",)),
    "right": Goal("Be right when we flag", "recall", ("min_precision",)),
    "workload": Goal("Stay within a workload", "recall", ("max_flagged",)),
    "metric": Goal("Get the best score", None, ()),
}


def goal_of(settings: Settings, last_chosen: str) -> str:
    """The goal that these settings amount to, as when they come from a link."""
    fitting = (name for name in (last_chosen, *GOALS) if GOALS[name].describes(settings))
    return next(fitting, last_chosen)
