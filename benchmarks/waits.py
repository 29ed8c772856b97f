"""From the command to the first board, and from page to page, beside a plain app.

Both show the fraud sample. The plain app is given it as soon as its uploader is on screen.
"""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from playwright.sync_api import Browser, Page

from benchmarks.measure import Result
from benchmarks.plain import (
    DRAWN,
    NEW_BOARD,
    PLAIN_DRAWN,
    bare_page,
    give,
    serve_plain,
    slider_delays,
    times,
    wait_for,
)
from cutline.session.samples import SAMPLES
from tests.rig.stage import chromium, serve

ROUNDS = 3
PAGES = ("Choose a threshold", "Groups", "Probabilities", "Results")
_FRAUD = SAMPLES["fraud"].path


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        names = {"is_fraud": "label", "fraud_probability": "score"}
        file = Path(folder, _FRAUD.name)
        pd.read_csv(_FRAUD).rename(columns=names).to_csv(file, index=False)
        # They take turns, so that a slow spell of the machine falls on both.
        rounds = [_plain(browser, file) | _ours(browser) for _ in range(ROUNDS)]
    taken = {work: statistics.median(each[work] for each in rounds) for work in rounds[0]}
    start, step = taken.pop("start"), taken.pop("step")
    for work, own in taken.items():
        peer, name = (start, "first chart") if "command" in work else (step, "step of its slider")
        unit, detail = f"times the plain app's {name}", f"{own:.2f} s against {peer:.2f} s"
        yield Result(work, own / peer, unit, at_most=1, detail=detail)


def _plain(browser: Browser, file: Path) -> dict[str, float]:
    with bare_page(browser) as page:
        start = time.perf_counter()
        with serve_plain() as server:
            page.goto(server.url)
            give(page, file)
            wait_for(page, PLAIN_DRAWN)
            drawn = time.perf_counter() - start
            return {"start": drawn, "step": statistics.median(slider_delays(page))}


def _ours(browser: Browser) -> dict[str, float]:
    with bare_page(browser) as page:
        start = time.perf_counter()
        with serve(_FRAUD) as server:
            page.goto(server.url)
            wait_for(page, DRAWN)
            taken = {"From the command to every chart": time.perf_counter() - start}
            for visit in ("first", "again"):
                taken |= {f"To a live slider on {n}, {visit}": _turn_to(page, n) for n in PAGES}
            return taken


def _turn_to(page: Page, name: str) -> float:
    link = page.get_by_role("link", name=name).first
    link.hover()
    page.mouse.down()
    return times(page, page.mouse.up, NEW_BOARD, DRAWN)[0]
