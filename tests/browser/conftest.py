"""One app and one Chromium for all the browser tests, and a fresh page for each.

`serve`, `watched_page`, `drag` and `field` are imported from `tests.rig.stage`.
"""

from pathlib import Path

import pytest

from tests.rig.stage import chromium, serve, watched_page


def pytest_collection_modifyitems(items):
    # Last, because while Playwright is open no other test can start an event loop of its own.
    items.sort(key=lambda item: item.path.is_relative_to(Path(__file__).parent))


@pytest.fixture(scope="session")
def server():
    with serve() as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    with watched_page(browser) as opened:
        yield opened
