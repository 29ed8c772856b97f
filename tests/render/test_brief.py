import base64
import gzip
import hashlib
import re
from datetime import date

import numpy as np
import pytest

import cutline
from cutline.cli import main
from cutline.core import Analysis
from cutline.loading import load
from cutline.reading import Source
from cutline.render.brief import brief_html
from cutline.render.paper import paper_html
from cutline.render.privacy import without_rows
from cutline.settings import Settings
from tests.built_data import several_classes, two_classes

FILE = b"id,label,score\na,1,0.9\nb,0,0.6\nc,1,0.4\nd,0,0.1\ne,1,0.3\n"


def brief(data=FILE, labels=None, show_rows=False, **settings):
    settings = Settings(**settings)
    labels = labels and Source("truth.csv", labels)
    dataset = load(Source("mine.csv", data), settings, labels)
    return brief_html(dataset, settings, date(2030, 1, 2), show_rows)


def words(page):
    body = re.sub(r"(?s)<(script|style).*?</\1>", "", page)
    return " ".join(re.sub("<[^>]+>", "", body).replace("&#x27;", "'").split())


def test_it_opens_with_the_decision_and_ends_with_the_record():
    page = brief(threshold=0.35, today=0.8, cost_fn=10, cost_fp=1, title="Go", note="Please.")
    said = [
        "Go Please.",
        "Lower the threshold?",
        "It saves 9, catches 1 more positive and adds 2 reviews.",
        "Flag when score ≥ 0.35, in place of today's 0.8.",
        "Missed 2 1",
        "Cost 20 11",
        "How sure",
        "Methods",
        "File mine.csv",
        hashlib.sha256(FILE).hexdigest(),
        "2030-01-02",
        f"Cutline {cutline.__version__}, brief format 1",
        "--threshold 0.35 --today 0.8",
    ]
    places = [words(page).index(each) for each in said]
    assert places == sorted(places)


def test_it_holds_no_id_and_no_other_column_even_in_its_notes():
    rows = "".join(f"secret{n},0.{n + 10},secret city\n" for n in range(40))
    truth = "".join(f"secret{n},{n % 2}\n" for n in range(3, 45))
    data = f"id,score,city\n{rows}secret41,a ”secret“ b,x\n".encode()
    page = brief(data, f"id,label\n{truth}".encode())
    packed = re.search(r'id="packed-board">([^<]+)', page)[1]
    assert "Unmatched and left out" in page
    assert "secret" not in words(page) + gzip.decompress(base64.b64decode(packed)).decode()


@pytest.mark.parametrize(("values", "rows", "named"), [(6, 6, 0), (40, 80, 0), (30, 300, 19)])
def test_groups_that_are_really_ids_are_left_out(values, rows, named):
    lines = "".join(f"secret{n % values},{n % 2},0.{n + 100}\n" for n in range(rows))
    page = brief(f"who,label,score\n{lines}".encode(), group="who")
    assert len(set(re.findall(r"secret\d+", page))) == named
    assert ("Groups are left out" in page) == (not named)


@pytest.mark.parametrize("hidden", [False, True])
def test_the_record_has_every_file_that_was_joined(hidden):
    scores, truth = b"id,score\na,0.9\nb,0.1\n", b"id,label\nb,0\na,1\n"
    dataset = load(Source("mine.csv", scores), Settings(), Source("truth.csv", truth))
    said = words(brief_html(without_rows(dataset, Settings()) if hidden else dataset, Settings()))
    assert f"Joined to truth.csv SHA-256 {hashlib.sha256(truth).hexdigest()}" in said


def test_its_size_does_not_follow_the_data():
    random = np.random.default_rng(0)
    truth = random.random(200_000) < 0.3
    models = {f"model {n}": random.normal(size=len(truth)) + truth for n in range(2)}
    heavy = two_classes(truth, models, weight=random.random(len(truth)), cost_fn=7.3, cost_fp=1.1)
    classes = random.integers(200, size=(2, 20_000))
    many = several_classes(*classes, [f"class {n}" for n in range(200)])
    for dataset, settings in ((heavy.dataset, heavy.settings), (many, Settings())):
        assert len(brief_html(dataset, settings).encode()) < 3_500_000


@pytest.mark.parametrize(
    ("data", "settings", "said"),
    [
        (b"label,predicted\n1,1\n0,1\n1,0\n0,0", {}, "from predicted labels"),
        (b"label,score\n1,0.2\n1,0.9", {}, "only one class"),
        (FILE, {"threshold": 2}, "It flags 0 cases"),
        (FILE, {"min_recall": 1, "max_flagged": 1}, "No threshold gives"),
        (FILE, {"best": "f1", "threshold": 0.8}, "the best would be 0.2"),
        (FILE, {"prevalence": 0.01, "volume": 1000}, "restated for 1,000 cases"),
        (FILE, {"lower_is_positive": True}, "Flag when score ≤ 0.5"),
    ],
    ids=range(7),
)
def test_unusual_data_gets_a_brief_and_a_paper_that_say_so(data, settings, said):
    text = words(brief(data, show_rows=True, **settings))
    assert said in text
    text += words(brief(data, **settings))
    settings = Settings(**settings)
    text += words(paper_html(Analysis(load(Source("a.csv", data), settings), settings)))
    assert not re.search(r"\b(nan|inf)\b", text)


def test_many_classes_get_tables():
    data = b"label,predicted\na,a\nb,c\nc,c\nb,b"
    assert "Gets 3 of 4 cases right" in words(brief(data))
    assert "Gets 3 of 4 cases right" in cutline.evaluate(Source("a.csv", data))._repr_html_()


def test_the_command_writes_the_brief_and_exits_as_evaluate_does(tmp_path, capsys):
    (file := tmp_path / "mine.csv").write_bytes(FILE)
    output = tmp_path / "brief.html"

    def run(*flags, to=output):
        return main(["report", str(file), "-o", str(to), *flags])

    assert run("--min-recall", "1", "--max-flagged", "1") == 2
    assert not output.exists()
    assert run("--threshold", "0.8", "--min-recall", "0.9") == 1
    assert "A limit is broken" in output.read_text(encoding="utf-8")
    assert run() == 0
    assert (run(to=file), file.read_bytes()) == (2, FILE)
    assert run(to=tmp_path / "no" / "folder.html") == 2
    assert "cannot be written" in capsys.readouterr().err
    assert run(to="-") == 0
    assert capsys.readouterr().out.startswith("<!doctype html>")
