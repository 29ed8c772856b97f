"""Two models and ten groups: how DeLong's test grows, and the frame budget on a million rows."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from benchmarks.frames import drag_budget
from benchmarks.measure import Result, seconds
from cutline.metrics import paired_variance, placements
from tests.rig.simulated import simulated
from tests.rig.stage import chromium, serve, watched_page

ROWS, GROUPS = 1_000_000, 10


def run() -> Iterator[Result]:
    (few_test, few_sort), (test, sort) = _delong_and_sort(ROWS // 10), _delong_and_sort(ROWS)
    yield Result(f"Paired DeLong test of {ROWS:,} rows", test / sort, "times sorting both models")
    yield Result(
        "Its growth over ten times the rows",
        (test / few_test) / (sort / few_sort),
        "times a sort's growth",
        at_most=1.5,
        detail=f"{test / few_test:.1f} against {sort / few_sort:.1f}",
    )
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "two-models.csv"
        csv.write_csv(_table(ROWS), file)
        roles = ("--label", "label", "--score", "new", "--score", "old", "--group", "group")
        with serve(file, *roles) as server, chromium() as browser:
            for view in ("models", "groups", "probabilities"):
                with watched_page(browser) as page:
                    page.goto(f"{server.url}/{view}")
                    yield from drag_budget(page, view.capitalize())


def _table(rows: int) -> pa.Table:
    truth, new = simulated(rows, positives=0.1)
    random = np.random.default_rng(1)
    old = np.log(new / (1 - new)) + random.normal(size=rows)
    group = random.integers(GROUPS, size=rows)
    return pa.table({"label": truth.astype(np.int8), "new": new, "old": old, "group": group})


def _delong_and_sort(rows: int) -> tuple[float, float]:
    table = _table(rows)
    truth, models = table["label"].to_numpy() == 1, [table[n].to_numpy() for n in ("new", "old")]

    def test() -> float:
        new, old = (placements(truth, each, None) for each in models)
        return paired_variance(truth, new, old, None)

    return seconds(test), seconds(lambda: [np.argsort(each) for each in models])
