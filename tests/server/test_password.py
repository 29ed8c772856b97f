"""With a password, nothing but the health check answers without it."""

import asyncio
from urllib.parse import urlencode

import pytest

from cutline.server.password import FREE_GUESSES, SECONDS_A_GUESS, Guesses
from cutline.session.samples import SAMPLES
from tests.rig.hosting import SOCKET, ask, streamlit_run
from tests.rig.viewer import visit

PASSWORD = "für this & test"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def guess(app, password, path="/", **headers):
    return ask(app, path, FORM | headers, "POST", urlencode({"password": password}))


@pytest.mark.slow
def test_no_page_socket_upload_or_download_gives_anything_without_the_password(tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text(
        f"CUTLINE_PASSWORD = '{PASSWORD}'\nCUTLINE_DATA = '{SAMPLES['loans'].path}'\n"
        "CUTLINE_SHOW_ROWS = true\n",
        encoding="utf-8",
    )

    async def story(cookie):
        async with visit(app, "share", cookie) as viewer:
            # Even with a living session's key, which is all that these two would otherwise need.
            key = {"Cutline-Key": viewer.key}
            rows = "/cutline-files/Rows%20with%20their%20outcomes%20(CSV)"
            asked = [
                *(("GET", path, {}) for path in ("/", "/share", "/favicon.png")),
                *(("GET", f"/_stcore/{name}", {}) for name in ("host-config", "metrics")),
                ("GET", "/cutline-assets/0/board.css", {}),
                ("GET", "/x/_stcore/health", {}),
                ("GET", "/_stcore/stream", SOCKET),
                ("GET", rows, key),
                ("PUT", "/cutline-files/predictions", key),
            ]
            wrong = {"Cookie": cookie["Cookie"][:-1]}
            for method, path, headers in asked:
                for sent in (headers, headers | wrong):
                    status, _, text = ask(app, path, sent, method)
                    assert (status, "is_default" in text) == (403, False), path
                assert ask(app, path, headers | cookie, method)[0] != 403, path
            assert "is_default" in ask(app, rows, key | cookie)[2]

    with streamlit_run(cwd=tmp_path, log=(log := tmp_path / "log")) as app:
        assert [ask(app, path)[2] for path in ("/healthz", "/_stcore/health")] == ["ok", "ok"]
        status, headers, _ = guess(app, PASSWORD, "/choose?beta=2", Origin="https://team.test")
        assert (status, headers["Location"]) == (303, "./choose?beta=2")
        cookie, *flags = headers["Set-Cookie"].split("; ")
        assert {"HttpOnly", "Secure", "SameSite=Lax"} <= set(flags)
        asyncio.run(story({"Cookie": cookie}))

        # Guesses are forgotten as time passes, so a slow machine needs a few more.
        answers = [guess(app, "x" * 500 * n) for n in range(3 * FREE_GUESSES)]
        statuses = [status for status, _, _ in answers]
        assert set(statuses[:FREE_GUESSES]) == {403} and 429 in statuses
        assert not any("Set-Cookie" in headers for _, headers, _ in answers)
        assert ask(app, "/", {"Cookie": cookie})[0] == 200
    said = log.read_text(encoding="utf-8")
    assert "need the password" in said and "this & test" not in said and "Traceback" not in said


def test_an_hour_of_guessing_gets_one_guess_every_few_seconds():
    now, looked_at = 0.0, 0
    guesses = Guesses(lambda: now)
    for tenth in range(36_000):
        now = tenth / 10
        if not guesses.wait():
            guesses.count_wrong()
            looked_at += 1
    assert looked_at == FREE_GUESSES + 3600 / SECONDS_A_GUESS - 1
    now += SECONDS_A_GUESS
    assert guesses.wait() == 0
