"""Lesson 3."""

from cutline.lessons.mistakes import LESSON
from cutline.ui.lessons import show_lesson

show_lesson(LESSON)
