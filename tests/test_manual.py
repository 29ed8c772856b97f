"""The manual is current, and its examples run. The site's strict build checks its links."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import cutline
from cutline.cli import main
from cutline.reading.formats.source import Source
from cutline.render.sections import sections
from cutline.saved_work import Work, to_zip
from cutline.server import launch
from cutline.settings import OPTIONS, Settings, flag_of
from cutline.wording.pitch import expectation
from manual import DOCS
from manual.generated import pages

ROOT = DOCS.parent
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.S | re.M)
COMMAND = re.compile(r"^(?:cutline|python3 tasks.py run)\b(.*)", re.M)


def read(page):
    return page.read_text(encoding="utf-8")


def test_the_generated_pages_are_current():
    for name, text in pages().items():
        assert read(DOCS / name) == text, f"{name} is out of date. Run: python3 tasks.py docs"


def test_every_option_and_json_key_is_explained():
    listed = set(re.findall(r"^\| `(--[a-z-]+)", read(DOCS / "options.md"), re.M))
    assert listed >= set(map(flag_of, OPTIONS))
    assert [each.key for each in sections() if each.key and not each.holds] == []


def test_the_pages_name_no_flag_that_cutline_lacks():
    def flags(text):
        return set(re.findall(r"(?<=`)--[a-z]+(?:-[a-z]+)*", text))

    named = flags(" ".join(map(read, PAGES)))
    assert named - flags(read(DOCS / "options.md")) == {"--help"}


def test_every_page_is_in_the_sites_menu_and_on_the_first_page():
    menu = tomllib.loads(read(ROOT / "zensical.toml"))["project"]["nav"]
    listed = {name for part in menu for names in part.values() for name in names}
    linked = {"index.md", *re.findall(r"\]\(([\w-]+\.md)", read(DOCS / "index.md"))}
    assert listed == linked == {each.name for each in DOCS.glob("*.md")}


@pytest.mark.parametrize("name", ["README.md", "CONTRIBUTING.md"])
def test_the_pages_outside_the_site_link_to_files_that_exist(name):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", read(ROOT / name))
    assert targets and [each for each in targets if not (ROOT / each).exists()] == []


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """The samples, and stand-ins for the reader's own files. Returns their variables."""
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)
    # The app's arguments and file are read, and no server starts.
    monkeypatch.setattr(launch, "launch", lambda *_, **__: 0)
    churn = pd.read_csv("sample_data/churn.csv")
    scored = pd.DataFrame({"is_fraud": churn["churned"], "risk": churn["churn_probability"]})
    for name in ("predictions.csv", "march.csv", "april.csv"):
        scored.to_csv(name, index=False)
    for folder in map(Path, ("predictions", "runs/2026-01")):
        folder.mkdir(parents=True)
        scored.to_parquet(folder / "part-0.parquet")
    Path("settings.json").write_text('{"cutline_settings": 1, "settings": {"best": "f1"}}')
    Path("march-work.cutline").write_bytes(to_zip(Work(Settings(), Source.from_path("march.csv"))))
    cutline.evaluate(churn, best="f1").apply(churn).to_csv("outcomes.csv", index=False)
    X, y = scored[["risk"]], scored["is_fraud"]
    return {
        "cutline": cutline,
        "scored": scored.assign(day=3),
        "table": X,
        "my_labels": lambda drawn: y[drawn.index],
        **{"model": LogisticRegression().fit(X, y), "X_test": X, "y_test": y},
    }


def fill_in_labels(path):
    drawn = pd.read_excel(path, engine="calamine")
    drawn.assign(label=drawn["judge_score"] > 0.3).to_excel(path, index=False)


def has_examples(page):
    return any(kind == "python" or COMMAND.search(code) for kind, code in BLOCK.findall(read(page)))


# `tests/library/test_result.py` runs python.md, which needs MLflow. The other has only sketches.
@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [each for each in PAGES if has_examples(each) and each.stem not in ("python", "architecture")],
    ids=lambda page: page.name,
)
def test_the_examples_run_and_print_what_is_quoted(page, readers_folder, capsys):
    for section in read(page).split("\n## "):
        run_examples(section, readers_folder, capsys)


def run_examples(text, variables, capsys):
    printed = None
    for kind, code in BLOCK.findall(text):
        if kind == "python" and "spark." not in code:
            exec(code, variables)
        if kind == "text" and printed:
            assert all(line in printed for line in code.splitlines()), printed
        printed = None
        for line in COMMAND.findall(code.replace("\\\n", "")) if kind == "sh" else ():
            words = shlex.split(line.partition(" > ")[0], comments=True)
            status = main(words)
            out, err = capsys.readouterr()
            # A limit may be broken only where the page shows the message.
            assert status == 0 or (status == 1 and err in text), (line, err)
            printed = out + err
            if words[:1] == ["sample"]:
                fill_in_labels(words[-1])


def test_the_tutorials_figures_are_the_samples():
    fraud = ROOT / "sample_data" / "fraud.csv"
    result = cutline.evaluate(
        fraud, best="cost", cost_fn=500, cost_fp=8, max_flagged=6000, today=0.5
    )
    found = result.to_dict()
    today, (low, high) = found["today"], found["intervals"]["recall"]
    text = " ".join(read(DOCS / "tutorial.md").split())
    for words in (
        "catches {tp} frauds and misses {fn}".format(**today["counts"]),
        *(f"{today['metrics'][name]:.1%}, is its *{name}*" for name in ("recall", "precision")),
        f"recommends {result.threshold}.",
        f"{result.counts['tp'] - today['counts']['tp']} more frauds",
        f"saves {today['metrics']['cost'] - result.metrics['cost']:,.0f}",
        f"between {low:.1%} and {high:.1%}",
        re.search(r"to catch \S+ to \S+", expectation(result._analysis))[0],
    ):
        assert words in text
