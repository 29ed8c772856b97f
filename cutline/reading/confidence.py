"""Some tools save the confidence in the predicted class. Read as a score, it misleads."""

from dataclasses import replace

import numpy as np

from cutline.reading import vocabulary as words
from cutline.reading.arrays import Floats
from cutline.reading.classes import Classes, usual_positive
from cutline.reading.models import Model
from cutline.reading.profile import Profile
from cutline.reading.wording import quoted
from cutline.refusal import Refusal


def looks_like_confidence(scores: Floats) -> bool:
    """Of two classes, the likelier one always has at least a half."""
    low, high = (scores.min(), scores.max()) if len(scores) else (0, 0)
    return bool(0.5 <= low <= high <= 1 or 50 <= low <= high <= 100)


def doubtful_meaning(name: str, sign: str) -> Refusal:
    return Refusal(
        f"{quoted(name)} {sign}, so it may be the confidence in the predicted class and not a "
        "score for the positive class. Say which it is.",
        "score_means",
        ("positive", "confidence"),
    )


def higher_side(column: Profile, predicted: Profile, classes: Classes) -> int | None:
    """The predicted class whose scores all lie above the other's, as after a cut."""
    if column.numbers is None:
        return None
    said = predicted.places_in(classes)
    sides = [column.numbers[(said == place) & np.isfinite(column.numbers)] for place in (0, 1)]
    if not all(map(len, sides)):
        return None
    return next((top for top in (1, 0) if sides[top].min() > sides[1 - top].max()), None)


def with_meaning(
    model: Model, column: Profile, classes: Classes, hard: list[Profile], meaning: str | None
) -> Model:
    """`column` is the model's own, and `hard` may hold the predicted labels."""
    if meaning == "positive" or column.numbers is None or len(model.columns) > 1:
        return model
    if meaning is None and (model.classes or not looks_like_confidence(column.finite)):
        return model
    named = column.says(words.CONFIDENCE) or column.words == ("prediction", "score")
    if len(hard) == 1:
        both = {0, 1} <= set(hard[0].places_in(classes))
        top = higher_side(column, hard[0], classes)
        cut = top is not None and usual_positive(classes.names) in (top, None)
        if meaning or named or (both and not cut and not column.is_whole):
            return replace(model, confidence=True, predicted=hard[0].name)
        return model
    if meaning:
        raise Refusal(
            f"To read {quoted(column.name)} as the confidence in the predicted class, "
            "choose the column of predicted labels.",
            "predicted",
            [each.name for each in hard],
        )
    if named:
        raise doubtful_meaning(column.name, "is never under a half")
    return model
