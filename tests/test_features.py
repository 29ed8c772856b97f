"""A feature is its folder, its page and its line in the registry. Without it, the rest works."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cutline.registry import FEATURES

ROOT = Path(__file__).parent.parent
MAIN_JOB = """
import importlib, pkgutil, cutline
from cutline.cli import main

assert cutline.__file__.startswith(HERE), cutline.__file__
goal = "sample_data/spam.csv --best cost --cost-fn 5 --cost-fp 1 --min-recall 50%".split()
assert main(["evaluate", *goal]) == main(["report", *goal, "-o", "brief.html"]) == 0
for module in pkgutil.walk_packages(cutline.__path__, "cutline."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
"""


def test_every_folder_is_registered():
    folders = {each.parent.name for each in ROOT.glob("cutline/features/*/__init__.py")}
    assert folders == set(FEATURES)


@pytest.mark.slow
@pytest.mark.parametrize(
    "feature", [FEATURES[0], *(pytest.param(n, marks=pytest.mark.thorough) for n in FEATURES[1:])]
)
def test_the_main_job_runs_without_a_feature(feature, tmp_path):
    for folder in ("cutline", "metrics", "pages"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "sample_data").symlink_to(ROOT / "sample_data")
    shutil.rmtree(tmp_path / "cutline/features" / feature)
    (tmp_path / "pages" / f"{feature}.py").unlink(missing_ok=True)
    registry = tmp_path / "cutline/registry.py"
    registry.write_text(registry.read_text().replace(f'    "{feature}",\n', ""))
    script = f"HERE = {str(tmp_path)!r}\n{MAIN_JOB}"
    ran = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert ran.returncode == 0, ran.stderr
    assert "Catches" in ran.stdout
    for page in (tmp_path / "pages").glob("*.py"):
        assert f"features.{feature}" not in page.read_text()
