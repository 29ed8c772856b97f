"""Files that would fill memory or hang give their rows, or a refusal with the cause."""

import asyncio
import json
import os
import subprocess
import sys

import pyarrow as pa
import pytest

from cutline.data.refusal import Refusal
from cutline.reading.formats import isolation
from cutline.reading.numbers import read_vectors
from tests.reading import hostile
from tests.reading import worker_tasks as tasks
from tests.reading.hostile import ROWS
from tests.reading.support import read, refusal, scores_of
from tests.rig.stage import serve
from tests.rig.viewer import visit

linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits a worker's memory.")
GROWING = {
    "shared string": (hostile.shared_string, "a long text is repeated in many cells"),
    "dictionary": (hostile.long_dictionary, "“essay” repeats long values"),
    "plain text": (lambda: hostile.long_dictionary(store_schema=False), "“essay” repeats long"),
    "nested": (lambda: hostile.long_dictionary(nested=True), "“essay” repeats long values"),
    "own keys": (hostile.own_keys, "too many different keys"),
    "printed keys": (hostile.printed_keys, "too many different keys"),
    "own keys in lines": (hostile.own_keys_in_lines, "10,000 columns"),
    "uneven classes": (hostile.uneven_classes, "“p” are too uneven"),
    "stray cell": (lambda: hostile.stray_cell("ZZ999999"), "row 999,999 and column 702"),
}
# At this length a pattern that backtracks would run for hours.
LONG = 500_000
AWKWARD = {
    "digits": "1" * LONG + "x",
    "a rule": "-" * LONG + "x",
    "spaces": "<" + " " * LONG + "x",
    "a tensor": '"tensor(' + ",dtype=" * (LONG // 7) + '"',
    "accents": "a" + "\u0301\u0316" * LONG,
}


@linux
@pytest.mark.slow
@pytest.mark.parametrize("kind", GROWING)
def test_a_file_that_grows_is_refused_with_the_cause(kind):
    make, cause = GROWING[kind]
    assert cause in refusal(make()).message


@pytest.mark.parametrize("kind", AWKWARD)
def test_a_long_awkward_cell_costs_only_its_own_row(kind):
    assert read(f"{ROWS}1,{AWKWARD[kind]}\n{ROWS[12:]}").about.rows == 40
    assert read(f"{AWKWARD[kind]}\n\n{ROWS}").about.rows == 20


@pytest.mark.slow
def test_cut_off_json_is_called_invalid():
    assert "Unterminated string" in refusal(hostile.cut_off_json(LONG)).message


@pytest.mark.parametrize("above", [0, 20, 20_000])
@pytest.mark.parametrize(
    "cell", ["x" * 5_000_000, '"' + ("x" * 999 + "\n") * 9000 + '"'], ids=["one line", "many"]
)
def test_a_huge_cell_is_not_blamed_on_a_quotation_mark(above, cell):
    rows = "1,0.9,a\n0,0.2,b\n"
    message = refusal(f"label,score,note\n{rows * above}1,0.5,{cell}\n{rows * 3}").message
    assert f"Line {2 * above + 2:,} " in message and "4 MB" in message


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["records", "lines", "printed"])
def test_long_json_comes_back_from_the_worker_whole(kind):
    rows = [{"label": i % 2, "score": i / 4000} for i in range(4000)]
    text = {
        "records": json.dumps({"rows": rows}),
        "lines": "\n".join(map(json.dumps, rows)),
        "printed": "label,out\n"
        + "".join(f"{r['label']},{{'score': {r['score']}}}\n" for r in rows),
    }[kind]
    found = read(text)
    assert scores_of(found) == [each["score"] for each in rows]
    assert found.is_positive.tolist() == [bool(each["label"]) for each in rows]


def test_one_long_vector_among_many_gaps_is_refused():
    with pytest.raises(Refusal, match="too uneven"):
        read_vectors(pa.array([[0.5] * 10_000, *[None] * 20_000]))


def test_a_stray_cell_within_reach_costs_only_its_own_row():
    assert read(hostile.stray_cell("B100000")).about.rows == 20


def run(function, *arguments):
    return isolation.isolated(function, *arguments, name="a.xlsx", size=0, limit=1000, growth="why")


def test_a_worker_is_another_process_and_hands_back_a_refusal_whole():
    assert run(tasks.process) != os.getpid()
    with pytest.raises(Refusal, match="Choose") as caught:
        run(tasks.refuse)
    assert (caught.value.setting, caught.value.choices) == ("sheet", ("a", "b"))


@pytest.mark.parametrize(
    ("task", "words"),
    [(tasks.crash, "made its reader stop"), (tasks.spin, "1 seconds"), (tasks.flood, "read: why")],
)
def test_a_worker_that_crashes_hangs_or_floods_gives_a_refusal(task, words, monkeypatch):
    monkeypatch.setattr(isolation, "LEAST_SECONDS", 1 if task is tasks.spin else 60)
    with pytest.raises(Refusal, match=words):
        run(task)


def test_without_an_interpreter_to_start_the_work_is_done_here(monkeypatch):
    monkeypatch.setattr(sys, "executable", "")
    assert run(tasks.process) == os.getpid()


@pytest.mark.slow
def test_a_script_without_a_main_guard_runs_once(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(hostile.stray_cell("C1"))
    script = "import cutline; print('start'); print(*cutline.evaluate('a.xlsx').to_dict())"
    (tmp_path / "run.py").write_text(script)
    done = subprocess.run([sys.executable, "run.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.count("start") == 1 and "counts" in done.stdout


@linux
@pytest.mark.slow
def test_another_viewer_carries_on_while_such_files_are_uploaded():
    uploads = [
        *(GROWING[kind] for kind in ("shared string", "dictionary", "own keys")),
        (hostile.cut_off_json, "not valid JSON"),
    ]

    async def story(server):
        async with visit(server) as uploader, visit(server) as other:
            sample = other.screen.payload
            for make, cause in uploads:
                upload = asyncio.create_task(uploader.upload(make()))
                while not upload.done():
                    assert (await other.run()).payload == sample
                    await asyncio.wait([upload], timeout=1)
                assert cause in upload.result().html and uploader.screen.payload == sample
            assert (await uploader.upload(hostile.long_digits(LONG))).payload not in (sample, b"")
            assert (await other.run()).payload == sample

    with serve() as server:
        asyncio.run(story(server))
