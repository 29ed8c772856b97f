"""Lessons: the list of them all."""

from cutline.ui.lessons import show_index

show_index()
