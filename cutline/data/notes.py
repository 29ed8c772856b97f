"""What the user should know about a guess, a repair or a doubt."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from cutline.data.phrases import listed

Level = Literal["info", "warning"]
Argument: TypeAlias = "str | float | Private | Note"


@dataclass(frozen=True, init=False)
class Private:
    """Cells or ids from the user's rows. They are written in quotation marks, as a list."""

    cells: tuple[object, ...]
    most: int

    def __init__(self, *cells: object, most: int = 8) -> None:
        vars(self).update(cells=cells, most=most)

    def __str__(self) -> str:
        return listed(self.cells, self.most)


@dataclass(frozen=True, init=False)
class Note:
    """A guess, repair or warning that the user should see.

        Note("{cell} in {column} is not a number.", cell=Private(text), column=quoted(name))

    The template is always our own fixed text, filled in by `str.format`. An argument is a number,
    a string that anyone may read (such as a column's or a class's name), `Private` cells, or
    another `Note` as a part of the sentence.

    A warning stands beside the headline. `offer` names a switch in `Settings` that acts on it.
    A note on something that changed the result has an argument `undo`, which says how to undo it.
    """

    text: str
    level: Level
    offer: str | None
    template: str = field(compare=False, repr=False)
    arguments: dict[str, Argument] = field(compare=False, repr=False)

    def __init__(
        self,
        template: str,
        level: Level = "info",
        offer: str | None = None,
        /,
        **arguments: Argument,
    ) -> None:
        text = template.format(**arguments) if arguments else template
        vars(self).update(
            text=text, level=level, offer=offer, template=template, arguments=arguments
        )

    def __str__(self) -> str:
        return self.text

    @property
    def is_routine(self) -> bool:
        """Whether it may wait out of sight until someone asks for the details."""
        parts = [each for each in self.arguments.values() if isinstance(each, Note)]
        is_own = self.level == "info" and "undo" not in self.arguments
        return is_own and all(each.is_routine for each in parts)

    def with_arguments(self, **changed: Argument) -> "Note":
        return Note(self.template, self.level, self.offer, **(self.arguments | changed))

    def redacted(self) -> "Note":
        """The note for readers who may see counts but no rows."""
        hidden: dict[str, Argument] = {}
        for name, argument in self.arguments.items():
            if isinstance(argument, Private):
                hidden[name] = Private("…")
            elif isinstance(argument, Note):
                hidden[name] = argument.redacted()
        return self.with_arguments(**hidden)
