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
from streamlit import runtime
from streamlit.runtime.state import SessionState

from cutline.data import budget
from cutline.server import launch as server
from cutline.server.transfers import waiting_bytes

EVERY_SECONDS = 5
# Only glibc has these, and only glibc needs them.
_C_LIBRARY = ctypes.CDLL(None) if sys.platform == "linux" else None


class Housekeeper:
    """Streamlit offers no public way into its stores. Its version is pinned, and tests cover it."""

    def __init__(self, streamlit: Any) -> None:
        self._disconnected = streamlit._session_mgr._session_storage._cache

    def tidy(self) -> None:
        for _, ended in self._disconnected.expire():
            ended.session.shutdown()
            # Streamlit's loop keeps hold of the last session that it served, and the state's own
            # `clear` would leave the widgets' callbacks, which hold the viewer's data.
            ended.session._session_state = SessionState()
            ended.session._fragment_storage.clear()


def release_memory() -> None:
    gc.collect()
    pa.default_memory_pool().release_unused()
    if trim := getattr(_C_LIBRARY, "malloc_trim", None):
        trim(0)


async def _keep_house(keeper: Housekeeper) -> None:
    while True:
        await asyncio.sleep(EVERY_SECONDS)
        try:
            # On the event loop, because the store of sessions is not safe in another thread.
            keeper.tidy()
            release_memory()
        except Exception:
            logging.getLogger(__name__).exception("Housekeeping failed, and will be tried again.")


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[dict[str, Any] | None]:
    keeper = Housekeeper(runtime.get_instance())
    budget.uploads.waiting = waiting_bytes
    # What is loaded by now stays for good, and collections are quick if they pass it over.
    release_memory()
    gc.freeze()
    if hasattr(_C_LIBRARY, "malloc_trim"):
        # Arrow's own allocator keeps some of what its threads have freed, even when asked for it.
        pa.set_memory_pool(pa.system_memory_pool())
    task = asyncio.create_task(_keep_house(keeper))
    try:
        async with server.lifespan(app) as state:
            yield state
    finally:
        task.cancel()
