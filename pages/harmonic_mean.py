"""Lesson 4."""

from cutline.lessons.harmonic import LESSON
from cutline.ui.lessons import show_lesson

show_lesson(LESSON)
