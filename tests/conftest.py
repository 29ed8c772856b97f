"""Marks the tests that `tasks.py test --quick` leaves out, and draws a share of the thorough."""

import random
from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--share", type=float, default=1, help="run this share of the thorough tests")
    parser.addoption("--seed", default="0", help="decides which they are")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        imported = vars(item.module)
        if "chromium" in imported or item.path.is_relative_to(Path(__file__).parent / "browser"):
            item.add_marker("browser")
        if "serve" in imported or item.get_closest_marker("thorough"):
            item.add_marker("slow")
        if item.path.parent.name == "engines":
            item.add_marker("sweep")
        given = item.callspec.params if hasattr(item, "callspec") else {}
        if "spark" in item.fixturenames or any(
            isinstance(value, str) and value == "spark" for value in given.values()
        ):
            item.add_marker("slow")
            # One worker runs them all, so that Spark starts once.
            item.add_marker(pytest.mark.xdist_group("spark"))
    share, seed = config.getoption("share"), config.getoption("seed")

    def is_drawn(item):
        draw = random.Random(seed + item.nodeid).random()
        return draw < share or not item.get_closest_marker("thorough")

    config.hook.pytest_deselected(items=[each for each in items if not is_drawn(each)])
    items[:] = filter(is_drawn, items)
