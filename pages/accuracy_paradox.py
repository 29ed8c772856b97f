"""Lesson 1."""

from cutline.lessons.paradox import LESSON
from cutline.ui.lessons import show_lesson

show_lesson(LESSON)
