"""A drag at a million distinct scores, beside an idle frame and beside a plain app's delay."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.coverage import ABOUT
from benchmarks.frames import drag_budget, slowed_frame
from benchmarks.measure import Result
from benchmarks.plain import give, serve_plain, slider_delays
from cutline.board.screens.results import results_board
from cutline.core import Analysis
from cutline.data.dataset import Dataset
from cutline.metrics import Tally
from cutline.settings import Settings
from tests.rig.simulated import as_csv, simulated
from tests.rig.stage import chromium, serve, watched_page

ROWS = 1_000_000
# The benchmarks `compare` and `lessons` drag the other pages.
PAGES = {
    "Results": "",
    "Choose, with costs and a limit": "choose?best=cost&cost_fn=500&cost_fp=8&max_flagged=5%25",
    "Results, with a review band": "?threshold=0.5&review_threshold=0.00001",
    "Probabilities": "probabilities",
}


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        (file := Path(folder, "simulated.csv")).write_bytes(as_csv(*simulated(ROWS)))
        with serve(file) as server:
            for name, address in PAGES.items():
                with watched_page(browser) as page:
                    page.goto(f"{server.url}/{address}")
                    yield from drag_budget(page, name)
            with watched_page(browser) as page:
                page.goto(server.url)
                yield slowed_frame(page, "Results")
        with serve_plain() as server, watched_page(browser) as page:
            page.goto(server.url)
            give(page, file)
            delay = 1000 * statistics.median(slider_delays(page))
    dataset = Dataset(ABOUT, tallies={"score": Tally.of(*simulated(ROWS))})
    one, two = (
        results_board(Analysis(dataset, Settings(review_threshold=each))).packed().nbytes
        for each in (None, 0.1)
    )
    yield Result("A board's data with two thresholds", two / one, "x one's", at_most=1.5)
    yield Result("The plain app, from a step of its slider to new numbers", delay, "ms")
