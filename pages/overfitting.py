"""Lesson 9."""

from cutline.lessons.overfitting import LESSON
from cutline.ui.lessons import show_lesson

show_lesson(LESSON)
