"""The goals and limits on offer, each a sentence with blanks, and the settings behind them.

A new goal is one entry in `GOALS`, a limit one in `LIMITS`, and any other number one in `MORE`.
"""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from cutline.data.words import Words
from cutline.settings import Settings
from cutline.settings.requirements import has_band


@dataclass(frozen=True)
class Blank:
    """A box for one setting. `label` names it in a menu and for a screen reader.

    The `sentence` has "_" for the box, and may say {positive}, {positives}, {negatives} or {cases}.
    An empty blank is offered only where it `applies`.
    """

    setting: str
    label: str
    sentence: str
    example: str
    applies: Callable[[Settings], object] = lambda _: True

    def around(self, words: Words) -> list[str]:
        """The words before the box, and those after it."""
        nouns = {"positive": words.positive.one, "positives": words.positive.many}
        nouns |= {"negatives": words.negatives, "cases": words.case.many}
        return [each.strip().format(**nouns) for each in self.sentence.split("_")]

    def saying(self, sentence: str) -> "Blank":
        return Blank(self.setting, self.label, sentence, self.example, self.applies)


@dataclass(frozen=True)
class Goal:
    """Once its blanks are filled, it makes `best` the best. One without is the user's to pick."""

    title: str
    question: str
    best: str | None
    sentence: tuple[Blank, ...] = ()
    applies: Callable[[Settings], object] = lambda _: True

    @property
    def blanks(self) -> tuple[str, ...]:
        return tuple(each.setting for each in self.sentence)

    @property
    def needs(self) -> tuple[str, ...]:
        """Its blanks, and the shares of the amount that may stand in for them."""
        shares = (each.setting for each in SHARES_OF_AMOUNT if self.best == "cost")
        return (*self.blanks, *shares)

    @property
    def prices(self) -> tuple[str, ...]:
        return self.needs if self.best in ("cost", "profit") else ()

    def changes(self, settings: Settings, **filled: Any) -> dict[str, Any]:
        """What to change when some blanks are filled or emptied while this is the goal."""
        if self.best is None:
            return {"best": settings.best or "f1"} | filled
        values = {name: getattr(settings, name) for name in self.blanks} | filled
        # A share of the amount prices a mistake as well as a fixed sum does.
        shares = {n: (vars(settings) | filled).get(f"{n}_share") for n in self.blanks}
        is_whole = all(values[n] is not None or shares[n] is not None for n in self.blanks)
        return {"best": self.best if is_whole else None} | filled

    def taking_over(
        self, old: "Goal", settings: Settings, limits: Collection[str] = ()
    ) -> dict[str, Any]:
        """The old goal's limit is emptied, unless it was among the `limits` before that goal."""
        emptied = dict.fromkeys(n for n in old.blanks if n in LIMITS and n not in limits)
        if old.best == "profit" != self.best:
            # Their boxes go with the goal, and unseen they would still turn every cost into profit.
            emptied |= dict.fromkeys(old.prices)
        if self.best == "profit" != old.best:
            # The costs of mistakes would be taken off the profit.
            emptied |= dict.fromkeys(GOALS["cost"].prices)
        return self.changes(settings.changed(best=None, **emptied), **emptied)

    def describes(self, settings: Settings) -> bool:
        # The fewest reviews can be sought within other limits than those of its sentence.
        return settings.best == self.best == "review" or bool(
            self.changes(settings)["best"] == settings.best
        )


# fmt: off
LIMITS = {each.setting: each for each in (
    Blank("max_flagged", "Flag at most", "Flag at most _", "5%"),
    Blank("min_recall", "Catch at least", "Catch at least _", "90%"),
    Blank("min_precision", "Be right at least", "Be right at least _ of the time", "80%"),
    Blank("min_specificity", "Clear at least", "Clear at least _ of {negatives}", "95%"),
    Blank("min_npv", "Clear rightly at least", "Clear rightly at least _ of the time", "99%"),
    Blank("max_reviewed", "Review at most", "Review at most _", "5%", has_band),
    Blank("max_per_day", "Handle so many a day", "Handle at most _ a day", "300",
          lambda settings: settings.date),
)}

TODAY = Blank("today", "Today's threshold", "Today we cut at _", "0.5")
BETA = Blank("beta", "β", "where catching matters _ times as much as being right.", "2")
_COSTS = (
    Blank("cost_fn", "Cost of a miss", "A missed {positive} costs _", "500"),
    Blank("cost_fp", "Cost of a false alarm", "and a false alarm costs _", "8"),
)
EARNINGS = (
    Blank("value_tp", "Value of a catch", "Each {positive} caught is worth _", "60"),
    Blank("cost_flag", "Cost of a flag", "and acting on any flag costs _", "12"),
)
SHARES_OF_AMOUNT = (
    Blank("cost_fn_share", "Share lost in a miss", "A miss also costs _ of its amount.", "100%",
          lambda settings: settings.amount),
    Blank("cost_fp_share", "Share lost in a false alarm",
          "A false alarm also costs _ of its amount.", "2%", lambda settings: settings.amount),
)
MORE = (
    *_COSTS,
    *SHARES_OF_AMOUNT,
    Blank("confidence", "Confidence", "Be _ sure that each limit holds on new {cases}.", "95%",
          lambda settings: any(getattr(settings, each) is not None for each in LIMITS)),
    Blank("cost_review", "Cost of a review", "A review costs _", "3", has_band),
    Blank("band_names", "Names of the bands", "Call the three bands _", "allow, review, block",
          has_band),
    Blank("today_review", "Today's review threshold", "Today we review from _", "0.2",
          lambda settings: has_band(settings) and settings.today is not None),
    Blank("prevalence", "Share of positives in real use", "In real use _ {cases} are {positives}.",
          "1 in 500"),
    Blank("volume", "Number of cases", "State results for _ {cases}, such as a month's.", "1,000"),
)

GOALS = {
    "cost": Goal("Spend the least", "What would cost us the least?", "cost", _COSTS),
    "profit": Goal("Earn the most", "What would earn us the most?", "profit", EARNINGS),
    "catch": Goal("Catch enough", "How do we catch enough?", "specificity", (
        LIMITS["min_recall"].saying(
            "Catch at least _ of {positives}, with the fewest false alarms."),)),
    "right": Goal("Be right when we flag", "How do we keep the flags right?", "recall", (
        LIMITS["min_precision"].saying("Be right at least _ of the time, and catch all we can."),)),
    "workload": Goal("Stay within a workload", "What if we can handle only so many?", "recall", (
        LIMITS["max_flagged"].saying(
            "Flag at most _ {cases} (a count or a share), and catch all we can."),)),
    "review": Goal("Review the fewest", "How few must we review?", "review", (
        LIMITS["min_npv"].saying("Clear rightly at least _ of the time,"),
        LIMITS["min_precision"].saying("and flag rightly at least _")), has_band),
    "metric": Goal("Get the best score", "Where is F1, or another metric, best?", None),
}
# fmt: on


def within_budget(settings: Settings, budget: float | None) -> int | None:
    """The most flags that a budget pays for."""
    if budget is None or not settings.cost_flag:
        return None
    return math.floor(min(round(budget / settings.cost_flag, 6), 2**53))


def set_elsewhere(goal: Goal, settings: Settings) -> list[Blank]:
    """Numbers beside the goal's own that count in the results, and so must stay in sight."""
    given = settings.chosen().keys() - {*goal.blanks, "band_names"}
    return [each for each in (*EARNINGS, *MORE) if each.setting in given]


def goal_of(settings: Settings, last_chosen: str) -> str:
    """The goal that these settings amount to, as when they come from a link."""
    fitting = (name for name in (last_chosen, *GOALS) if GOALS[name].describes(settings))
    return next(fitting, last_chosen)
