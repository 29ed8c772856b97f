"""Installed in an empty environment outside the checkout, `cutline FILE` shows the board."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

from cutline.session.samples import SAMPLES
from tests.rig.simulated import as_csv, simulated
from tests.rig.stage import chromium, field, serve, watched_page

ROOT = Path(__file__).resolve().parent.parent
# uv links packages from its cache, so a full environment takes seconds where pip takes a minute.
UV = (sys.executable, "-m", "uv")


def output(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as it stands, committed elsewhere, so that uncommitted changes are tested."""
    folder = tmp_path_factory.mktemp("repository")
    names = output("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@localhost")
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=Copy"]):
        output(*git, *step, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """Built by way of a source archive, as a release is."""
    folder = tmp_path_factory.mktemp("dist")
    output(*UV, "build", "--python", sys.executable, "--out-dir", folder, cwd=repository)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module", params=["wheel", pytest.param("git", marks=pytest.mark.thorough)])
def programs(request, repository, tmp_path_factory):
    """The `bin` folder of an environment that holds Cutline and its requirements alone."""
    folder = tmp_path_factory.mktemp("environment")
    from_git = request.param == "git"
    source = f"git+{repository.as_uri()}" if from_git else request.getfixturevalue("wheel")
    output(*UV, "venv", "--python", sys.executable, folder, cwd=folder)
    output(*UV, "pip", "install", "--python", folder / "bin" / "python", source, cwd=folder)
    return folder / "bin"


def test_the_wheel_holds_every_file_of_the_app(wheel, repository):
    places = {
        "cutline": "cutline",
        "metrics": "cutline/metrics",
        **{name: f"cutline/_site/{name}" for name in ("pages", "sample_data", ".streamlit")},
    }
    wanted = {"cutline/_site/app.py", "cutline/_site/docs/online.md"} | {
        f"{place}/{file.relative_to(repository / name).as_posix()}"
        for name, place in places.items()
        for file in (repository / name).rglob("*")
        if file.is_file()
    }
    with ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == wanted - {"cutline/metrics.py"}


def test_no_top_level_metrics_or_pages_is_installed(programs, tmp_path):
    script = (
        "from importlib.util import find_spec;"
        "print(*filter(find_spec, ['cutline', 'cutline.metrics', 'metrics', 'pages', 'app']))"
    )
    found = output(programs / "python", "-c", script, cwd=tmp_path).split()
    assert found == ["cutline", "cutline.metrics"]


def test_the_samples_are_found_inside_the_environment(programs, tmp_path):
    script = "from cutline.session.samples import SAMPLES\nfor s in SAMPLES.values(): print(s.path)"
    paths = output(programs / "python", "-c", script, cwd=tmp_path).splitlines()
    for path, sample in zip(map(Path, paths), SAMPLES.values(), strict=True):
        assert path.is_relative_to(programs.parent)
        assert path.read_bytes() == sample.path.read_bytes()


def test_the_command_shows_a_files_board(programs, tmp_path):
    truth, score = simulated(700, positives=0.3)
    (tmp_path / "mine.csv").write_bytes(as_csv(truth, score))
    with (
        serve("mine.csv", command=[programs / "cutline"], cwd=tmp_path) as server,
        chromium() as browser,
        watched_page(browser) as page,
    ):
        page.goto(server.url)
        # The first visit compiles every library that it imports.
        page.locator("[data-field=tp]").first.wait_for(timeout=120_000)
        page.locator(".js-plotly-plot .main-svg").first.wait_for()
        assert field(page, "threshold") == 0.5
        assert field(page, "tp") == np.sum(truth & (score >= 0.5))
        assert field(page, "fp") == np.sum(~truth & (score >= 0.5))


def test_mypy_accepts_the_guide_and_rejects_a_misspelt_option(programs, tmp_path):
    guide = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    (tmp_path / "guide.py").write_text("\n".join(guide))
    (tmp_path / "typo.py").write_text(
        "import cutline\ncutline.cross_validate(0, 0, 0, min_recal=0.9).treshold\n"
    )
    flags = ["--python-executable", programs / "python", "--ignore-missing-imports"]
    command = [sys.executable, "-m", "mypy", *flags, "guide.py", "typo.py"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    errors = [line for line in said.splitlines() if ": error:" in line]
    assert len(errors) == 2 and all(line.startswith("typo.py") for line in errors), said
    assert '"min_recal"' in said and '"treshold"' in said
