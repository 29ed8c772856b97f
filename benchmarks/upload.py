"""From choosing a CSV of a million rows to drawn charts, beside a plain app; then a new goal."""

import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.measure import Result
from benchmarks.plain import DRAWN, NEW_BOARD, PLAIN_DRAWN, bare_page, give, serve_plain, times
from tests.rig.simulated import as_csv, simulated
from tests.rig.stage import chromium, serve

ROWS, ROUNDS = 1_000_000, 3


def run() -> Iterator[Result]:
    plain, live, drawn, goal = [], [], [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        serve() as ours,
        serve_plain() as theirs,
    ):
        file = Path(folder, "simulated.csv")
        # The first round only warms both servers, so that neither is timed on its imports.
        for turn in range(1 + ROUNDS):
            file.write_bytes(as_csv(*simulated(ROWS, seed=turn)))
            with bare_page(browser) as page:
                page.goto(theirs.url)
                page.wait_for_selector("input[type=file]", state="attached")
                plain += times(page, partial(give, page, file), PLAIN_DRAWN)
            with bare_page(browser) as page:
                page.goto(ours.url)
                page.wait_for_function(DRAWN)
                first, second = times(page, partial(give, page, file), NEW_BOARD, DRAWN)
                live.append(first)
                drawn.append(second)
                if f"{ROWS:,}" not in page.locator(".cl-answer").first.inner_text():
                    raise RuntimeError("The board that was timed does not show the upload.")
                goal.append(_new_goal(page))
    yardstick, load = statistics.median(plain[1:]), statistics.median(drawn[1:])
    for work, rounds, beside, unit, at_most in (
        ("Upload to a live slider", live, yardstick, "times the plain app", None),
        ("Upload to every chart drawn", drawn, yardstick, "times the plain app", 0.33),
        ("A change of goal, to every chart drawn", goal, load, "times the first load", None),
    ):
        taken = statistics.median(rounds[1:])
        detail = f"{taken:.2f} s against {beside:.2f} s"
        yield Result(work, taken / beside, unit, at_most=at_most, detail=detail)


def _new_goal(page: Page) -> float:
    times(page, page.get_by_role("link", name="Choose a threshold").first.click, DRAWN)
    page.get_by_role("button", name="How do we catch enough?").click()
    box = page.get_by_role("textbox", name="Catch at least").first
    box.fill("90%")
    return times(page, partial(box.press, "Enter"), DRAWN)[0]
