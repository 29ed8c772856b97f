"""Lesson 5."""

from cutline.lessons.beta import LESSON
from cutline.ui.lessons import show_lesson

show_lesson(LESSON)
