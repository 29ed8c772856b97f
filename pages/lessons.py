"""Lessons: the list of all seven."""

from cutline.ui.lessons import show_index

show_index()
