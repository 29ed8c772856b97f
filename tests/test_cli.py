import io
import json
import os
import re
import subprocess
import sys
import types

import pytest

import cutline
from cutline.cli import main
from cutline.cli.commands import COMMANDS
from cutline.settings import OPTIONS, Settings, flag_of

TEXT = "id,label,score\na,1,0.9\nb,1,0.4\nc,0,0.6\nd,0,0.1\ne,0,\n"


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "predictions.csv"
    path.write_text(TEXT)
    return path


@pytest.fixture
def run(capsys):
    def run(*words):
        status = main([str(each) for each in words])
        return status, *capsys.readouterr()

    return run


def command(*words, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([sys.executable, *map(str, words)], check=False, timeout=120, **options)


def test_the_command_and_the_library_agree(run, file):
    status, out, err = run("evaluate", file, "--json", "--best", "fbeta", "--beta", "2")
    assert (status, err) == (0, "")
    assert json.loads(out) == cutline.evaluate(file, best="fbeta", beta=2).to_dict()


def test_the_summary_is_in_the_users_words(run, file):
    _, out, _ = run("evaluate", file, "--cases", "payments", "--positive-name", "fraud")
    assert "Flag when score ≥ 0.5 (default)." in out
    assert "Flags 2 of 4 payments. Catches 1 of 2 frauds; 1 flag is a false alarm." in out
    assert "only 2 frauds, too few to trust" in out


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        (["--threshold", "-3"], -3),
        (["--threshold=-1e-5"], -1e-5),
        (["--threshold", "-1e-5"], -1e-5),
    ],
)
def test_a_negative_value_is_not_taken_for_a_flag(run, file, words, wanted):
    assert json.loads(run("evaluate", *words, file, "--json")[1])["threshold"] == wanted


def test_a_gate_names_each_broken_limit_and_still_gives_the_result(run, file):
    limits = ["--min-recall", "90%", "--min-precision", "0.5", "--max-skipped", "0"]
    status, out, err = run("evaluate", file, "--json", "--threshold", "0.5", *limits)
    assert status == 1
    assert [each["met"] for each in json.loads(out)["checks"]] == [False, True, False]
    assert ["--min-recall" in err, "--min-precision" in err, "--max-skipped" in err] == [1, 0, 1]


def test_limits_in_conflict_are_refused_unless_the_threshold_is_fixed(run, file):
    limits = ["--min-recall", "1", "--min-precision", "1"]
    assert run("evaluate", file, *limits)[0] == 2
    assert run("evaluate", file, *limits, "--threshold", "0.5")[0] == 1


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["--threshold", "high"], "--threshold"),
        (["--threshold"], "needs a value"),
        (["--treshold", "1"], "Did you mean --threshold"),
        (["--threshold", "1", "--best", "f1"], "never retuned"),
        (["--cost-fn", "-5"], "negative"),
        (["--prevalence", "0"], "--prevalence"),
        (["--best", "cost"], "--cost-fn"),
        (["--score", "risk"], "--score"),
        (["no-such-file.csv"], "no-such-file.csv"),
        (["-", "--labels-file", "-"], "only once"),
    ],
)
def test_bad_input_is_refused_in_our_own_words(run, file, words, named):
    status, out, err = run("evaluate", file, *words)
    assert (status, out) == (2, "")
    assert named in err
    assert "usage" not in err


def test_a_file_can_be_piped_in_with_its_truth_elsewhere(run, file, monkeypatch):
    piped = io.TextIOWrapper(io.BytesIO(b"id,risk\nd,0.7\nc,0.2\nb,0.8\na,0.9\n"))
    monkeypatch.setattr(sys, "stdin", piped)
    words = ["--labels-file", file, "--id", "id", "--label", "label", "--score", "risk", "--json"]
    counts = json.loads(run("evaluate", "-", *words)[1])["counts"]
    assert counts == {"tp": 2, "fp": 1, "fn": 0, "tn": 1}


def test_a_second_file_adds_a_model(run, file, tmp_path):
    other = tmp_path / "new.csv"
    other.write_text("id,new_score\nd,0.3\nc,0.2\nb,0.8\na,0.9\ne,0.1\n")
    result = json.loads(run("evaluate", file, other, "--id", "id", "--json")[1])
    assert [each["metrics"]["roc_auc"] for each in result["models"].values()] == [0.75, 1]


def test_a_files_text_cannot_command_the_terminal(run, tmp_path):
    path = tmp_path / "odd.json"
    path.write_text(json.dumps({"label": [1, 0], "score": [0.9, 0.1], "site": ["\x1b[2J", "b"]}))
    out = run("evaluate", path, "--group", "site")[1]
    assert "\x1b" not in out
    assert "\\x1b[2J" in out


def test_the_app_gets_the_data_the_settings_and_the_address(run, file, monkeypatch):
    calls = []
    server = types.SimpleNamespace(launch=lambda *args, **how: calls.append((*args, how)) or 0)
    monkeypatch.setitem(sys.modules, "cutline.server.launch", server)
    assert run(file, "--port", "8600", "--no-browser", "--beta", "2")[0] == run()[0] == 0
    (dataset, settings, how), bare = calls
    assert (dataset.about.rows, settings.beta) == (4, 2)
    usual = {"host": "localhost", "base_path": None, "show_rows": False, "has_labels_file": False}
    usual |= {"upload_memory": None, "saved": None}
    assert how == usual | {"port": 8600, "browser": False}
    assert bare == (None, Settings(), usual | {"port": None, "browser": True})
    assert run("--port", "70000")[0] == 2


def test_help_lists_every_setting_and_loads_nothing_heavy():
    done = command("-X", "importtime", "-m", "cutline", "--help", "all", text=True)
    assert all(flag_of(name) in done.stdout for name in OPTIONS)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "cutline.cli.commands" in loaded
    assert not loaded & {"numpy", "pandas", "pyarrow", "streamlit", "plotly"}


@pytest.mark.parametrize("words", [[], *([each] for each in COMMANDS)], ids=str)
def test_help_is_short_and_its_topics_hold_every_flag(words, capsys):
    def helped(*topic):
        with pytest.raises(SystemExit, match="0"):
            main([*words, "--help", *topic])
        return capsys.readouterr().out

    short = helped()
    assert len(short.splitlines()) <= 40
    topics = re.findall(r"\w+", short.partition("with one of:\n")[2].partition(", all")[0])
    said = short + "".join(map(helped, topics))
    assert all(flag in said for flag in re.findall(r"--[a-z-]+[a-z]", helped("all")))
    assert main([*words, "--help", "colums"]) == 2


def test_an_ascii_console_gets_ascii(file):
    done = command(
        "-m", "cutline", "evaluate", file, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert b"score >= 0.5" in done.stdout


def test_a_closed_pipe_is_no_error(file):
    reading, writing = os.pipe()
    os.close(reading)
    done = command("-m", "cutline", "evaluate", file, stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")
