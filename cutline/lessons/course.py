"""The lessons, in order."""

from cutline.lessons import (
    beta,
    calibration,
    harmonic,
    luck,
    mistakes,
    outcomes,
    overfitting,
    paradox,
    roc,
    worked,
)
from cutline.lessons.lesson import Lesson

PARTS: dict[str, tuple[Lesson, ...]] = {
    "Judging a model": tuple(
        each.LESSON for each in (paradox, outcomes, mistakes, harmonic, beta, roc, worked)
    ),
    "Why results mislead": tuple(each.LESSON for each in (luck, overfitting, calibration)),
}
LESSONS = tuple(lesson for part in PARTS.values() for lesson in part)
# Every step in order, which is the way that Previous and Next go.
ROUTE = [(lesson, step) for lesson in LESSONS for step in lesson.steps]
INTRODUCTION = (
    "Ten short lessons on judging a model that says yes or no. Each has something to guess and "
    "something to move. Each part takes about half an hour, and needs no file and no maths."
)
