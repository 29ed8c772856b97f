"""Ten times the rows of a two-column CSV, and files past each limit under a 2 GiB cap."""

import gzip
import json
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from benchmarks.measure import Result
from cutline.reading.limits import (
    COMMAND_BYTES,
    MAX_CLASSES,
    MAX_COLUMNS,
    MAX_JSON_DEPTH,
    MEGABYTE,
    UPLOAD_BYTES,
)
from tests.rig.simulated import as_csv, simulated

CAP = 2 * 2**30
# The peak comes from /proc, because `ru_maxrss` starts from the parent's.
_TIMED = """
import json, re, sys, time
{setup}
start = time.perf_counter()
{work}
took = time.perf_counter() - start
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(json.dumps([took, int(peak) / 1024, answer]))
"""
_CAPPED = f"import resource, sys; resource.setrlimit(resource.RLIMIT_AS, ({CAP}, {CAP}))\n"
_COMMAND = "from cutline.cli import main; sys.exit(main(['evaluate', sys.argv[1]]))"
_UPLOAD = """
from cutline.reading import Source
from cutline.reading import open_table
from cutline.data.refusal import Refusal
from cutline.settings import ReadingSettings
try:
    open_table(Source("upload", open(sys.argv[1], "rb").read()), ReadingSettings())
except Refusal as refusal:
    print(refusal, file=sys.stderr)
    sys.exit(2)
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mib: float
    answer: float


def timed(setup: str, work: str, path: Path) -> Run:
    """In a process of its own, start-up aside. `work` reads `sys.argv[1]` and sets `answer`."""
    command = [sys.executable, "-c", _TIMED.format(setup=setup, work=work), str(path)]
    return Run(*json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout))


def evaluated(path: Path, rows: int, setup: str = "") -> Run:
    work = "answer = cutline.evaluate(sys.argv[1]).to_dict()['input']['rows']"
    run = timed(f"import cutline.api; {setup}", work, path)
    if run.answer != rows:
        raise AssertionError(f"{run.answer:,} rows of {rows:,} were counted.")
    return run


def _ten_times(folder: Path) -> Iterator[Result]:
    runs = {}
    for rows, repeats in ((10**6, 3), (10**7, 1)):
        (path := folder / "rows.csv").write_bytes(as_csv(*simulated(rows)))
        runs[rows] = min((evaluated(path, rows) for _ in range(repeats)), key=lambda r: r.seconds)
    small, large = runs.values()
    detail = f"{small.seconds:.2f} s, then {large.seconds:.2f} s"
    yield Result("1M to 10M rows", large.seconds / small.seconds, "times as long", None, 20, detail)
    detail = f"{small.peak_mib:.0f} MiB at 1M"
    yield Result("Peak memory at 10M rows", large.peak_mib, "MiB", None, 1536, detail)


def _past_limits(folder: Path) -> Iterator[tuple[str, str, Path, str]]:
    """What is past a limit, how it is opened, the file, and words that its refusal must hold."""
    path, block = folder / "file", b"0,0.125\n" * (MEGABYTE // 8)
    for name, code, limit in (("upload", _UPLOAD, UPLOAD_BYTES), ("file", _COMMAND, COMMAND_BYTES)):
        with path.open("wb") as sparse:
            sparse.truncate(limit + 1)
        yield f"One byte past the limit, as {name}", code, path, "too large"
    # Members of a gzip file run together, so this unpacks to 8 GiB.
    path.write_bytes(gzip.compress(block) * 8192)
    yield "A gzip file that expands past it, as upload", _UPLOAD, path, "too large"
    yield "A gzip file that expands past it, as file", _COMMAND, path, "too large"
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("rows.csv", "w") as member,
    ):
        for _ in range(UPLOAD_BYTES // MEGABYTE + 1):
            member.write(block)
    yield "A zip file that expands past it, as upload", _UPLOAD, path, "too large"
    zeros = pa.chunked_array([pa.repeat(0.0, 10**6)] * (UPLOAD_BYTES // 8 // 10**6 + 1))
    parquet.write_table(pa.table({"score": zeros}), path)
    yield "Parquet that expands past it, as upload", _UPLOAD, path, "too large"
    path.write_text((",".join(map(str, range(MAX_COLUMNS + 1))) + "\n") * 100)
    yield "Too many columns", _COMMAND, path, "columns"
    path.write_text('{"a":' * 5000 * MAX_JSON_DEPTH + "1" + "}" * 5000 * MAX_JSON_DEPTH)
    yield "JSON nested too deeply", _COMMAND, path, "nest"
    path.write_text("label,score\n" + "".join(f"c{n},0.5\n" for n in range(5000 * MAX_CLASSES)))
    yield "Too many classes", _COMMAND, path, "different values"


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _ten_times(Path(folder))
        for work, code, path, words in _past_limits(Path(folder)):
            start = time.perf_counter()
            command = [sys.executable, "-c", _CAPPED + code, str(path)]
            done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
            if done.returncode != 2 or words not in done.stderr:
                raise AssertionError(f"{work}: exit {done.returncode}. {done.stderr}")
            yield Result(work, time.perf_counter() - start, "s to refuse", at_most=10)
