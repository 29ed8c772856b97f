"""Lesson 10."""

from cutline.lessons.calibration import LESSON
from cutline.ui.lessons import show_lesson

show_lesson(LESSON)
