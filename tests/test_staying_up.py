"""Uploads to a real server, from viewers who speak its protocol."""

import asyncio
import gc
import json
import sys
import time

import psutil
import pytest
from starlette.routing import Router

from cutline.reading import Source
from cutline.server import transfers
from tests.rig.simulated import as_csv, simulated
from tests.rig.stage import serve
from tests.rig.viewer import visit
from tests.rig.waiting import until

# It takes about 16 MB to read, and 8 MB to keep.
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


def test_a_download_reaches_only_its_viewer_however_busy_the_others_are(server):
    async def story():
        async with visit(server, "share") as first, visit(server, "share") as second:
            await first.upload(CSV[:1000], "first.csv")
            for _ in range(3):
                await second.run()
            (status, own), (_, other) = (
                each.ask("GET", "Every result (JSON)") for each in (first, second)
            )
            rows = [json.loads(each)["input"]["rows"] for each in (own, other)]
            assert status == 200 and rows == [len(CSV[:1000].splitlines()) - 1, 5000]
            first.key = ""
            assert first.ask("GET", "Every result (JSON)")[0] == 403

    asyncio.run(story())


def test_a_file_is_taken_only_with_the_pages_key_and_for_a_button_that_it_shows(server):
    async def story():
        async with visit(server) as viewer:
            sample = viewer.screen.payload
            assert viewer.ask("PUT", "no such button", b"label,score")[0] == 403
            assert viewer.ask("PUT", "predictions", CSV[:1000], {"Cutline-Key": "no"})[0] == 403
            # A browser asks this before it lets another site's page send the key.
            assert viewer.ask("OPTIONS", "predictions")[0] >= 400
            assert (await viewer.run()).payload == sample

    asyncio.run(story())


def test_files_count_while_they_wait_or_travel_and_go_with_their_viewer():
    before, own = transfers.waiting_bytes(), transfers.Transfers()
    own.arrived["predictions"] = print, Source("a.csv", bytes(1000))
    own.downloads["Brief"] = "brief.html", lambda: bytes(30)
    headers = [(b"cutline-key", own.key.encode())]
    scope = {"type": "http", "method": "GET", "path": "/cutline-files/Brief", "headers": headers}
    counted = set()

    async def send(_):
        counted.add(transfers.waiting_bytes() - before)

    asyncio.run(Router(transfers.routes())(scope, None, send))
    assert counted == {1030} and transfers.waiting_bytes() == before + 1000
    del own
    gc.collect()
    assert transfers.waiting_bytes() == before
