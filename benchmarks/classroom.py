"""A hundred viewers open one page together, beside one viewer alone."""

import asyncio
import tempfile
import threading
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path

import psutil

from benchmarks.measure import Result
from tests.rig.simulated import as_csv, simulated
from tests.rig.stage import Server, serve
from tests.rig.viewer import visit

VIEWERS, ROWS = 100, 1_000_000


def run() -> Iterator[Result]:
    yield from _class_beside_one("A lesson", "roc-curve")
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "simulated.csv")).write_bytes(as_csv(*simulated(ROWS)))
        yield from _class_beside_one("A served file of 1M rows", "", file)


def _class_beside_one(name: str, page: str, *arguments: Path) -> Iterator[Result]:
    """Each arrives at a server that has just started, and then again when the page is warm."""
    with serve(*arguments) as server:
        (alone,) = asyncio.run(_waits(server, page, 1))
        alone_again = min(asyncio.run(_waits(server, page, 1))[0] for _ in range(3))
    with serve(*arguments) as server, _peak_memory(server) as peak:
        waits = asyncio.run(_waits(server, page, VIEWERS))
        before = _processor_seconds(server)
        waits_again = asyncio.run(_waits(server, page, VIEWERS))
        each = (_processor_seconds(server) - before) / VIEWERS
    served = min(len(waits), len(waits_again))
    yield Result(f"{name}, viewers served", served, f"of {VIEWERS}", at_least=VIEWERS)
    for when, last, one in (
        ("on a new server", max(waits), alone),
        ("once it has been opened", max(waits_again), alone_again),
    ):
        work, detail = f"{name}, the longest wait {when}", f"{last:.2f} s against {one:.3f} s"
        yield Result(work, last / one, "times one viewer's", at_most=15, detail=detail)
    yield Result(f"{name}, the server's work for each viewer", 1000 * each, "ms")
    yield Result(f"{name}, the server's peak memory", peak[0] / 2**20, "MiB", at_most=600)


async def _waits(server: Server, page: str, viewers: int) -> list[float]:
    """From the common start until the board came, for each who got one. All stay to the end."""
    start = asyncio.get_running_loop().time()
    async with AsyncExitStack() as room:
        arrivals = [room.enter_async_context(visit(server, page)) for _ in range(viewers)]
        found = await asyncio.gather(*arrivals, return_exceptions=True)
    screens = [each.screen for each in found if not isinstance(each, BaseException)]
    waits = [each.payload_at - start for each in screens if each.payload and each.board["spec"]]
    if not waits:
        raise RuntimeError(f"Nobody was sent a board: {found[0]!r}")
    return waits


def _processor_seconds(server: Server) -> float:
    return float(sum(psutil.Process(server.pid).cpu_times()[:2]))


@contextmanager
def _peak_memory(server: Server) -> Iterator[list[int]]:
    process, peak, done = psutil.Process(server.pid), [0], threading.Event()

    def watch() -> None:
        while not done.wait(0.01):
            peak[0] = max(peak[0], process.memory_info().rss)

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()
