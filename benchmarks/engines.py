"""100M simulated rows of Parquet, from the file to the full result, beside DuckDB's GROUP BY."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from benchmarks.measure import Result
from benchmarks.scaling import evaluated, timed
from tests.rig.simulated import simulated

ROWS, PART, ROUNDS = 10**8, 10**7, 3
# DuckDB cannot group 100M distinct scores in this memory either, so it too rounds them.
KEYS = {"that all differ": "floor(score * 100000)", "of 5 decimals": "score"}
_IMPORTS = "import duckdb, pandas, pyarrow.parquet"
_OWN = """
query = f"SELECT label, {key} AS score, count(*) FROM '{{sys.argv[1]}}/*.parquet' GROUP BY ALL"
connection = duckdb.connect()
connection.execute("SET enable_progress_bar = false")
answer = len(connection.sql(query).fetchnumpy()["score"])
"""


def run() -> Iterator[Result]:
    for scores, key in KEYS.items():
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for part in range(ROWS // PART):
                truth, score = simulated(PART, seed=part)
                score = score.round(5) if key == "score" else score
                table = pa.table({"label": truth.astype(np.int8), "score": score})
                parquet.write_table(table, folder / f"{part}.parquet")
            setup = f"{_IMPORTS}, cutline.engines.parquet_files, cutline.engines.counting"
            # They take turns, so that a slow spell of the machine falls on both.
            rounds = [
                (timed(_IMPORTS, _OWN.format(key=key), folder), evaluated(folder, ROWS, setup))
                for _ in range(ROUNDS)
            ]
        own, ours = (min(each, key=lambda run: run.seconds) for each in zip(*rounds, strict=True))
        detail = f"{ours.seconds:.2f} s against {own.seconds:.2f} s"
        work = f"Scores {scores}"
        yield Result(work, ours.seconds / own.seconds, "times as long", None, 1.4, detail)
        detail = f"DuckDB alone, {own.peak_mib:.0f} MiB"
        yield Result(f"{work}, peak memory", ours.peak_mib, "MiB", None, 1024, detail)
