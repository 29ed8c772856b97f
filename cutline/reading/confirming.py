"""A second file, read as the first was, on which a threshold is confirmed."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from cutline.data.dataset import Dataset
from cutline.data.notes import Note
from cutline.data.phrases import listed
from cutline.data.refusal import Refusal
from cutline.reading.vocabulary import is_ranked_list
from cutline.settings import ReadingSettings

S = TypeVar("S", bound=ReadingSettings)


def _returned_list(settings: S, read: Callable[[S], Dataset]) -> Dataset | None:
    """Whoever fills in a list's outcomes gives their column a name of their own."""
    try:
        found = read(replace(settings, label=None))
    except Refusal:
        return None
    columns = found.predictions.columns if found.predictions else None
    return found if columns and is_ranked_list(columns.names) else None


def confirming(tuning: Dataset, settings: S, read: Callable[[S], Dataset]) -> Dataset:
    """The second file, with the first as its `tuning`."""
    first = tuning.about
    for role in first.roles.keys() & {"split", "folds"}:
        raise Refusal(f"--{role} cannot go with --confirm-file. Leave out one of them.")
    if not first.scores:
        raise Refusal("Confirming a threshold needs a score for one class. Choose it.", "score")
    settings = replace(settings, positive=first.positive, label=settings.label or first.label)
    second: Dataset | None
    try:
        second = read(settings)
    except Refusal as refusal:
        second = _returned_list(settings, read) if refusal.setting == "label" else None
    if second is None or second.about.scores != first.scores:
        second = read(replace(settings, score=settings.score or first.scores))
    if second.about.scores != first.scores:
        raise Refusal(
            f"The scores of {first.name} are {listed(first.scores)}, but those of "
            f"{second.about.name} are {listed(second.about.scores)}. Give them the same names."
        )
    own = [each for each in first.notes if each not in second.about.notes]
    notes = [Note("{file}: {note}", each.level, file=first.name, note=each) for each in own]
    counts = second.about.row_counts + first.row_counts
    second.about = replace(second.about, row_counts=counts, notes=(*second.about.notes, *notes))
    second.tuning = tuning
    return second
