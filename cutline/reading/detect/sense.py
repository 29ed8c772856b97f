"""Tests of whether a reading makes sense, once the truth and the scores are chosen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from cutline.data.notes import Note
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.reading import vocabulary as words
from cutline.reading.detect.agreement import agreement, cross_table, highest
from cutline.reading.detect.class_columns import matrix_of
from cutline.reading.detect.class_names import Classes
from cutline.reading.detect.model import Model
from cutline.reading.detect.outputs import ENOUGH_ROWS, separation
from cutline.reading.detect.profile import Profile

_AT_CHANCE = 0.06
_FAR_BETTER = 0.15
"""A kappa that is higher by 0.3."""
_NEAR_AN_END = 0.1
_COUNTS = frozenset({"count", "counts", "n", "num", "number", "total"})


def on_chance(model: Model, score: Profile, label: Profile) -> Iterator[Note]:
    """With no rival reading this is only a note, since a model may really be useless."""
    if len(label.values) != 2 or score.numbers is None or model.confidence or model.logits:
        return
    if 2 * min(label.values.values()) >= ENOUGH_ROWS and not model.ranked:
        size, chance = separation(label, score.numbers)
        if size < min(_AT_CHANCE, 2 * chance):
            text = (
                "In the rows sampled, {score} tells the classes of {label} apart no better than "
                "chance. If the model should do better, check that both are in the same order."
            )
            yield Note(text, score=quoted(score.name), label=quoted(label.name))


def with_scale(model: Model, score: Profile) -> Model:
    """A sigmoid's output is often called logits, but then it comes near both 0 and 1."""
    is_named = score.says({"logit", "logits", "logodds", "margin", "function"})
    if not is_named or score.says(words.PROBABILITY) or not score.is_share or model.columns[1:]:
        return model
    low, high = score.finite.min(), score.finite.max()
    if model.vector or model.confidence or min(low, 1 - high) < _NEAR_AN_END:
        return model
    text = (
        "{name} is named like logits, so it was not read as a probability, though it lies "
        "between 0 and 1. To undo that, use --score-means positive."
    )
    return replace(model, is_raw=True, notes=(*model.notes, Note(text, name=quoted(score.name))))


def with_class_order(
    model: Model, scores: Sequence[Profile], label: Profile, classes: Classes
) -> Model:
    """For a score for each of many classes. Folders named 0 to 11 sort as 0, 1, 10, 11, 2."""
    matrix = scores[0].vectors if model.vector else matrix_of(scores)
    if matrix is None or model.ranked or label.rows < ENOUGH_ROWS:
        return model
    truth, top = label.places_in(classes), highest(matrix)

    def fit(order: Sequence[str]) -> float:
        link = agreement(truth, np.array([*map(classes.index, order), -1])[top])
        return link.size - 2 * min(link.chance, 1)

    votes = cross_table(top, truth, (matrix.shape[1], len(classes.names)))
    seen = [classes.names[each] for each in votes.argmax(axis=1)]
    least, name = max(fit(model.classes), 0) + _FAR_BETTER, listed(model.columns, 3)
    if all(map(str.isdecimal, model.classes)) and fit(as_text := sorted(model.classes)) > least:
        text = (
            "{name} fit the labels far better in the order of text, {order}, and were read so. "
            "To undo that, use --score-means positive."
        )
        note = Note(text, "warning", name=name, order=listed(as_text, 5))
        return replace(model, classes=tuple(as_text), notes=(note,))
    if len(set(seen)) == len(seen) and fit(seen) > least:
        raise Refusal(
            f"{name} would fit the labels far better in another order: {listed(seen)}. Name each "
            "column after its class, or say that they are right as they stand.",
            "score_means",
            ["positive"],
        )
    return model


def as_events(label: Profile, classes: Classes, predicted: Sequence[Profile]) -> Classes:
    """Beside predictions of yes and no, a count of events says whether there was any."""
    said = [each for each in predicted if each.is_categorical]
    if (
        len(classes.names) < 3
        or classes.names[0] != "0"
        or not all(map(str.isdecimal, classes.names))
    ):
        return classes
    # Predictions of only 0 and 1 may come from a model that never predicts the other classes.
    if not said or not all(
        c.is_yes_or_no and (c.numbers is None or label.says(_COUNTS)) for c in said
    ):
        return classes
    text = (
        "{label} is a count and {said} says yes or no, so any count above 0 was read as 1. "
        "To keep the counts as classes, list them with --score-order."
    )
    note = Note(text, "warning", label=quoted(label.name), said=quoted(said[0].name))
    keys = {key: min(place, 1) for key, place in classes.keys.items()} | {"1": 1}
    counts = (classes.counts[0], sum(classes.counts[1:]))
    return Classes(("0", "1"), counts, keys, (*classes.notes, note))
