"""`cutline --help` and `import cutline`, beside `import pandas`."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.measure import Result, seconds

STARTS = {"cutline --help": ("-m", "cutline", "--help"), "import cutline": ("-c", "import cutline")}


def _python(*words: str) -> str:
    return subprocess.run(
        [sys.executable, *words], check=True, capture_output=True, text=True
    ).stderr


def run() -> Iterator[Result]:
    pandas = seconds(lambda: _python("-c", "import pandas"))
    for work, words in STARTS.items():
        own = seconds(partial(_python, *words))
        detail = f"{own:.3f} s against {pandas:.3f} s"
        yield Result(f"{work}, beside pandas", own / pandas, "times as long", None, 1, detail)
        lines = _python("-X", "importtime", *words).splitlines()
        heavy = {"streamlit", "plotly"} & {line.rpartition("|")[2].strip() for line in lines}
        yield Result(f"{work} loads", len(heavy), "of Streamlit and Plotly", at_most=0)
