"""The server's memory over 200 uploads and 1,000 visits, and after they have ended."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator

import psutil

from benchmarks.measure import Result
from cutline.server.housekeeping import EVERY_SECONDS
from tests.rig.simulated import as_csv, simulated
from tests.rig.stage import Server, serve
from tests.rig.viewer import visit

UPLOADS, VISITS, ROWS = 200, 1000, 100_000
PAGES = ("", "choose", "probabilities", "roc-curve", "four-outcomes")
# Streamlit waits two minutes for a viewer to come back, which is longer than this whole run.
COMEBACK_SECONDS = 5
MOST_SECONDS = 600


def run() -> Iterator[Result]:
    with serve(env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": str(COMEBACK_SECONDS)}) as server:
        yield from asyncio.run(asyncio.wait_for(_measure(server), MOST_SECONDS))


async def _measure(server: Server) -> list[Result]:
    process = psutil.Process(server.pid)

    def now() -> float:
        return float(process.memory_info().rss / 2**20)

    async def at_rest() -> float:
        await asyncio.sleep(COMEBACK_SECONDS + EVERY_SECONDS + 1)
        return now()

    async def upload(turn: int) -> None:
        """One viewer, who uploads a file and replaces it with another."""
        async with visit(server) as viewer:
            for seed in (2 * turn, 2 * turn + 1):
                before = viewer.screen.payload
                screen = await viewer.upload(as_csv(*simulated(ROWS, seed=seed)))
                if screen.payload in (before, b""):
                    raise RuntimeError(f"An upload brought no new board: {screen.html[-500:]}")

    async def upload_and_leave_last() -> Result:
        async with visit(server) as viewer:
            await viewer.upload(as_csv(*simulated(20 * ROWS)))
            full = now()
        rest = await at_rest()
        work = f"An upload of {20 * ROWS:,} rows, once the last viewer has left"
        detail = f"{rest:.0f} against {start:.0f} MiB, down from {full:.0f}"
        return Result(work, rest / start, "times the start", at_most=1.15, detail=detail)

    async def look(turn: int) -> None:
        async def at(page: str) -> None:
            async with visit(server, page) as viewer:
                if not viewer.screen.payload:
                    raise RuntimeError(f"The page “{page}” sent no board.")

        await asyncio.gather(*map(at, PAGES))

    async def levels(name: str, step: Callable[[int], Awaitable[None]], steps: int) -> list[Result]:
        seen = []
        for turn in range(steps):
            await step(turn)
            seen.append(now())
        early, late, rest = max(seen[: steps // 2]), max(seen[steps // 2 :]), await at_rest()
        peaks, rests = f"{late:.0f} against {early:.0f} MiB", f"{rest:.0f} against {start:.0f} MiB"
        return [
            Result(
                f"{name}, the second half's peak",
                late / early,
                "times the first's",
                None,
                1.15,
                peaks,
            ),
            Result(
                f"{name}, once they have ended", rest / start, "times the start", None, 1.15, rests
            ),
        ]

    # The start is taken once all that is loaded for good has been loaded.
    await look(0)
    await upload(UPLOADS)
    start = await at_rest()
    return [
        await upload_and_leave_last(),
        *await levels(f"{UPLOADS} uploads of {ROWS:,} rows", upload, UPLOADS // 2),
        *await levels(f"{VISITS:,} visits", look, VISITS // len(PAGES)),
    ]
