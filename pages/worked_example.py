"""Lesson 7."""

from cutline.lessons.worked import LESSON
from cutline.ui.lessons import show_lesson

show_lesson(LESSON)
