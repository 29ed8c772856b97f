"""Which class is the positive one, as a table of rules."""

from collections.abc import Callable
from dataclasses import dataclass

from cutline.data.notes import Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.reading.detect.class_names import Classes, leaning, spelling, usual_positive
from cutline.reading.vocabulary import OPPOSITES, plain

Reason = tuple[int, Note]
"""A class, and the end of the sentence "It is the positive class, because"."""


@dataclass(frozen=True)
class Clues:
    """Each is a class, and the column that points to it."""

    named: tuple[int, str] | None = None
    scored_high: Callable[[], tuple[int, str] | None] = lambda: None


def _named_by_the_score(_: Classes, clues: Clues) -> Reason | None:
    if not clues.named:
        return None
    return clues.named[0], Note("the score column {name} names it", name=quoted(clues.named[1]))


def _usual(classes: Classes, _: Clues) -> Reason | None:
    if (place := usual_positive(classes.names)) is None:
        return None
    return place, Note("that is usual beside {name}", name=quoted(classes.names[1 - place]))


def _predicted_for_high_scores(classes: Classes, clues: Clues) -> Reason | None:
    if len(classes.names) != 2 or not (high := clues.scored_high()):
        return None
    return high[0], Note("{name} predicts it for the high scores", name=quoted(high[1]))


def _rarer(classes: Classes, _: Clues) -> Reason | None:
    if len(classes.names) != 2 or classes.counts[0] == classes.counts[1]:
        return None
    return int(classes.counts[1] < classes.counts[0]), Note("it is the rarer class")


RULES = (_named_by_the_score, _usual, _predicted_for_high_scores, _rarer)
"""The first that gives a reason decides."""


def choose_positive(
    classes: Classes, column: str, wanted: str | None, clues: Clues
) -> tuple[Classes, int | None, list[Note]]:
    """The positive class, added if it is absent. Many classes may have none."""
    if len(classes.names) == 1:
        return _beside_one_class(classes, wanted)
    names = classes.names
    if wanted is not None:
        if (place := classes.meant_by(wanted)) < 0:
            message = f"{quoted(column)} has no class {quoted(wanted)}. It has {listed(names)}."
            raise Refusal(message, "positive", names)
        return classes, place, []
    for place, why in filter(None, (rule(classes, clues) for rule in RULES)):
        text = "The positive class is {name}, because {why}."
        return classes, place, [Note(text, name=quoted(names[place]), why=why)]
    if len(names) > 2:
        return classes, None, []
    raise Refusal(
        f"{listed(names)} are equally common, and nothing shows which is the positive class. "
        "Choose the one that the model is meant to catch.",
        "positive",
        names,
    )


def _beside_one_class(classes: Classes, wanted: str | None) -> tuple[Classes, int, list[Note]]:
    [name] = classes.names
    if wanted is not None and classes.meant_by(wanted) < 0:
        return classes.adding(spelling(wanted)), 1, []
    reverse = {yes: no for no, yes in reversed(OPPOSITES.items())}
    classes = classes.adding((reverse | OPPOSITES).get(plain(name), f"not {name}"))
    if wanted is not None:
        return classes, 0, []
    place = int(leaning(name) < 0)
    note = Note("The positive class is taken to be {name}.", name=quoted(classes.names[place]))
    return classes, place, [note]
