"""Which class is the positive one."""

from dataclasses import dataclass

from cutline.data.notes import Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.reading.detect.class_names import Classes, leaning, spelling, usual_positive
from cutline.reading.vocabulary import OPPOSITES, plain

Clue = tuple[int, str] | None
"""A class, and the column that points to it."""


@dataclass(frozen=True)
class Clues:
    named: Clue = None
    of_outliers: bool = False
    predicted_for_high_scores: Clue = None
    scored_high: Clue = None


def choose_positive(
    classes: Classes, column: str, wanted: str | None, clues: Clues
) -> tuple[Classes, int | None, list[Note]]:
    """The positive class, added if it is absent. Many classes may have none."""
    if len(names := classes.names) == 1:
        return _beside_one_class(classes, wanted)
    if wanted is not None:
        if (place := classes.meant_by(wanted)) < 0:
            message = f"{quoted(column)} has no class {quoted(wanted)}. It has {listed(names)}."
            raise Refusal(message, "positive", names)
        return classes, place, []
    if len(names) > 2 and not clues.named:
        return classes, None, []
    place, why = _likeliest(classes, clues)
    text = "The positive class is {name}, because {why}."
    return classes, place, [Note(text, name=quoted(names[place]), why=why)]


def _likeliest(classes: Classes, clues: Clues) -> tuple[int, Note]:
    names, counts = classes.names, classes.counts
    rarer = None if counts[0] == counts[1] else int(counts[1] < counts[0])
    if clue := clues.named:
        return clue[0], Note("the score column {name} names it", name=quoted(clue[1]))
    if clues.of_outliers and names == ("-1", "1") and rarer == 0:
        return 0, Note("outlier detectors mark an outlier so")
    if (place := usual_positive(names)) is not None:
        return place, Note("that is usual beside {name}", name=quoted(names[1 - place]))
    if clue := clues.predicted_for_high_scores:
        return clue[0], Note("{name} predicts it for the high scores", name=quoted(clue[1]))
    clue = clues.scored_high
    if rarer is not None and (clue is None or clue[0] == rarer):
        return rarer, Note("it is the rarer class")
    if clue and clue[0] == 1:
        text = "libraries score the class that sorts last, and {name} is higher for it"
        return 1, Note(text, name=quoted(clue[1]))
    doubt = f"{listed(names)} are equally common, and nothing shows which is the positive class."
    if clue and rarer is not None:
        doubt = f"{quoted(names[1])} is the rarer class, but {quoted(clue[1])} is lower for it."
    raise Refusal(f"{doubt} Choose the one that the model is meant to catch.", "positive", names)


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
