"""Lesson 8."""

from cutline.lessons.luck import LESSON
from cutline.ui.lessons import show_lesson

show_lesson(LESSON)
