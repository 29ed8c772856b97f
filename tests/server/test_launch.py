import socket
import sys

import pytest

from cutline.cli import main
from cutline.session.samples import SAMPLES
from tests.rig.stage import HOST, serve
from tests.rig.waiting import until

SPAM = str(SAMPLES["spam"].path)
# The command, with every look-up or connection that would leave loopback noted and stopped.
WATCHED = """
import sys, webbrowser
from cutline.cli import main

def note(text):
    with open(log, "a") as file:
        print(text, file=file)

def watch(event, args):
    if event in ("socket.connect", "socket.getaddrinfo"):
        where = str(args[1] if event == "socket.connect" else args[0])
        if not any(each in where for each in ("127.0.0.1", "localhost", "0.0.0.0")):
            note(f"contacted {where}")
            raise OSError

log, opens = sys.argv[1], sys.argv[2] == "open"
words = [each for each in sys.argv[3:] if not (opens and each == "--no-browser")]
webbrowser.open = lambda address: note(f"opened {address}")
sys.addaudithook(watch)
main(words)
"""


def test_a_busy_port_gets_our_own_message(capsys):
    with socket.create_server((HOST, 0)) as busy:
        port = busy.getsockname()[1]
        assert main(["--port", str(port)]) == 2
    assert f"Port {port} is already in use" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--host", ""], "not an address of this machine"),
        (["--host", "http://localhost/"], "not an address of this machine"),
        (["--host", "192.0.2.1"], "not an address of this machine"),
        (["--base-path", "/a b"], "plain path"),
        (["--best", "luck"], "not a metric"),
        ([SPAM, "--group", "nope"], "no column “nope”"),
    ],
)
def test_what_cannot_work_is_refused_before_serving(words, said, capsys):
    assert main(words) == 2
    assert said in capsys.readouterr().err


def test_starting_opens_a_browser_at_the_app(tmp_path):
    (log := tmp_path / "log").touch()
    with serve("--base-path", "team/", command=(sys.executable, "-c", WATCHED, log, "open")) as app:
        until(log.read_text)
    assert log.read_text() == f"opened {app.url.replace(HOST, 'localhost')}/\n"


def test_a_team_server_contacts_no_one_and_turns_away_another_sites_page(tmp_path):
    (log := tmp_path / "log").touch()
    with serve("--host", "0.0.0.0", command=(sys.executable, "-c", WATCHED, log, "quiet")) as app:
        port = int(app.url.rpartition(":")[2])

        def answer_to(origin):
            with socket.create_connection((HOST, port)) as connection:
                connection.sendall(
                    f"GET /_stcore/stream HTTP/1.1\r\nHost: team:{port}\r\nOrigin: {origin}\r\n"
                    "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                    f"Sec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode()
                )
                return connection.recv(100).split()[1]

        assert answer_to(f"http://team:{port}") == b"101"
        assert answer_to("http://elsewhere.invalid") == b"403"
    assert log.read_text() == ""
