"""Giving memory back. Streamlit tidies only when a viewer acts, and allocators keep freed pages."""

import asyncio
import ctypes
import gc
import logging
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import pyarrow as pa

from cutline.data import budget
from cutline.server import launch as server
from cutline.server.internals import end_expired_sessions
from cutline.server.transfers import waiting_bytes

EVERY_SECONDS = 5
# Only glibc has these, and only glibc needs them.
_C_LIBRARY = ctypes.CDLL(None) if sys.platform == "linux" else None


def release_memory() -> None:
    gc.collect()
    pa.default_memory_pool().release_unused()
    if trim := getattr(_C_LIBRARY, "malloc_trim", None):
        trim(0)


async def _keep_house() -> None:
    has_failed = False
    while True:
        await asyncio.sleep(EVERY_SECONDS)
        try:
            # On the event loop, because the store of sessions is not safe in another thread.
            end_expired_sessions()
        except Exception:
            if not has_failed:
                logging.getLogger(__name__).exception("Ended sessions will be freed late.")
            has_failed = True
        release_memory()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[dict[str, Any] | None]:
    budget.uploads.waiting = waiting_bytes
    # What is loaded by now stays for good, and collections are quick if they pass it over.
    release_memory()
    gc.freeze()
    if hasattr(_C_LIBRARY, "malloc_trim"):
        # Arrow's own allocator keeps some of what its threads have freed, even when asked for it.
        pa.set_memory_pool(pa.system_memory_pool())
    task = asyncio.create_task(_keep_house())
    try:
        async with server.lifespan(app) as state:
            yield state
    finally:
        task.cancel()
