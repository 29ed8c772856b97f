"""Some tools save the confidence in the predicted class. Read as a score, it misleads."""

from dataclasses import replace

import numpy as np

from cutline.data.notes import Note
from cutline.data.phrases import quoted
from cutline.data.refusal import Refusal
from cutline.reading import vocabulary as words
from cutline.reading.arrays import Floats
from cutline.reading.detect.agreement import CLEAR_DEVIATIONS, Link, lean
from cutline.reading.detect.class_names import Classes, usual_positive
from cutline.reading.detect.model import Model
from cutline.reading.detect.names import says_predicted
from cutline.reading.detect.profile import Profile, looks_like_confidence
from cutline.settings import ReadingSettings

TOP = frozenset({"max", "top", "highest"})
_MOSTLY = 0.8
_NEARLY_CUT = 0.45
_FEWEST_ON_A_SIDE = 3
_FOLLOWS = 0.3
"""A score that its predicted labels were cut from tells them apart with an AUC of at least 0.8."""


def doubtful_meaning(name: str, sign: str) -> Refusal:
    return Refusal(
        f"{quoted(name)} {sign}, so it may be the confidence in the predicted class and not a "
        "score for the positive class. Say which it is.",
        "score_means",
        ("positive", "confidence"),
    )


def _sides(column: Profile, predicted: Profile, classes: Classes) -> list[Floats]:
    """The scores of the rows predicted to be each of two classes."""
    if column.numbers is None:
        return [np.zeros(0)] * 2
    said = predicted.places_in(classes)
    return [column.numbers[(said == place) & np.isfinite(column.numbers)] for place in (0, 1)]


def rise_with(column: Profile, labels: Profile, classes: Classes) -> Link:
    """How far the second class's scores lie above the first's."""
    return lean(*reversed(_sides(column, labels, classes)))


def higher_side(column: Profile, predicted: Profile, classes: Classes) -> int | None:
    """The predicted class whose scores all lie above the other's, as after a cut."""
    sides = _sides(column, predicted, classes)
    if not all(map(len, sides)) or np.ptp(np.concatenate(sides)) == 0:
        return None
    return next((top for top in (1, 0) if sides[top].min() >= sides[1 - top].max()), None)


def scored_high(column: Profile, predicted: Profile, classes: Classes) -> int | None:
    """Like `higher_side`, but a few rows may stray, as when the cut differed between folds."""
    if looks_like_confidence(column.finite):
        return higher_side(column, predicted, classes)
    size, chance = rise_with(column, predicted, classes)
    is_near = abs(size) > max(_NEARLY_CUT, CLEAR_DEVIATIONS * chance)
    return int(size > 0) if is_near else higher_side(column, predicted, classes)


def is_unrelated(column: Profile, predicted: Profile, classes: Classes) -> bool:
    """Whether enough rows show that a column tells two classes apart only poorly."""
    size, chance = rise_with(column, predicted, classes)
    return abs(size) + chance < _FOLLOWS


def with_meaning(
    model: Model,
    column: Profile,
    label: Profile,
    classes: Classes,
    hard: list[Profile],
    settings: ReadingSettings,
) -> Model:
    """`column` is the model's own, and `hard` may hold the predicted labels."""
    meaning = None if settings.score_means == "percent" else settings.score_means
    if meaning == "positive" or column.numbers is None or len(model.columns) > 1:
        return model
    if meaning is None and model.classes:
        return model
    named = column.says(words.CONFIDENCE) or column.words == ("prediction", "score")
    named = named or (column.says(TOP) and column.says(words.PROBABILITY))
    high = looks_like_confidence(column.finite)
    if len(hard) != 1:
        if meaning:
            raise Refusal(
                f"To read {quoted(column.name)} as the confidence in the predicted class, "
                "choose the column of predicted labels.",
                "predicted",
                [each.name for each in hard],
            )
        uncut = bool(hard) and all(higher_side(column, each, classes) is None for each in hard)
        if high and (named or (uncut and column.is_share)):
            raise doubtful_meaning(column.name, "is never under a half")
        return model
    # Marks out of 100 are often all over 50, and are no confidence.
    high = high and (column.lies_within(1) or named or column.says(words.PROBABILITY))
    sides, usual = _sides(column, hard[0], classes), usual_positive(classes.names)
    top = higher_side(column, hard[0], classes)
    uncut = all(map(len, sides)) and (top is None or usual not in (top, None))
    if meaning or (high and (named or uncut)):
        return replace(model, confidence=True, predicted=hard[0].name)
    mostly_high = column.is_share and all(len(s) and (s >= 0.5).mean() > _MOSTLY for s in sides)
    if uncut and top is None and (named or mostly_high):
        raise doubtful_meaning(column.name, f"does not rise with {quoted(hard[0].name)}")
    if high and usual is not None and not len(sides[usual]) and len(sides[1 - usual]) > 2:
        raise doubtful_meaning(
            column.name, "is never under a half, yet no case is predicted positive"
        )
    # Another column of the same classes may well be a second opinion on the truth.
    is_prediction = settings.predicted or says_predicted(hard[0])
    is_enough = min(map(len, sides)) >= _FEWEST_ON_A_SIDE
    if is_prediction and is_enough and abs(lean(sides[1], sides[0]).size) < _FOLLOWS:
        if rise_with(column, label, classes).is_absent:
            raise doubtful_meaning(column.name, f"does not rise with {quoted(hard[0].name)}")
        doubt = Note(
            "{score} does not rise with {predicted}. If it says how sure the model was of the "
            "class that it predicted, it is no score, and the results mislead.",
            "warning",
            score=quoted(column.name),
            predicted=quoted(hard[0].name),
        )
        return replace(model, notes=(*model.notes, doubt))
    return model
