"""A million rows over 52 weeks: what dates add to the first board, and a drag on Over time."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from benchmarks.frames import drag_budget
from benchmarks.measure import Result, seconds
from cutline.board.screens.results import results_board
from cutline.loading import load
from cutline.session import Data, Session
from cutline.session.dates import dated_columns
from cutline.settings import Settings
from tests.rig.simulated import simulated
from tests.rig.stage import chromium, serve, watched_page

ROWS = 1_000_000


def _first_board(file: Path) -> None:
    """The server's work: reading, the menu's look for dates, the notes and the board."""
    session = Session(Data("upload", load(file, Settings()), Settings()))
    dated_columns(session)
    _ = session.analysis.notes
    results_board(session.analysis).packed()


def run() -> Iterator[Result]:
    truth, score = simulated(ROWS)
    day = np.datetime64("2025-01-06") + np.arange(ROWS) * 364 // ROWS
    table = pa.table({"label": truth.astype(np.int8), "score": score, "date": day})
    with tempfile.TemporaryDirectory() as folder:
        dated, plain = Path(folder, "dated.csv"), Path(folder, "plain.csv")
        csv.write_csv(table, dated)
        csv.write_csv(table.drop_columns("date"), plain)
        times = [[seconds(partial(_first_board, f), 1) for f in (dated, plain)] for _ in range(4)]
        slow, quick = np.min(times, axis=0)
        detail = f"{slow:.2f} s and {quick:.2f} s"
        yield Result("The first board", slow / quick, "times one without dates", None, 1.1, detail)
        with chromium() as browser, serve(dated) as server, watched_page(browser) as page:
            page.goto(f"{server.url}/over-time?period=week")
            yield from drag_budget(page, "Over time, 52 weeks")
