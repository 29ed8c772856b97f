"""What keeping a CSV of a million rows in the browser costs, and how soon a reload has it back."""

import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.measure import Result
from benchmarks.plain import bare_page, give, settle
from tests.rig.simulated import as_csv, simulated
from tests.rig.stage import chromium, serve

ROWS, ROUNDS = 1_000_000, 3
_DRAWN = f"""document.querySelector('.cl-answer')?.textContent.includes('{ROWS:,}')
  && !document.querySelector('.cl-overlay[hidden]:not(details *)')"""
_IS_KEPT = """Object.values(sessionStorage).some(each => each.includes('"isWhole":true'))"""
# A page that is not secure keeps nothing.
_KEEP_NOTHING = "Object.defineProperty(window, 'isSecureContext', { value: false })"
_FORGET_THE_SERVER = """for (const [name, kept] of Object.entries(sessionStorage))
  sessionStorage[name] = kept.replace('"server":"', '"server":"gone')"""


def run() -> Iterator[Result]:
    times: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser, serve() as server:
        file = Path(folder, "simulated.csv")
        # The first round only warms the server.
        for turn in range(1 + ROUNDS):
            for keeps in (turn % 2 == 0, turn % 2 == 1):
                file.write_bytes(as_csv(*simulated(ROWS, seed=2 * turn + keeps)))
                with bare_page(browser) as page:
                    page.add_init_script("" if keeps else _KEEP_NOTHING)
                    page.goto(server.url)
                    page.wait_for_selector(".cl-overlay:not([hidden])", state="attached")
                    if not keeps:
                        times["unkept"].append(_until_drawn(page, partial(give, page, file)))
                        continue
                    times["sample"].append(_until_drawn(page, page.reload, is_sample=True))
                    times["upload"].append(_until_drawn(page, partial(give, page, file)))
                    page.wait_for_function(_IS_KEPT)
                    times["reload"].append(_until_drawn(page, page.reload))
                    settle(page)
                    page.evaluate(_FORGET_THE_SERVER)
                    times["restart"].append(_until_drawn(page, page.reload))
    taken = {name: statistics.median(each[1:]) for name, each in times.items()}
    for work, name, beside, unit, at_most in (
        ("Upload to every chart, kept", "upload", "unkept", "times an upload that is not", 1.1),
        ("A reload", "reload", "upload", "times the upload", 1),
        ("A reload that sends the file again", "restart", "upload", "times the upload", 1),
        ("A reload of a sample, which sends nothing", "sample", "upload", "times the upload", None),
    ):
        detail = f"{taken[name]:.2f} s against {taken[beside]:.2f} s"
        yield Result(work, taken[name] / taken[beside], unit, at_most=at_most, detail=detail)


def _until_drawn(page: Page, act: Callable[[], object], is_sample: bool = False) -> float:
    settle(page)
    start = time.perf_counter()
    act()
    drawn = _DRAWN.replace(f"{ROWS:,}", "") if is_sample else _DRAWN
    page.wait_for_function(f"Boolean({drawn})", timeout=120_000)
    return time.perf_counter() - start
