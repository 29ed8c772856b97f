"""Lesson 6."""

from cutline.lessons.roc import LESSON
from cutline.ui.lessons import show_lesson

show_lesson(LESSON)
