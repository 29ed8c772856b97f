"""What the lessons, the calculator and the glossary share. None of them loads any data."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import streamlit as st

from cutline.lessons.lesson import Display, Lesson
from cutline.ui import state
from cutline.ui.popover import popover
from cutline.ui.words_panel import display_switches


def open_learning_page(own: Mapping[str, str] | None = None) -> None:
    state.keep_address(own)
    st.html(f"<style>{read_asset('learning.css')}</style>")


def display_choices() -> Display:
    """The app's own two switches, so that a choice made here holds on every page."""
    popover("Display", display_switches)
    settings = state.settings_so_far()
    return Display(settings.transpose, settings.undefined_as_zero)


def keep_place(lesson: Lesson, at: int, display: Display, go: Callable[[int], object]) -> None:
    """Names the step after # in the address, and calls `go` when an address names another."""
    anchors = [step.anchor for step in lesson.steps]

    def follow() -> None:
        if (asked := (state.widget_value("place") or {}).get("asked")) in anchors:
            go(anchors.index(asked))

    # A change of display rewrites the address without its step, so it must wake the script too.
    data: dict[str, object] = {
        "lesson": lesson.address,
        "anchors": anchors,
        "at": at,
        "display": str(display),
    }
    data["heading"] = lesson.own_data.heading
    component = st.components.v2.component("cutline_place", js=read_asset("place.js"))
    component(key="place", data=data, on_asked_change=follow)


@cache
def read_asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
