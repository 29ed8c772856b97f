"""The board's JavaScript under Node: its own unit tests, and the contract with Python."""

import gzip
import json
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from cutline.board import assets
from cutline.board.screens.class_matrix import classes_board
from cutline.board.screens.decision import decision_board
from cutline.board.screens.images import images_board
from cutline.board.screens.results import results_board
from cutline.board.views import el
from cutline.core import Analysis, analyse
from cutline.features.groups.board import groups_board
from cutline.features.over_time.board import over_time_board
from cutline.features.what_if.brief import closing
from cutline.lessons.course import LESSONS
from cutline.lessons.lesson import Display
from cutline.lessons.own_example import example_board, read_cases
from cutline.session.data import sample_data
from cutline.session.samples import SAMPLES
from cutline.settings import Settings
from tests.board.two_controls import two_controls

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def node(*words):
    return subprocess.run(["node", *words], capture_output=True, text=True, check=False)


@pytest.mark.parametrize("file", sorted(ROOT.glob("tests/**/*.test.js")), ids=lambda it: it.name)
def test_unit_tests_pass(file):
    run = node("--test", "--test-reporter=tap", file)
    assert run.returncode == 0, run.stdout
    assert int(re.search(r"# pass (\d+)", run.stdout)[1]) > 1


def real_boards():
    loans = sample_data(SAMPLES["loans"]).dataset
    settings = Settings(best="cost", cost_fn=5, cost_fp=1, today=0.4, max_flagged=900)
    yield results_board(Analysis(loans, settings))
    yield decision_board(Analysis(loans, settings))
    yield groups_board(Analysis(loans, Settings(group="region")))
    yield classes_board(analyse(sample_data(SAMPLES["digits"]).dataset, Settings()))
    year = SAMPLES["payments"]
    yield over_time_board(Analysis(sample_data(year).dataset, year.settings), 7, True)
    yield results_board(Analysis(loans, Settings(review_threshold=0.2, cost_fn=5, cost_fp=1)))
    yield images_board(Analysis(loans, settings))
    pinned = Analysis(loans, settings.changed(pin={"bold": 0.1}))
    yield decision_board(pinned)
    brief = results_board(pinned, as_proposal=True)
    yield replace(brief, root=el("div", brief.root, closing(pinned, "Loans")))
    yield two_controls()
    yield example_board(read_cases("1 0.9; 0 0.4; 1 0.3"), [], Display())
    yield from (step.build(Display()) for lesson in LESSONS for step in lesson.steps)


def one_of_each_type(array):
    if any(isinstance(each, list) for each in array):
        return [one_of_each_type([each for row in array for each in row])]
    return list({type(each): each for each in array}.values())


def as_typescript(board):
    """The spec that a browser gets, with its arrays cut short."""
    text = gzip.decompress(board.packed().data)
    arrays = [one_of_each_type(each) for each in json.loads(text)["arrays"]]
    opened = json.loads(text, object_hook=lambda part: arrays[part["$"]] if "$" in part else part)
    return json.dumps(opened["spec"])


def type_errors(specs, folder):
    types = json.dumps(str(ROOT / "cutline" / "board" / "js" / "types.js"))
    lines = [f"export const spec{at}: BoardSpec = {each};" for at, each in enumerate(specs)]
    (folder / "specs.ts").write_text(
        f"import type {{ BoardSpec }} from {types};\n" + "\n".join(lines)
    )
    project = {"extends": str(ROOT / "tsconfig.json"), "include": ["specs.ts"]}
    (folder / "tsconfig.json").write_text(json.dumps(project))
    run = node(ROOT / "node_modules" / "typescript" / "bin" / "tsc", "--project", folder)
    return (run.stdout + run.stderr)[:3000]


def test_specs_from_python_meet_the_types_for_every_view_and_mark(tmp_path):
    specs = [as_typescript(each) for each in real_boards()]
    assert type_errors(specs, tmp_path) == ""
    views = set(re.findall(r"mount as (\w+)", assets.modules()["views.js"]))
    assert set(re.findall(r'"view": "(\w+)"', "".join(specs))) == views
    marks = set(re.findall(r"(?m)^  (\w+)(?:\(spec\) \{|: \(spec\))", assets.modules()["marks.js"]))
    assert set(re.findall(r'"kind": "(\w+)"', "".join(specs))) == marks


@pytest.mark.parametrize(
    ("right", "wrong"), [('"positions"', '"places"'), ('"field": "low"', '"field": 3')]
)
def test_a_renamed_or_mistyped_option_is_a_type_error(right, wrong, tmp_path):
    spec = as_typescript(two_controls()).replace(right, wrong)
    assert "error TS" in type_errors([spec], tmp_path)
