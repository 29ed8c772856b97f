"""What each event does to the settings of each scope.

| Event                                  | Viewer | Data      | Class     | Model     |
|----------------------------------------|--------|-----------|-----------|-----------|
| The same file is read another way      | stays  | stays     | stays     | stays     |
| Another model is shown                 | stays  | stays     | stays     | set aside |
| Another class is the positive one      | stays  | stays     | set aside | stays     |
| A sample or the served file is opened  | stays  | set aside | set aside | set aside |
| A file of the same kind is opened      | stays  | stays     | stays     | stays     |
| Any other file is opened               | stays  | dropped   | dropped   | dropped   |

A threshold or a direction belongs to both a class and a model. What is set aside comes back when
the viewer does. Beside all this, an edit empties what its option `clears`.
"""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from cutline.core.analysis import slice_of
from cutline.data.predictions import DatasetInfo
from cutline.reading import Source
from cutline.render.exports import pinned
from cutline.session.data import Data
from cutline.settings import OPTIONS, Scope, Settings

Owner = tuple[Scope, str | None, str | None]
_DIRECTIONS = ("lower_is_positive", "lower_is_positive_for")


def owner(scope: Scope, positive: str | None, model: str | None) -> Owner:
    return (
        scope,
        positive if Scope.CLASS in scope else None,
        model if Scope.MODEL in scope else None,
    )


def directions(lower: Collection[str], models: Collection[str]) -> dict[str, Any]:
    """The settings which say that lower is positive for just these of the models."""
    some = [each for each in models if each in lower]
    is_all = 0 < len(some) == len(models)
    return dict(zip(_DIRECTIONS, (is_all, () if is_all else some), strict=True))


@dataclass
class SetAside:
    """What was chosen for the classes and models of one data set that are not on show."""

    values: dict[Owner, dict[str, Any]] = field(default_factory=dict)
    is_lower: dict[tuple[str | None, str], bool] = field(default_factory=dict)
    models: dict[str | None, tuple[tuple[str, ...], tuple[Source, ...]]] = field(
        default_factory=dict
    )
    """With many classes, each class's score columns and joined files. None is all the classes."""
    prices: dict[tuple[str | None, str | None], dict[str, Any]] = field(default_factory=dict)
    """For each class, the prices of the goals that were left."""

    def exchange(
        self, settings: Settings, before: DatasetInfo, after: DatasetInfo
    ) -> dict[str, Any]:
        """Keep what belongs to the class or model that is left. Returns the new one's values."""
        changes: dict[str, Any] = {}
        for scope in (Scope.CLASS, Scope.MODEL, Scope.CLASS | Scope.MODEL):
            old, new = (
                owner(scope, a.positive, next(iter(a.scores), None)) for a in (before, after)
            )
            if old != new:
                self.values[old] = settings.chosen(scope)
                changes |= dict.fromkeys(self.values[old]) | self.values.get(new, {})
        self.is_lower |= {
            (before.positive, each): settings.is_lower(each) for each in before.scores
        }
        lower = [each for each in after.scores if self.is_lower.get((after.positive, each))]
        return changes | directions(lower, after.scores)

    def forget(self, names: Iterable[str], positive: str | None, model: str | None = None) -> None:
        """For an edit that also concerns models that are not on show, such as a new goal."""
        for name in names:
            for (_, its_class, its_model), values in self.values.items():
                if its_class == positive and model in (None, its_model):
                    values.pop(name, None)


def between_labels(settings: Settings, left: str | None, opened: str | None) -> dict[str, Any]:
    """Labels share a goal. The open one has the threshold, and the others keep theirs by name."""
    if left == opened:
        return {}
    own = settings.label_thresholds
    if left and settings.threshold is not None:
        own[left] = settings.threshold
    threshold = own.pop(opened or "", None if left else settings.threshold)
    return dict.fromkeys(settings.chosen(Scope.CLASS | Scope.MODEL).keys() - {*_DIRECTIONS}) | {
        "threshold": threshold,
        "label_threshold": own,
        "score": (),
    }


def left_behind(old: Settings, new: Settings, given: Mapping[str, Any]) -> dict[str, Any]:
    """What a change of class or model has taken off the screen."""
    own = old.chosen(Scope.CLASS, Scope.MODEL, Scope.CLASS | Scope.MODEL)
    others = (name for name in own if name not in (*given, *_DIRECTIONS))
    return {name: own[name] for name in others if getattr(new, name) != own[name]}


def own_choices(settings: Settings, start: Settings) -> dict[str, Any]:
    """What the viewer has chosen for some data, beyond the settings that it started with."""
    names = (name for name, each in OPTIONS.items() if each.scope != Scope.VIEWER)
    return {n: v for n in names if (v := getattr(settings, n)) != getattr(start, n)}


def of_models(settings: Settings, gone: Collection[str], left: Collection[str]) -> dict[str, Any]:
    """The changes that take away what was set for some models, or for comparing with them."""
    own = [each for each in settings.model_threshold if each.rpartition("=")[0] not in gone]
    changes: dict[str, Any] = {"model_threshold": own}
    if gone and (settings.baseline in gone or len(left) < 2):
        changes |= {"baseline": None, "max_auc_drop": None}
    if gone and len(left) < 2 and "compare_at" in OPTIONS:
        changes["compare_at"] = None
    return changes


def kind_of(data: Data, settings: Settings) -> str:
    """A short digest that next month's file shares with this month's, and that a link can hold.

    It covers the truth, the class, and the score's name and scale. Where lower is positive, it
    also covers whether the cases bear that out, since unrelated files often share column names.
    """
    about = data.dataset.about
    own = sorted(each for each in about.scores if each not in data.joined_columns)
    plain = {name: slice_of(data.dataset, Settings(), name) for name in own}
    facts = (
        about.label,
        about.positive or min(about.classes),
        [(name, plain[name].may_be_probabilities, bool(about.ratings)) for name in own[:1]],
        [n for n in own if settings.is_lower(n) and (plain[n].sweep.roc_auc or 0) > 0.5],
    )
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:8]


def for_any_file(choices: Mapping[str, Any]) -> dict[str, Any]:
    """Without the choices that name a file's columns, or say how to read them."""
    reading = {*vars(Settings().reading), *_DIRECTIONS}
    return {n: v for n, v in choices.items() if n not in reading and not OPTIONS[n].is_column}


def for_same_columns(data: Data, settings: Settings) -> Settings:
    """The settings for the next file of this kind, which comes without the joined files."""
    about, joined = data.dataset.about, data.joined_columns
    settings = pinned(data.dataset, settings)
    if not about.is_joined:
        return settings
    own = [each for each in about.scores if each not in joined]
    if own[:1] != list(about.scores[:1]):
        settings = settings.changed(**dict.fromkeys(settings.chosen(Scope.CLASS | Scope.MODEL)))
    return settings.changed(
        **of_models(settings, joined, own),
        id=None,
        label=None if data.files and data.files.labels else settings.label,
        score=[each for each in settings.score if each not in joined],
        **directions([each for each in own if settings.is_lower(each)], own),
    )


def with_viewer(settings: Settings, viewer: Settings) -> Settings:
    return settings.changed(**viewer.chosen(Scope.VIEWER))
