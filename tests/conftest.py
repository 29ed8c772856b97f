"""Marks the tests that `tasks.py test --quick` leaves out, by what they use."""

from pathlib import Path

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        imported = vars(item.module)
        if "chromium" in imported or item.path.is_relative_to(Path(__file__).parent / "browser"):
            item.add_marker("browser")
        if "serve" in imported or item.get_closest_marker("thorough"):
            item.add_marker("slow")
        given = item.callspec.params if hasattr(item, "callspec") else {}
        if "spark" in item.fixturenames or any(
            isinstance(value, str) and value == "spark" for value in given.values()
        ):
            item.add_marker("slow")
            # One worker runs them all, so that Spark starts once.
            item.add_marker(pytest.mark.xdist_group("spark"))
