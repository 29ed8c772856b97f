"""The lessons, in order."""

from cutline.lessons import beta, harmonic, mistakes, outcomes, paradox, roc, worked
from cutline.lessons.lesson import Lesson

LESSONS: tuple[Lesson, ...] = tuple(
    each.LESSON for each in (paradox, outcomes, mistakes, harmonic, beta, roc, worked)
)
