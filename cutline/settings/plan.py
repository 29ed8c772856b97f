"""Holding settings to the table of requirements, so that none is ignored without a word."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from cutline.data.notes import Note
from cutline.data.phrases import quoted
from cutline.data.refusal import Refusal
from cutline.registry import Hook
from cutline.settings import requirements
from cutline.settings.model import OPTIONS, Settings
from cutline.settings.options import flag_of
from cutline.settings.requirements import CONFLICTS, GOAL_NEEDS, Effect, Requirement

if TYPE_CHECKING:
    from cutline.data.predictions import DatasetInfo

REQUIREMENTS = Hook[tuple[Requirement, ...]]("", "REQUIREMENTS")


@dataclass(frozen=True)
class Plan:
    """`settings` are those in force. `unusable` refuses each that the data cannot serve."""

    settings: Settings
    notes: tuple[Note, ...]
    unusable: dict[str, Refusal]


@cache
def every_requirement() -> tuple[Requirement, ...]:
    return (*requirements.REQUIREMENTS, *(row for own in REQUIREMENTS.each() for row in own))


def plan(about: "DatasetInfo", settings: Settings) -> Plan:
    """Decides what becomes of each option, before anything is computed."""
    refuse_incomplete_goal(settings)
    _refuse_unknown_names(settings, about)
    chosen, unmet = settings.chosen(), dict[str, Requirement]()
    for row in sorted(every_requirement(), key=lambda each: list(Effect).index(each.effect)):
        names = [name for name in row.options if name in chosen and name not in unmet]
        if names and not row.is_met(settings, about):
            unmet |= dict.fromkeys(names, row)

    def having(*effects: Effect) -> dict[str, Requirement]:
        return {
            name: unmet[name] for name in chosen if name in unmet and unmet[name].effect in effects
        }

    for name, row in having(Effect.REFUSED).items():
        raise _refusal(name, row, about)
    notes = (unused(n, row.because) for n, row in having(Effect.NOTED, Effect.DROPPED).items())
    return Plan(
        settings.changed(**dict.fromkeys(dropped))
        if (dropped := having(Effect.DROPPED))
        else settings,
        tuple(notes),
        {name: _refusal(name, row, about) for name, row in having(Effect.UNUSABLE).items()},
    )


def plan_without_labels(settings: Settings, typed: Collection[str]) -> Plan:
    """For applying a fixed threshold. Limits that were not `typed` come from a settings file."""
    checked = requirements.ON_NEW_CASES
    needs_labels = [*(each for each in requirements.LIMITS if each not in checked), "each_group"]
    if limits := [flag_of(each) for each in needs_labels if each in typed]:
        raise Refusal(
            f"{', '.join(limits)} cannot be checked without true labels. Give the "
            f"labelled file with --from, or leave {'them' if limits[1:] else 'it'} out."
        )
    if settings.max_per_day is not None and settings.date is None:
        raise Refusal("--max-per-day needs the date of each new case.", "date")
    if (settings.each_label or settings.label_threshold) and not settings.score:
        raise Refusal("With several labels, give the labelled file too, with --from.")
    used = {*requirements.USED_WITHOUT_LABELS, *["date"] * (settings.max_per_day is not None)}
    idle = [flag_of(name) for name in settings.chosen() if name not in used]
    note = Note("Without labelled data, {flags} had no effect.", flags=", ".join(idle))
    return Plan(settings, (note,) if idle else (), {})


def unused(name: str, why: str) -> Note:
    said = {"label": OPTIONS[name].label, "flag": flag_of(name), "why": why}
    return Note("{label} ({flag}) was not used, because {why}.", **said)


def conflicts(settings: Settings) -> Iterator[tuple[str, str, str]]:
    """Each option that yields to another, that other, and why."""
    chosen = settings.chosen()
    return ((*pair, why) for pair, why in CONFLICTS.items() if chosen.keys() >= set(pair))


def refuse_incomplete_goal(settings: Settings) -> None:
    if settings.best is None:
        return
    from cutline.metrics import goal_named

    try:
        message, groups = GOAL_NEEDS.get(goal_named(settings.best[:60]).id, ("", []))
    except ValueError as error:
        raise Refusal(str(error), "best") from None
    for one_of in (each for each in groups if settings.chosen().keys().isdisjoint(each)):
        raise Refusal(f"{message}. Give {'both' if groups[1:] else 'it'}.", one_of[0])


def _refusal(name: str, row: Requirement, about: "DatasetInfo") -> Refusal:
    instead = f", or choose {OPTIONS[row.remedy].label.lower()}" if row.remedy else ""
    return Refusal(
        f"{OPTIONS[name].label} ({flag_of(name)}) cannot be used, because {row.because}. "
        f"Leave it out{instead}.",
        row.remedy or name,
        about.classes if row.remedy == "positive" else (),
    )


def _refuse_unknown_names(settings: Settings, about: "DatasetInfo") -> None:
    models: dict[str, Iterable[str]] = {
        "lower_is_positive_for": settings.lower_is_positive_for,
        "model_threshold": [each.rpartition("=")[0] for each in settings.model_threshold],
        "baseline": filter(None, [settings.baseline]),
    }
    for name, named in models.items() if about.scores else ():
        for model in (each for each in named if each not in about.scores):
            raise Refusal(f"There is no model called {quoted(model)}.", name, about.scores)
    if about.labels and about.positive is None:
        for label in settings.label_thresholds.keys() - set(about.labels):
            raise Refusal(
                f"There is no label called {quoted(label)}.", "label_threshold", about.labels
            )
