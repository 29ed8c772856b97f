"""Holding settings to their declared rules, so that none is ignored without a word."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from cutline.data.notes import Note
from cutline.data.phrases import quoted
from cutline.data.refusal import Refusal
from cutline.settings.model import OPTIONS, Settings
from cutline.settings.options import Need, flag_of

if TYPE_CHECKING:
    from cutline.data.predictions import About


def refuse_conflicts(settings: Settings) -> None:
    """For flags and arguments. The app keeps both, so that a user can stray from a goal."""
    for name, other, why in _conflicts(settings):
        pair = f"{flag_of(name)} cannot go with {flag_of(other)}"
        raise Refusal(f"{pair}, because {why}. Leave out one of them.")


def refuse_unusable(settings: Settings, about: "About") -> None:
    for name, need in unusable(settings, about).items():
        raise Refusal(
            f"{OPTIONS[name].label} ({flag_of(name)}) cannot be used, because {need.otherwise}. "
            f"Leave it out, or choose {OPTIONS[need.remedy or name].label.lower()}.",
            need.remedy or name,
            about.classes if need.remedy == "positive" else (),
        )


def refuse_unknown_models(settings: Settings, about: "About") -> None:
    for name in (name for name, each in OPTIONS.items() if each.names_models and about.scores):
        for model in (each for each in getattr(settings, name) if each not in about.scores):
            raise Refusal(f"There is no model called {quoted(model)}.", name, about.scores)
    named = {each.rpartition("=")[0]: "model_threshold" for each in settings.model_threshold}
    for model, name in (named | {settings.baseline: "baseline"}).items():
        if model is not None and about.scores and model not in about.scores:
            raise Refusal(f"There is no model called {quoted(model)}.", name, about.scores)


def unusable(settings: Settings, about: "About") -> dict[str, Need]:
    """The chosen settings that this data cannot serve, each with what it lacks."""
    lacks = {name: _unmet(OPTIONS[name].needs, settings, about) for name in settings.chosen()}
    return {name: need for name, need in lacks.items() if need}


def unused_notes(settings: Settings, about: "About") -> tuple[Note, ...]:
    lacks = {n: _unmet(OPTIONS[n].unused_without, settings, about) for n in settings.chosen()}
    return tuple(unused(name, need.otherwise) for name, need in lacks.items() if need)


def conflict_notes(settings: Settings) -> tuple[Note, ...]:
    """For a settings file, which may hold a pair that flags may not."""
    return tuple(unused(name, why) for name, _, why in _conflicts(settings))


def _conflicts(settings: Settings) -> Iterator[tuple[str, str, str]]:
    chosen = settings.chosen()
    for name in chosen:
        yield from ((name, n, why) for n, why in OPTIONS[name].conflicts.items() if n in chosen)


def _unmet(needs: Iterable[Need], settings: Settings, about: "About") -> Need | None:
    return next((each for each in needs if not each.is_met(settings, about)), None)


def unused(name: str, why: str) -> Note:
    said = {"label": OPTIONS[name].label, "flag": flag_of(name), "why": why}
    return Note("{label} ({flag}) was not used, because {why}.", **said)
