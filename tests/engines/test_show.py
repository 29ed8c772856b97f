"""`show()` in a real process, and every page of the app on counts alone."""

import sys

import psutil
import pytest

from tests.rig.stage import chromium, field, serve, watched_page
from tests.rig.waiting import settled

# Simulated scores, rounded by the engine. A running event loop stands in for a notebook's.
SCRIPT = """
import asyncio, signal, sys, duckdb, cutline, cutline.engines.counting
cutline.engines.counting.MOST_DISTINCT_ROWS = 500
signal.signal(signal.SIGTERM, signal.default_int_handler)
rows = duckdb.sql('''SELECT range % 3 = 0 AS label, range % 2 AS shop, range / 3000 AS a,
    (range * 7 % 3000) / 3000 AS b FROM range(3000)''')
async def main():
    result = cutline.evaluate(rows, threshold=0.4, OPTIONS)
    result.show(port=int(sys.argv[-1]), browser=False)
asyncio.run(main())
"""


@pytest.mark.parametrize("options", ["score='a', group='shop'", "score=['a', 'b']"])
def test_every_page_opens_on_a_result_without_rows(options):
    command = (sys.executable, "-c", SCRIPT.replace("OPTIONS", options))
    with serve(command=command) as server, chromium() as browser, watched_page(browser) as page:
        page.set_default_timeout(90_000)
        page.goto(server.url)
        assert field(page, "tp") == 600
        for name in ("Choose a threshold", "Share", "Models", "Groups", "Probabilities"):
            page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
            settled(page)
            assert page.get_by_test_id("stException").count() == 0, name


def test_the_app_ends_when_its_caller_is_killed():
    with serve(command=(sys.executable, "-c", SCRIPT.replace("OPTIONS", "score='a'"))) as server:
        (app,) = (caller := psutil.Process(server.pid)).children()
        caller.kill()
        _, alive = psutil.wait_procs([app], timeout=20)
    # Where nothing reaps an orphan, it stays listed after it has ended.
    running = [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]
    for each in running:
        each.kill()
    assert not running
