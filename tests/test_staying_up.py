"""Uploads to a real server, from viewers who speak its protocol."""

import asyncio
import sys
import time
from types import SimpleNamespace

import psutil
import pytest
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import UploadedFileRec

from cutline.ui.housekeeping import UNTAKEN_SECONDS, Housekeeper
from tests.rig.simulated import as_csv, simulated
from tests.rig.stage import serve
from tests.rig.viewer import visit
from tests.rig.waiting import until

# Past the 1 MB at which Starlette spools. It takes about 16 MB to read, and 8 MB to keep.
CSV = as_csv(*simulated(100_000))
# The command, with a note of every file that it opens for writing, and of one upload's end.
WATCHED = """
import os, sys
from cutline.cli import main
from cutline.reading import Source

log = os.open(sys.argv[1], os.O_WRONLY | os.O_APPEND)

def watch(event, args):
    if event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR):
        os.write(log, f"{args[0]}\\n".encode())

Source.__del__ = lambda self: self.name == "last.csv" and os.write(log, b"freed last.csv")
sys.addaudithook(watch)
main(sys.argv[2:])
"""


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    (file := tmp_path_factory.mktemp("server") / "written").touch()
    return file


@pytest.fixture(scope="module")
def server(log):
    env = {
        "CUTLINE_UPLOAD_MEMORY": "20MB",
        "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    with serve(command=(sys.executable, "-c", WATCHED, log), env=env) as running:
        yield running


def test_room_is_refused_kept_off_the_disk_and_given_back_when_a_viewer_leaves(server, log):
    async def story():
        async with visit(server) as second:
            sample = second.screen.payload
            async with visit(server) as first:
                log.write_text("")
                own = (await first.upload(CSV)).payload
                assert own not in (sample, b"") and log.read_text() == ""
                refused = await second.upload(CSV)
                assert "keeps 20 MB" in refused.html and refused.payload == sample
                assert (await first.run()).payload == own
            deadline = time.monotonic() + 30
            while (await second.upload(CSV)).payload != own:
                assert time.monotonic() < deadline

    asyncio.run(story())


def test_a_file_past_the_budget_never_comes_into_memory(server):
    process = psutil.Process(server.pid)

    async def story():
        async with visit(server) as viewer:
            sample, before = viewer.screen.payload, process.memory_info().rss
            peak, upload = before, asyncio.create_task(viewer.upload(CSV * 70))
            while not upload.done():
                peak = max(peak, process.memory_info().rss)
                await asyncio.wait([upload], timeout=0.005)
            assert "There is no room" in upload.result().html and viewer.screen.payload == sample
            assert peak - before < 20 * len(CSV)

    asyncio.run(story())


def test_the_last_viewers_upload_goes_too(server, log):
    async def story():
        async with visit(server, "share") as viewer:
            log.write_text("")
            await viewer.upload(CSV[:1000], "last.csv")
            assert "freed last.csv" not in log.read_text()

    asyncio.run(story())
    until(lambda: "freed last.csv" in log.read_text())


def test_downloads_and_files_that_were_never_taken_count_until_they_are_removed():
    uploads = MemoryUploadedFileManager("/upload")
    downloads = MediaFileManager(MemoryMediaFileStorage("/media"))
    sessions = SimpleNamespace(_session_storage=MemorySessionStorage())
    keeper = Housekeeper(
        SimpleNamespace(_session_mgr=sessions, uploaded_file_mgr=uploads, media_file_mgr=downloads)
    )
    uploads.add_file("viewer", UploadedFileRec("file", "a.csv", "text/csv", bytes(1000)))
    downloads.execute_deferred(downloads.add_deferred(lambda: bytes(30), "text/csv", "0"))
    left = []
    for now in (0, 5, UNTAKEN_SECONDS):
        keeper.tidy(now)
        left.append(keeper.waiting_bytes())
    assert left == [1030, 1000, 0]
