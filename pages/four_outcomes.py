"""Lesson 2."""

from cutline.lessons.outcomes import LESSON
from cutline.ui.lessons import show_lesson

show_lesson(LESSON)
