"""How a setting is declared. `plan.py` says what goes with what."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from enum import Flag, auto
from typing import Any, Self, TypeVar

from cutline.data.refusal import Refusal

T = TypeVar("T")
EVERY_COLUMN = "*"

# The topics under which `--help` lists the options.
COLUMNS = "columns (detected when left out)"
ROWS = "reading the rows"
POINT = "thresholds and β"
GOAL = "choosing or checking a threshold"
COMPARE = "comparing"
WORDS = "words and display"


class Scope(Flag):
    """What a value belongs to. A cost belongs to a class; a threshold to a class and a model."""

    VIEWER = auto()
    DATA = auto()
    CLASS = auto()
    MODEL = auto()


@dataclass(frozen=True)
class Option:
    """What flags, arguments, links, settings files and controls know about one setting."""

    topic: str
    label: str
    help: str
    parse: Callable[[Any], Any]
    """Raises ValueError with words that follow "<label> must be"."""
    metavar: str = ""
    scope: Scope = Scope.DATA
    clears: tuple[str, ...] = ()
    """The settings that are emptied when this one is edited in the app."""
    overrides: tuple[str, ...] = ()
    """The settings in a saved file that are left out when this one is given as a flag."""
    describes: str | None = None
    """A setting that this one is about. It is emptied when that names something new."""
    names_models: bool = False
    """Whether it lists some of the models, each by its column."""
    with_arrays: str = "same"
    """Beside arrays it is the "same", an "array" too, or "refused"."""
    in_links: bool = True
    divides: bool = False
    """Whether it names a column that divides the rows, which an engine must then bring back."""
    searches_columns: bool = False
    reveals_values: bool = False
    """Whether changing it shows a column's values, which a viewer of hidden rows may not."""

    @property
    def is_column(self) -> bool:
        return self.metavar == "COLUMN"


class FeatureOptions:
    """The base of a feature's own options, all of which `Settings` inherits."""

    @classmethod
    def of(cls, settings: Any) -> Self:
        return cls(**{name: getattr(settings, name) for name in options_of(cls)})


def option(default: T, *facts: Any, **rules: Any) -> T:
    """Declare a setting, with the arguments of `Option`."""
    return field(default=default, metadata={"option": Option(*facts, **rules)})


def options_of(settings: Any) -> dict[str, Option]:
    return {each.name: each.metadata["option"] for each in fields(settings)}


def flag_of(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def parse_fields(settings: Any) -> None:
    """Replace each value of a new settings object by its checked form. None means the default."""
    for each in fields(settings):
        given, declared = getattr(settings, each.name), each.metadata["option"]
        if given is each.default:
            continue
        try:
            value = each.default if given is None else declared.parse(given)
        except ValueError as error:
            if isinstance(error, Refusal) and error.setting == each.name:
                raise
            typed = ", ".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
            message = f"{declared.label} must be {error}, not “{typed[:60]}”."
            raise Refusal(message, each.name) from None
        object.__setattr__(settings, each.name, value)
