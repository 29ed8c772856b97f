"""The tasks install what is missing, and nothing twice."""

import shutil
import subprocess
import sys

import pytest

import tasks


@pytest.fixture
def steps(tmp_path, monkeypatch):
    """The set-up commands that a copy of the project asks for. None is run."""
    for name in ("pyproject.toml", "requirements.txt"):
        shutil.copy(tasks.ROOT / name, tmp_path)
    (tmp_path / ".venv").mkdir()
    asked = []
    monkeypatch.setattr(tasks, "ROOT", tmp_path)
    monkeypatch.setattr(tasks, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(tasks, "LOWEST_VENV", tmp_path / ".venv" / "lowest")
    monkeypatch.setattr(tasks, "PYTHON", sys.executable)
    monkeypatch.setattr(tasks, "set_up", lambda *command: asked.append(command))
    return asked


def installed(steps):
    return [step[-1] for step in steps if "--editable" in step]


def test_dev_packages_are_installed_only_when_asked_for_and_only_once(steps):
    for extra in ("", "", "test", "dev", "dev", "test", ""):
        tasks.need_project(extra)
    assert installed(steps) == [".", ".[test]", ".[dev]"]


@pytest.mark.parametrize("flag", ["--quick", "--lowest"])
def test_the_quick_tests_ask_for_no_other_program(steps, monkeypatch, flag):
    calls = []
    monkeypatch.setattr(shutil, "which", lambda _: None)
    monkeypatch.setattr(tasks, "call", lambda *command: calls.append(command) or 0)
    assert tasks.main(["test", flag, "-x"]) == 0
    [(python, *words)] = calls
    assert any(each.startswith("not slow and not browser") for each in words)
    assert (flag in words, words[-1]) == (False, "-x")
    assert python.startswith(str(tasks.LOWEST_VENV)) == (flag == "--lowest")


def test_a_new_requirement_installs_again_and_a_new_lint_setting_does_not(steps, tmp_path):
    for name, line, installs in [
        ("requirements.txt", "", 1),
        ("pyproject.toml", "[tool.ruff.lint.isort]\n", 1),
        ("requirements.txt", "six\n", 2),
    ]:
        with (tmp_path / name).open("a") as file:
            file.write(line)
        tasks.need_project("dev")
        assert len(installed(steps)) == installs


def test_without_apt_the_message_names_only_what_is_missing(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(shutil, "which", {"nginx": "/usr/sbin/nginx"}.get)
    with pytest.raises(SystemExit, match=r"calls: chromium default-jre-headless\. There is no apt"):
        tasks.need_programs("chromium", "java", "nginx")


@pytest.mark.slow
def test_a_seed_draws_its_own_share_of_the_thorough_tests_and_all_the_others():
    def drawn(*options):
        command = [sys.executable, "-m", "pytest", "--co", "-q", "tests/test_features.py", *options]
        listed = subprocess.check_output(command, cwd=tasks.ROOT, text=True)
        return {line for line in listed.splitlines() if "::" in line}

    first, second = (drawn("--share=0.5", f"--seed={seed}") for seed in "ab")
    assert drawn("-m", "not thorough") < first < drawn() and first != second
