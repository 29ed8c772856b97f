"""Steps and notes that are the same whether the rows were read or were counted by an engine."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.data.notes import Note
from cutline.data.phrases import counted, quoted
from cutline.data.refusal import Refusal
from cutline.reading.arrays import Floats, Mask
from cutline.reading.detect.class_names import Classes

NO_LABEL = "(no label)"
COMMON_ROWS = Note("The models are compared on the rows that all of them scored.")


def count_as_negative(
    truth: NDArray[Any], unlabelled: Mask, rows: int, classes: Classes, positive: str | None
) -> tuple[Classes, Note]:
    """Give the unlabelled a negative class, in place. They stand for this many `rows`."""
    if positive is None:
        message = "Rows without a label can count as negative only once a positive class is chosen."
        raise Refusal(message, "positive", classes.names)
    if len(classes.names) > 2:
        classes = classes.adding(NO_LABEL)
    truth[unlabelled] = max(place for place, name in enumerate(classes.names) if name != positive)
    return classes, Note(f"Counted {counted(rows)} without a true label as negative.")


def highest_scoring(class_scores: Floats) -> tuple[NDArray[np.int16], Note]:
    note = Note("Each case's predicted class is the one with its highest score.")
    return class_scores.argmax(axis=1).astype(np.int16), note


def one_class_only(truth: NDArray[Any], classes: Classes) -> list[Note]:
    if truth.min() != truth.max():
        return []
    text = (
        f"Every case is {quoted(classes.names[truth[0]])}. With only one class, the curves "
        "and some of the measures cannot be worked out."
    )
    return [Note(text, "warning")]
