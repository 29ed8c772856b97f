import gc
import gzip
import io
import os
import subprocess
import sys
import threading
import weakref

import pandas as pd
import pytest

from cutline.cli import main
from cutline.data import budget
from cutline.reading import Source
from cutline.session import Files
from cutline.session.links import session_from
from cutline.session.samples import SITE
from tests.rig.simulated import as_csv, simulated

MB = 2**20
# About 1 MB. It takes about 8 MB to read, and 4 MB to keep.
CSV = as_csv(*simulated(50_000))
NO_LABELS = CSV.replace(b"\n0,", b"\n").replace(b"\n1,", b"\n").replace(b'"label",', b"")


@pytest.fixture(autouse=True)
def uploads(monkeypatch):
    monkeypatch.setattr(budget, "uploads", budget.Budget(10 * MB))
    return budget.uploads


def viewer(data=None):
    session = session_from({}, None)
    assert data is None or session.read(Files(Source("first.csv", data)))
    return session


def test_an_upload_is_refused_until_the_viewer_who_has_the_room_is_gone(uploads):
    first, second = viewer(CSV), viewer(b"label,score\n1,0.9\n0,0.2\n")
    assert not second.read(Files(Source("big.csv", CSV)))
    assert "10 MB" in second.message and "Try again in a few minutes" in second.message
    assert second.data.dataset.about.rows == 2 and second.draft is None
    assert first.change(beta=2)
    del first
    gc.collect()
    assert second.read(Files(Source("big.csv", CSV))) and second.message is None
    del second
    gc.collect()
    assert uploads.used() == 0


def test_a_viewers_own_upload_makes_way_for_their_next_and_is_freed_at_once():
    session = viewer(CSV)
    old = weakref.ref(session.data.dataset)
    assert session.read(Files(Source("second.csv", CSV)))
    assert old() is None
    assert session.change(positive="0")


def test_an_upload_counts_while_its_viewer_looks_at_a_sample(uploads):
    session = viewer(CSV)
    held = uploads.used()
    session.open(viewer().data)
    assert uploads.used() == held > len(CSV) + 9 * 50_000


def parquet(rows):
    pd.DataFrame({"label": [0, 1] * (rows // 2), "score": 0.5}).to_parquet(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "make",
    [
        lambda: gzip.compress(b"label,score,text\n" + (b"1,0.5," + b"x" * 5000 + b"\n") * 1000),
        lambda: parquet(1_000_000),
        lambda: b"label,score\n" + b"1,1\n0,0\n" * 100_000,
        lambda: b"[" + b'{"label": 1, "score": 0.5},' * 45_000 + b'{"label": 0, "score": 0}]',
    ],
    ids=["archive", "parquet", "short rows", "json"],
)
def test_a_small_file_that_would_grow_past_the_budget_is_refused_before_parsing(make, monkeypatch):
    session, data = viewer(), make()
    monkeypatch.delattr("cutline.session.data.read_predictions")
    assert len(data) < 2 * MB
    assert not session.read(Files(Source("small", data)))
    assert "reading it needs more" in session.message and session.draft is None


def test_a_draft_counts_and_so_does_a_second_file(uploads):
    session = viewer()
    assert not session.read(Files(Source("scores.csv", NO_LABELS)))
    assert session.draft and uploads.used() >= len(NO_LABELS)
    draft = session.draft
    assert not session.read(Files(draft.files.main, labels=Source("truth.csv", CSV)))
    assert "no room" in session.message and session.draft is draft


def test_a_file_that_is_still_being_read_counts(uploads):
    reading, go_on = threading.Event(), threading.Event()

    def pause(*_):
        reading.set()
        go_on.wait(30)

    slow, other, files = viewer(), viewer(), Files(Source("a.csv", CSV))
    (thread := threading.Thread(target=slow.read, args=(files, None, pause))).start()
    assert reading.wait(30)
    was_read = other.read(files)
    go_on.set()
    thread.join()
    assert not was_read and "other uploads" in other.message
    assert slow.data.kind == "upload" and uploads.used() == slow.nbytes


def test_the_flag_comes_before_the_environment_and_that_before_the_default(monkeypatch):
    monkeypatch.delenv(budget.VARIABLE, raising=False)
    monkeypatch.setattr(budget, "LIMIT_FILES", ())
    assert budget.chosen_bytes() == 2048 * MB
    monkeypatch.setenv(budget.VARIABLE, "1.5 GiB")
    assert (budget.chosen_bytes(), budget.chosen_bytes("500mb")) == (1536 * MB, 500 * MB)


@pytest.mark.parametrize("size", ["", "500", "0MB", "-1GB", "lots"])
def test_a_size_that_is_none_is_refused(size, capsys):
    assert main(["--upload-memory", size]) == 2
    assert "such as 500MB" in capsys.readouterr().err


@pytest.mark.slow
def test_a_malformed_variable_stops_streamlit_without_a_traceback():
    command = [sys.executable, "-m", "streamlit", "run", SITE / "app.py", "--server.headless=true"]
    environment = os.environ | {"CUTLINE_UPLOAD_MEMORY": "lots"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    assert "such as 500MB" in done.stderr
    assert "Traceback" not in done.stderr
