"""The list of features, and the one way in which the rest of Cutline reaches them."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Generic, TypeVar

T = TypeVar("T")

FEATURES = (
    "what_if",
    "confirming",
    "gains",
    "over_time",
    "models",
    "groups",
    "weak_spots",
    "probabilities",
    "labelling",
    "new_cases",
    "estimators",
    "follow_up",
)
"""Each is a folder in `cutline/features/`. Results and pages list them in this order."""


@dataclass(frozen=True)
class Page:
    """Its address is also the name of a file in `pages/`, with _ for -. It never changes."""

    address: str
    title: str
    needs_dates: bool = False
    """Whether the menu lists it only for data that has dates."""


@dataclass(frozen=True)
class Hook(Generic[T]):
    """A name that any feature may define in one of its modules, or with "" in its `__init__`.

    The module is imported when first asked for, so that `--help` loads nothing heavy.
    """

    module: str
    name: str

    def each(self) -> tuple[T, ...]:
        return _found(self.module, self.name)


@cache
def _found(module: str, name: str) -> tuple[Any, ...]:
    paths = (f"cutline.features.{each}.{module}".rstrip(".") for each in FEATURES)
    modules = (import_module(each) for each in paths if find_spec(each))
    return tuple(getattr(each, name) for each in modules if hasattr(each, name))
