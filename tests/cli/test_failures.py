"""The command loses no file, and ends with status 1 only for a broken limit."""

import errno
import io
import os
import subprocess
import sys

import pytest

import cutline
from cutline.cli import main
from cutline.render.saving import save

TEXT = "label,score\n1,0.9\n1,0.4\n0,0.6\n0,0.1\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "parts" / "march").mkdir(parents=True)
    for name in ("in.csv", "parts/a.csv", "parts/march/b.csv"):
        (tmp_path / name).write_text(TEXT)
    (tmp_path / "soft.html").symlink_to("parts/a.csv")
    (tmp_path / "hard.html").hardlink_to("in.csv")
    return tmp_path


@pytest.mark.parametrize(
    ("given", "output"),
    [
        ("in.csv", "parts/../in.csv"),
        ("in.csv", "hard.html"),
        ("parts", "parts/a.csv"),
        ("parts", "parts/march/b.csv"),
        ("parts", "soft.html"),
        ("parts/*.csv", "parts/a.csv"),
        ("soft.html", "parts/a.csv"),
        ("parts/a.csv --labels-file in.csv", "in.csv"),
        ("-", "in.csv"),
    ],
)
def test_an_output_never_replaces_an_input(folder, given, output, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    assert main(["report", *given.split(), "-o", output, "--force"]) == 2
    assert "would overwrite" in capsys.readouterr().err
    assert (folder / output).read_text() == TEXT


def test_a_redirected_input_is_kept_though_only_a_part_is_read(folder):
    (folder / "in.csv").write_text("skip\n" + TEXT)
    with (folder / "in.csv").open("rb", buffering=0) as file:
        file.seek(5)
        words = [sys.executable, "-m", "cutline", "report", "-", "-o", "in.csv"]
        assert subprocess.run(words, stdin=file, capture_output=True).returncode == 2
    assert (folder / "in.csv").read_text() == "skip\n" + TEXT


def test_a_brief_may_be_written_beside_the_parts_and_again(folder):
    assert [main(["report", "parts", "-o", "parts/brief.html"]) for _ in range(2)] == [0, 0]
    assert "cutline-brief" in (folder / "parts/brief.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", ["report in.csv", "apply in.csv --top 1", "lessons"])
@pytest.mark.parametrize(
    "text",
    [
        "id,decision\n1,Flagged\n",
        "id,decision_date\n1,2026-03-01\n",
        "score,label,sample_weight\n0.4,,12\n",
        "<!doctype html><p>Made with Cutline",
        "\0\1",
    ],
)
def test_someone_elses_file_is_replaced_only_by_force(folder, command, text, capsys, monkeypatch):
    monkeypatch.setattr("cutline.render.course.course_html", lambda: "a course")
    (folder / "mine.csv").write_text(text)
    assert main([*command.split(), "-o", "mine.csv"]) == 2
    assert "--force" in capsys.readouterr().err
    assert (folder / "mine.csv").read_text() == text
    assert main([*command.split(), "-o", "mine.csv", "--force"]) == 0
    assert (folder / "mine.csv").read_text(encoding="utf-8") != text


@pytest.mark.parametrize("name", ["list.csv", "list.xlsx", "list.parquet"])
@pytest.mark.parametrize(
    "how", ["in.csv --top 1", "two.csv --from two.csv --each-label spam --each-label rude"]
)
def test_a_job_replaces_an_empty_file_and_then_its_own_list(folder, name, how):
    rows = "".join(
        f"{i % 2},{i // 2 % 2},0.{i % 2 * 6 + 1}{i},0.{i // 2 % 2 * 6}{i}\n" for i in range(9)
    )
    (folder / "two.csv").write_text("spam,rude,spam_score,rude_score\n" + rows)
    (folder / name).touch()
    assert [main(["apply", *how.split(), "-o", name]) for _ in range(2)] == [0, 0]


@pytest.mark.sweep
def test_a_course_is_replaced_without_force():
    assert main(["lessons", "-o", "page.html"]) == 0
    assert main(["report", "in.csv", "-o", "page.html"]) == 0


def test_a_failed_write_leaves_the_previous_file_and_no_other(folder):
    resource = pytest.importorskip("resource")
    before, limits = sorted(folder.iterdir()), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(ValueError, match="cannot be written"):
            save(folder / "in.csv", bytes(2000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert ((folder / "in.csv").read_text(), sorted(folder.iterdir())) == (TEXT, before)


def test_saving_follows_a_link_and_keeps_the_permissions(folder):
    (folder / "parts/a.csv").chmod(0o640)
    save(folder / "soft.html", b"new")
    assert (folder / "soft.html").is_symlink()
    assert (folder / "parts/a.csv").read_bytes() == b"new"
    assert (folder / "parts/a.csv").stat().st_mode & 0o777 == 0o640


def test_a_pipe_is_written_and_not_replaced(folder):
    os.mkfifo(folder / "pipe")
    reader = os.open(folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    save(folder / "pipe", b"new")
    assert os.read(reader, 9) == b"new"
    os.close(reader)


@pytest.mark.parametrize(
    "words",
    ["evaluate X", "X", "evaluate in.csv X", "evaluate in.csv --settings X", "report in.csv -o X"],
)
def test_a_name_that_is_too_long_is_refused(words, capsys):
    assert main(words.replace("X", "x" * 300).split()) == 2
    assert "File name too long" in capsys.readouterr().err


def test_the_library_refuses_a_file_that_cannot_be_read(monkeypatch):
    def forbid(path, *_, **__):
        raise PermissionError(errno.EACCES, "Permission denied", str(path))

    # An administrator, who may be running the tests, can read any real file.
    monkeypatch.setattr("pathlib.Path.stat", forbid)
    with pytest.raises(ValueError, match=r"in\.csv cannot be read: Permission denied"):
        cutline.evaluate("in.csv")


@pytest.mark.parametrize("fault", [KeyError("x"), OSError(), BaseException(), SystemExit(1)])
def test_a_fault_of_ours_is_not_taken_for_a_broken_limit(fault, monkeypatch, capsys):
    def fail(*_, **__):
        raise fault

    monkeypatch.setattr("cutline.loading.load", fail)
    assert main(["evaluate", "in.csv"]) == 2
    assert type(fault).__name__ in capsys.readouterr().err


def test_a_pipe_closed_on_windows_is_no_error(folder, monkeypatch):
    class Closed(io.FileIO):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    with Closed(folder / "out", "w") as closed:
        monkeypatch.setattr(sys, "stdout", closed)
        assert main(["evaluate", "in.csv"]) == 0


def test_a_users_own_metrics_module_is_left_alone(folder):
    (folder / "metrics.py").write_text("MINE = 7\n")
    (folder / "script.py").write_text(
        "import cutline\n"
        "auc = cutline.evaluate('in.csv').to_dict()['metrics']['roc_auc']\n"
        "import metrics\n"
        "print(auc, metrics.MINE)\n"
    )
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert done.stdout == "0.75 7\n", done.stderr
