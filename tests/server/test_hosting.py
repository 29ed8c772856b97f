"""What an owner sets under `streamlit run`, and who is turned away by default."""

import asyncio
import os
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from streamlit import config

from cutline.cli import hosted, main
from cutline.data import budget
from cutline.server import launch
from cutline.server.access import Access
from cutline.server.from_secrets import refuse_unused_secrets
from cutline.session.samples import SAMPLES
from tests.rig.hosting import ROOT, SOCKET, ask, streamlit_run
from tests.rig.stage import free_port
from tests.rig.viewer import visit

LOANS = str(SAMPLES["loans"].path)
MB = 2**20


@pytest.mark.slow
def test_arguments_serve_a_file_and_no_global_config_lets_another_site_read_it(tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text(
        "[server]\nenableCORS = false\nenableXsrfProtection = false\n"
    )
    env = {"HOME": str(tmp_path), "CUTLINE_HOSTS": "ours.test", "CUTLINE_DATA": "overridden.csv"}

    async def first_screen():
        async with visit(app) as viewer:
            return viewer.screen.html

    def opens(host, origin=None, **more):
        sent = {"Host": host, "Origin": origin or f"http://{host}"}
        return ask(app, "/_stcore/stream", SOCKET | sent | more)[0] == 101

    with streamlit_run(LOANS, "--title", "Loans in March", env=env) as app:
        assert "<h1>Loans in March</h1>" in asyncio.run(first_screen())
        port = urlsplit(app.url).port
        assert "xsrf" in ask(app, "/_stcore/health")[1]["Set-Cookie"]
        assert not opens(f"localhost:{port}", "http://elsewhere.test")
        assert not opens(f"elsewhere.test:{port}")
        assert "CUTLINE_HOSTS" in ask(app, "/", {"Host": f"elsewhere.test:{port}"})[2]
        assert opens(f"localhost:{port}") and opens(f"ours.test:{port}")
        assert opens("proxy.test", "https://proxy.test")
        assert opens(f"tunnel.test:{port}", **{"X-Forwarded-For": "127.0.0.1"})
        assert opens(f"localhost:{port}", "https://ours.test")

        check = [sys.executable, "-m", "cutline.server.health"]
        for asked, status in ((port, 0), (free_port(), 1)):
            done = subprocess.run(check, cwd=ROOT, env=os.environ | {"PORT": str(asked)})
            assert done.returncode == status


@pytest.mark.parametrize(
    ("host", "is_refused"),
    [
        ("elsewhere.test:8501", True),
        ("localhost.elsewhere.test:8501", True),
        ("127.0.0.1.elsewhere.test:8501", True),
        ("elsewhere.test:08501", True),
        ("[broken", True),
        ("LOCALHOST:8501", False),
        ("app.localhost:8501", False),
        ("[::1]:8501", False),
        (f"{socket.gethostname()}:8501", False),
        ("proxy.test:8080", False),
    ],
)
def test_only_a_strange_name_on_our_own_loopback_port_is_refused(host, is_refused):
    assert Access().may_be_rebound({"host": host}, 8501) == is_refused
    assert not Access(is_on_loopback=False).may_be_rebound({"host": host}, 8501)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("secrets", "said"),
    [
        (b'CUTLINE_DATA = "private/absent.csv"', "absent.csv"),
        (b"CUTLINE_PASSWORD = no quotes", "is not valid TOML"),
        ('CUTLINE_PASSWORD = "no quotes"\r\n'.encode("utf-16"), "saved as UTF-16"),
    ],
)
def test_a_fault_goes_to_the_log_and_viewers_learn_nothing(tmp_path, secrets, said):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_bytes(secrets)
    with streamlit_run(cwd=tmp_path, log=(log := tmp_path / "log")) as app:
        status, _, page = ask(app, "/")
        assert (status, "not set up correctly" in page) == (503, True)
        assert not any(each in page for each in (said, "private", str(tmp_path)))
        assert ask(app, "/_stcore/stream", SOCKET)[0] == 403
    assert said in log.read_text() and "no quotes" not in log.read_text()
    assert "Traceback" not in log.read_text()


@pytest.fixture
def secrets_folder(tmp_path, monkeypatch):
    # First, since Streamlit lists the working folder when it first reads its configuration.
    before = config.get_option("secrets.files")
    (folder := tmp_path / ".streamlit").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CUTLINE_PASSWORD", raising=False)
    config.set_option("secrets.files", [str(folder / "secrets.toml")])
    yield folder
    config.set_option("secrets.files", before)


@pytest.mark.parametrize(
    ("name", "encoding", "said"),
    [
        ("secrets.toml", "utf-8-sig", "byte-order mark"),
        ("secrets.toml", "utf-16", "saved as UTF-16"),
        ("secrets.toml", "utf-16-be", "saved as UTF-16"),
        ("secrets.toml", "cp1252", "Windows code page"),
        ("secrets.toml.txt", "utf-8", "Take .txt off its name"),
    ],
)
def test_secrets_as_notepad_saves_them_keep_the_app_closed(
    name, encoding, said, secrets_folder, hosting, capsys
):
    (secrets_folder / name).write_bytes('CUTLINE_PASSWORD = "sésame"\r\n'.encode(encoding))
    hosting({})
    assert launch.has_fault and said in (log := capsys.readouterr().err) and "sésame" not in log
    assert main(["--no-browser"]) == 2 and said in capsys.readouterr().err


def test_another_apps_damaged_secrets_stop_nothing(secrets_folder, hosting):
    (secrets_folder / "secrets.toml").write_bytes('THEIR_KEY = "1"'.encode("utf-8-sig"))
    hosting({})
    assert not launch.has_fault


def test_the_command_is_not_opened_to_others_without_the_password_in_the_secrets(
    secrets_folder, hosting, capsys
):
    (secrets_folder / "secrets.toml").write_text('CUTLINE_PASSWORD = "open sesame"')
    assert main(["--no-browser", "--base-path", "/cutline"]) == 2
    assert "Set CUTLINE_PASSWORD in the environment" in capsys.readouterr().err
    refuse_unused_secrets(ROOT, is_open_to_others=False)


@pytest.mark.parametrize(
    ("variables", "words", "said"),
    [
        ({"CUTLINE_SETTINGS": "absent.json"}, [LOANS], "absent.json cannot be read"),
        ({"CUTLINE_DATA": LOANS}, ["--group", "nope"], "no column “nope”"),
        ({"CUTLINE_SHOW_ROWS": "perhaps"}, [], "must be true or false"),
        ({"CUTLINE_EMBED_IN": "https://a.test; script-src *"}, [], "must list sites"),
        ({"CUTLINE_HOSTS": "https://a.test"}, [], "must list host names"),
    ],
)
def test_the_command_and_streamlit_name_the_same_faults(variables, words, said, hosting, capsys):
    hosting(variables, *words)
    assert launch.has_fault and said in capsys.readouterr().err
    assert main(words) == 2 and said in capsys.readouterr().err


def test_a_flag_that_streamlit_has_already_settled_is_refused_by_name(hosting, capsys):
    hosting({}, "--port=8600")
    assert launch.has_fault and "--server.port" in capsys.readouterr().err


@pytest.mark.parametrize(("given", "shows_rows"), [("", False), ("false", False), ("1", True)])
def test_rows_are_hidden_even_on_localhost_unless_shown(hosting, given, shows_rows):
    hosting({"CUTLINE_DATA": LOANS, "CUTLINE_SHOW_ROWS": given})
    assert launch.serving.data_for({"Host": "localhost:8501"}).shows_rows == shows_rows


@pytest.fixture
def hosting(monkeypatch):
    """Sets up as app.py does, and starts no server."""
    for name in ("serving", "access", "_upload_memory"):
        monkeypatch.setattr(launch, name, getattr(launch, name))
    for name, value in (("is_launched", False), ("has_fault", False), ("_when_ready", [])):
        monkeypatch.setattr(launch, name, value)

    def set_up(variables, *words):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(sys, "argv", ["app.py", *words])
        hosted.set_up_hosting()

    return set_up


@pytest.mark.parametrize(
    ("limit", "megabytes"), [(1024 * MB, 320), (256 * MB, 16), (2**63 - 4096, 2048), ("max", 2048)]
)
def test_the_default_memory_for_uploads_fits_a_container(tmp_path, monkeypatch, limit, megabytes):
    (tmp_path / "memory.max").write_text(f"{limit}\n")
    monkeypatch.setattr(budget, "LIMIT_FILES", [tmp_path / "absent", tmp_path / "memory.max"])
    monkeypatch.delenv(budget.VARIABLE, raising=False)
    assert (budget.chosen_bytes(), budget.chosen_bytes("3GB")) == (megabytes * MB, 3072 * MB)
